"""The one place that decides what a viewer sees of a match.

`describe` writes only what the whole table sees, and `reveal` adds the cards that belong to one seat. While a
match runs, a hidden card is sent only by `reveal`, by `move_updates`, which is tested to give the same bytes,
and by `snapshot`'s copy of the viewer's own hand.
"""

from collections.abc import Iterable, Sequence

from taheet_match import events as saw
from taheet_match import move_bytes
from taheet_match.events import Event
from taheet_match.match import Match, Phase
from taheet_match.messages import MOVERS, result_message, room_message, stage_result_message
from taheet_match.terms import Terms
from taheet_proto.table.v1 import room_pb2
from taheet_proto.table.v1.table_pb2 import WatchRoomResponse
from taheet_rules import DECK, Hand, TableCard

_NAMES = tuple(map(str, DECK))
_PHASES = {phase: room_pb2.Phase.Value(f"PHASE_{phase.name}") for phase in Phase}


def card_names(hand: Hand) -> list[str]:
    return [_NAMES[card] for card in hand]


def describe(message: room_pb2.Event, event: Event, terms: Terms) -> None:
    match event:
        case saw.CardPlayed():
            played = message.card_played
            played.turn, played.seat = event.turn, event.seat
            played.card, played.mover = _NAMES[event.card], MOVERS[event.mover]
        case saw.TurnStarted():
            turn = message.turn_started
            turn.turn, turn.seat, turn.deadline_at_ms = event.turn, event.seat, event.deadline_at_ms
            if event.closes_at_ms:
                turn.closes_at_ms = event.closes_at_ms
        case saw.TrickEnded():
            _describe_trick(message.trick_ended, event)
        case saw.WentOut(seat, place):
            message.went_out.CopyFrom(room_pb2.WentOut(seat=seat, place=place))
        case saw.StageStarted(stage, hands):
            message.stage_started.CopyFrom(room_pb2.StageStarted(stage=stage, counts=map(len, hands)))
        case saw.CardsRequested():
            message.cards_requested.CopyFrom(_request_message(event))
        case saw.RequestAnswered():
            answered = message.request_answered
            answered.request, answered.asker, answered.giver = event.request, event.asker, event.giver
            answered.accepted, answered.mover = event.accepted, MOVERS[event.mover]
            answered.count = len(event.cards)
        case saw.StageEnded(stage, result):
            message.stage_ended.CopyFrom(
                room_pb2.StageEnded(stage=stage, result=stage_result_message(result))
            )
        case saw.MatchEnded(outcome):
            message.match_ended.result.CopyFrom(result_message(terms, outcome))
        case saw.SeatChanged():
            changed = message.seat_changed
            changed.seat, changed.stand_in = event.seat, event.stand_in
            changed.declines_requests = event.declines_requests
        case saw.ClocksCredited():
            message.clocks_credited.turn_deadline_at_ms = event.turn_deadline_at_ms
            message.clocks_credited.request_deadline_at_ms = event.request_deadline_at_ms


def reveal(message: room_pb2.Event, event: Event, seat: int) -> None:
    match event:
        case saw.TurnStarted() if seat == event.seat:
            message.turn_started.legal.extend(card_names(event.legal))
        case saw.StageStarted():
            message.stage_started.hand.extend(card_names(event.hands[seat]))
        case saw.RequestAnswered() if seat in (event.asker, event.giver):
            message.request_answered.cards.extend(card_names(event.cards))


def insiders(events: Iterable[Event]) -> set[int]:
    """The seats to which `reveal` would add something."""
    seats: set[int] = set()
    for event in events:
        match event:
            case saw.TurnStarted():
                seats.add(event.seat)
            case saw.StageStarted():
                seats.update(range(len(event.hands)))
            case saw.RequestAnswered():
                seats.update((event.asker, event.giver))
    return seats


def public_update(match: Match, events: Sequence[Event], now: int) -> bytes:
    """The match's latest events as a spectator sees them, as an encoded WatchRoomResponse."""
    update = WatchRoomResponse(server_time_ms=now)
    for number, event in enumerate(events, match.event_number - len(events) + 1):
        describe(update.events.add(number=number), event, match.terms)
    return update.SerializeToString()


def private_update(public: bytes, events: Sequence[Event], seat: int) -> bytes:
    update = WatchRoomResponse.FromString(public)
    for index, event in enumerate(events):
        reveal(update.events[index], event, seat)
    return update.SerializeToString()


def move_updates(match: Match, events: Sequence[Event], now: int) -> tuple[bytes, int, bytes] | None:
    """`public_update`, the one insider and their `private_update`, for less CPU.

    None unless the events are those of an ordinary move: a card, perhaps a trick's end, and the next turn.
    """
    if not 2 <= len(events) <= 3:
        return None
    played, trick, turn = events[0], events[1], events[-1]
    if not (isinstance(played, saw.CardPlayed) and isinstance(turn, saw.TurnStarted)):
        return None
    last = match.event_number
    before = move_bytes.card_played(last - len(events) + 1, played)
    if isinstance(trick, saw.TrickEnded):
        before += move_bytes.trick_ended(last - 1, trick)
    elif len(events) == 3:
        return None
    public, private = move_bytes.turn_started(last, turn)
    after = move_bytes.server_time(now)
    return before + public + after, turn.seat, before + private + after


def snapshot(match: Match, seat: int | None) -> room_pb2.Snapshot:
    stage = match.stage
    message = room_pb2.Snapshot(
        room=room_message(match.terms),
        event_number=match.event_number,
        seat=seat,
        phase=_PHASES[match.phase],
        stage=match.stage_number,
        stage_results=map(stage_result_message, match.stage_results),
        request=_request_message(match.request) if match.request else None,
        result=result_message(match.terms, match.result) if match.result else None,
    )
    for number, state in enumerate(match.seats):
        message.seats.add(
            cards=len(stage.hands[number]) if stage else 0,
            stand_in=state.stand_in,
            declines_requests=state.declines_requests,
            requests_declined=state.requests_declined,
        )
    if stage is None:
        return message
    message.out.extend(stage.out)
    message.table.extend(_table_cards(stage.table))
    if match.last_trick:
        _describe_trick(message.last_trick, match.last_trick)
    if match.phase is Phase.PLAYING and stage.turn is not None:
        turn = room_pb2.TurnStarted(
            turn=match.turn, seat=stage.turn, deadline_at_ms=match.turn_deadline_at_ms
        )
        turn.closes_at_ms = match.closes_at_ms
        message.turn.CopyFrom(turn)
    if seat is not None:
        view = stage.view(seat)
        message.hand.extend(card_names(view.hand))
        if match.phase is Phase.PLAYING:
            message.turn.legal.extend(card_names(view.legal))
    return message


def _table_cards(cards: Iterable[TableCard]) -> list[room_pb2.TableCard]:
    return [room_pb2.TableCard(seat=each.seat, card=_NAMES[each.card], owner=each.owner) for each in cards]


def _describe_trick(message: room_pb2.TrickEnded, trick: saw.TrickEnded) -> None:
    message.end = room_pb2.TRICK_END_TAHEET if trick.taheet else room_pb2.TRICK_END_BURN
    message.seat = trick.seat
    message.cards.extend(_table_cards(trick.cards))


def _request_message(request: saw.CardsRequested) -> room_pb2.CardsRequested:
    return room_pb2.CardsRequested(
        request=request.request,
        asker=request.asker,
        giver=request.giver,
        deadline_at_ms=request.deadline_at_ms,
    )
