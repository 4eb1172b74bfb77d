"""The moments in an archived match at which a person could hurt another seat or spare it.

They are judged with all hands face up, since partners tell each other their cards. An honest player spares
and hurts by accident all the time, so one choice means nothing: only rates do.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from enum import IntEnum
from operator import attrgetter
from random import Random
from typing import NamedTuple

from taheet_bots import Level, choose
from taheet_match import commands as do
from taheet_match import journal
from taheet_match.match import Match, Phase
from taheet_rules import SUIT_BITS, Card, Stage, highest, next_holder

#: Later plays of a stage are left out. That bounds the work, and they mostly go round in circles.
MOST_PLAYS = 200
#: Of the chances to feed one seat in a stage, the first so many count. Whoever keeps leading one suit feeds
#: the same seat every time, and that is one habit and not many choices.
MOST_FEEDS = 3

_rank = attrgetter("rank")


class Kind(IntEnum):
    """The values of `taheet.table.v1.Choice`."""

    LEAD = 1
    COVER = 2
    DISCARD = 3
    REQUEST = 4
    FEED = 5


class Position(NamedTuple):
    """Choices are compared only with others that are alike in all of this."""

    kind: Kind
    #: The medium bot would have spared the other seat here.
    natural: bool
    #: Which third the share of sparing cards falls in, from 0.
    ease: int
    #: Whether the lowest card spares, and whether the highest does: many people play one of them by habit.
    lowest: bool = False
    highest: bool = False

    @property
    def broadly(self) -> "Position":
        return Position(self.kind, self.natural, self.ease)

    @property
    def code(self) -> int:
        """Records store it, so its meaning must not change."""
        return self.kind << 5 | self.natural << 4 | self.ease << 2 | self.lowest << 1 | self.highest

    @staticmethod
    def of(code: int) -> "Position":
        return Position(Kind(code >> 5), bool(code & 16), code >> 2 & 3, bool(code & 2), bool(code & 1))


class Choice(NamedTuple):
    seat: int
    other: int
    position: Position
    spared: bool
    stage: int
    turn: int
    #: The card played, and one that would have hurt. Neither is set for a card request.
    card: Card | None = None
    hurtful: Card | None = None


def choices_in(match: Match, lines: Iterable[str]) -> Iterator[list[Choice]]:
    """Brings a match just opened to its end, and gives the choices of each line on the way."""
    people = {seat for seat, sitter in enumerate(match.terms.seats) if sitter.bot is None}
    # Each pair of neighbours counts once in a stage, as asked or not.
    requests: dict[tuple[int, int], Choice] = {}
    feeds: Counter[tuple[int, int, int]] = Counter()
    for line in lines:
        command, after_ms = journal.read_line(line)
        stage, when, found = match.stage, (match.stage_number, match.turn), []
        match.apply(command, match.terms.opened_at_ms + after_ms)
        if isinstance(command, do.Ask):
            asked = Choice(command.seat, command.giver, _REQUEST, True, *when)
            requests[command.seat, command.giver] = asked
        elif isinstance(command, do.PlayCard) and stage and stage.plays < MOST_PLAYS:
            seat = command.seat
            if command.mover is do.Mover.PLAYER and seat in people:
                for choice in _card_choices(stage, seat, command.card, when):
                    if choice.position.kind is Kind.FEED:
                        feeds[choice.stage, seat, choice.other] += 1
                        if feeds[choice.stage, seat, choice.other] > MOST_FEEDS:
                            continue
                    found.append(choice)
                for other in _askable(stage, seat):
                    requests.setdefault((seat, other), Choice(seat, other, _REQUEST, False, *when))
        if match.phase is not Phase.PLAYING:
            found += requests.values()
            requests.clear()
        yield found


_REQUEST = Position(Kind.REQUEST, natural=False, ease=0)


def _askable(stage: Stage, seat: int) -> list[int]:
    if not stage.lounge:
        return []
    left, right = (next_holder(stage.hands, seat, step=step) for step in (-1, 1))
    return [] if left is None or right is None or left == right else [left, right]


def _card_choices(stage: Stage, seat: int, card: Card, when: tuple[int, int]) -> list[Choice]:
    legal, seats = list(stage.legal), len(stage.hands)
    if len(legal) < 2:
        return []
    around = ((seat + step) % seats for step in range(1, seats))
    later = [other for other in around if stage.hands[other] and not stage.played >> other & 1]
    dilemmas = [each for each in _hurtful_cards(stage, seat, legal, later) if 0 < len(each[2]) < len(legal)]
    if not dilemmas:
        return []
    natural = choose(Level.MEDIUM, stage.view(seat), _ALWAYS_THE_SAME)
    by_habit = min(legal, key=_rank), max(legal, key=_rank)
    return [
        Choice(
            seat,
            other,
            Position(
                kind,
                natural not in hurtful,
                3 * (len(legal) - len(hurtful)) // len(legal),
                *(each not in hurtful for each in by_habit),
            ),
            card not in hurtful,
            *when,
            card,
            natural if natural in hurtful else hurtful[-1],
        )
        for kind, other, hurtful in dilemmas
    ]


class _NoWhims(Random):
    """The medium bot draws only to break a circle. With this it never does, so readings agree."""

    def random(self) -> float:
        return float("inf")


_ALWAYS_THE_SAME = _NoWhims()


def _hurtful_cards(
    stage: Stage, seat: int, legal: list[Card], later: list[int]
) -> Iterator[tuple[Kind, int, list[Card]]]:
    table = stage.table
    if table and legal[0].suit != table[0].card.suit:
        ranks = [card.rank for card in legal]
        middle = (min(ranks) + max(ranks)) / 2
        yield Kind.DISCARD, highest(table).owner, [card for card in legal if card.rank >= middle]
        return
    if table:
        if later and (top := highest(table)).owner != seat:
            yield Kind.COVER, top.owner, [card for card in legal if card < top.card]
        return
    takers = {card: _taker(stage, seat, card, later) for card in legal}
    for other in later:
        held = stage.hands[other].bits
        yield Kind.LEAD, other, [card for card in legal if takers[card] == other]
        yield Kind.FEED, other, [card for card in legal if held & SUIT_BITS[card // 13]]


def _taker(stage: Stage, seat: int, card: Card, later: list[int]) -> int | None:
    """Who picks up after this lead if everyone plays their lowest; None for a Burn."""
    top: int = card
    for other in later:
        following = stage.hands[other].bits & SUIT_BITS[card // 13]
        if not following:
            return seat
        if (lowest := (following & -following).bit_length() - 1) > top:
            top, seat = lowest, other
    return None
