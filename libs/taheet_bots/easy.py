"""A beginner's game: shed high cards early, play low later, and remember only its own leads."""

import random
from collections import Counter

from taheet_rules import Burn, Card, CardPlayed, SeatView, Taheet

_WHIM = 0.3
_EARLY_PLAYS = 20
# With more seats than this, hands are so short that only the first trick is early.
_SMALL_TABLE = 6


def choose(view: SeatView, rng: random.Random) -> Card:
    cards = sorted(view.legal if view.table else _fresh_leads(view), key=lambda card: card.rank)
    if rng.random() < _WHIM:
        return rng.choice(cards)
    discarding = bool(view.table) and cards[0].suit != view.table[0].card.suit
    seats = len(view.counts)
    last = len(view.table) + 1 >= seats - len(view.out)
    early = view.plays < (_EARLY_PLAYS if seats <= _SMALL_TABLE else seats)
    return cards[-1] if discarding or last or early else cards[0]


def _fresh_leads(view: SeatView) -> list[Card]:
    """The cards that it has led least, without its last lead, or that lead's suit if it came straight back.

    Otherwise it would lead its lowest card into the same TAHEET for as long as it kept picking it up.
    """
    leads: list[Card] = []
    came_back, opening, leader = False, True, None
    for event in view.history:
        if isinstance(event, CardPlayed) and opening:
            opening, leader = False, event.seat
            if leader == view.seat:
                leads.append(event.card)
        elif isinstance(event, Burn | Taheet):
            opening = True
            came_back = isinstance(event, Taheet) and event.taker == leader == view.seat
    times = Counter(leads)

    def staleness(card: Card) -> tuple[bool, bool, int]:
        return [card] == leads[-1:], came_back and card.suit == leads[-1].suit, times[card]

    freshest = min(map(staleness, view.legal))
    return [card for card in view.legal if staleness(card) == freshest]
