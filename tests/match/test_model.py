"""The real match under any mix of moves, repeats, stale commands, waits and crashes.

It is checked against things that share none of its code: a client that knows only the events it was sent, a
count of missed turns kept from the written rule, and after a crash a copy of the match as it was shown.
"""

import copy
from collections import Counter
from dataclasses import replace

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from tests.match.playing import OPENED_AT, Sitting, terms_for

from taheet_client.room_state import RoomState
from taheet_match import commands as do
from taheet_match import events as saw
from taheet_match import journal, views
from taheet_match.kinds import RoomKind
from taheet_match.match import Phase
from taheet_match.refusals import Refused
from taheet_proto.table.v1 import room_pb2
from taheet_proto.table.v1.table_pb2 import WatchRoomResponse
from taheet_rules import DECK, Burn, next_holder

numbers = st.integers(0, 10_000)
playing = precondition(lambda self: self.match.phase is Phase.PLAYING)


class Witnessed(Sitting):
    """A sitting that is followed by seat 0's client, and by a count of each seat's missed turns."""

    def __init__(self, terms):
        super().__init__(terms)
        self.client = RoomState(views.snapshot(self.match, 0))
        self.missed = Counter()
        self.missed_as_stored = Counter()
        self.away = set()

    def apply(self, command):
        events = super().apply(command)
        if isinstance(command, do.Return):
            self.away.discard(command.seat)
            self.missed[command.seat] = 0
            if events is not None:
                self.missed_as_stored[command.seat] = 0
        elif isinstance(command, do.Leave) and events is not None:
            self.away.add(command.seat)
        if events:
            update = views.private_update(views.public_update(self.match, events, self.now), events, 0)
            for event in WatchRoomResponse.FromString(update).events:
                self._count(self.client.apply(event))
        return events

    def _count(self, play):
        if not isinstance(play, room_pb2.CardPlayed) or self.match.terms.seats[play.seat].bot:
            return
        if play.mover == room_pb2.MOVER_PLAYER:
            self.away.discard(play.seat)
            self.missed[play.seat] = 0
        elif play.seat in self.away:
            assert play.mover == room_pb2.MOVER_BOT
        else:
            assert play.mover == room_pb2.MOVER_CLOCK
            self.missed[play.seat] += 1
            if self.missed[play.seat] == 2:
                self.away.add(play.seat)
        self.missed_as_stored[play.seat] = self.missed[play.seat]


def copy_of(match):
    """A stage is immutable, so only what a match changes in place is copied."""
    changing = ("seats", "stage_results", "requests_by_key", "recent")
    twin = replace(match, **{name: copy.copy(getattr(match, name)) for name in changing})
    twin.seats = [*map(copy.copy, match.seats)]
    return twin


class MatchUnderFaults(RuleBasedStateMachine):
    @initialize(
        who=st.text("pppb", min_size=1, max_size=12),
        kind=st.sampled_from([RoomKind.LOUNGE, RoomKind.LOUNGE, RoomKind.RANKED]),
        stages=st.integers(1, 2),
        seed=numbers,
    )
    def open(self, who, kind, stages, seed):
        self.table = Witnessed(terms_for("p" + who, kind=kind, stages=stages, seed=seed, stake=7))
        self.seats, self.sent = len(who) + 1, []
        self.table.wait()
        self.commit()

    @property
    def match(self):
        return self.table.match

    def send(self, command):
        """A command is either journaled or leaves no mark."""
        self.sent.append(command)
        before = copy_of(self.match)
        try:
            events = self.table.apply(command)
        except Refused:
            events = None
        if events is None:
            assert self.match == before
        return events

    @playing
    @rule(choices=st.lists(numbers, min_size=1, max_size=25))
    def play_legal_cards(self, choices):
        for choice in choices:
            if self.match.phase is Phase.PLAYING and (legal := list(self.match.stage.legal)):
                assert self.send(
                    do.PlayCard(self.match.stage.turn, self.match.turn, legal[choice % len(legal)])
                )

    @rule(seat=numbers, ago=st.integers(-1, 3), card=st.sampled_from(DECK))
    def play_anything(self, seat, ago, card):
        self.send(do.PlayCard(seat % self.seats, self.match.turn - ago, card))

    @playing
    @rule(seat=numbers, step=st.sampled_from([1, -1]))
    def ask(self, seat, step):
        seat %= self.seats
        self.send(
            do.Ask(seat, next_holder(self.match.stage.hands, seat, step=step) or 0, f"k{len(self.sent)}")
        )

    @precondition(lambda self: self.match.request)
    @rule(accept=st.booleans())
    def answer(self, accept):
        assert self.send(do.AnswerRequest(self.match.request.giver, self.match.request.request, accept))

    @rule(seat=numbers, change=st.integers(0, 3))
    def change_a_seat(self, seat, change):
        terms = self.match.terms
        seat = terms.seat_of(terms.people[seat % len(terms.people)])
        self.send(
            [do.Leave(seat), do.Return(seat), do.Prefer(seat, True, 2), do.Prefer(seat, False, 0)][change]
        )

    @precondition(lambda self: self.sent)
    @rule(back=numbers)
    def send_an_old_command_again(self, back):
        self.send(self.sent[-1 - back % min(len(self.sent), 30)])

    @precondition(lambda self: self.match.result is None)
    @rule(milliseconds=st.integers(0, 30_000))
    def let_time_pass(self, milliseconds):
        until = self.table.now + milliseconds
        while self.match.result is None and self.table.due <= until:
            self.table.wait()
        self.table.now = until

    @rule()
    def commit(self):
        table = self.table
        seen = copy.deepcopy((table.client, table.missed_as_stored, table.away))
        self.committed = (list(table.lines), copy_of(self.match), seen)

    @rule(outage=st.integers(0, 60_000))
    def crash(self, outage):
        """What was not committed was never shown, and is forgotten."""
        table, (lines, shown, seen) = self.table, self.committed
        table.lines, table.match = list(lines), journal.rebuild(self.match.terms, lines)
        table.client, table.missed_as_stored, table.away = copy.deepcopy(seen)
        table.missed = table.missed_as_stored.copy()
        assert self.match == shown
        if self.match.result is None:
            left = self.table.due - self.table.now
            self.table.now += outage
            self.table.apply(do.Credit(outage))
            assert self.table.due - self.table.now == left

    @invariant()
    def the_client_knows_what_a_snapshot_would_tell_it(self):
        assert vars(self.table.client) == vars(RoomState(views.snapshot(self.match, 0)))

    @invariant()
    def the_stand_in_plays_for_those_who_left_or_missed_two_turns(self):
        assert {number for number, seat in enumerate(self.match.seats) if seat.stand_in} == self.table.away

    @invariant()
    def cards_are_conserved(self):
        stage = self.match.stage
        burnt = [card for event in stage.history if isinstance(event, Burn) for card in event.cards]
        held = [card for hand in stage.hands for card in hand]
        assert sorted(burnt + held + [entry.card for entry in stage.table]) == list(DECK)

    @invariant()
    def no_wait_is_endless(self):
        assert self.match.result or self.table.due <= self.table.now + self.match.terms.timings.turn_ms

    def teardown(self):
        if not hasattr(self, "table"):
            return
        match = self.table.play_out().match
        assert journal.rebuild(match.terms, self.table.lines) == match
        events = list(journal.run(type(match).open(match.terms), self.table.lines))
        assert len(events) == match.event_number
        turns = [event.turn for event in events if isinstance(event, saw.CardPlayed)]
        assert turns == sorted(set(turns))
        assert all(sorted(stage.order) == list(range(self.seats)) for stage in match.result.stages)
        assert sum(standing.coins for standing in match.result.standings()) == 0
        # Only the seats that `insiders` names get a message of their own, so no other may need one.
        for event in events[:: 1 + len(events) // 40]:
            public = views.public_update(match, [event], OPENED_AT)
            for seat in set(range(self.seats)) - views.insiders([event]):
                private = views.private_update(public, [event], seat)
                assert WatchRoomResponse.FromString(private) == WatchRoomResponse.FromString(public)


TestMatchUnderFaults = MatchUnderFaults.TestCase
TestMatchUnderFaults.settings = settings(
    max_examples=40, stateful_step_count=40, derandomize=True, deadline=None, database=None, print_blob=True
)
