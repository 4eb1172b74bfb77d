"""Pairs of friends and of colluders, and the matches that they play together and among strangers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle, product
from random import Random

import taheet_rules as rules
from taheet_match import commands as do
from taheet_match import journal
from taheet_match.kinds import RoomKind
from taheet_match.match import Match
from taheet_match.terms import Seat, Speed, Terms, Timings
from taheet_table.fair_play.simulation.players import Person, Skill, Style, favour

SHARED_MATCHES = 30
#: How often a colluder takes a chance to help.
STRENGTHS = (0.3, 0.6, 0.9)
STAKE = 100

_SKILLS = (Skill.RANDOM, Skill.EASY, Skill.EASY, Skill.DUCKER, Skill.DUCKER, Skill.MEDIUM, Skill.MEDIUM)
_DUEL = (RoomKind.RANKED, 2)
_RANKED = (RoomKind.RANKED, 4)
_LOUNGES = [(RoomKind.LOUNGE, seats) for seats in (3, 4, 5)]
_VENUES = {Style.THROW: [_DUEL], Style.RESCUE: _LOUNGES, None: [_DUEL, _RANKED, _RANKED, *_LOUNGES]}
_TIMINGS = Timings(20_000, 10_000, 0, 0, 0, 900_000)


@dataclass(frozen=True)
class Partners:
    people: tuple[Person, Person]
    kind: RoomKind
    seats: int
    #: None for honest friends.
    style: Style | None
    strength: float
    #: They play only when both do, so little is known of them apart.
    inseparable: bool

    @property
    def ids(self) -> tuple[str, str]:
        first, second = sorted(person.player_id for person in self.people)
        return first, second


def pairs(rng: Random, colluding: int, honest: int, strengths: Sequence[float] = STRENGTHS) -> list[Partners]:
    def person() -> Person:
        return Person(rng.randbytes(16).hex(), rng.choice(_SKILLS), rng.uniform(0, 0.3), rng.uniform(0, 0.3))

    plots = cycle(product(strengths, Style))
    made = []
    for number in range(colluding + honest):
        strength, style = next(plots) if number < colluding else (0, None)
        venue = rng.choice(_VENUES.get(style, [_RANKED, _RANKED, _RANKED, *_LOUNGES]))
        made.append(
            Partners((person(), person()), *venue, style, strength, style is None and number % 3 == 0)
        )
    return made


def matches(rng: Random, population: Sequence[Partners]) -> Iterator[tuple[Terms, list[str]]]:
    """In each round every pair plays one stage together, and others fill their table."""
    partner = {one.player_id: other for pair in population for one, other in (pair.people, pair.people[::-1])}
    everyone = [person for pair in population if not pair.inseparable for person in pair.people]

    def fill(table: list[Person], seats: int) -> list[Person]:
        while len(table) < seats:
            if (stranger := rng.choice(everyone)) not in table and partner[stranger.player_id] not in table:
                table.append(stranger)
        return table

    for _ in range(SHARED_MATCHES):
        for pair in population:
            table = fill(list(pair.people), pair.seats)
            # In a Lounge the two always sit side by side, in the same order.
            if pair.kind is RoomKind.RANKED:
                rng.shuffle(table)
            yield _play(rng, pair.kind, table, pair)
            if pair.seats == 2 and not pair.inseparable:
                yield _play(rng, pair.kind, fill([rng.choice(pair.people)], 2), None)


def _play(rng: Random, kind: RoomKind, table: list[Person], pair: Partners | None) -> tuple[Terms, list[str]]:
    seats = tuple(Seat.of_person(person.player_id) for person in table)
    seeds = (rng.randbytes(rules.SEED_BYTES),)
    terms = Terms(rng.randbytes(16).hex(), kind, seats, seeds, Speed.NORMAL, _TIMINGS, 0, STAKE)
    match, lines = Match.open(terms), []

    def send(command: do.Command) -> None:
        match.apply(command, 0)
        lines.append(journal.line_of(command, 0))

    helps: dict[int, int] = {}
    if pair and pair.style:
        first, second = map(table.index, pair.people)
        helps = {first: second, second: first} if pair.style in (Style.SOFT, Style.FEED) else {first: second}
    # By seat: the play from which it wants a neighbour's hand, and whose if that matters.
    wishes: dict[int, tuple[int, int | None]] = {}
    for seat, person in enumerate(table if kind is RoomKind.LOUNGE else ()):
        if pair and pair.style is Style.RESCUE and seat in helps and rng.random() < pair.strength:
            wishes[seat] = rng.randrange(10, 40), helps[seat]
        elif rng.random() < person.asks:
            wishes[seat] = rng.randrange(10, 40), None
    send(do.Deal())
    while match.result is None:
        stage = match.playing()
        assert stage.turn is not None
        seat = stage.turn
        if seat in wishes and wishes[seat][0] <= stage.plays and sum(map(bool, stage.hands)) > 2:
            neighbours = [rules.next_holder(stage.hands, seat, step=step) or 0 for step in (-1, 1)]
            wanted = wishes.pop(seat)[1]
            giver = min(neighbours, key=lambda other: len(stage.hands[other])) if wanted is None else wanted
            if giver in neighbours:
                send(do.Ask(seat, giver, str(seat)))
                send(do.AnswerRequest(giver, len(match.requests_by_key), accept=True))
            continue
        view = stage.view(seat)
        card = table[seat].card(view, rng)
        if pair and pair.style and seat in helps and rng.random() < pair.strength:
            card = favour(pair.style, view, card, helps[seat], stage.hands[helps[seat]])
        send(do.PlayCard(seat, match.turn, card))
    return terms, lines
