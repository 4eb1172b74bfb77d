"""The console's daily counts. They are added up in memory, so that no change waits for a shared row."""

from collections import Counter

from taheet_platform.clock import Clock
from taheet_platform.database import Database
from taheet_social.storage.schema import DAILY_COUNTS

DAY_MS = 86_400_000
FLUSH_SECONDS = 10


class DailyCounts:
    def __init__(self, database: Database, clock: Clock) -> None:
        self._database = database
        self._clock = clock
        self._unwritten: Counter[tuple[int, str]] = Counter()

    def add(self, name: str, count: int = 1) -> None:
        self._unwritten[self._clock.now_ms() // DAY_MS, name] += count

    async def flush(self) -> None:
        counts, self._unwritten = self._unwritten, Counter()
        if not counts:
            return
        adding = self._database.insert(DAILY_COUNTS)
        total = {"total": DAILY_COUNTS.c.total + adding.excluded.total}
        rows = [{"day": day, "name": name, "total": count} for (day, name), count in sorted(counts.items())]
        try:
            async with self._database.write() as connection:
                await connection.execute(
                    adding.on_conflict_do_update(index_elements=["day", "name"], set_=total), rows
                )
        except Exception:
            self._unwritten += counts
            raise

    async def last_days(self, count: int) -> dict[int, dict[str, int]]:
        """By each day's midnight, oldest first."""
        await self.flush()
        first = self._clock.now_ms() // DAY_MS - count + 1
        days: dict[int, dict[str, int]] = {day * DAY_MS: {} for day in range(first, first + count)}
        query = DAILY_COUNTS.select().where(DAILY_COUNTS.c.day.between(first, first + count - 1))
        async with self._database.read() as connection:
            for day, name, total in await connection.execute(query):
                days[day * DAY_MS][name] = total
        return days
