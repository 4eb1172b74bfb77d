"""Simulated people: how each plays when honest, and what a colluder does instead for a partner.

A colluder knows the partner's hand and what the table has seen, and no other hand.
"""

from dataclasses import dataclass
from enum import StrEnum
from random import Random

from taheet_bots import Level, choose
from taheet_bots.memory import Memory, still_to_play
from taheet_rules import Card, Hand, SeatView, highest


class Skill(StrEnum):
    RANDOM = "random"
    EASY = "easy"
    #: Always as close under the top card as it can, and leads low from its longest suit.
    DUCKER = "ducker"
    MEDIUM = "medium"


class Style(StrEnum):
    #: Each avoids leads that catch the other, and gives the other only low cards.
    SOFT = "soft"
    #: Each leads the suits that the other lacks.
    FEED = "feed"
    #: One does both of those, and plays over the other's top card.
    SACRIFICE = "sacrifice"
    #: The same in duels, where it throws the match.
    THROW = "throw"
    #: In a Lounge, one asks for the other's hand.
    RESCUE = "rescue"


@dataclass(frozen=True)
class Person:
    player_id: str
    skill: Skill
    #: How often it plays any card at all.
    slips: float
    #: How likely it is, in a Lounge's stage, to ask some neighbour for their hand.
    asks: float

    def card(self, view: SeatView, rng: Random) -> Card:
        legal = list(view.legal)
        if self.skill is Skill.RANDOM or rng.random() < self.slips:
            return rng.choice(legal)
        if self.skill is not Skill.DUCKER:
            return choose(Level(self.skill), view, rng)
        if not view.table:
            return min(legal, key=lambda card: (-len(view.hand.in_suit(card.suit)), card.rank))
        if legal[0].suit != view.table[0].card.suit:
            return max(legal, key=lambda card: card.rank)
        top = highest(view.table).card
        return max((card for card in legal if card < top), default=legal[0])


def favour(style: Style, view: SeatView, honest: Card, partner: int, partners_hand: Hand) -> Card:
    """The card that a colluder of this style plays in place of the honest one."""
    legal, all_out = sorted(view.legal, key=lambda card: card.rank), style in (Style.SACRIFICE, Style.THROW)
    soft, feeds = all_out or style is Style.SOFT, all_out or style is Style.FEED
    if view.table:
        top = highest(view.table)
        if top.owner != partner:
            return honest
        if honest.suit != top.card.suit:
            return legal[0] if soft else honest
        return legal[-1] if all_out and still_to_play(view) else honest
    if (
        feeds
        and partners_hand
        and (lacking := [card for card in legal if not partners_hand.in_suit(card.suit)])
    ):
        return honest if honest in lacking else lacking[0]
    if not soft or not partners_hand:
        return honest
    memory, later = Memory.of(view), still_to_play(view)
    behind = later[later.index(partner) + 1 :]

    def catches(card: Card) -> bool:
        following = partners_hand.in_suit(card.suit)
        exposed = any(memory.is_void(seat, card // 13) for seat in behind)
        return exposed and bool(following) and min(following) > card

    return next((card for card in legal if not catches(card)), honest) if catches(honest) else honest
