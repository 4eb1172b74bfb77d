"""Everything that a player is told of a room, against what is committed at that moment."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from google.protobuf.message import Message

from taheet_proto.table.v1 import room_pb2
from taheet_proto.table.v1.history_pb2 import GetReplayResponse
from taheet_proto.table.v1.table_pb2 import WatchRoomResponse
from taheet_simulator.core.world import Check, World
from taheet_simulator.judges.rooms import Room, RoomJudge

_CARD = re.compile(r"\b[2-9TJQKA][SHDC]\b")


@dataclass
class Viewer:
    """One player's run through one room, over however many streams."""

    player_id: str
    room_id: str
    stage: int = 0
    last_event: int | None = None


class ViewerJudge:
    def __init__(self, world: World, rooms: RoomJudge) -> None:
        self._world, self._rooms = world, rooms
        self.moves_acknowledged = 0
        self.events_seen = 0

    def acknowledged(self, room_id: str, turn: int, seat: int, card: str) -> None:
        self.moves_acknowledged += 1
        self._check_play(self._rooms.rooms[room_id], turn, seat, card, "acknowledged")

    def shown(self, viewer: Viewer, message: WatchRoomResponse) -> bool:
        """False if a check has failed."""
        room = self._rooms.rooms[viewer.room_id]
        raw = message.SerializeToString()
        if not room.outcome and any(seed in raw for seed in room.seeds):
            self._world.violate(Check.CARDS, room.room_id, f"{viewer.player_id} was sent a seed")
        if message.HasField("snapshot"):
            self._check_snapshot(room, viewer, message.snapshot)
        for event in message.events:
            self.events_seen += 1
            self._check_event(room, viewer, event)
        return not self._world.halted

    def replayed(self, room_id: str, replay: GetReplayResponse) -> None:
        room = self._rooms.rooms[room_id]
        if not room.outcome:
            self._world.violate(Check.CARDS, room_id, "its replay was given out while it was being played")
            return
        events = (event for stage in replay.stages for event in stage.events)
        plays = (event.card_played for event in events if event.HasField("card_played"))
        if {play.turn: (play.seat, play.card) for play in plays} != room.plays:
            self._lost(room, "its replay has other cards than were played")

    def _check_snapshot(self, room: Room, viewer: Viewer, snapshot: room_pb2.Snapshot) -> None:
        voided = room.outcome == "voided"
        if snapshot.event_number < (viewer.last_event or 0) and not voided:
            self._lost(room, f"{viewer.player_id} was taken back to event {snapshot.event_number}")
        elif snapshot.phase == room_pb2.PHASE_OVER and not room.outcome:
            self._lost(room, f"{viewer.player_id} was shown an end that is not stored")
        viewer.stage, viewer.last_event = snapshot.stage, snapshot.event_number
        if self._is_dealt(room, viewer):
            for each in (*snapshot.table, *snapshot.last_trick.cards):
                if each.card not in room.face_up[viewer.stage - 1]:
                    self._lost(room, f"{viewer.player_id} was shown {each.card} played, which is not stored")
            self._check_cards(room, viewer, snapshot)

    def _check_event(self, room: Room, viewer: Viewer, event: room_pb2.Event) -> None:
        if viewer.last_event is None or event.number != viewer.last_event + 1:
            self._lost(room, f"{viewer.player_id} got event {event.number} after {viewer.last_event}")
        viewer.last_event, stored = event.number, True
        match kind := event.WhichOneof("kind"):
            case "stage_started":
                viewer.stage = event.stage_started.stage
            case "card_played":
                play = event.card_played
                if not self._check_play(room, play.turn, play.seat, play.card, "shown"):
                    return
            case "cards_requested":
                asked = event.cards_requested
                stored = room.requests[asked.request - 1 : asked.request] == [(asked.asker, asked.giver)]
            case "request_answered":
                stored = room.answers.get(event.request_answered.request) == event.request_answered.accepted
            case "match_ended":
                stored = bool(room.outcome)
        if not stored:
            self._lost(
                room, f"{viewer.player_id} was shown {kind}, event {event.number}, which is not stored"
            )
        elif self._is_dealt(room, viewer):
            self._check_cards(room, viewer, event)

    def _is_dealt(self, room: Room, viewer: Viewer) -> bool:
        if viewer.stage > len(room.held):
            self._lost(room, f"{viewer.player_id} was shown a deal that is not stored")
        return viewer.stage <= len(room.held)

    def _check_play(self, room: Room, turn: int, seat: int, card: str, how: str) -> bool:
        if (stored := room.plays.get(turn)) != (seat, card):
            has = "seat {} playing {}".format(*stored) if stored else "no such turn"
            self._lost(room, f"{card} of seat {seat} in turn {turn} was {how}, but the journal has {has}")
        return stored == (seat, card)

    def _check_cards(self, room: Room, viewer: Viewer, message: Message) -> None:
        """Any text of any field, so that a field added later is judged too."""
        hidden = set(_cards_in(message))
        if viewer.stage:
            hidden -= room.face_up[viewer.stage - 1]
            if viewer.player_id in room.people:
                hidden -= room.held[viewer.stage - 1][room.people.index(viewer.player_id)]
        if hidden:
            detail = f"{viewer.player_id} was shown {' '.join(sorted(hidden))}, from another's hand"
            self._world.violate(Check.CARDS, room.room_id, detail)

    def _lost(self, room: Room, detail: str) -> None:
        self._world.violate(Check.MOVES, room.room_id, detail)


def _cards_in(message: Message) -> Iterator[str]:
    for field, value in message.ListFields():
        if field.message_type or field.type == field.TYPE_STRING:
            for each in value if field.is_repeated else (value,):
                yield from _cards_in(each) if field.message_type else _CARD.findall(each)
