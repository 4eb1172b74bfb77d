"""Matches by day. History adds each archived match to the totals once, in the order in which they ended."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from taheet_match.kinds import RoomKind
from taheet_match.scoring import Outcome
from taheet_match.terms import without_names
from taheet_platform.database import Database
from taheet_proto.game.v1 import game_pb2
from taheet_table.storage import counters
from taheet_table.storage.archive import read_result
from taheet_table.storage.schema import ARCHIVE, MATCH_DAYS, ROOMS

DAY_MS = 24 * 60 * 60 * 1000
#: The counter: every match that ended before this time is in the totals.
COUNTED_UNTIL = "counted until"
#: A match is committed within a lease of its end. The rest is for clocks that differ.
SETTLE_MS = 30_000
BATCH = 2000

_ended = ARCHIVE.c.finished_at_ms


class MatchTotals:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def count_more(self, now: int) -> bool:
        """True if more are waiting."""
        async with self._database.read() as connection:
            (since,) = await counters.read(connection, COUNTED_UNTIL)
            settled = (_ended >= since) & (_ended < now - SETTLE_MS)
            times = list(
                await connection.scalars(sa.select(_ended).where(settled).order_by(_ended).limit(BATCH))
            )
            if not times:
                return False
            batch = _ended.between(since, times[-1])
            counts = _by_day(await connection.scalars(sa.select(ARCHIVE.c.result).where(batch)))
        adding = self._database.insert(MATCH_DAYS)
        adding = adding.on_conflict_do_update(
            index_elements=["day", "series"], set_={"matches": MATCH_DAYS.c.matches + adding.excluded.matches}
        )
        with suppress(counters.Overtaken):
            async with self._database.write() as connection:
                await counters.move(self._database, connection, COUNTED_UNTIL, since, times[-1] + 1)
                for (day, series), matches in counts.items():
                    await connection.execute(adding, {"day": day, "series": series, "matches": matches})
                await _drop_kept_names(connection, batch)
        return len(times) == BATCH

    async def since(self, first_day: int) -> Counter[tuple[int, str]]:
        """By day and series, with a batch of the matches that are too new to be in the totals."""
        async with self._database.snapshot() as connection:
            (until,) = await counters.read(connection, COUNTED_UNTIL)
            newest = sa.select(ARCHIVE.c.result).where(_ended >= until).order_by(_ended).limit(BATCH)
            counts = _by_day(await connection.scalars(newest))
            for row in await connection.execute(MATCH_DAYS.select().where(MATCH_DAYS.c.day >= first_day)):
                counts[row.day, row.series] += row.matches
        return counts


def _by_day(results: Iterable[bytes]) -> Counter[tuple[int, str]]:
    counts: Counter[tuple[int, str]] = Counter()
    for result in map(read_result, results):
        kind, day = RoomKind.of(result.kind), result.finished_at_ms // DAY_MS
        if kind is not None and not result.load_test and result.outcome != game_pb2.OUTCOME_CLOSED:
            counts[
                day, Outcome.VOIDED.value if result.outcome == game_pb2.OUTCOME_VOIDED else kind.value
            ] += 1
    return counts


async def _drop_kept_names(connection: AsyncConnection, batch: sa.ColumnElement[bool]) -> None:
    """Release 0.1.0 leaves the names in terms that it could not read. Only this pass meets them all."""
    voided = sa.select(ARCHIVE.c.room_id).where(batch, ARCHIVE.c.outcome == Outcome.VOIDED.value)
    rooms = await connection.execute(
        sa.select(ROOMS.c.room_id, ROOMS.c.terms).where(ROOMS.c.room_id.in_(voided))
    )
    for room_id, terms in rooms.all():
        if (nameless := without_names(terms)) != terms:
            await connection.execute(ROOMS.update().where(ROOMS.c.room_id == room_id).values(terms=nameless))
