"""How long tickets waited, by UTC day: a histogram that each replica adds to, so a chart reads no ticket."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import sqlalchemy as sa

from taheet_matchmaking.storage.schema import QUEUE_WAITS
from taheet_matchmaking.storage.store import Store

DAY_MS = 86_400_000
FLUSH_SECONDS = 10

# Bucket 0 holds the waits up to the first bound, and each bound is this much above the last.
_FIRST_BOUND_MS = 100
_GROWTH = 1.25
_ABANDONED = -1

#: A day, a queue and a bucket.
_Key = tuple[int, str, int]


class Bucket(NamedTuple):
    tickets: int
    waited_ms: int


class WaitDay(NamedTuple):
    day: int
    abandoned: int
    #: Of those who were seated, shortest waits first.
    buckets: Sequence[Bucket]

    @property
    def seated(self) -> int:
        return sum(bucket.tickets for bucket in self.buckets)

    @property
    def mean_ms(self) -> int:
        return sum(bucket.waited_ms for bucket in self.buckets) // (self.seated or 1)

    def percentile_ms(self, rank: int) -> int:
        """The mean of the bucket in which it falls."""
        left = self.seated * rank / 100
        for bucket in self.buckets:
            left -= bucket.tickets
            if left <= 0:
                return bucket.waited_ms // bucket.tickets
        return 0


class Waits:
    """Counts gather in memory between flushes, so a replica that is killed loses its last seconds."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._tickets: Counter[_Key] = Counter()
        self._waited_ms: Counter[_Key] = Counter()
        insert = store.database.insert(QUEUE_WAITS)
        self._add = insert.on_conflict_do_update(
            index_elements=[*QUEUE_WAITS.primary_key],
            set_={name: QUEUE_WAITS.c[name] + insert.excluded[name] for name in Bucket._fields},
        )

    def seated(self, queue_id: str, at_ms: int, waited_ms: int) -> None:
        bucket = math.ceil(math.log(max(waited_ms / _FIRST_BOUND_MS, 1), _GROWTH))
        self._tickets[at_ms // DAY_MS, queue_id, bucket] += 1
        self._waited_ms[at_ms // DAY_MS, queue_id, bucket] += waited_ms

    def abandoned(self, queue_id: str, at_ms: int) -> None:
        self._tickets[at_ms // DAY_MS, queue_id, _ABANDONED] += 1

    async def flush(self) -> None:
        tickets, waited_ms = self._tickets, self._waited_ms
        self._tickets, self._waited_ms = Counter(), Counter()
        rows = [
            dict(zip(QUEUE_WAITS.c.keys(), (*key, tickets[key], waited_ms[key]), strict=True))
            for key in sorted(tickets)
        ]
        try:
            if rows:
                async with self._store.database.write() as connection:
                    await connection.execute(self._add, rows)
        except Exception:
            self._tickets += tickets
            self._waited_ms += waited_ms
            raise

    async def last_days(self, count: int, queue_id: str) -> tuple[list[WaitDay], list[str]]:
        """Up to today, in one queue or else in all; and every queue that has a total on those days."""
        column, today = QUEUE_WAITS.c, self._store.clock.now_ms() // DAY_MS
        days = range(today - count + 1, today + 1)
        recent = column.day >= days[0]
        sums = (
            sa.select(column.day, column.bucket, *(sa.func.sum(column[name]) for name in Bucket._fields))
            .where(recent, column.queue_id == queue_id if queue_id else sa.true())
            .group_by(column.day, column.bucket)
            .order_by(column.day, column.bucket)
        )
        abandoned, buckets = Counter[int](), defaultdict(list)
        for day, bucket, tickets, waited_ms in await self._store.read(sums):
            if bucket == _ABANDONED:
                abandoned[day] = int(tickets)
            else:
                buckets[day].append(Bucket(int(tickets), int(waited_ms)))
        queues = await self._store.read(sa.select(column.queue_id).where(recent).distinct())
        return [WaitDay(day, abandoned[day], buckets[day]) for day in days], sorted(row[0] for row in queues)
