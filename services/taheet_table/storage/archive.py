"""Reading matches that are over."""

from dataclasses import dataclass

import sqlalchemy as sa

from taheet_match import journal
from taheet_match.kinds import RoomKind
from taheet_match.messages import result_message
from taheet_match.scoring import Outcome
from taheet_match.terms import Terms
from taheet_platform.database import Database
from taheet_platform.refusals import Refusal
from taheet_proto.game.v1.game_pb2 import MatchResult
from taheet_table.refusals import TableReason
from taheet_table.storage.schema import ARCHIVE, PLAYER_MATCHES, ROOMS, RoomState

_FIND = (
    sa.select(ROOMS.c.terms, *ARCHIVE.c["outcome", "finished_at_ms", "journal"])
    .outerjoin(ARCHIVE, ARCHIVE.c.room_id == ROOMS.c.room_id)
    .where(ROOMS.c.room_id == sa.bindparam("id"), ROOMS.c.state != RoomState.BARRED.value)
)


@dataclass(frozen=True, slots=True, repr=False)
class ArchivedMatch:
    terms: str
    voided: bool
    finished_at_ms: int
    journal: bytes


class Archive:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def find(self, room_id: str) -> ArchivedMatch:
        """Refuses a room that does not exist or is still being played."""
        async with self._database.read() as connection:
            row = (await connection.execute(_FIND, {"id": room_id})).first()
        if row is None:
            raise Refusal(TableReason.ROOM_NOT_FOUND)
        if row.outcome is None:
            raise Refusal(TableReason.MATCH_NOT_OVER)
        return ArchivedMatch(row.terms, row.outcome == Outcome.VOIDED, row.finished_at_ms, row.journal)

    async def matches_of(
        self, player_id: str, kind: RoomKind | None, before: tuple[int, str] | None, count: int
    ) -> list[bytes]:
        """Encoded results, newest first, from below the key `before`."""
        mine = PLAYER_MATCHES.c
        query = sa.select(ARCHIVE.c.result).join(PLAYER_MATCHES, mine.room_id == ARCHIVE.c.room_id)
        query = query.where(mine.player_id == player_id)
        if kind is not None:
            query = query.where(mine.kind == kind.value)
        if before is not None:
            key = sa.tuple_(sa.literal(before[0], sa.BigInteger), sa.literal(before[1]))
            query = query.where(sa.tuple_(mine.finished_at_ms, mine.room_id) < key)
        query = query.order_by(mine.finished_at_ms.desc(), mine.room_id.desc()).limit(count)
        async with self._database.read() as connection:
            return list(await connection.scalars(query))


def replayed_result(terms: str, archived_journal: bytes) -> MatchResult:
    """What an archived match that was not voided comes to when it is played again. Raises if it cannot be."""
    match = journal.rebuild(Terms.from_json(terms), journal.unpack(archived_journal))
    if match.result is None:
        raise ValueError("the journal stops before the match's end")
    return result_message(match.terms, match.result)
