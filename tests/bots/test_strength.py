"""Enough stages to notice a bot that has got much worse. `make bot-targets` measures in full."""

import pytest
from tests.bots.test_arena import EXAMPLES

from taheet_bots.arena import Tournament, run

pytestmark = [pytest.mark.slow, pytest.mark.long]


def play(bots, stages):
    score = run(Tournament(tuple(bots), stages, seed=1, move_seconds=60), processes=2)
    assert score.cut_short == 0
    return score


def test_medium_seldom_loses_to_random_players():
    assert play(["medium", *["random"] * 3], 4000).loss_rate[0] <= 0.015


@pytest.mark.parametrize(
    "opponent", ["medium", f"exec:{EXAMPLES / 'careful_bot.py'}"], ids=["medium", "outside"]
)
def test_hard_seldom_loses_to_careful_players(opponent):
    assert play(["hard", *[opponent] * 3], 120).loss_interval[0][1] <= 0.12


@pytest.mark.parametrize("seats", [2, 4, 8, 13])
@pytest.mark.parametrize(("level", "below", "stages"), [("easy", "random", 600), ("medium", "easy", 300)])
def test_each_level_beats_the_one_below(level, below, stages, seats):
    assert play([level, *[below] * (seats - 1)], stages).loss_interval[0][1] < 1 / seats


@pytest.mark.parametrize("seats", range(2, 14))
def test_no_stage_of_bots_reaches_the_play_limit(seats):
    for level, stages in (("easy", 30), ("medium", 30), ("hard", 1)):
        score = run(Tournament((level,) * seats, stages))
        assert score.longest_stage < 1000
