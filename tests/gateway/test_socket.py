"""The WebSocket of a real gateway. Whole matches over it are in tests/e2e."""

import asyncio
import time

import pytest
from tests.gateway.conftest import ORIGIN
from tests.gateway.forgery import resigned, signing_key
from tests.gateway.owners import Owner
from tests.gateway.raw_socket import (
    ANSWER,
    CALL,
    CANCEL,
    MESSAGE,
    OPENING,
    RawSocket,
    client_frame,
    record,
    records_in,
)
from tests.gateway.wire import Wire, bearer
from tests.support.waiting import eventually

from taheet_client import Client
from taheet_proto.accounts.v1 import accounts_pb2 as pb
from taheet_proto.accounts.v1.bulletin_pb2 import GetBulletinRequest, SetMinimumClientVersionRequest
from taheet_proto.accounts.v1.operator_pb2 import BanPlayerRequest
from taheet_proto.accounts.v1.operators_pb2 import WhoAmIRequest
from taheet_proto.economy.v1.economy_pb2 import ListEntriesRequest
from taheet_proto.gateway.v1.player_events_pb2 import WatchPlayerEventsRequest
from taheet_proto.matchmaking.v1.matchmaking_pb2 import StartPracticeRequest
from taheet_proto.table.v1.internal_pb2 import Delivery, Reply
from taheet_proto.table.v1.table_pb2 import PlayCardRequest, WatchRoomRequest, WatchRoomResponse

ROOM = "ab" * 16
WATCH, PLAY = WatchRoomRequest(room_id=ROOM), PlayCardRequest(room_id=ROOM, turn=1, card="AS")


@pytest.fixture
async def guest(wire):
    return await wire.guest()


@pytest.fixture
async def socket(wire, guest):
    return await RawSocket.open(wire, bearer(guest))


@pytest.mark.parametrize(
    ("change", "status"),
    [
        ({"origin": "https://test"}, 101),
        ({"origin": ORIGIN}, 101),
        ({"origin": "https://play.example", "x-forwarded-host": "play.example"}, 101),
        ({"origin": "https://stranger.example"}, 403),
        ({"origin": "https://test:8443"}, 403),
        ({"origin": "null"}, 403),
        ({"connection": "close"}, 426),
        ({"upgrade": "h2c"}, 426),
        ({"sec-websocket-version": "8"}, 426),
        ({"sec-websocket-key": "short"}, 400),
    ],
    ids=str,
)
async def test_who_may_open_one(wire, change, status):
    assert (await wire.get("/socket", OPENING | change)).status == status


def handshake(**more):
    lines = "".join(f"{name}: {value}\r\n" for name, value in (OPENING | more).items())
    return f"GET /socket HTTP/1.1\r\nhost: test\r\n{lines}\r\n".encode()


async def test_frames_in_the_same_packet_as_the_handshake_are_heard(wire):
    pings = [b"%100d" % number for number in range(60)]
    assert (await wire.raw(handshake() + b"".join(client_frame(each, 0x89) for each in pings))).status == 101
    socket = RawSocket(wire.sockets[-1])
    assert [await socket.frame() for _ in pings] == [(10, each) for each in pings]


async def test_a_handshake_with_a_body_is_refused(wire):
    assert (await wire.raw(handshake(**{"content-length": 2}) + b"ab")).status == 400


async def test_the_console_has_none(rig):
    async with Wire(rig.gateway.console_url) as console:
        assert (await console.get("/socket", OPENING)).status != 101


async def test_a_player_can_sign_up_on_it_and_needs_a_token_as_anywhere(rig, wire):
    socket = await RawSocket.open(wire)
    assert await socket.reason(socket.start(pb.GetMeRequest())) == "TOKEN_MISSING"
    guest = await socket.message(socket.start(pb.CreateGuestRequest()))
    socket.set_headers(bearer(guest) | {"x-taheet-operator": rig.services.credentials.operator})
    assert (await socket.message(socket.start(pb.GetMeRequest()))).account == guest.account
    for private in (GetBulletinRequest(), WhoAmIRequest()):
        assert await socket.reason(socket.start(private)) == "UNKNOWN_METHOD"
    assert await socket.reason(socket.set_headers({"authorization": "Bearer x"})) == "TOKEN_INVALID"
    assert await socket.reason(socket.start(pb.GetMeRequest())) == "TOKEN_INVALID"


async def test_a_moves_answer_and_its_event_share_a_write(socket, guest, worker):
    watch_id, play_id = socket.start(WATCH), socket.start(PLAY)
    watch, play = await worker.expect("watch"), await worker.expect("play_card")
    assert play.player_id == guest.account.player_id
    worker.send(
        deliveries=[Delivery(call_ids=[watch.call_id], message=b"event")],
        replies=[Reply(call_id=play.call_id, message=b"answer")],
    )
    while (ANSWER, play_id, b"answer") not in (written := records_in((await socket.frame())[1])):
        pass
    assert (MESSAGE, watch_id, b"event") in written


async def test_a_quiet_stream_has_heartbeats_and_ends_with_its_cancelling_or_its_socket(wire, socket, worker):
    first, _ = socket.start(WATCH), socket.start(WATCH)
    watches = [await worker.expect("watch") for _ in range(2)]
    assert await socket.next(first) == (MESSAGE, b"")
    socket.send(client_frame(record(CANCEL, first)))
    assert (await worker.expect("unwatch")).call_id == watches[0].call_id
    wire.hang_up()
    assert (await worker.expect("unwatch")).call_id == watches[1].call_id


async def test_a_stream_outlives_its_token_only_if_its_own_player_renews_it(rig, wire, guest, worker):
    stranger, key = await wire.guest(), signing_key(rig.services.folder / "accounts.db")
    brief = resigned(guest, key, exp=time.time() + 3)
    renewed, swapped = [await RawSocket.open(wire, brief) for _ in range(2)]
    lasting = renewed.start(WATCH)
    watch = await worker.expect("watch")
    expiring = swapped.start(WATCH)
    assert await renewed.reason(renewed.set_headers(bearer(guest))) == "OK"
    assert await swapped.reason(swapped.set_headers(bearer(stranger))) == "OK"
    assert await swapped.reason(expiring) == "TOKEN_EXPIRED"
    worker.deliver([watch], 7)
    while not (events := (await renewed.message(lasting)).events):
        pass
    assert events[0].number == 7


async def test_the_python_client_renews_in_place(rig, worker):
    async with Client(f"http://{rig.gateway.address}") as client:
        await client.accounts.create_guest()
        first_token, renewals = client.access_token, {"method": "Socket/Headers", "code": "OK"}
        stream = client.stream(WATCH, WatchRoomResponse)
        await anext(stream)
        before = rig.gateway.metric("taheet_gateway_calls_total", **renewals)
        client._channel._refresh_at = 0
        while client.access_token == first_token:
            await anext(stream)
        await eventually(lambda: rig.gateway.metric("taheet_gateway_calls_total", **renewals) == before + 1)
        assert await anext(stream) == WatchRoomResponse()
        await stream.aclose()


@pytest.mark.parametrize("cause", ["sign-out", "ban"])
async def test_it_is_closed_when_its_token_is_revoked_after_its_calls_are_answered(rig, wire, guest, cause):
    socket = await RawSocket.open(wire, bearer(guest))
    stream = socket.start(WatchPlayerEventsRequest())
    await socket.message(stream)
    if cause == "ban":
        ban = BanPlayerRequest(player_id=guest.account.player_id, reason="test")
        await wire.call(ban, {"x-taheet-operator": rig.services.credentials.operator})
    else:
        assert await socket.reason(socket.start(pb.SignOutRequest(refresh_token=guest.refresh_token))) == "OK"
    assert [await socket.reason(0), await socket.reason(stream)] == ["TOKEN_REVOKED"] * 2
    assert await socket.close_code() == 1001
    again = await RawSocket.open(wire)
    assert await again.reason(again.set_headers(bearer(guest))) == "TOKEN_REVOKED"


async def test_an_unused_one_is_closed_whatever_it_pings(socket):
    socket.send(client_frame(b"hello", 0x89))
    assert await socket.frame() == (10, b"hello")
    assert await socket.reason(0) == "UNAVAILABLE"
    assert await socket.close_code() == 1001
    assert await socket.closed() == b""


async def test_rates_are_those_of_http_and_a_client_cannot_choose_its_address(other_wire):
    cafe = {"x-forwarded-for": "192.0.2.50"}
    guest = await other_wire.guest(headers=cafe)
    socket = await RawSocket.open(other_wire, bearer(guest) | {"x-forwarded-for": "192.0.2.51"}, cafe)
    assert [await socket.reason(socket.start(pb.CreateGuestRequest())) for _ in range(2)][1] == "RATE_LIMITED"
    assert [await socket.reason(socket.start(pb.GetMeRequest())) for _ in range(5)] == ["OK"] * 5
    assert await other_wire.reason(pb.GetMeRequest(), bearer(guest)) == "RATE_LIMITED"


async def test_a_call_over_a_limit_is_refused_and_the_socket_goes_on(socket, worker):
    assert (
        await socket.reason(socket.start(pb.RenameRequest(display_name="x" * 17000))) == "MESSAGE_TOO_LARGE"
    )
    assert await socket.reason([socket.start(WATCH) for _ in range(4)][-1]) == "TOO_MANY_STREAMS"
    assert await socket.reason([socket.start(PLAY) for _ in range(62)][-1]) == "RATE_LIMITED"


async def test_a_message_may_come_in_fragments_with_a_ping_between(socket, guest):
    call_id, data = socket.call_record(pb.GetMeRequest())
    socket.send(client_frame(data[:5], 0x02) + client_frame(b"", 0x89) + client_frame(data[5:], 0x80))
    assert await socket.frame() == (10, b"")
    assert (await socket.message(call_id)).account == guest.account


OPEN_CALL = record(CALL, 9, b"/taheet.accounts.v1.AccountService/GetMe\n")
BAD_INPUT = {
    "text": (client_frame(b"{}", 0x81), 1003),
    "half a prefix": (client_frame(b"\x01\x00"), 1002),
    "half a payload": (client_frame(OPEN_CALL[:-1]), 1002),
    "an unknown kind": (client_frame(record(0x81, 1)), 1002),
    "an id in use": (client_frame(OPEN_CALL * 2), 1002),
    "no mask": (b"\x82\x00", 1002),
    "compression": (client_frame(b"", 0xC2), 1002),
    "a stray fragment": (client_frame(b"", 0x80), 1002),
    "a long frame": (b"\x82\xff" + (2**40).to_bytes(8), 1009),
    "endless fragments": (client_frame(bytes(12000), 0x02) + client_frame(bytes(12000), 0x00), 1009),
    "a flood": (client_frame(record(CANCEL, 1) * 2100) * 2, 1008),
    "a goodbye": (client_frame((1000).to_bytes(2), 0x88), 1000),
}


@pytest.mark.parametrize("name", BAD_INPUT)
async def test_what_closes_it_and_with_which_code(socket, name):
    data, code = BAD_INPUT[name]
    socket.send(data)
    assert await socket.close_code() == code


@pytest.mark.parametrize("name", ["text", "a goodbye"])
async def test_a_call_in_the_same_packet_as_what_closes_it_keeps_its_answer(socket, name):
    data, code = BAD_INPUT[name]
    socket.send(client_frame(record(CALL, 7, b"/nothing\n")) + data)
    assert (await socket.reason(7), await socket.close_code()) == ("UNKNOWN_METHOD", code)


async def test_a_client_that_does_not_read_is_dropped(rig, socket, worker):
    before = rig.gateway.metric("taheet_gateway_dropped_connections_total", cause="slow_reader")
    socket.start(WATCH)
    watch = await worker.expect("watch")
    dropped = asyncio.create_task(worker.expect("unwatch"))
    while not dropped.done():
        worker.send(deliveries=[Delivery(call_ids=[watch.call_id], message=bytes(50_000))])
        await asyncio.sleep(0.005)
    await dropped
    assert rig.gateway.metric("taheet_gateway_dropped_connections_total", cause="slow_reader") == before + 1


async def test_an_answer_as_large_as_an_export_gets_through(rig, wire, guest):
    async with Owner(ListEntriesRequest).serving(rig.services) as economy:
        await economy.reached(wire, ListEntriesRequest(), bearer(guest))
        economy.answer.next_page_token = "x" * 9 * 2**20
        socket = await RawSocket.open(wire, bearer(guest))
        assert await socket.message(socket.start(ListEntriesRequest())) == economy.answer


async def test_an_old_client_is_told_and_starts_no_match_but_plays_on(rig, socket, guest, worker):
    async def set_minimum(version):
        async with Wire(rig.gateway.console_url) as console:
            operator = {"x-taheet-operator": rig.services.credentials.operator}
            await console.call(SetMinimumClientVersionRequest(version=version, reason="test"), operator)
        while (message := await socket.message(stream)).bulletin.minimum_client_version != version or (
            not message.HasField("bulletin")
        ):
            pass

    stream = socket.start(WatchPlayerEventsRequest())
    assert (await socket.message(stream)).HasField("bulletin")
    await set_minimum("0.2")
    try:
        assert await socket.reason(socket.start(StartPracticeRequest())) == "CLIENT_TOO_OLD"
        move = socket.start(PLAY)
        worker.reply(await worker.expect("play_card"))
        assert await socket.reason(move) == "OK"
        socket.set_headers(bearer(guest) | {"x-taheet-client-version": "0.2.0"})
        # It gets as far as matchmaking, which this rig lacks.
        assert await socket.reason(socket.start(StartPracticeRequest())) == "UNAVAILABLE"
    finally:
        await set_minimum("")
