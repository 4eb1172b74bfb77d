"""TableService: what each call does in its room. The caller has a seat there, or is watching and may."""

import hashlib
import logging
from random import Random

from google.protobuf.message import Message

from taheet_match import commands as do
from taheet_match.kinds import RoomKind
from taheet_match.messages import hint_message
from taheet_platform.buckets import Buckets
from taheet_platform.clock import Clock
from taheet_platform.refusals import Common, Refusal, invalid
from taheet_proto.table.v1 import room_pb2
from taheet_proto.table.v1 import table_pb2 as pb
from taheet_rules import Card, SeatView
from taheet_table.api.talk import TableTalk
from taheet_table.live.calls import Call, Handler
from taheet_table.live.context import Context
from taheet_table.live.room import LiveRoom
from taheet_table.refusals import TableReason
from taheet_table.settings import TableSettings

log = logging.getLogger(__name__)

MAX_REQUEST_ID = 64
_PHRASES = frozenset(room_pb2.Phrase.values()) - {room_pb2.PHRASE_UNSPECIFIED}


class TableCalls:
    def __init__(self, settings: TableSettings, clock: Clock, talk: TableTalk) -> None:
        self._settings = settings
        self._talk = talk
        self._phrases = Buckets(per_second=1 / 3, burst=3, clock=clock)
        self._hints = Buckets(per_second=1, burst=10, clock=clock)
        # Each change to a seat is a journal line, so without this a player could grow a journal at will.
        self._seat_changes = Buckets(per_second=0.5, burst=20, clock=clock)

    def handlers(self) -> dict[type[Message], Handler]:
        """By the type of the request. An RPC that is missing here stops the worker from starting."""
        return {
            pb.WatchRoomRequest: self._watch_room,
            pb.PlayCardRequest: self._play_card,
            pb.RequestCardsRequest: self._request_cards,
            pb.AnswerRequestRequest: self._answer_request,
            pb.SetPreferencesRequest: self._set_preferences,
            pb.SayRequest: self._say,
            pb.LeaveRoomRequest: self._leave_room,
            pb.ReturnToSeatRequest: self._return_to_seat,
            pb.GetHintRequest: self._get_hint,
            pb.SkipAheadRequest: self._skip_ahead,
        }

    def _watch_room(self, room: LiveRoom, call: Call, request: pb.WatchRoomRequest) -> None:
        seat = None if call.seat == Call.SPECTATOR else call.seat
        call.link.cancel(call.call_id)
        if seat is None and room.audience.spectators >= self._settings.max_spectators:
            raise Refusal(TableReason.TOO_MANY_SPECTATORS)
        after_event = request.after_event if request.HasField("after_event") else None
        room.audience.add(call.link, call.call_id, call.player_id, seat, room.match, after_event)
        if room.match.result is not None:
            room.audience.dismiss(moved=False)
        elif seat is not None and after_event is None and room.match.returns_on_arrival(seat):
            room.apply(do.Return(seat))

    def _play_card(self, room: LiveRoom, call: Call, request: pb.PlayCardRequest) -> Message:
        try:
            play = do.PlayCard(call.seat, request.turn, Card.parse(request.card))
        except ValueError:
            raise invalid("card", "must be a rank (23456789TJQKA) and then a suit (SHDC)") from None
        room.apply(play, call.traceparent)
        return pb.PlayCardResponse(event_number=room.match.number_of_play(play))

    def _request_cards(self, room: LiveRoom, call: Call, request: pb.RequestCardsRequest) -> Message:
        if not 1 <= len(request.request_id) <= MAX_REQUEST_ID:
            raise invalid("request_id", f"must have 1 to {MAX_REQUEST_ID} characters")
        key = hashlib.sha256(f"{call.seat} {request.request_id}".encode()).hexdigest()[:16]
        if room.apply(do.Ask(call.seat, request.giver, key)):
            room.attend(call.seat)
        return pb.RequestCardsResponse(request=room.match.requests_by_key[key])

    def _answer_request(self, room: LiveRoom, call: Call, request: pb.AnswerRequestRequest) -> Message:
        answer = do.AnswerRequest(call.seat, request.request, request.accept)
        if room.apply(answer, call.traceparent) and room.match.result is None:
            room.attend(call.seat)
        return pb.AnswerRequestResponse()

    def _set_preferences(self, room: LiveRoom, call: Call, request: pb.SetPreferencesRequest) -> Message:
        if any(other >= len(room.match.seats) for other in request.muted_seats):
            raise invalid("muted_seats", "must be seats of this room")
        self._limit(self._seat_changes, call)
        muted = sum(1 << other for other in set(request.muted_seats))
        room.apply(do.Prefer(call.seat, request.decline_requests, muted))
        return pb.SetPreferencesResponse()

    def _say(self, room: LiveRoom, call: Call, request: pb.SayRequest) -> None:
        if request.phrase not in _PHRASES:
            raise invalid("phrase", "must be one of the ready phrases")
        if room.match.result is not None:
            raise Refusal(TableReason.MATCH_OVER)
        # Unlike the other limits this one spares players and not servers, so it is never lifted.
        self._phrases.take(call.player_id)
        room.context.spawn(self._talk.say(room, call, request.phrase))

    def _leave_room(self, room: LiveRoom, call: Call, request: pb.LeaveRoomRequest) -> Message:
        room.apply(do.Leave(call.seat))
        return pb.LeaveRoomResponse()

    def _return_to_seat(self, room: LiveRoom, call: Call, request: pb.ReturnToSeatRequest) -> Message:
        self._limit(self._seat_changes, call)
        room.attend(call.seat)
        return pb.ReturnToSeatResponse()

    def _get_hint(self, room: LiveRoom, call: Call, request: pb.GetHintRequest) -> None:
        _check_practice(room)
        stage = room.match.playing()
        if stage.turn != call.seat:
            raise Refusal(TableReason.NOT_YOUR_TURN)
        self._limit(self._hints, call)
        room.context.spawn(_advise(room.context, call, stage.view(call.seat), room.match.turn))

    def _skip_ahead(self, room: LiveRoom, call: Call, request: pb.SkipAheadRequest) -> Message:
        _check_practice(room)
        match = room.match
        if match.stage is not None and request.stage == match.stage_number and call.seat in match.stage.out:
            room.skip_rest_of_stage()
        return pb.SkipAheadResponse()

    def _limit(self, buckets: Buckets, call: Call) -> None:
        if self._settings.rate_limits == "on":
            buckets.take(call.player_id)


def _check_practice(room: LiveRoom) -> None:
    if room.match.terms.kind is not RoomKind.PRACTICE:
        raise Refusal(TableReason.NOT_PRACTICE)


async def _advise(context: Context, call: Call, view: SeatView, turn: int) -> None:
    # Seeded by what the player sees, so that asking twice gives the same advice.
    seed = Random(f"{view.hand.bits} {turn}").getrandbits(63)
    try:
        response = pb.GetHintResponse(turn=turn, hint=hint_message(await context.thinker.hint(view, seed)))
    except Exception:
        log.exception("hint failed")
        context.committer.batch.refuse(call.link, call.call_id, Refusal(Common.INTERNAL))
    else:
        context.committer.batch.reply(call.link, call.call_id, response.SerializeToString())
