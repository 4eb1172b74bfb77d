"""What a player sees while workers answer, hand rooms over, die and freeze."""

import asyncio
import base64
import socket
import time

import pytest
from tests.gateway.conftest import SETTINGS
from tests.gateway.forgery import resigned, signing_key
from tests.gateway.wire import Wire, bearer, framed, post, post_message
from tests.gateway.workers import ScriptedWorker
from tests.support.relay import relay_to
from tests.support.waiting import eventually

from taheet_match.partitions import partition_of
from taheet_platform.refusals import Common, Refusal, Status
from taheet_proto.accounts.v1.accounts_pb2 import SignOutEverywhereRequest
from taheet_proto.accounts.v1.operator_pb2 import BanPlayerRequest, ListBanRecordsRequest
from taheet_proto.table.v1 import table_pb2 as pb

ROOM = "ab" * 16
WATCH = pb.WatchRoomRequest(room_id=ROOM)
PLAY = pb.PlayCardRequest(room_id=ROOM, turn=1, card="AS")
PLAYED = pb.PlayCardResponse(event_number=8)


async def next_event(stream):
    return (await stream.until(lambda message: message.events)).events[0].number


@pytest.fixture
async def guest(wire):
    return await wire.guest()


async def test_a_move_reaches_the_worker_as_the_tokens_player_and_its_answer_comes_back(wire, worker, guest):
    call = asyncio.create_task(wire.call(PLAY, bearer(guest)))
    command = await worker.expect("play_card")
    assert (command.player_id, command.play_card, command.traceparent) == (guest.account.player_id, PLAY, "")
    worker.reply(command, PLAYED)
    assert await call == PLAYED

    call = asyncio.create_task(wire.call(pb.LeaveRoomRequest(), bearer(guest)))
    worker.reply(await worker.expect("leave_room"), refusal=Refusal(Common.RATE_LIMITED, retry_after_ms=7))
    with pytest.raises(Refusal, match="RATE_LIMITED") as refused:
        await call
    assert refused.value.metadata == {"retry_after_ms": "7"}
    assert await wire.reason(pb.PlayCardRequest(card="x" * 1024), bearer(guest)) == "MESSAGE_TOO_LARGE"


async def test_one_delivery_reaches_binary_text_and_http_1_0_streams(wire, worker, guest):
    text_body = base64.b64encode(framed(WATCH.SerializeToString()))
    text = bearer(guest) | {"content-type": "application/grpc-web-text"}
    streams = [
        await wire.start(WATCH, bearer(guest)),
        await wire.raw(
            post("/taheet.table.v1.TableService/WatchRoom", text_body, text), pb.WatchRoomResponse
        ),
        await wire.raw(post_message(WATCH, bearer(guest), version="1.0"), pb.WatchRoomResponse),
    ]
    watches = [await worker.expect("watch") for _ in streams]
    for number in (1, 2):
        worker.deliver(watches, number)
    for watch in watches:
        worker.reply(watch)
    for stream in streams:
        assert [event.number for message in await stream.rest() for event in message.events] == [1, 2]
        assert await stream.reason() == "OK"


async def test_a_client_that_half_closes_keeps_its_stream_until_it_really_goes(wire, worker, guest):
    stream = await wire.start(WATCH, bearer(guest))
    watch = await worker.expect("watch")
    wire.sockets[-1].writer.write_eof()
    assert [await stream.next() for _ in range(2)] == [pb.WatchRoomResponse()] * 2
    worker.deliver([watch], 1)
    assert await next_event(stream) == 1
    wire.sockets[-1].writer.close()
    assert (await worker.expect("unwatch")).call_id == watch.call_id


async def test_a_quiet_stream_gets_heartbeats_until_its_token_expires(rig, wire, worker, guest):
    key = signing_key(rig.services.folder / "accounts.db")
    stream = await wire.start(WATCH, resigned(guest, key, exp=int(time.time()) + 4))
    assert await stream.next() == pb.WatchRoomResponse()
    assert await stream.reason() == "TOKEN_EXPIRED"
    assert (await worker.expect("watch")).call_id == (await worker.expect("unwatch")).call_id


async def test_signing_out_everywhere_ends_that_players_streams_only(wire, worker, guest):
    stream, others = (
        await wire.start(WATCH, bearer(guest)),
        await wire.start(WATCH, bearer(await wire.guest())),
    )
    watches = [await worker.expect("watch") for _ in range(2)]
    await wire.call(SignOutEverywhereRequest(), bearer(guest))
    assert await stream.reason() == "TOKEN_REVOKED"
    worker.deliver(watches, 1)
    assert await next_event(others) == 1


async def test_a_player_has_only_so_many_streams_and_closing_one_frees_its_place(rig, wire, worker, guest):
    for _ in range(3):
        await wire.start(WATCH, bearer(guest))
    watches = [await worker.expect("watch") for _ in range(3)]
    assert await wire.reason(WATCH, bearer(guest)) == "TOO_MANY_STREAMS"
    wire.sockets[1].writer.close()
    assert (await worker.expect("unwatch")).call_id == watches[0].call_id
    stream = await wire.start(WATCH, bearer(guest))
    worker.deliver([await worker.expect("watch")], 1)
    assert await next_event(stream) == 1
    wire.hang_up()
    left = ("streams", "players", "room_calls", "connections")
    await eventually(lambda: not any(rig.gateway.metric(f"taheet_gateway_{name}") for name in left))


@pytest.mark.parametrize("fault", ["hands over", "dies", "freezes"])
async def test_the_client_sees_only_a_pause_when_a_worker(fault, wire, worker, other_worker, guest):
    first, second = other_worker, worker
    worker.routes[:] = [second.address] * 2
    worker.routes[partition_of(ROOM) % 2] = first.address
    stream = await wire.start(WATCH, bearer(guest))
    watch = await first.expect("watch")
    assert not watch.reattach and not watch.watch.HasField("after_event")
    first.deliver([watch], 7)
    assert await next_event(stream) == 7
    call = asyncio.create_task(wire.call(PLAY, bearer(guest)))
    play = await first.expect("play_card")

    second.commands = asyncio.Queue()
    worker.routes[:] = [second.address] * 2
    if fault == "hands over":
        first.send(moved=[watch.call_id, play.call_id])
    elif fault == "dies":
        await first.server.stop(None)
    moved_watch, moved_play = await second.expect("watch"), await second.expect("play_card")
    assert moved_watch.reattach and moved_watch.watch.after_event == 7 and moved_play.play_card == PLAY

    first.deliver([watch], 99)
    second.deliver([moved_watch], 8)
    second.reply(moved_play, PLAYED)
    assert (await next_event(stream), await call) == (8, PLAYED)


@pytest.mark.slow
async def test_a_worker_that_goes_silent_with_its_lease_is_reported_to_another(
    wire, worker, other_worker, guest
):
    async with relay_to(int(other_worker.address.rpartition(":")[2])) as relay:
        worker.routes[:] = [address := f"127.0.0.1:{relay.port}"]
        await wire.start(WATCH, bearer(guest))
        await other_worker.expect("watch")
        relay.stop_answering()
        relay.go_silent()
        await eventually(lambda: address in worker.reported, "the report")


async def test_a_call_waits_for_an_owner_until_its_deadline(rig, wire, worker, guest):
    worker.routes[:] = [""]
    # The gateway goes by an earlier test's routes until a call makes it read them.
    await wire.start(WATCH, bearer(guest))
    await eventually(lambda: rig.gateway.metric("taheet_gateway_unrouted_calls"), "the routes to be read")
    refusal = await (await wire.start(PLAY, bearer(guest) | {"grpc-timeout": "200m"})).refusal()
    assert (refusal.status, refusal.reason) == (Status.DEADLINE_EXCEEDED, "UNAVAILABLE")
    assert await wire.reason(PLAY, bearer(guest) | {"grpc-timeout": "soon"}) == "MALFORMED_REQUEST"
    call = asyncio.create_task(wire.call(pb.ReturnToSeatRequest(room_id=ROOM), bearer(guest)))
    worker.routes[:] = [worker.address]
    worker.reply(await worker.expect("return_to_seat"))
    assert await call == pb.ReturnToSeatResponse()


async def test_a_client_that_stops_reading_is_dropped_and_the_others_miss_nothing(rig, wire, worker, guest):
    def dropped():
        return rig.gateway.metric("taheet_gateway_dropped_connections_total", cause="slow_reader")

    before = dropped()
    with socket.socket() as stuck:
        stuck.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        stuck.connect(wire.address)
        stuck.sendall(post_message(WATCH, bearer(guest)))
        stuck_watch = await worker.expect("watch")
        stream = await wire.start(WATCH, bearer(guest))
        watches = [stuck_watch, await worker.expect("watch")]
        # A megabyte in all: the bound, the kernel's share included, is well under it.
        for number in range(1, 51):
            worker.deliver(watches, number, snapshot={"room": {"name": "x" * 20_000}})
            assert await next_event(stream) == number
        assert (await worker.expect("unwatch")).call_id == stuck_watch.call_id
    assert dropped() == before + 1


@pytest.mark.slow
async def test_a_gateway_on_every_address_serves_both_families_from_a_worker_on_ipv6(rig, worker, guest):
    far = await ScriptedWorker([]).start(rig.services.credentials.service, "[::1]:0")
    worker.routes[:] = [far.address]
    gateway = await asyncio.to_thread(rig.services.start, "gateway", settings={"TAHEET_HOST": "*"})
    operator = {"x-taheet-operator": rig.services.credentials.operator}
    for host in ("127.0.0.1", "[::1]"):
        async with Wire(f"http://{host}:{gateway.process.place.port}") as wire:
            call = asyncio.create_task(wire.call(PLAY, bearer(guest)))
            far.reply(await far.expect("play_card"), PLAYED)
            assert await call == PLAYED
            player_id = (await wire.guest()).account.player_id
            await wire.call(BanPlayerRequest(player_id=player_id, reason="test"), operator)
            (record,) = (await wire.call(ListBanRecordsRequest(player_id=player_id), operator)).records
            assert record.operator_address == host.strip("[]")
    gateway.kill()
    await far.server.stop(None)


async def test_tables_without_a_worker_fail_the_public_probe_and_not_the_pods(rig, wire, worker):
    async def problems():
        return await (await wire.get("/readyz")).piece()

    async def tables_are_served():
        return b"tables" not in await problems()

    await eventually(tables_are_served)
    worker.routes[:] = [worker.address, ""]
    assert b"some tables have no worker" in await problems()
    assert rig.gateway.process.is_ready()


async def test_a_stopping_gateway_sends_streams_elsewhere_and_finishes_its_calls(rig, worker, guest):
    gateway = await asyncio.to_thread(rig.services.start, "gateway", settings=SETTINGS)
    async with Wire(f"http://{gateway.address}") as wire:
        stream = await wire.start(WATCH, bearer(guest))
        call = asyncio.create_task(wire.call(PLAY, bearer(guest)))
        play = await worker.expect("play_card")
        stopping = asyncio.create_task(asyncio.to_thread(gateway.stop))
        assert await stream.reason() == "UNAVAILABLE"
        worker.reply(play, PLAYED)
        assert await call == PLAYED
    await stopping
    assert '"stopped"' in gateway.log() and "Traceback" not in gateway.log()


@pytest.mark.slow
async def test_a_watch_whose_room_stays_without_an_owner_ends_as_retryable(wire, worker, guest):
    stream = await wire.start(WATCH, bearer(guest))
    await worker.expect("watch")
    await worker.server.stop(None)
    assert await stream.reason() == "UNAVAILABLE"
