"""The table's rooms, which all else is checked against. Each archived match is played again on the way."""

from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum, auto

from google.protobuf.message import DecodeError
from sqlalchemy import or_, select
from sqlalchemy.ext.asyncio import AsyncConnection

from taheet_audit.reading import AnyRow, pages, rows
from taheet_audit.report import Check, Report
from taheet_match.kinds import RoomKind
from taheet_match.scoring import Outcome
from taheet_match.terms import Terms
from taheet_platform.logs import brief
from taheet_proto.game.v1 import game_pb2
from taheet_table.storage.archive import replayed_result
from taheet_table.storage.schema import ARCHIVE, ROOMS, RoomState


class RoomOutcome(Enum):
    OPEN = auto()
    FINISHED = auto()
    # Voided, or for Practice closed.
    ABANDONED = auto()


@dataclass(frozen=True, slots=True)
class Room:
    room_id: str
    practice: bool
    ranked: bool
    outcome: RoomOutcome
    stake: int
    # When it opened, or if it is over when it ended.
    since_ms: int
    result: game_pb2.MatchResult = field(default_factory=game_pb2.MatchResult)
    # The retention period has removed its match, so its stake and result are no longer known.
    removed: bool = False
    # Only while it is open.
    people: Sequence[str] = ()


_OPENED = or_(ROOMS.c.state != RoomState.BARRED, ROOMS.c.removed_outcome.is_not(None))


async def replayed_rooms(table: AsyncConnection, report: Report) -> AsyncIterator[list[Room]]:
    """Every room that opened, a page at a time. One whose result cannot be read is reported and left out."""
    has_ended = (
        select(ROOMS).where(ROOMS.c.room_id == ARCHIVE.c.room_id, ROOMS.c.state == RoomState.ENDED).exists()
    )
    async for row in rows(table, select(ARCHIVE.c.room_id).where(~has_ended)):
        report.find(Check.REPLAY, row.room_id, "it is archived, but its room has not ended")
    query = select(ROOMS, *ARCHIVE.c["finished_at_ms", "result", "journal"])
    query = query.outerjoin(ARCHIVE, ARCHIVE.c.room_id == ROOMS.c.room_id).where(_OPENED)
    async for page in pages(table, query):
        found = (_open(row) if row.state == RoomState.OPEN else _ended(row, report) for row in page)
        yield [room for room in found if room]


async def known_rooms(table: AsyncConnection, room_ids: Sequence[str]) -> tuple[set[str], set[str]]:
    """Those that opened, and those that are barred."""
    found = await table.execute(select(ROOMS.c.room_id, _OPENED).where(ROOMS.c.room_id.in_(room_ids)))
    has_opened = {row.room_id: row[1] for row in found}
    opened = {room_id for room_id in has_opened if has_opened[room_id]}
    return opened, has_opened.keys() - opened


def _open(row: AnyRow) -> Room:
    stake, people = 0, []
    # Workers deal with an open room whose terms cannot be read, so that is not for the audit to report.
    with suppress(Exception):
        terms = Terms.from_json(row.terms)
        stake, people = terms.stake, terms.people
    return Room(
        row.room_id,
        row.kind == RoomKind.PRACTICE,
        row.kind == RoomKind.RANKED,
        RoomOutcome.OPEN,
        stake,
        row.opened_at_ms,
        people=people,
    )


def _ended(row: AnyRow, report: Report) -> Room | None:
    if row.state == RoomState.BARRED:
        return _removed(row)
    try:
        result = game_pb2.MatchResult.FromString(row.result)
    except (DecodeError, TypeError):
        report.find(Check.REPLAY, row.room_id, "the room has ended, but its result is missing or unreadable")
        return None
    if result.outcome != game_pb2.OUTCOME_VOIDED and (problem := _replay(row, result)):
        report.find(Check.REPLAY, row.room_id, problem)
    outcome = RoomOutcome.FINISHED if result.outcome == game_pb2.OUTCOME_FINISHED else RoomOutcome.ABANDONED
    practice = row.kind == RoomKind.PRACTICE or result.kind == game_pb2.ROOM_KIND_PRACTICE
    return Room(
        row.room_id, practice, row.kind == RoomKind.RANKED, outcome, result.stake, row.finished_at_ms, result
    )


def _removed(row: AnyRow) -> Room:
    outcome = RoomOutcome.FINISHED if row.removed_outcome == Outcome.FINISHED else RoomOutcome.ABANDONED
    practice, ranked = row.kind == RoomKind.PRACTICE, row.kind == RoomKind.RANKED
    return Room(row.room_id, practice, ranked, outcome, 0, row.opened_at_ms, removed=True)


def _replay(row: AnyRow, archived: game_pb2.MatchResult) -> str:
    """What is wrong, if anything."""
    if (archived.room_id, RoomKind.of(archived.kind)) != (row.room_id, row.kind):
        return "the archived result is of another room, or another kind of room"
    try:
        replayed = replayed_result(row.terms, row.journal)
    except Exception as error:
        return f"the archived match cannot be played again: {brief(error)}"
    if not archived.close_reason:  # Release 0.1.0 stored none.
        replayed.ClearField("close_reason")
    names = (each.name for each in archived.DESCRIPTOR.fields)
    differing = [name for name in names if getattr(archived, name) != getattr(replayed, name)]
    return f"played again, the match has other {', '.join(differing)}" if differing else ""
