"""The short way to an ordinary move's bytes gives what protobuf gives for the whole message."""

from collections import Counter

import pytest
from tests.match.playing import OPENED_AT, Sitting, terms_for

from taheet_match import commands as do
from taheet_match import events as saw
from taheet_match import views
from taheet_match.kinds import RoomKind
from taheet_rules import DECK, Hand, TableCard


def taken_the_short_way(match, events, now):
    if (move := views.move_updates(match, events, now)) is None:
        return False
    public, seat, private = move
    assert public == views.public_update(match, events, now)
    assert {seat} == views.insiders(events)
    assert private == views.private_update(public, events, seat)
    return True


@pytest.mark.parametrize("who", ["pb", "pbbp", "p" * 7, "bp" * 6 + "b"])
def test_whole_matches_are_shown_the_same_either_way(who):
    table, short = Sitting(terms_for(who, stages=2, seed=len(who))), Counter()
    while table.match.result is None:
        events = table.wait()
        short[taken_the_short_way(table.match, events, table.now)] += 1
    assert short[True] > 3 * short[False] > 0


def test_a_practice_turn_says_when_the_room_closes():
    table = Sitting.dealt("AS 2H", "3S KH", who="bp", kind=RoomKind.PRACTICE, turn_ms=0)
    events = table.play("AS")
    assert events[-1].closes_at_ms
    assert taken_the_short_way(table.match, events, table.now)


@pytest.mark.parametrize("held", range(53))
def test_every_length_of_a_hand_and_of_a_trick_is_framed(held):
    match = Sitting(terms_for()).match
    match.event_number = 3 + held**3
    trick = tuple(TableCard(seat, DECK[seat], (seat + held) % 13) for seat in range(1 + held % 13))
    events = [
        saw.CardPlayed(held**3, held % 13, DECK[held % 52], do.Mover.PLAYER),
        saw.TrickEnded(held % 2 == 0, held % 13, trick),
        saw.TurnStarted(held**3 + 1, held % 13, OPENED_AT << held % 40, Hand.of(DECK[:held])),
    ]
    assert taken_the_short_way(match, events, OPENED_AT)


def test_a_hand_that_changes_owner_never_goes_the_short_way():
    table = Sitting.dealt("AS 2H", "3S KH", "4S 5H", "6S 7H")
    assert not taken_the_short_way(table.match, table.ask(0, 1), table.now)
    assert not taken_the_short_way(table.match, table.answer(True), table.now)
