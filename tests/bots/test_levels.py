import itertools
import random
import subprocess
import sys

import pytest
from tests.bots.positions import steps, view_after, with_hidden_cards_moved

from taheet_bots import Level, choose
from taheet_bots.memory import Memory
from taheet_rules import SUIT_BITS, Hand, Play, Stage, replay


@pytest.mark.parametrize("seats", [2, 3, 4, 8, 13])
def test_memory_is_never_wrong_even_after_gifts(seats):
    for seed in range(6):
        for _, stage in steps(seed, seats, gifts=seed % 2 == 1):
            memory = Memory.of(stage.view(stage.turn))
            for seat, hand in enumerate(stage.hands):
                assert not (memory.holds[seat] | memory.shown[seat]) & ~hand.bits, f"seed {seed}"
                assert not hand.bits & ~memory.may_hold[seat], f"seed {seed}"
            if sum(map(bool, stage.hands)) == 2:
                assert memory.holds == [hand.bits for hand in stage.hands], f"seed {seed}"


def test_memory_keeps_voids_pick_ups_and_burnt_cards():
    memory = Memory.of(view_after("AS 4H 9H 2C | 3S KH 3C | 4S 5D 6D 4C", "AS 3S 4S 4H KH 5D"))
    assert Hand(memory.gone) == Hand.parse("AS 3S 4S")
    assert Hand(memory.shown[1]) == Hand.parse("4H KH 5D")
    assert memory.is_void(2, 1) and not memory.is_void(0, 1)


def test_medium_ducks_in_front_of_a_seat_that_has_shown_a_void():
    view = view_after("AS 9H TH 2C | 3S 2H 3H 8H KH | 4S 5D 6D 4C", "AS 3S 4S TH 2H 5D 9H")
    assert str(choose(Level.MEDIUM, view, random.Random(0))) == "8H"


def test_easy_tries_another_suit_when_its_lead_comes_straight_back():
    view = view_after("AS 2S 4S 9H KC | 3S 5D 6D 7D", "AS 3S 2S 5D")
    leads = {str(choose(Level.EASY, view, random.Random(seed))) for seed in range(60)}
    assert leads == {"9H", "KC", "5D"}


@pytest.mark.parametrize("seats", [2, 3, 4, 8])
def test_easy_never_leads_one_card_twice_running_while_it_holds_another(seats):
    for seed in range(25):
        last_lead, before = {}, None
        for record, stage in steps(seed, seats):
            if before and not before.table:
                play = record.actions[-1]
                repeated = last_lead.get(play.seat) == play.card
                assert not repeated or len(before.legal) == 1, f"seed {seed}, play {stage.plays}"
                last_lead[play.seat] = play.card
            before = stage


@pytest.mark.parametrize("level", Level)
def test_moving_the_hidden_cards_never_changes_a_seeded_decision(level):
    rng, compared = random.Random(5), 0
    for seed, seats in enumerate((3, 4, 4, 7, 13)):
        for record, stage in itertools.islice(steps(seed, seats), 1, 70, 5):
            if len(stage.legal) > 1 and (moved := with_hidden_cards_moved(record, stage.turn, rng)):
                other = replay(moved).stage
                assert other.hands != stage.hands
                cards = {choose(level, each.view(stage.turn), random.Random(seed)) for each in (stage, other)}
                assert len(cards) == 1, f"seed {seed}, play {stage.plays}"
                compared += 1
    assert compared > 25


@pytest.mark.parametrize("level", Level)
def test_every_level_plays_legally_at_every_table_size_and_after_gifts(level):
    for seats in range(2, 14):
        for _, stage in itertools.islice(steps(seats, seats, gifts=True), 0, None, 11):
            assert choose(level, stage.view(stage.turn), random.Random(0)) in stage.legal, f"seed {seats}"


@pytest.mark.parametrize("level", Level)
def test_bots_leave_a_position_in_which_play_can_circle(level):
    rng = random.Random(0)
    stage = Stage.start(map(Hand.parse, ["AS 2D 2H 3H", "2S 3D", "3S 2C 3C"]))
    while not stage.over and stage.plays < 300:
        stage, _ = stage.apply(Play(stage.turn, choose(level, stage.view(stage.turn), rng)))
    assert stage.over


def test_a_seat_that_is_not_on_turn_cannot_choose():
    stage = Stage.start([Hand.parse("AS"), Hand(SUIT_BITS[1])])
    with pytest.raises(ValueError, match="no card to play"):
        choose(Level.EASY, stage.view(1), random.Random(0))


def test_the_table_can_use_bots_without_loading_numba_or_numpy():
    code = "import sys, taheet_table.thinking; print(sorted({'numba', 'numpy'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"
