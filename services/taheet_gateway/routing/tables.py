"""Getting each table call to the worker that owns its room, wherever the room goes meanwhile.

A call is either on exactly one link or unrouted. It is taken back when its worker says that the room has
moved, when the link ends, and when the routes name another owner, which is the only sign of a frozen worker.
It is then sent again under a new id, so whatever the old worker still says about it is ignored. A watch goes
on from the last event that its client was given, so the client sees neither a gap nor a repeat.
"""

import asyncio
import itertools
import logging
from collections.abc import Iterable
from contextlib import suppress

from google.protobuf.message import DecodeError

from taheet_gateway import metrics
from taheet_gateway.lookup import SharedLookup
from taheet_gateway.policy.overload import Overload
from taheet_gateway.policy.refusals import malformed, too_large
from taheet_gateway.routing.call import Call
from taheet_gateway.routing.link import Link
from taheet_gateway.routing.reachability import Reachability
from taheet_gateway.settings import GatewaySettings
from taheet_match.partitions import PARTITION_COUNT, partition_of
from taheet_platform.batching import Pacer
from taheet_platform.refusals import Common, Refusal
from taheet_platform.service import Service
from taheet_proto.table.v1.internal_pb2 import Command, GetRoutesRequest, LinkResponse
from taheet_proto.table.v1.internal_pb2_grpc import TableInternalServiceStub

log = logging.getLogger(__name__)

# Many players' commands share one message to the worker, so none may come near its size limit.
MAX_COMMAND_BYTES = 1024
POLL_SECONDS = 1.0
IN_DOUBT_POLL_SECONDS = 0.1
# While calls are unrouted, the routes are read again after the first wait, then less and less often.
RETRY_SECONDS = (0.02, 0.25)
# A watch whose room has had no owner for this long ends, so that its client can say so.
UNROUTED_WATCH_SECONDS = 15
# A link that has been silent for this long is pinged, and ends if the ping takes as long again.
LINK_SILENCE_SECONDS = 2


def _command(field: str, request: bytes, player_id: str) -> Command:
    command = Command(player_id=player_id)
    inner = getattr(command, field)
    inner.SetInParent()
    try:
        inner.MergeFromString(request)
    except DecodeError:
        raise malformed(f"it is not a {inner.DESCRIPTOR.name}") from None
    return command


class _RoomCall:
    """It keeps its request as bytes, because a watch lasts a whole match and a message takes a kilobyte."""

    __slots__ = (
        "call",
        "call_id",
        "field",
        "last_event",
        "link",
        "lost_at",
        "partition",
        "player_id",
        "request",
    )

    def __init__(self, call: Call, field: str, request: bytes, player_id: str, room_id: str) -> None:
        self.call = call
        self.field = field
        self.request = request
        self.player_id = player_id
        self.partition = partition_of(room_id)
        self.call_id = 0
        self.link: Link | None = None
        self.last_event: int | None = None
        # When it first lacked an owner, since it last heard from one.
        self.lost_at: float | None = None

    @property
    def watches(self) -> bool:
        return self.field == "watch"

    def command_again(self) -> Command:
        command = _command(self.field, self.request, self.player_id)
        if self.last_event is not None:
            command.reattach = True
            command.watch.after_event = self.last_event
        return command


class Tables:
    def __init__(self, service: Service[GatewaySettings]) -> None:
        #: Reads the routes, and says whether every partition has an owner.
        self.routes = SharedLookup(self._read_routes, gap=RETRY_SECONDS[0])
        self._service = service
        self._table = service.peer("table")
        self._get_routes = TableInternalServiceStub(self._table.channel).GetRoutes
        self._reachability = Reachability(service)
        self._clock = asyncio.get_running_loop().time
        self.overload = Overload(service.settings.overload_move_seconds, self._clock)
        self._call_ids = itertools.count(1)
        # By partition; empty where there is none.
        self._owners = [""] * PARTITION_COUNT
        self._links: dict[str, Link] = {}
        self._sent: dict[int, _RoomCall] = {}
        self._unrouted: dict[_RoomCall, None] = {}
        self._has_calls = asyncio.Event()
        self._has_unrouted = asyncio.Event()
        metrics.LINKS.set_function(lambda: len(self._links))
        metrics.ROOM_CALLS.set_function(lambda: len(self._sent) + len(self._unrouted))
        metrics.UNROUTED.set_function(lambda: len(self._unrouted))

    def submit(self, call: Call, field: str, message: bytes, player_id: str) -> None:
        if len(message) > MAX_COMMAND_BYTES:
            raise too_large(MAX_COMMAND_BYTES)
        command = _command(field, message, player_id)
        room_call = _RoomCall(call, field, message, player_id, getattr(command, field).room_id)
        call.on_end = lambda: self._withdraw(room_call)
        self._has_calls.set()
        self._send(room_call, command)

    async def follow_routes(self) -> None:
        """Poll while there are calls, and at once for those that have nowhere to go."""
        pause = RETRY_SECONDS[0]
        watch = self._service.watch_loop("table routes", POLL_SECONDS)
        while True:
            if not self._has_calls.is_set():
                watch.rest()
                await self._has_calls.wait()
                watch.expect()
            # A link that has never answered may lead to an address that has vanished with its worker.
            in_doubt = not all(link.answered for link in self._links.values())
            with suppress(TimeoutError):
                async with asyncio.timeout(IN_DOUBT_POLL_SECONDS if in_doubt else POLL_SECONDS):
                    await self._has_unrouted.wait()
            self._has_unrouted.clear()
            # Without an answer the old routes are still the best guess.
            with suppress(Refusal):
                await self.routes.fresh()
                watch.beat()
            if self._unrouted:
                self._retry_unrouted()
                await asyncio.sleep(pause)
                pause = min(pause * 1.5, RETRY_SECONDS[1])
            else:
                pause = RETRY_SECONDS[0]
            if not self._sent and not self._unrouted:
                self._has_calls.clear()

    def _send(self, room_call: _RoomCall, command: Command) -> None:
        address = self._owners[room_call.partition]
        if not address:
            self._set_aside(room_call)
            return
        room_call.link = link = self._links.get(address) or self._open_link(address)
        command.call_id = room_call.call_id = next(self._call_ids)
        if span := room_call.call.span:
            command.traceparent = span.traceparent
        self._sent[room_call.call_id] = room_call
        link.send(command)

    def _receive(self, response: LinkResponse) -> None:
        sent, now = self._sent, self._clock()
        for delivery in response.deliveries:
            message, event_number = delivery.message, delivery.event_number
            for call_id in delivery.call_ids:
                if room_call := sent.get(call_id):
                    room_call.last_event, room_call.lost_at = event_number, None
                    room_call.call.send(message, now)
        for reply in response.replies:
            if room_call := sent.pop(reply.call_id, None):
                room_call.call.on_end = None
                if reply.refusal:
                    room_call.call.refuse(Refusal.decode(reply.refusal))
                else:
                    room_call.call.succeed(reply.message)
                    if room_call.field == "play_card":
                        self.overload.move_took(room_call.call.age(now), now)
        if response.moved:
            self._take_back([sent[call_id] for call_id in set(response.moved) if call_id in sent])

    def _withdraw(self, room_call: _RoomCall) -> None:
        self._unrouted.pop(room_call, None)
        if self._sent.pop(room_call.call_id, None) and room_call.watches and room_call.link:
            room_call.link.send(Command(call_id=room_call.call_id, unwatch=True))
        room_call.link = None

    def _take_back(self, room_calls: Iterable[_RoomCall]) -> None:
        for room_call in sorted(room_calls, key=lambda each: each.call_id):
            metrics.REROUTED.inc()
            self._withdraw(room_call)
            self._set_aside(room_call)

    def _set_aside(self, room_call: _RoomCall) -> None:
        room_call.lost_at = room_call.lost_at or self._clock()
        self._unrouted[room_call] = None
        self._has_unrouted.set()

    def _retry_unrouted(self) -> None:
        waiting, self._unrouted = self._unrouted, {}
        too_old = self._clock() - UNROUTED_WATCH_SECONDS
        for room_call in waiting:
            if room_call.watches and room_call.lost_at and room_call.lost_at < too_old:
                room_call.call.refuse(Refusal(Common.UNAVAILABLE))
            else:
                self._send(room_call, room_call.command_again())

    async def _read_routes(self) -> bool:
        # The question may go to a frozen worker, so the first tries give up early.
        try:
            routes = await self._table.call(self._get_routes, GetRoutesRequest(), timeout=0.3, attempts=4)
        except Refusal:
            routes = await self._table.call(self._get_routes, GetRoutesRequest(), timeout=1.5)
        owners = list(routes.addresses) or [""] * PARTITION_COUNT
        if owners != self._owners:
            self._owners = owners
            self._follow_owners()
        return all(owners)

    def _follow_owners(self) -> None:
        owners = self._owners
        self._take_back(
            room_call
            for room_call in self._sent.values()
            if room_call.link and room_call.link.address != owners[room_call.partition]
        )
        for address in self._links.keys() - set(owners):
            self._links.pop(address).close()

    def _open_link(self, address: str) -> Link:
        settings = self._service.settings
        link = Link(address, Pacer(settings.link_batch_ms / 1000, clock=self._service.clock))
        self._links[address] = link
        self._service.spawn(f"link to {address}", self._run_link(link))
        return link

    async def _run_link(self, link: Link) -> None:
        cause = await link.run(self._service.dial(link.address, LINK_SILENCE_SECONDS), self._receive)
        if self._links.get(link.address) is link:
            del self._links[link.address]
            self._reachability.suspect(link.address)
        stranded = [room_call for room_call in self._sent.values() if room_call.link is link]
        if fresh := sum(room_call.lost_at is None for room_call in stranded):
            log.warning("lost a table worker", extra={"worker": link.address, "calls": fresh, "cause": cause})
        self._take_back(stranded)
