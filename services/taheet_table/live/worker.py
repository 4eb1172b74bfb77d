"""A table worker's life: take a lease, run rooms under it, and start over from the database on any doubt."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from random import Random

from taheet_platform.database import is_outage
from taheet_platform.logs import brief
from taheet_platform.service import Service
from taheet_table import metrics
from taheet_table.cluster.balancing import Balancer
from taheet_table.cluster.leases import Leases
from taheet_table.live.calls import Dispatcher
from taheet_table.live.committer import Committer
from taheet_table.live.context import Context
from taheet_table.live.ended_rooms import EndedRooms
from taheet_table.live.rooms import SWEEP_SECONDS, LiveRooms
from taheet_table.names import Names
from taheet_table.settings import TableSettings
from taheet_table.storage import commits
from taheet_table.storage.archive import Archive
from taheet_table.storage.fencing import Fenced, Lease
from taheet_table.storage.rooms import RoomStore
from taheet_table.thinking import Thinker

log = logging.getLogger(__name__)

#: One for commits and one for renewing the lease, which must never wait behind other work.
RESERVED_CONNECTIONS = 2
RETRY_SECONDS = 0.2


@dataclass(frozen=True)
class Epoch:
    """What runs under one epoch of the lease."""

    rooms: LiveRooms
    balancer: Balancer


class Worker:
    def __init__(
        self,
        service: Service[TableSettings],
        address: str,
        thinker: Thinker,
        names: Names,
        on_result: Callable[[], None],
    ) -> None:
        self._service = service
        self._address = address
        self._thinker = thinker
        self._names = names
        self._on_result = on_result
        self._clock = service.clock
        self._lease_seconds = seconds = service.settings.lease_seconds
        self._commit_database = service.separate_database(1)
        self._own_lease = Leases(service.separate_database(1), round(seconds * 1000))
        self.leases = Leases(service.database, round(seconds * 1000))
        self.store = RoomStore(service.database)
        self._renewals = service.watch_loop("lease renewal", seconds)
        self._commits = service.watch_loop("commits", seconds)
        self._balancing = service.watch_loop("balancing", seconds)
        self._sweeps = service.watch_loop("room sweep", SWEEP_SECONDS)
        #: None while the worker has no lease.
        self.epoch: Epoch | None = None
        #: It has no lease because the database has gone silent.
        self.cut_off = False
        self.worker_id = service.new_id()
        self._valid_until = 0.0
        self._leaving = False
        #: Set once the worker has resigned.
        self.left = asyncio.Event()

    async def run(self) -> None:
        number = 0
        while not self._leaving:
            number += 1
            try:
                await self._serve(await self._take_lease(number))
            except* Exception as failures:
                error: BaseException = failures
                while isinstance(error, BaseExceptionGroup):
                    error = error.exceptions[0]
                ran_out = isinstance(error, Fenced) and self._clock.monotonic() >= self._valid_until
                self.cut_off = ran_out or isinstance(error, TimeoutError)
                expected = isinstance(error, Fenced) or is_outage(error)
                log.warning(
                    "lost the lease", extra={"cause": brief(error)}, exc_info=None if expected else error
                )
            if not self._leaving:
                await asyncio.sleep(RETRY_SECONDS)
        try:
            with suppress(Exception):  # The lease runs out by itself.
                async with asyncio.timeout(self._lease_seconds):
                    await self._own_lease.resign(self.worker_id)
        finally:
            # Before Python 3.11.3, that timeout cancels a task whose task group has once failed.
            self.left.set()

    async def drain(self) -> None:
        self._leaving = True
        if self.epoch is not None:
            self.epoch.balancer.leave()
        await self.left.wait()

    async def _take_lease(self, number: int) -> Lease:
        # Holding a lease is what makes a worker look ready, so one that cannot write must not get one.
        async with asyncio.timeout(self._lease_seconds):
            await commits.check_writable(self._commit_database, self.worker_id)
        self._commits.rest()
        asked_at = self._clock.monotonic()
        async with asyncio.timeout(self._lease_seconds):
            lease = await self._own_lease.take(self.worker_id, self._address, number)
        self._valid_until, self.cut_off = asked_at + self._lease_seconds, False
        return lease

    async def _serve(self, lease: Lease) -> None:
        """Returns when the worker has handed everything on, and raises when it must start over."""
        if self._leaving:
            return
        service, settings = self._service, self._service.settings
        commit = partial(self._commit, lease)
        check_held, window = partial(self._check_held, lease), settings.commit_window_seconds
        committer = Committer(commit, check_held, self._check_lease, window, self._clock)
        async with asyncio.TaskGroup() as tasks:
            context = Context(
                settings=settings,
                clock=self._clock,
                random=Random(service.random.getrandbits(128)),
                committer=committer,
                thinker=self._thinker,
                notices=service.notices,
                tasks=tasks,
                on_result=self._on_result,
            )
            dispatcher = Dispatcher(context)
            ended = EndedRooms(context, dispatcher, Archive(service.database), self._names)
            rooms = LiveRooms(context, dispatcher, self.store, ended)
            balancer = Balancer(self.leases, lease, self._lease_seconds, rooms, service.dial, context.spawn)
            self.epoch = Epoch(rooms, balancer)
            try:
                loops = (
                    committer.run(),
                    rooms.run(self._sweeps.beat),
                    ended.run(),
                    balancer.run(self._balancing.beat),
                    self._renew(lease),
                )
                running = [tasks.create_task(loop) for loop in loops]
                await self._until_gone(balancer)
                for task in running:
                    task.cancel()
            finally:
                # This runs before the tasks have unwound, which can take long when the database hangs.
                self.epoch = None
                rooms.close()
                metrics.LEASES_LOST.inc(not balancer.gone.is_set())

    async def _commit(
        self, lease: Lease, entries: Sequence[commits.Entry], endings: Sequence[commits.Ending]
    ) -> None:
        self._commits.expect()
        async with asyncio.timeout(self._lease_seconds):
            await commits.commit(self._commit_database, lease, entries, endings, self._clock)
        self._commits.rest()

    async def _check_held(self, lease: Lease) -> None:
        async with asyncio.timeout(self._lease_seconds):
            await commits.check_held(self._commit_database, lease)

    async def _until_gone(self, balancer: Balancer) -> None:
        """Watches the lease meanwhile, because a renewal that hangs cannot."""
        while not balancer.gone.is_set():
            self._check_lease()
            with suppress(TimeoutError):
                async with asyncio.timeout(self._valid_until - self._clock.monotonic()):
                    await balancer.gone.wait()

    async def _renew(self, lease: Lease) -> None:
        while True:
            await asyncio.sleep(self._lease_seconds / 3)
            self._check_lease()
            # Counted from before the call, so the worker always stops before the database would evict it.
            asked_at = self._clock.monotonic()
            await self._own_lease.renew(lease)
            self._valid_until = asked_at + self._lease_seconds
            self._renewals.beat()

    def _check_lease(self) -> None:
        if self._clock.monotonic() >= self._valid_until:
            raise Fenced("the lease ran out")
