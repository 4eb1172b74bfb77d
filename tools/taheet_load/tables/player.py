"""One player at a table: random legal cards, after a random time to think."""

import asyncio
import random
import time
from dataclasses import dataclass

from taheet_client import Refused
from taheet_load.tables.guest import Guest
from taheet_load.tables.tally import Tally
from taheet_load.tables.witness import Move, Witness
from taheet_proto.game.v1 import game_pb2
from taheet_proto.table.v1 import room_pb2, table_pb2


@dataclass(slots=True)
class _Sent:
    turn: int
    card: str
    at: float
    measured: bool


class Player:
    def __init__(self, guest: Guest, witness: Witness, tally: Tally, think_seconds: float) -> None:
        self.guest = guest
        self.witness = witness
        #: Once the match has ended: its result, and when this player saw it.
        self.result: game_pb2.MatchResult | None = None
        self.ended_at = 0.0
        self._tally = tally
        self._think_seconds = think_seconds
        self._seat = -1
        self._last_event: int | None = None
        self._turn = 0
        self._sent: _Sent | None = None
        self._thought: asyncio.TimerHandle | None = None
        self._sending: set[asyncio.Task[None]] = set()
        self._resting = False

    async def play(self) -> None:
        """Until the match ends."""
        room_id = self.witness.room_id
        try:
            await self.guest.follow(
                lambda: table_pb2.WatchRoomRequest(room_id=room_id, after_event=self._last_event), self._read
            )
            await self.rest()
        finally:
            self._stop_thinking()
            for task in self._sending:
                task.cancel()
            self._tally.seated -= self._last_event is not None

    async def rest(self) -> None:
        """Send no more moves, and wait for the answers to those that were sent."""
        self._stop_thinking()
        if self._sending:
            await asyncio.wait(self._sending)

    @property
    def waiting_seconds(self) -> float:
        """How long a measured move has been on its way."""
        return time.perf_counter() - self._sent.at if self._sent and self._sent.measured else 0

    def _stop_thinking(self) -> None:
        self._resting = True
        if self._thought is not None:
            self._thought.cancel()

    def _read(self, message: bytes) -> None:
        update = table_pb2.WatchRoomResponse.FromString(message)
        if update.HasField("snapshot"):
            self._start_from(update.snapshot)
        for event in update.events:
            if self._last_event is None or event.number != self._last_event + 1:
                self._tally.errors["a stream had a gap or a repeat"] += 1
            self._last_event = event.number
            kind = event.WhichOneof("kind")
            if kind == "turn_started":
                self._consider(event.turn_started)
            elif kind == "card_played" and self._sent and event.card_played.turn == self._sent.turn:
                if event.card_played.mover == room_pb2.MOVER_PLAYER:
                    self.witness.moves.add(Move(event.number, self._sent.turn, self._seat, self._sent.card))
                self._arrived()
            elif kind == "match_ended":
                self.result, self.ended_at = event.match_ended.result, time.monotonic()

    def _start_from(self, snapshot: room_pb2.Snapshot) -> None:
        if self._last_event is None:
            self._tally.seated += 1
        elif snapshot.event_number < self._last_event:
            self._tally.errors["a room went back on events that it had shown"] += 1
        self._seat, self._last_event = snapshot.seat, snapshot.event_number
        if self._sent and snapshot.turn.turn != self._sent.turn:
            self._arrived()
        if snapshot.HasField("result"):
            self.result, self.ended_at = snapshot.result, time.monotonic()
        self._consider(snapshot.turn)

    def _arrived(self) -> None:
        sent, self._sent = self._sent, None
        if sent and sent.measured:
            self._tally.latencies.append(time.perf_counter() - sent.at)

    def _consider(self, turn: room_pb2.TurnStarted) -> None:
        if turn.seat != self._seat or turn.turn == self._turn or self._resting or not turn.legal:
            return
        self._turn = turn.turn
        think = self._think_seconds * random.uniform(0.5, 1.5)
        if self._thought is not None:
            self._thought.cancel()
        self._thought = asyncio.get_running_loop().call_later(think, self._move, random.choice(turn.legal))

    def _move(self, card: str) -> None:
        self._sent = _Sent(self._turn, card, time.perf_counter(), self._tally.measuring)
        task = asyncio.create_task(self._send(self._sent))
        self._sending.add(task)
        task.add_done_callback(self._sending.discard)

    async def _send(self, sent: _Sent) -> None:
        request = table_pb2.PlayCardRequest(room_id=self.witness.room_id, turn=sent.turn, card=sent.card)
        try:
            answer = await self.guest.call(request, table_pb2.PlayCardResponse)
        except Refused as refusal:
            if refusal.reason in ("TURN_PASSED", "STAGE_OVER", "MATCH_OVER"):
                self._tally.late_moves += 1
            else:
                self._tally.errors[f"PlayCard: {refusal.reason}"] += 1
            if self._sent is sent:
                self._arrived()
        else:
            self.witness.moves.add(Move(answer.event_number, sent.turn, self._seat, sent.card))
            self.guest.moves += 1
            self._tally.moves += self._tally.measuring
