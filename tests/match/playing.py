"""Matches on a virtual clock."""

import random
from dataclasses import replace
from unittest import mock

from taheet_bots import Level
from taheet_match import agenda, journal
from taheet_match import commands as do
from taheet_match.kinds import RoomKind
from taheet_match.match import Match
from taheet_match.terms import Seat, Speed, Terms, Timings
from taheet_platform.ids import new_id
from taheet_rules import Card, Hand

TURN_MS, REQUEST_MS, OPENED_AT = 20_000, 10_000, 1_000_000
TIMINGS = Timings(
    TURN_MS, REQUEST_MS, bot_pause_ms=900, stage_pause_ms=5000, gather_ms=10_000, idle_ms=900_000
)


def terms_for(who="pppp", *, kind=RoomKind.LOUNGE, stages=1, stake=0, seed=0, room_id=None, **timings):
    """`who` has a letter for each seat: p for a person, b for a bot."""
    rng = random.Random(seed)
    seats = tuple(
        Seat.of_person(f"{n + 1:032x}", f"P{n}") if each == "p" else Seat.of_bot(Level.MEDIUM)
        for n, each in enumerate(who)
    )
    seeds = tuple(rng.randbytes(32) for _ in range(stages))
    return Terms(
        room_id or new_id(), kind, seats, seeds, Speed.NORMAL, replace(TIMINGS, **timings), OPENED_AT, stake
    )


class Sitting:
    """A match, its clock and the journal that a worker would have written."""

    def __init__(self, terms):
        self.match, self.now, self.lines, self.rng = Match.open(terms), OPENED_AT, [], random.Random(1)

    @classmethod
    def dealt(cls, *hands, who=None, **options):
        sitting = cls(terms_for(who or "p" * len(hands), **options))
        with mock.patch("taheet_rules.deal", return_value=tuple(map(Hand.parse, hands))):
            sitting.apply(do.Deal())
        return sitting

    @property
    def due(self):
        return agenda.due_at_ms(self.match, all_here=False)

    def apply(self, command):
        events = self.match.apply(command, self.now)
        if events is not None:
            self.lines.append(journal.line_of(command, self.now - OPENED_AT))
        return events

    def play(self, cards):
        events = []
        for card in cards.split():
            events += self.apply(do.PlayCard(self.match.stage.turn, self.match.turn, Card.parse(card)))
        return events

    def ask(self, seat, giver):
        return self.apply(do.Ask(seat, giver, f"key{len(self.lines)}"))

    def answer(self, accept):
        return self.apply(do.AnswerRequest(self.match.request.giver, self.match.request.request, accept))

    def wait(self):
        """Let time pass until the table acts by itself."""
        self.now = max(self.now, self.due)
        return self.apply(agenda.next_command(self.match, self.rng, all_here=False))

    def play_out(self):
        while self.match.result is None:
            self.wait()
        return self
