"""The Connect protocol against its specification. A stock client plays a match in tests/e2e."""

import asyncio
import base64
import json
import struct

import pytest
from google.protobuf import descriptor_pb2, descriptor_pool
from google.protobuf.json_format import MessageToDict
from google.rpc.error_details_pb2 import ErrorInfo
from tests.gateway.conftest import ORIGIN
from tests.gateway.owners import Owner
from tests.gateway.wire import bearer, framed, post

from taheet_gateway.transports import json_messages
from taheet_platform.refusals import Common, Refusal
from taheet_proto.accounts.v1 import accounts_pb2 as pb
from taheet_proto.economy.v1.economy_pb2 import ListEntriesRequest
from taheet_proto.table.v1.history_pb2 import GetReplayResponse
from taheet_proto.table.v1.table_pb2 import WatchRoomRequest, WatchRoomResponse

GUEST = "/taheet.accounts.v1.AccountService/CreateGuest"
WATCH, PLAY = "/taheet.table.v1.TableService/WatchRoom", "/taheet.table.v1.TableService/PlayCard"
ROOM = "ab" * 16


async def call(wire, path, body, kind="json", headers=None):
    return await wire.raw(post(path, body, {"content-type": f"application/{kind}"} | (headers or {})))


async def envelope(answer):
    data = await answer.piece()
    flags, length = struct.unpack_from(">BI", data)
    assert length == len(data) - 5
    return flags, data[5:]


def reason_in(error):
    (detail,) = error["details"]
    info = ErrorInfo.FromString(base64.b64decode(detail["value"] + "=="))
    assert (detail["type"], detail["debug"]["reason"]) == ("google.rpc.ErrorInfo", info.reason)
    return info.reason


@pytest.mark.parametrize("name", ["displayName", "display_name"])
async def test_json_takes_either_spelling_and_ignores_fields_that_it_does_not_know(wire, name):
    body = json.dumps({name: "ليلى", "fromTheFuture": 1}).encode()
    answer = await call(wire, GUEST, body, "json; charset=utf-8", {"connect-protocol-version": "1"})
    assert (answer.status, answer.headers["content-type"]) == (200, "application/json")
    text = (await answer.piece()).decode()
    assert "ليلى" in text and json.loads(text)["expiresInMs"].isdecimal()


async def test_a_binary_call_is_the_bare_message(wire):
    answer = await call(wire, GUEST, pb.CreateGuestRequest(display_name="Umar").SerializeToString(), "proto")
    assert answer.headers["content-type"] == "application/proto"
    assert pb.CreateGuestResponse.FromString(await answer.piece()).account.display_name == "Umar"


LONG_NAME = json.dumps({"displayName": "ab" * 40}).encode()
MALFORMED = (400, "invalid_argument", "MALFORMED_REQUEST")
REFUSED = {
    "no token": (PLAY, b"{}", {}, (401, "unauthenticated", "TOKEN_MISSING")),
    "no such method": (GUEST + "s", b"{}", {}, (501, "unimplemented", "UNKNOWN_METHOD")),
    "a service's": (GUEST, LONG_NAME, {}, (400, "invalid_argument", "NAME_TOO_LONG")),
    "not JSON": (GUEST, b"{name", {}, MALFORMED),
    "not an object": (GUEST, b"[]", {}, MALFORMED),
    "not UTF-8": (GUEST, b'{"displayName":"\xff"}', {}, MALFORMED),
    "half a character": (GUEST, b'{"displayName":"\\ud800"}', {}, MALFORMED),
    "the wrong type": (GUEST, b'{"displayName":{}}', {}, MALFORMED),
    "too deep": (GUEST, b'{"a":' + b"[" * 8000 + b"]" * 8000 + b"}", {}, MALFORMED),
    "too long": (GUEST, b" " * 17000, {}, (429, "resource_exhausted", "MESSAGE_TOO_LARGE")),
    "another version": (GUEST, b"{}", {"connect-protocol-version": "2"}, MALFORMED),
    "a bad timeout": (GUEST, b"{}", {"connect-timeout-ms": "1s"}, MALFORMED),
    "compressed": (GUEST, b"{}", {"content-encoding": "gzip"}, (501, "unimplemented", "MALFORMED_REQUEST")),
}


@pytest.mark.parametrize("name", REFUSED)
async def test_a_refusal_has_its_http_status_its_code_and_its_reason(wire, name):
    path, body, headers, wanted = REFUSED[name]
    answer = await call(wire, path, body, headers=headers | {"origin": ORIGIN})
    assert answer.headers["content-type"] == "application/json"
    assert answer.headers["access-control-allow-origin"] == ORIGIN
    error = json.loads(await answer.piece())
    assert (answer.status, error["code"], reason_in(error)) == wanted


async def test_a_long_answer_is_the_same_json_and_lets_other_work_go_between_its_pieces():
    events = [{"number": n, "card_played": {"turn": n, "card": "AS"}} for n in range(500)]
    replay = GetReplayResponse(room={"name": "ليلى"}, stages=[{"events": events, "seed": b"s"}] * 2)
    whole, size, turns = MessageToDict(replay), replay.ByteSize(), 0
    converting = asyncio.create_task(json_messages.in_pieces(replay))
    while not converting.done():
        turns += 1
        await asyncio.sleep(0)
    assert converting.result() == whole
    assert turns > size / 2 / json_messages.PIECE_BYTES > 5


async def test_a_long_answer_arrives(rig, wire):
    guest = await wire.guest()
    async with Owner(ListEntriesRequest).serving(rig.services) as economy:
        economy.answer.MergeFrom(type(economy.answer)(entries=[{"number": n} for n in range(2000)]))
        await economy.reached(wire, ListEntriesRequest(), bearer(guest))
        answer = await call(wire, "/taheet.economy.v1.EconomyService/ListEntries", b"", headers=bearer(guest))
        assert json.loads(await answer.piece()) == MessageToDict(economy.answer)


async def test_a_timeout_is_kept(wire, worker):
    headers = bearer(await wire.guest()) | {"connect-timeout-ms": "50"}
    answer = await call(wire, PLAY, json.dumps({"roomId": ROOM}).encode(), headers=headers)
    assert (answer.status, json.loads(await answer.piece())["code"]) == (504, "deadline_exceeded")


@pytest.mark.parametrize(("path", "kind"), [(WATCH, "json"), (GUEST, "connect+json"), (GUEST, "connect+xml")])
async def test_a_content_type_that_does_not_fit_the_method_is_415(wire, path, kind):
    assert (await call(wire, path, b"{}", kind)).status == 415


async def test_a_stream_in_json_has_messages_heartbeats_and_its_refusal_at_the_end(wire, worker):
    request = framed(json.dumps({"roomId": ROOM, "afterEvent": 0}).encode())
    answer = await call(wire, WATCH, request, "connect+json", bearer(await wire.guest()))
    assert (answer.status, answer.headers["content-type"]) == (200, "application/connect+json")
    watch = await worker.expect("watch")
    assert watch.watch == WatchRoomRequest(room_id=ROOM, after_event=0)
    assert await envelope(answer) == (0, b"{}\n")
    worker.deliver([watch], 1)
    worker.reply(watch, refusal=Refusal(Common.OVERLOADED))
    messages = []
    while (last := await envelope(answer))[0] == 0:
        messages.append(json.loads(last[1]))
    assert {"events": [{"number": 1}]} in messages
    assert (last[0], reason_in(json.loads(last[1])["error"])) == (2, "OVERLOADED")


async def test_a_binary_stream_still_ends_in_json(wire, worker):
    request = framed(WatchRoomRequest(room_id=ROOM).SerializeToString())
    answer = await call(wire, WATCH, request, "connect+proto", bearer(await wire.guest()))
    worker.deliver([watch := await worker.expect("watch")], 1)
    worker.reply(watch)
    numbers = []
    while (last := await envelope(answer))[0] == 0:
        numbers += [event.number for event in WatchRoomResponse.FromString(last[1]).events]
    assert (numbers, last) == ([1], (2, b"{}\n"))


async def test_a_stream_that_never_starts_is_still_http_200(wire):
    answer = await call(wire, WATCH, framed(b"{}"), "connect+json")
    flags, end = await envelope(answer)
    assert (answer.status, flags, reason_in(json.loads(end)["error"])) == (200, 2, "TOKEN_MISSING")


async def test_a_browser_may_send_connects_headers(wire):
    allowed = (await wire.get(GUEST, {"origin": ORIGIN}, "OPTIONS")).headers["access-control-allow-headers"]
    assert {"connect-protocol-version", "connect-timeout-ms"} <= set(allowed.split(", "))


async def test_the_descriptors_are_whole_and_only_the_players(wire):
    files = descriptor_pb2.FileDescriptorSet.FromString(await (await wire.get("/descriptors.binpb")).piece())
    pool = descriptor_pool.DescriptorPool()
    services = {name for file in files.file for name in pool.Add(file).services_by_name}
    assert {"TableService", "PlayerEventService"} <= services
    assert not [name for name in services if "Internal" in name or "Operator" in name]
    assert pool.FindEnumTypeByName("taheet.matchmaking.v1.Reason")
    assert pool.FindMessageTypeByName("google.rpc.ErrorInfo")
