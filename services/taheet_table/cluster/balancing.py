"""A worker's part in sharing out the partitions: evict the dead, claim the free, hand on the surplus."""

import asyncio
import logging
from collections.abc import Callable, Collection, Coroutine, Set
from contextlib import suppress
from typing import Any, Protocol

import sqlalchemy as sa

from taheet_match.partitions import partition_of
from taheet_match.terms import NEWEST_FORMAT
from taheet_platform.peers import Peer
from taheet_platform.refusals import Refusal
from taheet_proto.table.v1.internal_pb2 import RebalanceRequest
from taheet_proto.table.v1.internal_pb2_grpc import TableInternalServiceStub
from taheet_table import metrics
from taheet_table.cluster.leases import Leases, Member
from taheet_table.cluster.lookout import Lookout, Verdict
from taheet_table.cluster.shares import shares
from taheet_table.storage.fencing import Lease

log = logging.getLogger(__name__)

#: Partitions go a few at a time, so that a room pauses only while its own few are rebuilt.
HANDOVER_STEP = 16
#: More than any lease has left.
WHOLE_LEASE_MS = 2**31 - 1


class PartitionRunner(Protocol):
    """What runs the rooms of this worker's partitions."""

    @property
    def partitions(self) -> Set[int]: ...

    @property
    def room_count(self) -> int: ...

    @property
    def unreadable(self) -> Set[str]: ...

    def adopt(self, partition: int, unattended_ms: int) -> None: ...

    async def give_up(self, partitions: Collection[int]) -> None: ...


class Balancer:
    """Lives as long as one epoch of the worker's lease."""

    def __init__(
        self,
        leases: Leases,
        lease: Lease,
        lease_seconds: float,
        runner: PartitionRunner,
        dial: Callable[[str], Peer],
        spawn: Callable[[Coroutine[Any, Any, None]], None],
    ) -> None:
        self._leases = leases
        self._lease = lease
        self._lease_ms = lease_seconds * 1000
        self._runner = runner
        self._dial = dial
        self._spawn = spawn
        self._wanted = asyncio.Event()
        self._lookout = Lookout(dial, self._wanted.set)
        self._lookers: list[asyncio.Event] = []
        self._settled_with: list[tuple[str, bool]] = []
        self._announced = False
        self._leaving = False
        self.gone = asyncio.Event()

    async def look_now(self) -> None:
        """Returns once free partitions have been claimed, or found not to be this worker's to claim."""
        looked = asyncio.Event()
        self._lookers.append(looked)
        self._wanted.set()
        await looked.wait()

    def leave(self) -> None:
        """Hand every partition on, then set `gone`."""
        self._leaving = True
        self._wanted.set()

    async def run(self, on_round: Callable[[], None]) -> None:
        async with asyncio.TaskGroup() as watches:
            await self._keep_looking(watches, on_round)
            await self._leases.mark_draining(self._lease)
            while self._runner.partitions:
                await self._balance(await self._living_members(), self._lookers)
            self._lookout.follow([], watches)
        self.gone.set()

    async def _keep_looking(self, watches: asyncio.TaskGroup, on_round: Callable[[], None]) -> None:
        while not self._leaving:
            self._wanted.clear()
            try:
                wait_ms = await self._look(watches)
            except sa.exc.TimeoutError:
                # No connection was free, so nothing was sent and nothing is in doubt.
                self._settled_with = []
                continue
            on_round()
            with suppress(TimeoutError):
                async with asyncio.timeout(max(wait_ms, 20) / 1000):
                    await self._wanted.wait()

    async def _look(self, watches: asyncio.TaskGroup) -> float:
        """Returns how long to wait before the next look, in milliseconds."""
        members = await self._living_members()
        others = [member for member in members if member.worker_id != self._lease.worker_id]
        self._lookout.follow(others, watches)
        if not self._announced:
            # The others look seldom while idle. Told now, they hand over a share before it has any rooms.
            self._announced = True
            for member in others:
                self._spawn(self._nudge(member))
        lookers, self._lookers = self._lookers, []
        seen = [(member.worker_id, member.draining) for member in members]
        if lookers or seen != self._settled_with:
            self._settled_with = seen if await self._balance(members, lookers) else []
        idle = self._settled_with and not self._runner.room_count
        # Wake as the first lease runs out, so that a takeover loses no more time than it must.
        expiries = (member.expires_in_ms - self._early_ms(member) + 5 for member in others)
        return min([self._lease_ms if idle else self._lease_ms / 3, *expiries])

    async def _living_members(self) -> list[Member]:
        members = await self._leases.members()
        others = [member for member in members if member.worker_id != self._lease.worker_id]
        due = [member for member in others if member.expires_in_ms <= self._early_ms(member)]
        for member in due:
            if await self._leases.evict(member.worker_id, self._early_ms(member), member.epoch):
                metrics.TAKEOVERS.inc()
                why = "whose lease ran out" if member.expires_in_ms <= 0 else "that has died"
                log.warning(f"evicted a worker {why}", extra={"address": member.address})
                # Those that held no stream to it would wait for its lease before they claimed their shares.
                self._announced = False
        return await self._leases.members() if due else members

    def _early_ms(self, member: Member) -> int:
        """How long before the end of its lease a worker may be evicted."""
        match self._lookout.verdict(member):
            case Verdict.DEAD:
                return WHOLE_LEASE_MS
            case Verdict.MISSING:
                return round(self._lease_ms / 2)  # It is well past its renewal.
            case Verdict.NONE:
                return 0

    async def _balance(self, members: list[Member], lookers: list[asyncio.Event]) -> bool:
        """Returns whether nothing will change until the members do."""
        me, runner = self._lease.worker_id, self._runner
        holdings = await self._leases.holdings()
        owners = [holding.worker_id for holding in holdings]
        # A worker that is well past its renewal is probably dead, and is given nothing.
        takers = [each for each in members if not each.draining and each.expires_in_ms > self._lease_ms / 2]
        share = shares(owners, [member.worker_id for member in members if not member.draining])
        if None in owners and (lacking := share.get(me, 0) - owners.count(me)) > 0:
            await self._leases.claim(self._lease, lacking)
            holdings = await self._leases.holdings()
            owners = [holding.worker_id for holding in holdings]
        for partition, holding in enumerate(holdings):
            if holding.worker_id == me and partition not in runner.partitions:
                runner.adopt(partition, holding.vacated_ms_ago)
                metrics.PARTITIONS_MOVED.labels("in").inc()
        for looked in lookers:
            looked.set()
        needy = [each for each in takers if owners.count(each.worker_id) < share[each.worker_id]]
        needy = [member for member in needy if member.worker_id != me]
        surplus = sorted(runner.partitions)[share.get(me, 0) :]
        newest = max(takers, key=lambda member: member.format, default=None)
        # While a worker is in doubt the shares are too, and an older one might have to hand a room back.
        steady = len(takers) == len(share) and all(member.format >= NEWEST_FORMAT for member in takers)
        if runner.unreadable and newest is not None and newest.format > NEWEST_FORMAT:
            await self._hand_on([*set(map(partition_of, runner.unreadable))], [newest], newest.worker_id)
        elif self._leaving and not needy:
            await self._hand_on(surplus, [])
        elif surplus and needy and me not in share and not self._leaving:
            # A gateway cannot reach its rooms, so there is nothing to gain by going slowly.
            await self._hand_on(surplus, needy)
        elif surplus and needy and (self._leaving or steady):
            await self._hand_on(surplus[:HANDOVER_STEP], needy)
            self._wanted.set()
        even = all(owners.count(worker) == count for worker, count in share.items())
        return even and all(member.format == NEWEST_FORMAT for member in members)

    async def _hand_on(self, partitions: list[int], needy: list[Member], heir: str | None = None) -> None:
        await self._runner.give_up(partitions)
        await self._leases.release(self._lease, partitions, heir)
        metrics.PARTITIONS_MOVED.labels("out").inc(len(partitions))
        await asyncio.gather(*(self._nudge(member) for member in needy))

    async def _nudge(self, member: Member) -> None:
        peer = self._dial(member.address)
        try:
            with suppress(Refusal):  # It will look by itself soon.
                rebalance = TableInternalServiceStub(peer.channel).Rebalance
                await peer.call(rebalance, RebalanceRequest(), timeout=1, attempts=1)
        finally:
            await peer.close()
