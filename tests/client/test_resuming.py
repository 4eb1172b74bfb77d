import asyncio

import pytest
from tests.client.scripted_gateway import BREAK, HANG, OK, refusal

from taheet_client import Client, Code, Connection, Patience, Refused
from taheet_proto.accounts.v1 import accounts_pb2 as accounts
from taheet_proto.table.v1 import room_pb2 as room
from taheet_proto.table.v1 import table_pb2 as pb

HEARTBEAT = pb.WatchRoomResponse()
LAST = 6


def snapshot(number):
    return pb.WatchRoomResponse(snapshot=room.Snapshot(event_number=number, phase=room.PHASE_PLAYING))


def events(*numbers):
    def kind(number):
        return {"match_ended": {}} if number == LAST else {"turn_started": {"turn": number}}

    return pb.WatchRoomResponse(events=[room.Event(number=number, **kind(number)) for number in numbers])


async def numbers_read(table):
    return [table.state.event_number async for update in table if not isinstance(update, Connection)]


def resumed_from(gateway):
    return [pb.WatchRoomRequest.FromString(call.body).after_event for call in gateway.calls["WatchRoom"][1:]]


@pytest.mark.parametrize(
    "fault",
    [BREAK, OK, refusal(Code.UNAVAILABLE, "UNAVAILABLE"), events(5), b"\x00\x00\x00\x00\x09half"],
    ids=["broken", "ended early", "unavailable", "gap", "cut in a frame"],
)
async def test_a_stream_resumes_with_no_gap_and_no_repeat(gateway, client, fault):
    gateway.answer("WatchRoom", snapshot(1), events(2), HEARTBEAT, events(3), fault)
    gateway.answer("WatchRoom", events(2, 3, 4, 5, LAST), OK)
    async with client.table("ab") as table:
        assert await numbers_read(table) == [2, 3, 4, 5, 6]


async def test_a_silent_stream_is_replaced_and_the_reader_is_told(gateway):
    gateway.answer("WatchRoom", snapshot(4), events(5), HANG)
    gateway.answer("WatchRoom", events(LAST), OK)
    async with Client(gateway.url, patience=Patience(silence=1)) as client, client.table("ab") as table:
        assert [update.up async for update in table if isinstance(update, Connection)] == [False, True]
    assert resumed_from(gateway) == [5]


async def test_a_stream_that_does_not_show_an_acknowledged_move_is_replaced(gateway):
    gateway.answer("WatchRoom", snapshot(4), HANG)
    gateway.answer("WatchRoom", events(5, LAST), OK)
    gateway.answer("PlayCard", pb.PlayCardResponse(event_number=5), OK)
    patience = Patience(attempt=1, silence=3600)
    async with Client(gateway.url, patience=patience) as client, client.table("ab") as table:
        await table.play("AS", turn=1)
        assert await numbers_read(table) == [5, 6]


async def test_a_stream_that_outlives_its_token_goes_on_with_a_new_one(gateway, client):
    for token in ("old", "new"):
        gateway.answer(
            "RefreshToken", accounts.RefreshTokenResponse(access_token=token, expires_in_ms=10**7), OK
        )
    await client.accounts.resume("key")
    gateway.answer("WatchRoom", snapshot(4), events(5), refusal(Code.UNAUTHENTICATED, "TOKEN_EXPIRED"))
    gateway.answer("WatchRoom", events(LAST), OK)
    async with client.table("ab") as table:
        assert await numbers_read(table) == [5, 6]
    assert [call.token for call in gateway.calls["WatchRoom"]] == ["old", "new"]
    assert resumed_from(gateway) == [5]


async def test_an_event_of_an_unknown_kind_is_counted_and_passed_over(gateway, client):
    gateway.answer("WatchRoom", snapshot(4), pb.WatchRoomResponse(events=[{"number": 5}]), events(LAST), OK)
    async with client.table("ab") as table:
        assert await numbers_read(table) == [6]


async def test_a_read_can_be_cancelled_and_taken_up_again(gateway, client):
    gateway.answer("WatchRoom", snapshot(4), BREAK)
    gateway.answer("WatchRoom", refusal(Code.UNAVAILABLE, "UNAVAILABLE", retry_after_ms="100"))
    gateway.answer("WatchRoom", events(5, LAST), OK)
    seen = []
    async with client.table("ab") as table:
        while not table.state.over:
            try:
                seen.append(type(await asyncio.wait_for(anext(table), 0.01)))
            except TimeoutError:
                continue
    assert seen == [Connection, Connection, room.TurnStarted, room.MatchEnded]


async def test_a_final_refusal_reaches_the_reader(gateway, client):
    gateway.answer("WatchRoom", refusal(Code.NOT_FOUND, "ROOM_NOT_FOUND"))
    with pytest.raises(Refused, match="ROOM_NOT_FOUND"):
        async with client.table("ab"):
            pass
    gateway.answer("WatchRoom", snapshot(1), refusal(Code.PERMISSION_DENIED, "NOT_SEATED"))
    async with client.table("ab") as table:
        with pytest.raises(Refused, match="NOT_SEATED"):
            await numbers_read(table)


async def test_a_server_with_no_socket_is_asked_for_one_only_once(gateway, client):
    for _ in range(2):
        gateway.answer("WatchRoom", pb.WatchRoomResponse(server_time_ms=5), OK)
        stream = client.stream(pb.WatchRoomRequest(), pb.WatchRoomResponse)
        assert [message.server_time_ms async for message in stream] == [5]
    assert gateway.sockets_refused == 1
