"""Reading matches that are over."""

import logging
from collections.abc import Collection
from dataclasses import dataclass

import sqlalchemy as sa
from google.protobuf.message import DecodeError

from taheet_match import journal
from taheet_match.kinds import RoomKind
from taheet_match.messages import result_message
from taheet_match.scoring import Outcome
from taheet_match.terms import Terms
from taheet_platform.database import Database
from taheet_platform.paging import in_order
from taheet_platform.refusals import Refusal
from taheet_proto.game.v1.game_pb2 import MatchResult
from taheet_table.refusals import TableReason
from taheet_table.storage.schema import ARCHIVE, PLAYER_MATCHES, ROOMS, RoomState

log = logging.getLogger(__name__)

_FIND = (
    sa.select(*ROOMS.c["state", "terms", "removed_outcome"], *ARCHIVE.c["outcome", "result", "journal"])
    .outerjoin(ARCHIVE, ARCHIVE.c.room_id == ROOMS.c.room_id)
    .where(ROOMS.c.room_id == sa.bindparam("id"))
)


@dataclass(frozen=True, slots=True, repr=False)
class ArchivedMatch:
    terms: str
    voided: bool
    result: bytes
    journal: bytes


class Archive:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def find(self, room_id: str) -> ArchivedMatch:
        """Refuses a room that does not exist, is still being played or was removed."""
        async with self._database.read() as connection:
            row = (await connection.execute(_FIND, {"id": room_id})).first()
        if row is not None and row.removed_outcome:
            raise Refusal(TableReason.MATCH_REMOVED)
        if row is None or row.state == RoomState.BARRED:
            raise Refusal(TableReason.ROOM_NOT_FOUND)
        if row.outcome is None:
            raise Refusal(TableReason.MATCH_NOT_OVER)
        return ArchivedMatch(row.terms, row.outcome == Outcome.VOIDED, row.result, row.journal)

    async def played(self, room_ids: Collection[str]) -> dict[str, tuple[str, bytes]]:
        """The terms and the journal of each that is still kept."""
        query = sa.select(ROOMS.c.room_id, ROOMS.c.terms, ARCHIVE.c.journal)
        query = query.join(ARCHIVE, ARCHIVE.c.room_id == ROOMS.c.room_id).where(ROOMS.c.room_id.in_(room_ids))
        async with self._database.read() as connection:
            return {row.room_id: (row.terms, row.journal) for row in await connection.execute(query)}

    async def matches_of(
        self,
        player_id: str,
        kind: RoomKind | None,
        before: tuple[int, str] | None,
        count: int,
        shared_with: str = "",
    ) -> list[bytes]:
        """Encoded results, newest first, from below the key `before`."""
        mine = PLAYER_MATCHES.c
        query = sa.select(ARCHIVE.c.result).join(PLAYER_MATCHES, mine.room_id == ARCHIVE.c.room_id)
        query = query.where(mine.player_id == player_id)
        if kind is not None:
            query = query.where(mine.kind == kind.value)
        if shared_with:
            theirs = PLAYER_MATCHES.alias().c
            same = (theirs.finished_at_ms == mine.finished_at_ms) & (theirs.room_id == mine.room_id)
            query = query.where(sa.exists().where(theirs.player_id == shared_with, same))
        query = in_order(query, [mine.finished_at_ms, mine.room_id], before).limit(count)
        async with self._database.read() as connection:
            return list(await connection.scalars(query))


def read_result(encoded: bytes) -> MatchResult:
    """A damaged result comes out empty, so that it does not hold up those behind it."""
    try:
        return MatchResult.FromString(encoded)
    except DecodeError:
        log.exception("an archived result cannot be read")
        return MatchResult()


def replayed_result(terms: str, archived_journal: bytes) -> MatchResult:
    """What an archived match that was not voided comes to when it is played again. Raises if it cannot be."""
    match = journal.rebuild(Terms.from_json(terms), journal.unpack(archived_journal))
    if match.result is None:
        raise ValueError("the journal stops before the match's end")
    return result_message(match.terms, match.result)
