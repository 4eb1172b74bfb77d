"""Leases in the table database, timed by its clock.

A worker holds one lease, its row in `workers`, and through it every partition that names it. A write is
fenced: it locks that row and succeeds only if the row still has the writer's epoch. Evicting a worker deletes
the row, which cannot happen during a write and defeats every later one. A worker that is unsure whether a
commit landed takes a new epoch, which does the same to its own writes, and only then reads the journal again.
So an eviction is safe at any moment, and the expiry only says when one is fair.
"""

from collections.abc import Collection
from typing import NamedTuple

import sqlalchemy as sa

from taheet_match.terms import NEWEST_FORMAT
from taheet_platform.database import Database
from taheet_table.storage.fencing import IS_HELD, Fenced, Lease, fence
from taheet_table.storage.schema import PARTITIONS, WORKERS

#: How long one report of a gateway keeps partitions from a worker.
UNREACHABLE_MS = 5000


class Member(NamedTuple):
    worker_id: str
    address: str
    #: It is to have no partitions: it is leaving, or a gateway cannot reach it.
    draining: bool
    expires_in_ms: int
    #: The newest format of room that it reads.
    format: int
    epoch: int
    unreachable: bool


class Holding(NamedTuple):
    worker_id: str | None
    vacated_ms_ago: int


class Leases:
    def __init__(self, database: Database, lease_ms: int) -> None:
        self._database = database
        now = database.now_ms
        self._times = {"renewed_at_ms": now, "expires_at_ms": now + lease_ms}
        # The statements that run all the time are built once.
        self._renew = WORKERS.update().where(IS_HELD).values(self._times)
        self._members = sa.select(
            WORKERS.c.worker_id,
            WORKERS.c.address,
            WORKERS.c.draining,
            WORKERS.c.expires_at_ms - now,
            sa.func.coalesce(WORKERS.c.format, 1),
            WORKERS.c.epoch,
            sa.func.coalesce(WORKERS.c.unreachable_until_ms, 0) > now,
        ).order_by(WORKERS.c.worker_id)
        owns = (WORKERS.c.worker_id == PARTITIONS.c.worker_id) & (WORKERS.c.expires_at_ms > now)
        self._routes = (
            sa.select(WORKERS.c.address)
            .select_from(PARTITIONS.outerjoin(WORKERS, owns))
            .order_by(PARTITIONS.c.partition)
        )

    async def take(self, worker_id: str, address: str, epoch: int) -> Lease:
        """Join, or go on under a higher epoch with the partitions that are still this worker's."""
        values: dict[str, object] = {
            "address": address,
            "epoch": epoch,
            "draining": False,
            "format": NEWEST_FORMAT,
        }
        values |= self._times
        async with self._database.write() as connection:
            last_seen = sa.select(WORKERS.c.renewed_at_ms).where(WORKERS.c.worker_id == worker_id)
            if (renewed_at := await connection.scalar(last_seen.with_for_update())) is not None:
                mine = PARTITIONS.update().where(PARTITIONS.c.worker_id == worker_id)
                await connection.execute(mine.values(vacated_at_ms=renewed_at))
            join = self._database.insert(WORKERS).values(worker_id=worker_id, **values)
            await connection.execute(join.on_conflict_do_update(index_elements=["worker_id"], set_=values))
        return Lease(worker_id, epoch)

    async def renew(self, lease: Lease) -> None:
        async with self._database.autocommit() as connection:
            renewed = await connection.execute(self._renew, lease.parameters)
        if not renewed.rowcount:
            raise Fenced

    async def members(self) -> list[Member]:
        async with self._database.read() as connection:
            members = [Member(*row) for row in await connection.execute(self._members)]
        if all(each.draining or each.unreachable for each in members):
            return members  # A worker that one gateway cannot reach is better than none.
        return [each._replace(draining=True) if each.unreachable else each for each in members]

    async def set_aside(self, address: str, reached: str) -> bool:
        """Keep partitions from the worker at `address`, on the word of a gateway that has `reached` another.

        False if none there has a lease. The fault may be the gateway's own, so half the workers always stay.
        """
        living = [each for each in await self.members() if each.expires_in_ms > 0]
        accused = [each.worker_id for each in living if each.address == address]
        aside = {*accused, *(each.worker_id for each in living if each.draining)}
        if accused and reached not in accused and 2 * len(aside) <= len(living):
            mark = WORKERS.update().where(WORKERS.c.worker_id.in_(accused))
            async with self._database.write() as connection:
                until = self._database.now_ms + UNREACHABLE_MS
                await connection.execute(mark.values(unreachable_until_ms=until))
        return bool(accused)

    async def holdings(self) -> list[Holding]:
        """By partition."""
        query = sa.select(PARTITIONS.c.worker_id, self._database.now_ms - PARTITIONS.c.vacated_at_ms)
        async with self._database.read() as connection:
            return [Holding(*row) for row in await connection.execute(query.order_by(PARTITIONS.c.partition))]

    async def routes(self) -> list[str]:
        """By partition, its owner's address. A worker that cannot renew its lease runs nothing."""
        async with self._database.read() as connection:
            return [address or "" for address in (await connection.scalars(self._routes)).all()]

    async def evict(self, worker_id: str, early_ms: int = 0, epoch: int | None = None) -> bool:
        """Free the partitions of a worker whose lease has run out, or will in `early_ms`, under `epoch`.

        False if it has not, if someone else did it, or if a write of its own is still in flight. Waiting for
        that write would stop this worker's own duties for as long as the other is paused.
        """
        await self._database.end_stalled_sessions()
        due = WORKERS.c.expires_at_ms <= self._database.now_ms + early_ms
        expired = (WORKERS.c.worker_id == worker_id) & due
        if epoch is not None:
            expired &= WORKERS.c.epoch == epoch
        unlocked = sa.select(WORKERS.c.worker_id).where(expired).with_for_update(skip_locked=True)
        return await self._remove(WORKERS.c.worker_id.in_(unlocked))

    async def resign(self, worker_id: str) -> None:
        await self._remove(WORKERS.c.worker_id == worker_id)

    async def _remove(self, which: sa.ColumnElement[bool]) -> bool:
        async with self._database.write() as connection:
            removal = WORKERS.delete().where(which).returning(WORKERS.c.worker_id, WORKERS.c.renewed_at_ms)
            gone = (await connection.execute(removal)).first()
            if gone is not None:
                theirs = PARTITIONS.update().where(PARTITIONS.c.worker_id == gone.worker_id)
                await connection.execute(theirs.values(worker_id=None, vacated_at_ms=gone.renewed_at_ms))
        return gone is not None

    async def claim(self, lease: Lease, count: int) -> None:
        """Take up to `count` free partitions; `holdings` tells which."""
        free = sa.select(PARTITIONS.c.partition).where(PARTITIONS.c.worker_id.is_(None))
        free = free.order_by(PARTITIONS.c.partition).limit(count).with_for_update(skip_locked=True)
        async with self._database.write() as connection:
            await fence(connection, lease)
            taken = PARTITIONS.c.partition.in_((await connection.scalars(free)).all())
            await connection.execute(PARTITIONS.update().where(taken).values(worker_id=lease.worker_id))

    async def release(self, lease: Lease, partitions: Collection[int], heir: str | None = None) -> None:
        """Only once nothing of their rooms is left to commit. They go to `heir` if it still has a lease."""
        mine = PARTITIONS.c.partition.in_(partitions) & (PARTITIONS.c.worker_id == lease.worker_id)
        present = sa.select(WORKERS.c.worker_id).where(WORKERS.c.worker_id == heir).with_for_update(read=True)
        async with self._database.write() as connection:
            await fence(connection, lease)
            owner = heir and await connection.scalar(present)
            await connection.execute(
                PARTITIONS.update().where(mine).values(worker_id=owner, vacated_at_ms=self._database.now_ms)
            )

    async def mark_draining(self, lease: Lease) -> None:
        async with self._database.write() as connection:
            await connection.execute(WORKERS.update().where(IS_HELD).values(draining=True), lease.parameters)
