"""Calls to matchmaking that share a stream, between the gateway's proxy and a service's harness."""

import asyncio
from contextlib import asynccontextmanager

import pytest
from tests.support.waiting import eventually

from taheet_gateway.routing.bundles import Bundler
from taheet_gateway.settings import GatewaySettings
from taheet_launcher.ports import free_port
from taheet_platform import serving
from taheet_platform.harness import Definition, running
from taheet_platform.refusals import Common, Refusal
from taheet_platform.service import Service
from taheet_platform.settings import ServiceSettings
from taheet_proto.api.v1.caller_pb2 import Caller
from taheet_proto.matchmaking.v1 import matchmaking_pb2 as pb
from taheet_proto.platform.v1.bundle_pb2 import BundledCall

TOKEN = "a service credential of enough length"
SERVICE = pb.DESCRIPTOR.services_by_name["MatchmakingService"]


class Handlers:
    def __init__(self):
        self.release = asyncio.Event()
        self.running = set()

    async def create_ticket(self, request, caller):
        if request.queue_id == "refuse":
            raise Refusal(Common.RATE_LIMITED, retry_after_ms=7)
        if request.queue_id == "bug":
            raise KeyError
        if request.queue_id == "wait":
            await self.release.wait()
        return pb.CreateTicketResponse(ticket=pb.Ticket(ticket_id=caller.player_id))

    async def watch_ticket(self, request, caller):
        self.running.add(caller.player_id)
        try:
            for number in range(int(request.ticket_id)):
                yield pb.WatchTicketResponse(ticket=pb.Ticket(waiting=number))
            await self.release.wait()
        finally:
            self.running.remove(caller.player_id)

    def __getattr__(self, name):
        return self.create_ticket


@asynccontextmanager
async def gateway_to(port, token=TOKEN):
    settings = GatewaySettings(service_token=token, matchmaking_address=f"127.0.0.1:{port}")
    gateway = Service("gateway", settings)
    try:
        yield Bundler(gateway, "matchmaking")
        assert not gateway.failed
    finally:
        await gateway.close()


@asynccontextmanager
async def matchmaking(handlers):
    async def wire(service):
        service.serve(SERVICE, handlers)

    settings = ServiceSettings(service_token=TOKEN, port=free_port(), admin_port=0)
    async with running(Definition("matchmaking", ServiceSettings, wire), settings):
        yield settings.port


@pytest.fixture
def handlers():
    return Handlers()


@pytest.fixture
async def bundler(handlers):
    async with matchmaking(handlers) as port, gateway_to(port) as bundler:
        yield bundler


def call(player_id, method, request, **more):
    path, caller = f"/{SERVICE.full_name}/{method}", Caller(player_id=player_id)
    return BundledCall(path=path, request=request.SerializeToString(), caller=caller, **more)


def create(player_id, behaviour="", **more):
    return call(player_id, "CreateTicket", pb.CreateTicketRequest(queue_id=behaviour), **more)


def watch(player_id, messages):
    return call(player_id, "WatchTicket", pb.WatchTicketRequest(ticket_id=str(messages)))


async def together(bundler, *calls, heard=None):
    heard = [] if heard is None else heard
    return await asyncio.gather(*(bundler.add(each, heard.append) for each in calls))


async def outcome(bundled):
    try:
        return pb.CreateTicketResponse.FromString(await bundled.result).ticket.ticket_id
    except Refusal as refusal:
        return refusal.reason


async def test_a_lone_call_and_a_long_one_go_by_themselves(bundler):
    assert await together(bundler, create("ali")) == [None]
    long, *short = await together(bundler, create("ali", "x" * 5000), create("badr"), create("dana"))
    assert long is None and [await outcome(each) for each in short] == ["badr", "dana"]


async def test_each_call_has_its_own_caller_checks_and_outcome_and_waits_for_no_other(bundler, handlers):
    slow, *rest = await together(
        bundler,
        create("ali", "wait"),
        create("badr"),
        create("dana", "refuse"),
        create("eman", "bug"),
        create(""),
        create("fahd", "wait", timeout_ms=1),
        call("hala", "Nothing", Caller()),
    )
    expected = ["badr", "RATE_LIMITED", "INTERNAL", "TOKEN_MISSING", "UNAVAILABLE", "UNKNOWN_METHOD"]
    assert [await outcome(each) for each in rest] == expected
    assert not slow.result.done()
    handlers.release.set()
    assert await outcome(slow) == "ali"


async def test_a_stream_keeps_its_order_and_is_cancelled_alone(bundler, handlers):
    heard = []
    kept, dropped = await together(bundler, watch("ali", 1200), watch("badr", 0), heard=heard)
    await eventually(lambda: len(heard) == 1200 and len(handlers.running) == 2)
    assert [pb.WatchTicketResponse.FromString(each).ticket.waiting for each in heard] == [*range(1200)]
    dropped.cancel()
    assert await outcome(dropped) == "UNAVAILABLE" and handlers.running == {"ali"}
    handlers.release.set()
    assert await kept.result == b""


async def test_the_calls_stop_when_their_gateway_does(handlers):
    async with matchmaking(handlers) as port:
        async with gateway_to(port) as bundler:
            calls = await together(bundler, watch("ali", 0), watch("badr", 0))
            await eventually(lambda: len(handlers.running) == 2)
        assert [await outcome(each) for each in calls] == ["UNAVAILABLE"] * 2
        await eventually(lambda: not handlers.running)


async def test_a_bundle_needs_the_service_credential_and_a_service(handlers):
    async def outcomes(where, token):
        async with gateway_to(where, token) as bundler:
            calls = await together(bundler, create("ali"), create("badr"))
            # A refusal that overtakes the bundle's write loses its reason, and the calls are to go singly.
            if await asyncio.gather(*(each.result for each in calls), return_exceptions=True) == [None] * 2:
                return None
            return [await outcome(each) for each in calls]

    async with matchmaking(handlers) as port:
        assert await eventually(lambda: outcomes(port, TOKEN[::-1])) == ["SERVICE_ONLY"] * 2
        assert await eventually(lambda: outcomes(free_port(), TOKEN)) == ["UNAVAILABLE"] * 2


async def test_a_replica_that_knows_no_bundles_is_called_singly(handlers):
    older = serving.new_server()
    older.add_generic_rpc_handlers([serving.handlers_for(SERVICE, handlers, TOKEN)])
    port = older.add_insecure_port("127.0.0.1:0")
    await older.start()
    try:
        for _ in range(20):
            async with gateway_to(port) as bundler:
                calls = await together(bundler, create("ali"), create("badr"))
                assert [await each.result for each in calls] == [None, None]
                assert await together(bundler, create("ali"), create("badr")) == [None, None]
    finally:
        await older.stop(None)
