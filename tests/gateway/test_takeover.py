"""With real workers: a client that never retries or reconnects plays on while its room moves."""

import asyncio

import pytest
from tests.gateway.wire import Wire, bearer

from taheet_platform.ids import new_id
from taheet_proto.matchmaking.v1.matchmaking_pb2 import StartPracticeRequest
from taheet_proto.table.v1.table_pb2 import PlayCardRequest, WatchRoomRequest

ROOMS = 12


class Player:
    async def sit(self, wire):
        self.wire, self.headers = wire, bearer(await wire.guest())
        practice = StartPracticeRequest(
            request_id=new_id(), seats=4, stages=9, speed="SPEED_INSTANT", bot_level="BOT_LEVEL_EASY"
        )
        self.room_id = (await wire.call(practice, self.headers)).room_id
        self.stream = await wire.start(WatchRoomRequest(room_id=self.room_id), self.headers)
        snapshot = (await self.stream.until(lambda message: message.HasField("snapshot"))).snapshot
        self.number, self.turn = snapshot.event_number, snapshot.turn
        return self

    async def move(self):
        while not self.turn.legal:
            await self.read()
        play = PlayCardRequest(room_id=self.room_id, turn=self.turn.turn, card=self.turn.legal[0])
        self.turn.Clear()
        played = await self.wire.call(play, self.headers)
        while self.number < played.event_number:
            await self.read()

    async def read(self):
        message = await self.stream.next()
        assert message is not None, self.stream.trailers
        assert not message.HasField("snapshot")
        for event in message.events:
            self.number += 1
            assert event.number == self.number
            if event.HasField("turn_started"):
                self.turn = event.turn_started


@pytest.mark.slow
@pytest.mark.long
async def test_one_stream_carries_a_match_through_a_kill_a_handover_and_a_freeze(start_system, postgres_url):
    system = await asyncio.to_thread(start_system, database_url=postgres_url)
    async with Wire(system.url) as wire:
        players = [await Player().sit(wire) for _ in range(ROOMS)]

        async def everyone_moves():
            await asyncio.gather(*(player.move() for player in players))

        await everyone_moves()
        for fault, worker in [(system.kill, "table-1"), (system.terminate, "table-2")]:
            await asyncio.gather(asyncio.to_thread(fault, worker), everyone_moves())
            await everyone_moves()
            await asyncio.to_thread(system.wait_ready)
        for worker in system.names("table"):
            system.freeze(worker)
            await everyone_moves()
            system.thaw(worker)
            await everyone_moves()
    assert system.metric("gateway", "taheet_gateway_rerouted_total") > 0
    assert "Traceback" not in system.log("gateway")
