"""Removing matches that are older than the retention period.

What stays of a room is its row, barred, so that no release will open it again, and its part in the totals
that the audit checks players' statistics against.
"""

from collections import Counter

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from taheet_platform.database import Database
from taheet_proto.game.v1 import game_pb2
from taheet_table.storage import counters
from taheet_table.storage.archive import read_result
from taheet_table.storage.schema import ARCHIVE, FEED, PLAYER_MATCHES, RETENTION, ROOMS, RoomState
from taheet_table.storage.totals import COUNTED_UNTIL, DAY_MS

BATCH = 200
STATISTICS = (
    "matches",
    "stages",
    "stages_lost",
    "first_outs",
    "place_sum",
    "taheets_given",
    "taheets_taken",
    "burns_won",
)

_ID: sa.BindParameter[str] = sa.bindparam("id")
_BAR = ROOMS.update().where(ROOMS.c.room_id == _ID)
_BAR = _BAR.values(
    state=RoomState.BARRED.value, terms="", name_author_id=None, removed_outcome=sa.bindparam("how")
)
_UNLIST = PLAYER_MATCHES.delete().where(
    PLAYER_MATCHES.c.player_id == sa.bindparam("player"),
    PLAYER_MATCHES.c.finished_at_ms == sa.bindparam("at"),
    PLAYER_MATCHES.c.room_id == _ID,
)


class Retention:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def days(self) -> int:
        """0 for ever."""
        async with self._database.read() as connection:
            return await connection.scalar(sa.select(RETENTION.c.days)) or 0

    async def oldest_match_at_ms(self) -> int:
        async with self._database.read() as connection:
            return await connection.scalar(sa.select(sa.func.min(ARCHIVE.c.finished_at_ms))) or 0

    async def set_days(self, days: int, action_id: str) -> None:
        async with self._database.write() as connection:
            await connection.execute(RETENTION.update().values(days=days, action_id=action_id))

    async def remove_some(self, now: int) -> int:
        """Gives how many; BATCH means that more may be due."""
        if not await self.days():
            return 0
        async with self._database.write() as connection:
            # The lock makes replicas take turns, and an operator's change wait for the batch in hand.
            days = await connection.scalar(sa.select(RETENTION.c.days).with_for_update())
            (counted_until,) = await counters.read(connection, COUNTED_UNTIL)
            ended, before = ARCHIVE.c.finished_at_ms, min(now - days * DAY_MS, counted_until) if days else 0
            due = sa.select(*ARCHIVE.c["room_id", "outcome", "finished_at_ms", "result"]).where(
                ended < before
            )
            rows = (await connection.execute(due.order_by(ended).limit(BATCH))).all()
            if not rows:
                return 0
            statistics: Counter[str] = Counter()
            listings = []
            for row in rows:
                result = read_result(row.result)
                statistics += statistics_of(result)
                people = (seat.player_id for seat in result.seats if seat.player_id)
                listings += [{"player": each, "at": row.finished_at_ms, "id": row.room_id} for each in people]
            await connection.execute(_BAR, [{"id": row.room_id, "how": row.outcome} for row in rows])
            for table in (ARCHIVE, FEED):
                await connection.execute(
                    table.delete().where(table.c.room_id.in_([row.room_id for row in rows]))
                )
            if listings:
                await connection.execute(_UNLIST, listings)
            for name, amount in statistics.items():
                await counters.add(self._database, connection, f"removed {name}", amount)
        return len(rows)


async def removed_statistics(connection: AsyncConnection) -> Counter[str]:
    """The sum of `statistics_of` over all removed matches."""
    sums = await counters.read(connection, *(f"removed {name}" for name in STATISTICS))
    return Counter(dict(zip(STATISTICS, sums, strict=True)))


def statistics_of(result: game_pb2.MatchResult) -> Counter[str]:
    """What a match adds to its people's statistics, all together."""
    totals: Counter[str] = Counter()
    if result.kind == game_pb2.ROOM_KIND_PRACTICE or result.outcome != game_pb2.OUTCOME_FINISHED:
        return totals
    people = {seat for seat, sitter in enumerate(result.seats) if sitter.player_id}
    totals["matches"] = len(people)
    for stage in result.stages:
        for place, seat in enumerate(stage.order, start=1):
            if seat in people:
                totals.update(
                    stages=1, stages_lost=place == len(stage.order), first_outs=place == 1, place_sum=place
                )
        for seat, tally in enumerate(stage.tallies):
            if seat in people:
                totals.update(
                    taheets_given=tally.taheets_given,
                    taheets_taken=tally.taheets_taken,
                    burns_won=tally.burns_won,
                )
    return totals
