"""Learning of another worker's death before its lease runs out.

A worker holds a silent stream to each of the others. The kernel closes it when that process dies, and never
because it is busy. A stream that never opened is evidence of nothing: the other worker may be of an older
release, or behind a firewall. A wrong verdict costs a rebuild and no more, because of the fence.
"""

import asyncio
from collections.abc import Callable, Collection
from dataclasses import dataclass
from enum import Enum, auto

import grpc

from taheet_platform.peers import Peer
from taheet_proto.table.v1.internal_pb2 import PresenceRequest, PresenceResponse
from taheet_proto.table.v1.internal_pb2_grpc import TableInternalServiceStub
from taheet_table.cluster.leases import Member

#: The pauses between tries at a worker that has not been reached: the first, and the longest.
RETRY_SECONDS = (0.1, 5)
#: How long a worker may take to say who it is.
ANSWER_SECONDS = 3


class Verdict(Enum):
    NONE = auto()
    #: Its stream broke and its address says nothing, as when a pod is deleted.
    MISSING = auto()
    #: Its stream broke and its address refuses, or another process answers there.
    DEAD = auto()


@dataclass
class _Watch:
    member: Member
    verdict: Verdict = Verdict.NONE


class Lookout:
    def __init__(self, dial: Callable[[str], Peer], on_news: Callable[[], None]) -> None:
        self._dial = dial
        self._on_news = on_news
        self._watches: dict[tuple[str, int], tuple[_Watch, asyncio.Task[None]]] = {}

    def follow(self, members: Collection[Member], tasks: asyncio.TaskGroup) -> None:
        """Watch these and no others. A worker that has taken a new epoch is alive, and starts afresh."""
        wanted = {(member.worker_id, member.epoch): member for member in members}
        for key in [key for key in self._watches if key not in wanted]:
            self._watches.pop(key)[1].cancel()
        for key, member in wanted.items():
            if key not in self._watches:
                watch = _Watch(member)
                self._watches[key] = watch, tasks.create_task(self._keep(watch))

    def verdict(self, member: Member) -> Verdict:
        found = self._watches.get((member.worker_id, member.epoch))
        return found[0].verdict if found else Verdict.NONE

    async def _keep(self, watch: _Watch) -> None:
        pause = RETRY_SECONDS[0]
        while watch.verdict is not Verdict.DEAD:
            peer = self._dial(watch.member.address)
            try:
                await self._hold(watch, peer)
            except (grpc.aio.AioRpcError, TimeoutError) as error:
                suspected = watch.verdict is Verdict.MISSING
                refused = not isinstance(error, TimeoutError) and error.code() is grpc.StatusCode.UNAVAILABLE
                # After a silence the lease has had its say, and a worker that kept it is alive.
                watch.verdict = Verdict.DEAD if suspected and refused else Verdict.NONE
            finally:
                await peer.close()
            if watch.verdict is Verdict.NONE:
                await asyncio.sleep(pause)
                pause = min(2 * pause, RETRY_SECONDS[1])
            else:
                self._on_news()

    async def _hold(self, watch: _Watch, peer: Peer) -> None:
        """Raises if the stream does not open. Otherwise it returns at its end, with a verdict."""
        stream = TableInternalServiceStub(peer.channel).Presence(PresenceRequest(), metadata=peer.metadata())
        async with asyncio.timeout(ANSWER_SECONDS):
            present = await stream.read()
        if not isinstance(present, PresenceResponse) or present.worker_id != watch.member.worker_id:
            watch.verdict = Verdict.DEAD
            return
        watch.verdict = Verdict.NONE
        try:
            await stream.read()
        except grpc.aio.AioRpcError:
            watch.verdict = Verdict.MISSING
        else:
            watch.verdict = Verdict.DEAD  # It has resigned, or has tried to.
