"""How many players come, and come back, kept as totals by UTC day.

A player's first visit of a day adds to the totals once, so a chart reads one row a day. Visits wait in memory
for a few seconds. One that a crash loses is counted at the player's next.
"""

import asyncio
from collections import Counter, defaultdict
from contextlib import suppress
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from taheet_accounts.players.sessions import DAY_MS
from taheet_accounts.storage.schema import ACTIVE_DAYS, PLAYERS
from taheet_accounts.storage.schema import PLAYER_TOTALS as TOTALS
from taheet_accounts.storage.store import BATCH, Store
from taheet_platform.statements import among_keys

COUNT_EVERY_SECONDS = 5
MONTH_DAYS = 30
RETURNS = (1, 7, 30)
#: Past this, as while the database is away, visits go uncounted.
MAX_WAITING = 100_000

_FIGURES = [column.name for column in TOTALS.c if not column.primary_key]
_VISITORS = (
    sa.select(PLAYERS.c.player_id, PLAYERS.c.created_at_ms, ACTIVE_DAYS.c.first_day, ACTIVE_DAYS.c.last_day)
    .outerjoin(ACTIVE_DAYS)
    .where(among_keys(PLAYERS.c.player_id), ~PLAYERS.c.load_test, ~PLAYERS.c.deleted)
)


class Activity:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._waiting: set[tuple[int, str]] = set()

    def today(self) -> int:
        return self._store.clock.now_ms() // DAY_MS

    def note(self, player_id: str) -> None:
        if len(self._waiting) < MAX_WAITING:
            self._waiting.add((self.today(), player_id))

    async def count(self) -> None:
        waiting = sorted(self._waiting)
        for start in range(0, len(waiting), BATCH):
            batch = waiting[start : start + BATCH]
            async with self._store.database.write() as connection:
                await self._store.take_turns(connection, "count active players")
                for day in sorted({day for day, _ in batch}):
                    await self._count(connection, day, [player_id for on, player_id in batch if on == day])
            self._waiting.difference_update(batch)

    async def count_or_drop(self) -> None:
        """A chart is not worth holding up a shutdown."""
        with suppress(Exception):
            async with asyncio.timeout(1):
                await self.count()

    async def totals(self, days: int) -> dict[int, dict[str, int]]:
        """The last days' figures, oldest first."""
        await self.count()
        today = self.today()
        totals = {day: dict.fromkeys(_FIGURES, 0) for day in range(today - days + 1, today + 1)}
        async with self._store.database.read() as connection:
            for day, *figures in await connection.execute(
                TOTALS.select().where(TOTALS.c.day.between(min(totals), today))
            ):
                totals[day] = dict(zip(_FIGURES, figures, strict=True))
        return totals

    async def last_day(self, player_id: str) -> int:
        """0 if none is known."""
        async with self._store.database.read() as connection:
            return (
                await connection.scalar(sa.select(ACTIVE_DAYS.c.last_day).filter_by(player_id=player_id)) or 0
            )

    async def _count(self, connection: AsyncConnection, day: int, player_ids: list[str]) -> None:
        rows = await connection.execute(_VISITORS, {"keys": player_ids})
        visitors = [row for row in rows if row.last_day is None or row.last_day < day]
        if not visitors:
            return
        insert = self._store.database.insert(ACTIVE_DAYS)
        await connection.execute(
            insert.on_conflict_do_update(
                index_elements=["player_id"], set_={"last_day": insert.excluded.last_day}
            ),
            [{"player_id": row.player_id, "first_day": day, "last_day": day} for row in visitors],
        )
        insert = self._store.database.insert(TOTALS)
        sums = {name: TOTALS.c[name] + insert.excluded[name] for name in _FIGURES}
        await connection.execute(
            insert.on_conflict_do_update(index_elements=["day"], set_=sums),
            [
                {"day": on, **{name: added[name] for name in _FIGURES}}
                for on, added in _added(day, visitors).items()
            ],
        )


def _added(day: int, visitors: list[Any]) -> dict[int, Counter[str]]:
    added: dict[int, Counter[str]] = defaultdict(Counter)
    for _, created_at_ms, first_day, last_day in visitors:
        added[day]["daily"] += 1
        # The visit counts in the next 30 days' monthly figures, but for those in which the last one does.
        for on in range(day if last_day is None else max(day, last_day + MONTH_DAYS), day + MONTH_DAYS):
            added[on]["monthly"] += 1
        made_on = created_at_ms // DAY_MS
        if first_day is None and made_on == day:
            added[day]["made"] += 1
        elif first_day == made_on and day - made_on in RETURNS:
            added[made_on][f"back_{day - made_on}"] += 1
    return added
