"""A person at a table, who plays, asks for cards, taps twice, dawdles, leaves or only watches."""

import asyncio
from contextlib import suppress

from taheet_client.room_state import RoomState
from taheet_platform.refusals import Refusal
from taheet_proto.game.v1.game_pb2 import ROOM_KIND_LOUNGE
from taheet_proto.table.v1 import table_pb2 as pb
from taheet_simulator.judges.viewers import Viewer, ViewerJudge
from taheet_simulator.people.phone import Phone

THINK_SECONDS = (0.02, 0.3)
#: A stream is opened again after this, from its last event, as a phone that changes networks does.
STREAM_SECONDS = (3, 30)


class Seat:
    def __init__(self, phone: Phone, judge: ViewerJudge, room_id: str) -> None:
        self._phone, self._judge, self._room_id = phone, judge, room_id
        self._viewer = Viewer(phone.player_id, room_id)
        self._state: RoomState | None = None
        self._news = asyncio.Event()

    async def attend(self, seconds: float) -> bool:
        """Until the match ends, which gives True, or the time is up, or the room is refused."""
        async with asyncio.TaskGroup() as tasks:
            acting = tasks.create_task(self._act())
            with suppress(Refusal):
                await self._follow(self._phone.now() + seconds)
            acting.cancel()
        return self._over

    @property
    def _over(self) -> bool:
        return self._state is not None and self._state.over

    async def _follow(self, until: float) -> None:
        phone = self._phone
        while not self._over and phone.now() < until:
            request = pb.WatchRoomRequest(room_id=self._room_id, after_event=self._viewer.last_event)
            seconds = min(phone.random.uniform(*STREAM_SECONDS), until - phone.now())
            try:
                with phone.stream(request, seconds) as messages:
                    async for message in messages:
                        self._take(message)
            except Refusal as refusal:
                if not refusal.retryable:
                    raise
            await phone.rest(0.05, 0.5)

    def _take(self, message: pb.WatchRoomResponse) -> None:
        if not self._judge.shown(self._viewer, message):
            return
        if message.HasField("snapshot"):
            self._state = RoomState(message.snapshot)
        for event in message.events:
            assert self._state
            self._state.apply(event)
        if self._state and (self._state.my_turn or self._state.asked):
            self._news.set()

    async def _act(self) -> None:
        phone = self._phone
        while True:
            await self._news.wait()
            # Now and then the card races the clock.
            await phone.rest(*((1.5, 3.5) if phone.sometimes(0.01) else THINK_SECONDS))
            self._news.clear()
            assert self._state
            with suppress(Refusal):
                await self._move(self._state)

    async def _move(self, state: RoomState) -> None:
        phone, room_id = self._phone, self._room_id
        if state.request and state.asked:
            number, accept = state.request.request, phone.sometimes(0.6)
            await phone.call(pb.AnswerRequestRequest(room_id=room_id, request=number, accept=accept))
        elif state.turn and state.legal and state.seat is not None:
            if state.room.kind == ROOM_KIND_LOUNGE and phone.sometimes(0.04):
                self._news.set()
                giver = state.neighbour(phone.random.choice(("left", "right"))) or 0
                await phone.call(
                    pb.RequestCardsRequest(room_id=room_id, giver=giver, request_id=phone.new_id())
                )
                return
            seat, turn, legal = state.seat, state.turn.turn, state.legal
            # A second tap may be on another card.
            for _ in range(2 if phone.sometimes(0.03) else 1):
                card = phone.random.choice(legal)
                await phone.call(pb.PlayCardRequest(room_id=room_id, turn=turn, card=card))
                self._judge.acknowledged(room_id, turn, seat, card)
