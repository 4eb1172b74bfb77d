"""Hints are checked against the real hands, which the coach never sees."""

import itertools
import random
import re
from pathlib import Path

import pytest
from tests.bots.positions import record_of, steps, view_after, with_hidden_cards_moved

from taheet_bots import Hint, HintReason, clearest, explain
from taheet_bots.reviews import MOST_MISTAKES, review
from taheet_rules import Burn, Card, Hand, Play, Record, Suit, Taheet, highest, replay


def trick_endings(stage, card):
    """Every way in which the trick can end after `card`, trying each seat's lowest and highest card."""
    stage, events = stage.apply(Play(stage.turn, card))
    if ends := [event for event in events if isinstance(event, Burn | Taheet)]:
        return ends
    legal = list(stage.legal)
    return [end for reply in {legal[0], legal[-1]} for end in trick_endings(stage, reply)]


def seats_to_come(stage):
    """By the rules, and not by the coach's own reckoning."""
    seats, played = len(stage.hands), {entry.seat for entry in stage.table}
    ring = [(stage.turn + step) % seats for step in range(1, seats)]
    return [seat for seat in ring if stage.hands[seat] and seat not in played]


def could_hold(record, stage, seats, wanted):
    """Whether a deal that fits all the play so far gives one of `seats` a wanted card."""
    now = stage.hands
    if any(card in now[seat] for seat in seats for card in wanted):
        return True
    shown = {action.card for action in record.actions if isinstance(action, Play)}
    hidden = [
        card for seat, hand in enumerate(now) if seat != stage.turn for card in hand if card not in shown
    ]

    def trades(record, cards, partners):
        for card, other in itertools.product(cards, partners):
            pair = 1 << card | 1 << other
            hands = tuple(Hand(h.bits ^ pair) if (card in h) != (other in h) else h for h in record.hands)
            yield Record(hands, record.actions, record.lounge)

    theirs = [card for card in hidden if any(card in now[seat] for seat in seats)]
    direct = list(trades(record, [card for card in wanted if card in hidden], theirs))
    # The card that made room may not fit its new hand, and need a second trade.
    mended = (again for traded in direct for again in trades(traded, theirs, hidden))
    return any(
        result.refused is None and any(card in result.stage.hands[seat] for seat in seats for card in wanted)
        for result in map(replay, itertools.chain(direct, mended))
    )


def is_true(hint, record, stage):
    """Whether all that the hint's sentence says holds, judged from the real hands and by playing on."""
    me, card, later = stage.turn, hint.card, seats_to_come(stage)

    def suit_of(seat, suit=card.suit):
        return list(stage.hands[seat].in_suit(suit))

    own = suit_of(me)
    following = not stage.table or stage.table[0].card.suit == card.suit
    on_table = [entry.card for entry in stage.table if entry.card.suit == card.suit]
    # What would beat this card and the table, but not the seat's highest.
    between = [other for other in map(Card, range(max([card, *on_table]) + 1, own[-1])) if other not in own]
    elsewhere = sum(len(suit_of(seat)) for seat in range(len(stage.hands)) if seat != me)

    def takers():
        return {getattr(end, "taker", None) for end in trick_endings(stage, card)}

    def under():
        return following and card < highest(stage.table).card and me not in takers()

    def shown_void(seat):
        taheets = (event for event in stage.history if isinstance(event, Taheet))
        lacked = any(event.by == seat and event.cards[0].suit == hint.suit for event in taheets)
        return lacked and not suit_of(seat) and not stage.gifts

    def open_trick():
        return following and later and not any(map(shown_void, later)) and elsewhere >= len(later)

    claims = {
        HintReason.ONLY_CARD: lambda: len(stage.legal) == 1,
        HintReason.DUCK_VOID: lambda: (
            hint.seat in later and not suit_of(hint.seat) and under() and None not in takers()
        ),
        HintReason.STAY_UNDER: under,
        HintReason.LAST_TO_PLAY: lambda: not later and takers() == {None},
        HintReason.ALL_CAN_FOLLOW: lambda: all(map(suit_of, later)) and takers() == {None},
        HintReason.FORCE_HIGHER: lambda: (
            hint.seat in later and suit_of(hint.seat)[0] > card and me not in takers()
        ),
        HintReason.AVOID_VOID: lambda: (
            not stage.table
            and hint.seat in later
            and not suit_of(hint.seat, hint.suit)
            and suit_of(me, hint.suit)
            and card.suit != hint.suit
        ),
        HintReason.EMPTY_SUIT: lambda: (
            own == [card] and (open_trick() and elsewhere > len(later) if following else me not in takers())
        ),
        HintReason.SHED_HIGH: lambda: card == own[-1] and len(own) > 1 and open_trick(),
        HintReason.PLAY_LOW: lambda: (
            card == own[0]
            and open_trick()
            and any(other in stage.hands[seat] for seat in later for other in between)
        ),
        HintReason.LOW_BEFORE_VOID: lambda: (
            card == own[0]
            and following
            and not suit_of(hint.seat)
            and could_hold(record, stage, later[: later.index(hint.seat)], between)
        ),
        HintReason.GIVE_HIGH: lambda: card == own[-1] and hint.seat != me and takers() == {hint.seat},
        HintReason.BEST_ODDS: lambda: hint.seat is None and hint.suit is None,
    }
    return claims[hint.reason]() and (hint.reason is HintReason.AVOID_VOID or hint.suit in (None, card.suit))


def test_the_reason_given_for_any_card_is_true():
    given = set()
    for seed in range(21):
        for record, stage in steps(seed, (2, 3, 4, 4, 5, 6, 8)[seed % 7], gifts=seed % 2 == 1):
            for card in stage.legal:
                hint = explain(stage.view(stage.turn), card)
                assert is_true(hint, record, stage), f"seed {seed}, play {stage.plays}: {hint}"
                given.add(hint.reason)
    assert given == set(HintReason)


@pytest.mark.parametrize(
    ("hands", "plays"),
    [
        pytest.param("AS 2H KH 2C | 3S 5D 6D | 4S 9H 4C", "AS 3S 4S KH 5D", id="the next seat is void"),
        pytest.param("AS 2H 3H 2C | 3S 9H 6D | 4S TH 4C", "AS 3S 4S", id="its other card is no higher"),
    ],
)
def test_the_lowest_card_is_not_called_likelier_to_be_beaten_when_it_is_not(hands, plays):
    assert explain(view_after(hands, plays), Card.parse("2H")).reason is HintReason.BEST_ODDS


def test_a_hint_names_the_seat_that_has_no_hearts():
    view = view_after("AS 9H TH 2C | 3S 2H 3H 8H KH | 4S 5D 6D 4C", "AS 3S 4S TH 2H 5D 9H")
    card = Card.parse("8H")
    assert explain(view, card) == Hint(card, HintReason.DUCK_VOID, 2, Suit.HEARTS)


def test_of_two_equal_cards_the_hint_is_the_one_with_a_plain_reason():
    view = view_after("AS 2H 3H KH | 3S 9H TH 4C | 4S 5D 6D", "AS 3S 4S KH 9H 5D")
    assert explain(view, Card.parse("3H")).reason is HintReason.BEST_ODDS
    assert clearest(view, Card.parse("3H")) == Hint(
        Card.parse("2H"), HintReason.LOW_BEFORE_VOID, 2, Suit.HEARTS
    )


def test_the_manual_has_a_sentence_for_every_reason():
    manual = (Path(__file__).parents[2] / "docs" / "bots.md").read_text(encoding="utf-8")
    assert set(re.findall(r"^\| `([A-Z_]+)` \|", manual, re.MULTILINE)) == set(HintReason)


def test_a_review_finds_a_blunder_and_passes_the_right_card():
    hands, plays = "AS 9H TH 2C | 3S 2H 3H KH | 4S 5D 6D 4C", "AS 3S 4S TH 2H 5D 9H"
    (mistake,) = review(record_of(hands, f"{plays} KH"), 1)
    duck = Card.parse("3H")
    assert (mistake.action_index, str(mistake.played), mistake.better) == (7, "KH", duck)
    assert mistake.hint == Hint(duck, HintReason.DUCK_VOID, 2, Suit.HEARTS)
    assert mistake.loss_chance_played > mistake.loss_chance_better + 0.2
    assert review(record_of(hands, f"{plays} 3H"), 1) == []


def test_a_review_leaves_out_the_moves_that_the_person_did_not_choose():
    record = record_of("AS 9H TH 2C | 3S 2H 3H KH | 4S 5D 6D 4C", "AS 3S 4S TH 2H 5D 9H KH")
    assert [mistake.action_index for mistake in review(record, 1, only={7})] == [7]
    assert review(record, 1, only={1, 4}) == []


def test_a_review_lists_the_worst_first_and_does_not_depend_on_hidden_cards():
    record, stage = list(steps(1, 4))[45]
    mistakes = {seat: review(record, seat) for seat in range(4)}
    seat = max(mistakes, key=lambda seat: len(mistakes[seat]))
    costs = [mistake.loss_chance_played - mistake.loss_chance_better for mistake in mistakes[seat]]
    assert 0 < len(costs) <= MOST_MISTAKES and costs == sorted(costs, reverse=True) and costs[-1] > 0

    moved = with_hidden_cards_moved(record, seat, random.Random(1))
    assert replay(moved).stage.hands != stage.hands
    assert review(moved, seat) == mistakes[seat]
