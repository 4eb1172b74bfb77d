"""A seat, or a spectator's place, at a live table."""

import asyncio
import inspect
import time
from collections.abc import Awaitable, Callable, Iterable
from typing import Self, TypeAlias

from taheet_client.channel import Channel, new_id
from taheet_client.choices import Phrase, phrase_value
from taheet_client.refusals import Code, Refused
from taheet_client.room_feed import Connection, RoomFeed
from taheet_client.room_state import Happening, RoomState
from taheet_proto.game.v1 import game_pb2
from taheet_proto.table.v1 import room_pb2
from taheet_proto.table.v1 import table_pb2 as pb

Update: TypeAlias = Happening | room_pb2.Snapshot | room_pb2.Presence | room_pb2.Talk | Connection

# The room moved on while a move was on its way. The stream says how.
OVERTAKEN = ("TURN_PASSED", "NOT_YOUR_TURN", "REQUEST_PENDING", "NO_REQUEST", "STAGE_OVER", "MATCH_OVER")


class Table:
    """Enter it with `async with`, then iterate over it to the end of the match.

    `state` moves only as updates are read, so it shows the room just after the last one. Reading can be
    cancelled or broken off and taken up again with nothing lost.
    """

    state: RoomState

    def __init__(self, channel: Channel, room_id: str) -> None:
        self.room_id = room_id
        self.present: set[int] = set()
        """The seats whose person has an open stream."""
        self._channel = channel
        self._feed = RoomFeed(channel, room_id)
        self._failure: Exception | None = None

    async def __aenter__(self) -> Self:
        self._task = asyncio.create_task(self._feed.run(), name=f"room {self.room_id}")
        try:
            await self._read()  # A stream opens with a snapshot.
        except BaseException:
            await self.close()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        """Stop following the room. The seat stays the player's; `leave` gives it up."""
        self._task.cancel()
        await asyncio.wait([self._task])
        self._failure = Refused(Code.CANCELLED, "CANCELLED", "the table was closed")
        if self._feed.queue.empty():
            self._feed.queue.put_nowait(self._failure)  # Wakes a reader in another task.

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Update:
        while not self.state.over:
            if (update := await self._read()) is not None:
                return update
        raise StopAsyncIteration

    async def _read(self) -> Update | None:
        item = self._failure or await self._feed.queue.get()
        match item:
            case Exception():
                self._failure = item
                raise item
            case room_pb2.Event():
                return self.state.apply(item)
            case room_pb2.Snapshot():
                self.state = RoomState(item)
            case room_pb2.Presence():
                self.present = set(item.connected)
        return item

    @property
    def caught_up(self) -> bool:
        """Every update that has arrived has been read."""
        return self._feed.queue.empty()

    @property
    def seconds_left(self) -> float | None:
        """The time left to answer the open card request, or else to play; None if no clock runs."""
        clock = self.state.request or self.state.turn
        if clock is None or not clock.deadline_at_ms:
            return None
        return max(0.0, (clock.deadline_at_ms - self._feed.clock_offset_ms) / 1000 - time.time())

    async def until(self, condition: Callable[[RoomState], object]) -> bool:
        """Read on until the newest state meets `condition`. False means that the match ended without it."""
        while not (self.caught_up and condition(self.state)):
            if await anext(self, None) is None:
                return bool(condition(self.state))
        return True

    async def play_out(
        self, choose: Callable[[RoomState], str | Awaitable[str]], *, accept_requests: bool = True
    ) -> game_pb2.MatchResult:
        """Play the card that `choose` picks on every turn, to the end of the match."""
        while await self.until(lambda state: state.my_turn or state.asked):
            state = self.state
            decided_at = state.event_number
            try:
                if state.asked:
                    await self.answer(accept_requests)
                else:
                    card = choose(state)
                    await self.play(await card if inspect.isawaitable(card) else card)
            except Refused as refusal:
                if refusal.reason not in OVERTAKEN:
                    raise
            while self.state.event_number == decided_at:
                await anext(self)
        assert self.state.result is not None
        return self.state.result

    async def play(self, card: str, *, turn: int | None = None) -> int:
        """Play `card` in the turn that `state` shows, and return its event's number once it is stored."""
        if turn is None:
            if self.state.turn is None:
                reason = "MATCH_OVER" if self.state.over else "NOT_YOUR_TURN"
                raise Refused(Code.FAILED_PRECONDITION, reason, "no turn is open")
            turn = self.state.turn.turn
        request = pb.PlayCardRequest(room_id=self.room_id, turn=turn, card=card)
        number = (await self._channel.call(request, pb.PlayCardResponse)).event_number
        self._feed.expect(number)
        return number

    async def request_cards(self, giver: int) -> int:
        """In a Lounge, ask a neighbour (see `state.neighbour`) for their whole hand."""
        request = pb.RequestCardsRequest(room_id=self.room_id, giver=giver, request_id=new_id())
        return (await self._channel.call(request, pb.RequestCardsResponse)).request

    async def answer(self, accept: bool) -> None:
        """Answer the card request that `state` shows."""
        if self.state.request is None:
            raise Refused(Code.FAILED_PRECONDITION, "NO_REQUEST", "no card request is open")
        request = pb.AnswerRequestRequest(
            room_id=self.room_id, request=self.state.request.request, accept=accept
        )
        await self._channel.call(request, pb.AnswerRequestResponse)

    async def set_preferences(
        self, *, decline_requests: bool = False, muted_seats: Iterable[int] = ()
    ) -> None:
        """Replace both preferences."""
        request = pb.SetPreferencesRequest(
            room_id=self.room_id, decline_requests=decline_requests, muted_seats=muted_seats
        )
        await self._channel.call(request, pb.SetPreferencesResponse)

    async def say(self, phrase: Phrase) -> None:
        request = pb.SayRequest(room_id=self.room_id, phrase=phrase_value(phrase))
        await self._channel.call(request, pb.SayResponse, repeatable=False)

    async def hint(self) -> room_pb2.Hint:
        """In Practice, on the player's turn, ask the coach."""
        request = pb.GetHintRequest(room_id=self.room_id)
        return (await self._channel.call(request, pb.GetHintResponse, seconds=60)).hint

    async def skip_ahead(self) -> None:
        """In Practice, once the player is out, have the bots play the rest of the stage with no pauses."""
        request = pb.SkipAheadRequest(room_id=self.room_id, stage=self.state.stage)
        await self._channel.call(request, pb.SkipAheadResponse)

    async def leave(self) -> None:
        """Close a Practice room. Elsewhere the easy bot plays the seat on, and the result still counts."""
        await self._channel.call(pb.LeaveRoomRequest(room_id=self.room_id), pb.LeaveRoomResponse)

    async def return_to_seat(self) -> None:
        """Take the seat back from the easy bot, or keep an idle Practice room open."""
        await self._channel.call(pb.ReturnToSeatRequest(room_id=self.room_id), pb.ReturnToSeatResponse)
