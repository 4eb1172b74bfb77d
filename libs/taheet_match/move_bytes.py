"""The three events of an ordinary move as protobuf bytes, put together from pieces that are encoded once.

As messages they take a third of the work of applying a move. A message is its fields' bytes one after
another, so protobuf encodes each piece here, and only the nesting is done by hand. `views` says who gets
which.
"""

from functools import cache, lru_cache

from taheet_match.events import CardPlayed, TrickEnded, TurnStarted
from taheet_match.messages import MOVERS
from taheet_proto.table.v1 import room_pb2 as pb
from taheet_proto.table.v1.table_pb2 import WatchRoomResponse
from taheet_rules import DECK

#: Of the numbers of events and turns. A nine-stage match at four seats has about 1,800 events.
_NUMBERS_KEPT = 4096
#: A field that holds a message begins with its number and this wire type, and then its length.
_NESTED = 2
_EVENT = WatchRoomResponse.EVENTS_FIELD_NUMBER << 3 | _NESTED
_CARD_PLAYED = pb.Event.CARD_PLAYED_FIELD_NUMBER << 3 | _NESTED
_TRICK_ENDED = pb.Event.TRICK_ENDED_FIELD_NUMBER << 3 | _NESTED
_TURN_STARTED = pb.Event.TURN_STARTED_FIELD_NUMBER << 3 | _NESTED
_LEGAL = [pb.TurnStarted(legal=[str(card)]).SerializeToString() for card in DECK]


def card_played(number: int, event: CardPlayed) -> bytes:
    fields = _played_in(event.turn) + _play(event.seat, event.card, MOVERS[event.mover])
    return _event(number, _CARD_PLAYED, fields)


def trick_ended(number: int, event: TrickEnded) -> bytes:
    cards = b"".join([_table_card(each.seat, each.card, each.owner) for each in event.cards])
    return _event(number, _TRICK_ENDED, _trick_end(event.taheet, event.seat) + cards)


def turn_started(number: int, event: TurnStarted) -> tuple[bytes, bytes]:
    """Without the legal cards, which are hidden, and with them."""
    before = _turn(event.turn) + _seat(event.seat) + _deadline(event.deadline_at_ms)
    after = _closing(event.closes_at_ms) if event.closes_at_ms else b""
    legal = b"".join([_LEGAL[card] for card in event.legal])
    public, private = before + after, before + legal + after
    return _event(number, _TURN_STARTED, public), _event(number, _TURN_STARTED, private)


@lru_cache(16)
def server_time(now: int) -> bytes:
    return WatchRoomResponse(server_time_ms=now).SerializeToString()


def _event(number: int, kind: int, fields: bytes) -> bytes:
    event = _number(number) + _head(kind, len(fields)) + fields
    return _head(_EVENT, len(event)) + event


@cache
def _head(tag: int, length: int) -> bytes:
    """A length takes seven bits to a byte, and a whole deck fits in two."""
    return bytes((tag, length) if length < 128 else (tag, length & 127 | 128, length >> 7))


@lru_cache(_NUMBERS_KEPT)
def _number(number: int) -> bytes:
    return pb.Event(number=number).SerializeToString()


@lru_cache(_NUMBERS_KEPT)
def _played_in(turn: int) -> bytes:
    return pb.CardPlayed(turn=turn).SerializeToString()


@cache
def _play(seat: int, card: int, mover: pb.Mover.ValueType) -> bytes:
    return pb.CardPlayed(seat=seat, card=str(DECK[card]), mover=mover).SerializeToString()


@cache
def _trick_end(taheet: bool, seat: int) -> bytes:
    end = pb.TRICK_END_TAHEET if taheet else pb.TRICK_END_BURN
    return pb.TrickEnded(end=end, seat=seat).SerializeToString()


@cache
def _table_card(seat: int, card: int, owner: int) -> bytes:
    cards = [pb.TableCard(seat=seat, card=str(DECK[card]), owner=owner)]
    return pb.TrickEnded(cards=cards).SerializeToString()


@lru_cache(_NUMBERS_KEPT)
def _turn(turn: int) -> bytes:
    return pb.TurnStarted(turn=turn).SerializeToString()


@cache
def _seat(seat: int) -> bytes:
    return pb.TurnStarted(seat=seat).SerializeToString()


@lru_cache(16)
def _deadline(at_ms: int) -> bytes:
    return pb.TurnStarted(deadline_at_ms=at_ms).SerializeToString()


def _closing(at_ms: int) -> bytes:
    return pb.TurnStarted(closes_at_ms=at_ms).SerializeToString()
