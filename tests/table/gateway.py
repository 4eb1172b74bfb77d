"""Speaking to a table worker as a gateway does."""

import asyncio
import itertools
from collections import defaultdict

from tests.support.waiting import eventually

from taheet_platform.ids import new_id
from taheet_platform.peers import Peer
from taheet_platform.refusals import Refusal
from taheet_proto.game.v1 import game_pb2
from taheet_proto.table.v1 import internal_pb2 as pb
from taheet_proto.table.v1 import table_pb2
from taheet_proto.table.v1.internal_pb2_grpc import TableInternalServiceStub

TOKEN = "a credential for this test"
#: The people of seats 0 and 1, and one who has no seat.
PLAYERS = [new_id(), new_id(), new_id()]
STRANGER = 2


class Gateway:
    def __init__(self, address, token=TOKEN):
        self.peer = Peer(address, token)
        self.stub = TableInternalServiceStub(self.peer.channel)
        self.ids = itertools.count(1)

    async def open(self, kind=game_pb2.ROOM_KIND_LOUNGE, bots=0, **options):
        practice = kind == game_pb2.ROOM_KIND_PRACTICE
        seats = [game_pb2.Seat(player_id=player) for player in PLAYERS[: 1 if practice else 2]]
        seats += [
            game_pb2.Seat(bot=game_pb2.BOT_LEVEL_EASY, bot_number=13 - n) for n in range(bots or practice)
        ]
        spec = pb.RoomSpec(kind=kind, seats=seats, **{"room_id": new_id(), "stages": 1} | options)
        await self.peer.call(self.stub.OpenRooms, pb.OpenRoomsRequest(rooms=[spec]), timeout=30)
        return spec.room_id

    async def routes(self):
        return list((await self.peer.call(self.stub.GetRoutes, pb.GetRoutesRequest(), timeout=30)).addresses)

    async def result(self, room_id):
        request = pb.ResolveRoomsRequest(room_ids=[room_id])
        return (await self.peer.call(self.stub.ResolveRooms, request, timeout=30)).rooms[0].result

    async def connect(self):
        self.link = self.stub.Link(metadata=self.peer.metadata())
        self.updates, self.replies, self.moved = defaultdict(list), {}, set()
        self.reader = asyncio.create_task(self._read(self.link))

    async def _read(self, link):
        try:
            async for batch in link:
                for delivery in batch.deliveries:
                    for call_id in delivery.call_ids:
                        self.updates[call_id].append(table_pb2.WatchRoomResponse.FromString(delivery.message))
                self.replies |= {reply.call_id: reply for reply in batch.replies}
                self.moved |= set(batch.moved)
        except Exception:
            return

    async def send(self, seat, **call):
        command = pb.Command(call_id=next(self.ids), player_id=PLAYERS[seat], **call)
        await self.link.write(pb.LinkRequest(commands=[command]))
        return command.call_id

    async def cancel(self, call_id):
        await self.link.write(pb.LinkRequest(commands=[pb.Command(call_id=call_id, unwatch=True)]))

    async def outcome(self, call_id):
        """The reason for which the call was refused, or "OK"."""
        await eventually(lambda: call_id in self.replies or call_id in self.moved, "the reply")
        assert call_id not in self.moved, "the worker does not own the room's partition"
        reply = self.replies[call_id]
        return Refusal.decode(reply.refusal).reason if reply.refusal else "OK"

    async def call(self, seat, **call):
        return await self.outcome(await self.send(seat, **call))

    async def watch(self, room_id, seat=0, **options):
        """The watch's id and its snapshot, once the worker serves the room."""

        async def attempt():
            if self.reader.done():
                await self.connect()
            try:
                call_id = await self.send(seat, watch={"room_id": room_id, **options})
            except Exception:
                return None
            await eventually(
                lambda: (
                    self.updates[call_id] or call_id in self.moved | self.replies.keys() or self.reader.done()
                )
            )
            return self.updates[call_id] and (call_id, self.updates[call_id][0].snapshot)

        return await eventually(attempt)

    async def dealt(self, room_id=None):
        """A room at its first turn, a watch on it, and the command that plays the ace."""
        room_id = room_id or await self.open()

        async def first_turn():
            call_id, snapshot = await self.watch(room_id)
            return snapshot.turn.turn and (call_id, snapshot.turn.seat)

        call_id, seat = await eventually(first_turn)
        return (
            room_id,
            call_id,
            lambda: self.send(seat, play_card={"room_id": room_id, "turn": 1, "card": "AS"}),
        )

    async def played_out(self, room_id):
        """Both people leave, and nobody watches."""
        await self.watch(room_id)
        for seat in (0, 1):
            await self.call(seat, leave_room={"room_id": room_id})
        self.link.cancel()
        await self.connect()

        async def finished():
            return (await self.result(room_id)).outcome == game_pb2.OUTCOME_FINISHED

        await eventually(finished, "the match to end")
        return room_id

    def events(self, call_id, kind):
        events = (event for update in self.updates[call_id] for event in update.events)
        return [getattr(event, kind) for event in events if event.HasField(kind)]

    def cards_shown(self):
        events = (event for updates in self.updates.values() for update in updates for event in update.events)
        return {event.card_played.card for event in events} - {""}
