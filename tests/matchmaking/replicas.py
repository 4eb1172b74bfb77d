"""Matchmaking replicas in the test's own event loop, and players who call them as the gateway would."""

import asyncio
from contextlib import contextmanager

import grpc
import pytest
from google.protobuf.message_factory import GetMessageClass
from tests.matchmaking.stand_ins import TOKEN
from tests.support.operator_log import AN_OPERATOR
from tests.support.waiting import eventually

from taheet_launcher.ports import free_port
from taheet_matchmaking.queues.sweeper import TicketSweeper
from taheet_matchmaking.seating.live_settings import LiveSettings
from taheet_matchmaking.service import DEFINITION
from taheet_matchmaking.settings import MatchmakingSettings
from taheet_matchmaking.storage.store import Store
from taheet_platform.clock import Clock
from taheet_platform.harness import running
from taheet_platform.ids import new_id
from taheet_platform.peers import Peer, refusal_of
from taheet_platform.refusals import Refusal
from taheet_proto.api.v1.caller_pb2 import Caller
from taheet_proto.matchmaking.v1 import (
    internal_pb2,
    lounge_pb2,
    maintenance_pb2,
    matchmaking_pb2,
    operator_pb2,
    tournament_operator_pb2,
    tournament_pb2,
)
from taheet_proto.platform.v1 import player_data_pb2
from taheet_proto.social.v1 import news_pb2

METHODS = {
    method.name: method
    for module in (
        matchmaking_pb2,
        lounge_pb2,
        maintenance_pb2,
        operator_pb2,
        internal_pb2,
        player_data_pb2,
        tournament_pb2,
        tournament_operator_pb2,
        news_pb2,
    )
    for service in module.DESCRIPTOR.services_by_name.values()
    for method in service.methods
}

#: For tests with no race in them, whose PostgreSQL half can wait for `make verify`.
POSTGRESQL_IS_SLOW = pytest.mark.parametrize(
    "database_url", ["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)], indirect=True
)


@contextmanager
def refused(reason, **metadata):
    with pytest.raises(Refusal) as caught:
        yield
    assert caught.value.reason == reason
    assert metadata.items() <= caught.value.metadata.items()


class SkippingClock(Clock):
    """The machine's time, plus what the test has skipped."""

    skipped = 0

    def now_ms(self):
        return super().now_ms() + round(self.skipped * 1000)

    def monotonic(self):
        return super().monotonic() + self.skipped


class Replica:
    def __init__(self, port, service=None):
        self.service = service
        self.store = service and Store(service)
        self.peer = Peer(f"127.0.0.1:{port}", TOKEN)

    @classmethod
    async def start(cls, stack, clock, **settings):
        settings = MatchmakingSettings(port=free_port(), service_token=TOKEN, **settings)
        replica = cls(
            settings.port, await stack.enter_async_context(running(DEFINITION, settings, clock=clock))
        )
        stack.push_async_callback(replica.peer.close)
        return replica

    async def crash(self):
        """Every task stops where it stands, with no chance to finish or undo anything."""
        await self.service.close()

    def method(self, name, fields):
        method, channel = METHODS[name], self.peer.channel
        request, response = map(GetMessageClass, (method.input_type, method.output_type))
        stub = (channel.unary_stream if method.server_streaming else channel.unary_unary)(
            f"/{method.containing_service.full_name}/{name}", request.SerializeToString, response.FromString
        )
        return stub, request(**fields)

    def ticket_sweeper(self, **other_settings):
        settings = self.service.settings.model_copy(update=other_settings)
        return TicketSweeper(self.store, settings, LiveSettings(self.store, settings))

    def operator(self):
        return Player(self, AN_OPERATOR)

    def player(self, name="Layla", **traits):
        return Player(self, Caller(player_id=new_id(), display_name=name, **traits))

    def players(self, count, **traits):
        return [self.player(f"Player {number}", **traits) for number in range(count)]


class Player:
    def __init__(self, replica, caller):
        self.replica, self.caller, self.id = replica, caller, caller.player_id

    def at(self, replica):
        return Player(replica, self.caller)

    async def call(self, name, **fields):
        return await self.replica.peer.call(
            *self.replica.method(name, fields), caller=self.caller, timeout=60, attempts=1
        )

    async def stream(self, name, **fields):
        method, request = self.replica.method(name, fields)
        call = method(request, metadata=self.replica.peer.metadata(self.caller), timeout=60)
        try:
            async for message in call:
                yield message
        except grpc.aio.AioRpcError as error:
            raise refusal_of(error) from None
        finally:
            call.cancel()

    async def status(self, **fields):
        return await self.call("GetStatus", **fields)

    async def status_when(self, condition):
        """As a gateway would read it, which is no sign of presence."""

        async def met():
            status = await self.status(passive=True)
            return [status] if condition(status) else None

        return (await eventually(met))[0]

    async def queue(self, queue_id=""):
        return (await self.call("CreateTicket", ticket_id=new_id(), queue_id=queue_id)).ticket

    async def cancel(self, ticket):
        return (await self.call("CancelTicket", ticket_id=ticket.ticket_id)).ticket

    async def outcome(self, ticket):
        return [news.ticket async for news in self.stream("WatchTicket", ticket_id=ticket.ticket_id)][-1]

    async def seat(self, queue_id=""):
        return await self.outcome(await self.queue(queue_id))

    async def host(self, **settings):
        return (await self.call("CreateLounge", lounge_id=new_id(), settings=settings)).lounge

    async def join(self, lounge, **fields):
        return (await self.call("JoinLounge", code=lounge.code, **fields)).lounge

    async def on(self, lounge, name, **fields):
        return getattr(await self.call(name, lounge_id=lounge.lounge_id, **fields), "lounge", None)

    async def watch(self, lounge):
        async for news in self.stream("WatchLounge", lounge_id=lounge.lounge_id):
            yield news.lounge

    async def sees(self, lounge, condition):
        return await anext(now async for now in self.watch(lounge) if condition(now))


async def seat_all(players, queue_id=""):
    return await asyncio.gather(*(player.seat(queue_id) for player in players))


def names(lounge):
    return [member.display_name for member in (*lounge.members, *lounge.invited)]


async def played(peers, host, lounge):
    room_id = (await host.on(lounge, "StartLounge")).room_id
    peers.finish(room_id, announce=False)
    await host.status()
    return room_id
