"""Why a card is worth playing. A reason states a fact that the seat could check from its own view."""

from dataclasses import dataclass
from enum import StrEnum
from functools import reduce
from operator import or_

from taheet_bots.memory import WHOLE_DECK, Memory, card_to_stay_under, equals_of, still_to_play
from taheet_rules import SUIT_BITS, SUITS, Card, SeatView, Suit, highest


class HintReason(StrEnum):
    """docs/bots.md has the sentence for each."""

    ONLY_CARD = "ONLY_CARD"
    DUCK_VOID = "DUCK_VOID"
    STAY_UNDER = "STAY_UNDER"
    LAST_TO_PLAY = "LAST_TO_PLAY"
    ALL_CAN_FOLLOW = "ALL_CAN_FOLLOW"
    FORCE_HIGHER = "FORCE_HIGHER"
    AVOID_VOID = "AVOID_VOID"
    EMPTY_SUIT = "EMPTY_SUIT"
    SHED_HIGH = "SHED_HIGH"
    PLAY_LOW = "PLAY_LOW"
    LOW_BEFORE_VOID = "LOW_BEFORE_VOID"
    GIVE_HIGH = "GIVE_HIGH"
    BEST_ODDS = "BEST_ODDS"


@dataclass(frozen=True, slots=True)
class Hint:
    card: Card
    reason: HintReason
    seat: int | None = None
    suit: Suit | None = None


@dataclass(frozen=True, slots=True)
class Mistake:
    """A play that raised the seat's chance of losing the stage, judged on what it knew then."""

    action_index: int
    played: Card
    better: Card
    loss_chance_played: float
    loss_chance_better: float
    hint: Hint


def clearest(view: SeatView, card: Card) -> Hint:
    """A hint for `card`, or for an equal card if that has a plainer reason."""
    equals = [other for other in equals_of(view, Memory.of(view), card) if other in view.legal]
    hints = (explain(view, each) for each in (card, *equals))
    return min(hints, key=lambda hint: hint.reason is HintReason.BEST_ODDS)


def explain(view: SeatView, card: Card) -> Hint:
    """The most telling true thing to say for playing `card`."""
    if len(view.legal) == 1:
        return Hint(card, HintReason.ONLY_CARD)
    own = list(view.hand.in_suit(card.suit))
    if view.table and card.suit != view.table[0].card.suit:
        taker = highest(view.table).owner
        if taker != view.seat and len(own) == 1:
            return Hint(card, HintReason.EMPTY_SUIT, suit=card.suit)
        if taker != view.seat and card == own[-1]:
            return Hint(card, HintReason.GIVE_HIGH, taker, card.suit)
        return Hint(card, HintReason.BEST_ODDS)

    memory, later = Memory.of(view), still_to_play(view)
    if hint := _cannot_pick_up(view, memory, later, card):
        return hint
    suit_bits = SUIT_BITS[card // 13]
    # Playing the lowest helps only against cards that beat it and would not beat the highest as well.
    to_beat = max(card, highest(view.table).card) if view.table else card
    between = suit_bits & -(2 << to_beat) & ((1 << own[-1]) - 1) if card == own[0] else 0
    for index, seat in enumerate(later):
        if memory.is_void(seat, card // 13):
            if _may_hold(memory, later[:index]) & between:
                return Hint(card, HintReason.LOW_BEFORE_VOID, seat, card.suit)
            return Hint(card, HintReason.BEST_ODDS)
    if not view.table:
        for seat in later:
            for index, suit in enumerate(SUITS):
                if view.hand.in_suit(suit) and memory.is_void(seat, index):
                    return Hint(card, HintReason.AVOID_VOID, seat, suit)
    if (_may_hold(memory, later) & suit_bits).bit_count() < len(later):
        # Too few are left to go round, so somebody is void, though nobody knows who.
        return Hint(card, HintReason.BEST_ODDS)
    others = [seat for seat in range(len(view.counts)) if seat != view.seat]
    # The suit can be led again only if some of it outlasts this trick.
    if len(own) == 1 and (_surely_hold(view, memory, others) & suit_bits).bit_count() > len(later):
        return Hint(card, HintReason.EMPTY_SUIT, suit=card.suit)
    if len(own) > 1 and card == own[-1]:
        return Hint(card, HintReason.SHED_HIGH, suit=card.suit)
    if _surely_hold(view, memory, later) & between:
        return Hint(card, HintReason.PLAY_LOW, suit=card.suit)
    return Hint(card, HintReason.BEST_ODDS)


def _may_hold(memory: Memory, seats: list[int]) -> int:
    return reduce(or_, (memory.may_hold[seat] for seat in seats), 0)


def _surely_hold(view: SeatView, memory: Memory, seats: list[int]) -> int:
    """The cards that are certain to be with one or another of `seats`."""
    # A written position may leave part of the deck out, and then an unseen card need not be anywhere.
    if (WHOLE_DECK & ~memory.gone).bit_count() != sum(view.counts):
        return sum(memory.holds[seat] for seat in seats)
    rest = [seat for seat in range(len(view.counts)) if seat not in seats]
    return _may_hold(memory, seats) & ~_may_hold(memory, rest)


def _cannot_pick_up(view: SeatView, memory: Memory, later: list[int], card: Card) -> Hint | None:
    """The reason, if there is one, why following or leading with `card` is sure to be safe."""
    suit_bits = SUIT_BITS[card // 13]
    if not later:
        return Hint(card, HintReason.LAST_TO_PLAY, suit=card.suit)
    if card < card_to_stay_under(view):
        for seat in later:
            if memory.is_void(seat, card // 13):
                return Hint(card, HintReason.DUCK_VOID, seat, card.suit)
        return Hint(card, HintReason.STAY_UNDER, suit=card.suit)
    if all(memory.holds[seat] & suit_bits for seat in later):
        return Hint(card, HintReason.ALL_CAN_FOLLOW, suit=card.suit)
    # After a gift the viewer may answer for a card on the table, which is then the one to be beaten.
    mine = max(card, highest(view.table).card) if view.table else card
    for seat in later:
        if not memory.holds[seat] & suit_bits:
            break
        if not memory.may_hold[seat] & suit_bits & ((1 << mine) - 1):
            return Hint(card, HintReason.FORCE_HIGHER, seat, card.suit)
    return None
