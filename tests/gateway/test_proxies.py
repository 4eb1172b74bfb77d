"""The gateway behind real proxies, and the requests that Envoy's gRPC-web filter makes."""

import asyncio
from contextlib import ExitStack

import pytest
from tests.gateway import proxies
from tests.gateway.wire import Wire, bearer, framed, post_message

from taheet_client import Client, Patience, Refused
from taheet_proto.accounts.v1 import accounts_pb2 as pb
from taheet_proto.table.v1.table_pb2 import WatchRoomRequest, WatchRoomResponse

PROXIES = [proxies.nginx, proxies.haproxy, proxies.traefik, proxies.translating_traefik]
GRPC = {"content-type": "application/grpc", "te": "trailers"}
FROM_ENVOY = GRPC | {"x-grpc-web": "1", "grpc-accept-encoding": "identity"}
TEXT_FROM_ENVOY = FROM_ENVOY | {"accept": "application/grpc-web-text"}
WATCH = WatchRoomRequest(room_id="ab" * 16)


@pytest.fixture(scope="module")
def fronts(rig, system, tmp_path_factory):
    """For each proxy, its URL for the whole system and for the gateway whose heartbeats are quick."""
    behind = [system.url.removeprefix("http://"), rig.gateway.address]
    with ExitStack() as stack:
        yield {
            proxy: stack.enter_context(proxies.running(proxy, tmp_path_factory.mktemp("proxy"), behind))
            for proxy in PROXIES
        }


@pytest.mark.slow
@pytest.mark.parametrize("proxy", PROXIES)
@pytest.mark.parametrize("way", ["grpc-web", "auto"])
async def test_a_whole_match_is_played_without_a_retry_behind(proxy, way, fronts):
    async with Client(fronts[proxy][0], patience=Patience(call=0, stream=0), transport=way) as client:
        with pytest.raises(Refused, match="TOKEN_MISSING"):
            await client.call(pb.GetMeRequest(), pb.GetMeResponse)
        await client.accounts.create_guest("ليلى")
        async with client.table(await client.matchmaking.practice(speed="instant")) as table:
            result = await table.play_out(lambda state: state.legal[0])
        # nginx passes no upgrade on unless it is told to.
        assert client._channel.transport.has_socket == (way == "auto" and proxy is not proxies.nginx)
    assert len(result.standings) == 4


@pytest.mark.slow
async def test_a_quiet_stream_outlasts_each_proxys_patience_and_ends_with_its_reason(fronts, worker):
    async def watch(url, way):
        async with Wire(url) as wire, Client(url, transport=way) as client:
            await client.accounts.create_guest()
            stream = client.stream(WATCH, WatchRoomResponse)
            for _ in range(proxies.QUIET_SECONDS + 2):
                assert await anext(stream) == WatchRoomResponse()
            await wire.start(pb.SignOutEverywhereRequest(), bearer(client))
            with pytest.raises(Refused) as ended:
                [message async for message in stream]
            return ended.value.code.name

    ends = await asyncio.gather(
        *(watch(urls[1], way) for urls in fronts.values() for way in ("grpc-web", "auto"))
    )
    assert set(ends) == {"UNAUTHENTICATED"}


def as_envoy_sends(request, headers):
    """The filter takes the length away, so the body goes in chunks."""
    headers = headers | {"content-length": None, "transfer-encoding": "chunked"}
    head, gap, body = post_message(request, headers).partition(b"\r\n\r\n")
    return b"%b%b%x\r\n%b\r\n0\r\n\r\n" % (head, gap, len(body), body)


async def test_envoy_is_answered_in_a_way_that_survives_its_dropping_trailers(wire):
    answer = await wire.raw(as_envoy_sends(pb.CreateGuestRequest(), FROM_ENVOY), pb.CreateGuestResponse)
    # The filter passes on exactly this, and would turn any other gRPC-web type into an error.
    assert (answer.status, answer.headers["content-type"]) == (200, "application/grpc-web+proto")
    assert (await answer.next()).access_token and await answer.reason() == "OK"


@pytest.mark.parametrize("headers", [GRPC, TEXT_FROM_ENVOY], ids=["grpc", "text through Envoy"])
async def test_otherwise_grpc_is_answered_as_grpc(wire, worker, headers):
    refused = await wire.raw(as_envoy_sends(pb.GetMeRequest(), headers))
    assert (refused.status, refused.headers["grpc-status"], await refused.piece()) == (200, "16", b"")

    guest = await wire.guest()
    me = await wire.raw(as_envoy_sends(pb.GetMeRequest(), headers | bearer(guest)), pb.GetMeResponse)
    assert (await me.next()).account == guest.account and me.headers[
        "content-type"
    ] == "application/grpc+proto"
    assert (await me.piece(), me.unread, me.http_trailers) == (b"", b"", {"grpc-status": "0"})

    stream = await wire.raw(as_envoy_sends(WATCH, headers | bearer(guest)))
    await wire.call(pb.SignOutEverywhereRequest(), bearer(guest))
    while piece := await stream.piece():
        assert piece == framed(b"")
    assert stream.http_trailers["grpc-status"] == "16" and stream.http_trailers["grpc-status-details-bin"]
