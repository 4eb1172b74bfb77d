from functools import partial
from itertools import combinations

import pytest

from taheet_match.kinds import RoomKind
from taheet_ranking import scoring
from taheet_ranking.match import Match, PlayedStage, Tally, UnfitResult
from taheet_ranking.meetings import HALF_LIFE_MS, REMEMBERED, Meetings
from taheet_ranking.player import Player
from taheet_ranking.rating import Bot, Skill
from taheet_ranking.track_record import CEILING, Threshold

DAY_MS = 24 * 3_600_000
USUAL = Threshold(opponents=5, stages=10, age_ms=DAY_MS)
score = partial(scoring.score, threshold=Threshold())


def match(seats, *orders, kind=RoomKind.RANKED, at_ms=0):
    stages = tuple(PlayedStage(tuple(order), (Tally(2, 1, 3),) * len(seats)) for order in orders)
    return Match("01", kind, at_ms, tuple(seats), stages)


def pool(*names):
    return {name: Player(name) for name in names}


def gains(changes):
    return [change.rating_after - change.rating_before for change in changes]


@pytest.mark.parametrize("seats", range(2, 14))
def test_among_equals_each_place_beats_the_next_and_first_and_last_move_alike_at_any_table(seats):
    players = pool(*(f"{seat:x}" for seat in range(seats)))
    moved = gains(score(match(players, range(seats)), 1, players))
    assert moved == sorted(set(moved), reverse=True)
    assert (moved[0], moved[-1], sum(moved)) == (79, -79, 0)


def test_every_stage_of_a_match_is_rated():
    players = pool("a", "b")
    first, _ = score(match("ab", [0, 1], [0, 1], [0, 1]), 1, players)
    assert first.rating_after > 1500 + 79 * 2
    assert first.season_stages == 3


def test_beating_a_stronger_bot_earns_more():
    earned = [gains(score(match(["a", bot], [0, 1]), 1, pool("a")))[0] for bot in Bot]
    assert 0 < earned[0] < earned[1] < earned[2]


def test_a_bot_has_the_same_rating_in_every_stage():
    at_once, one_by_one = pool("a"), pool("a")
    score(match(["a", Bot.HARD], [0, 1], [0, 1], [1, 0]), 1, at_once)
    for order in ([0, 1], [0, 1], [1, 0]):
        score(match(["a", Bot.HARD], order), 1, one_by_one)
    assert at_once["a"].ratings == one_by_one["a"].ratings


def test_meeting_the_same_person_again_and_again_counts_for_less_until_time_passes():
    players = pool("a", "b")
    weights = [score(match("ab", [0, 1]), 1, players)[0].weight for _ in range(12)]
    assert weights[:3] == [1, 1, 1]
    assert (weights[5], weights[11]) == (1 / 4, 1 / 16)
    assert score(match("ab", [0, 1], at_ms=3 * HALF_LIFE_MS), 1, players)[0].weight == 1


def test_a_hundred_wins_over_a_friend_earn_less_than_ten_over_strangers():
    farm, honest = pool("a", "b"), pool("a", *"0123456789")
    for _ in range(100):
        score(match("ab", [0, 1]), 1, farm)
    for stranger in "0123456789":
        score(match(["a", stranger], [0, 1]), 1, honest)
    assert farm["a"].rating_in(1).skill.rating < honest["a"].rating_in(1).skill.rating


def test_a_stranger_at_a_table_of_regulars_counts_in_full():
    players = pool("a", "b", "c")
    for _ in range(5):
        score(match("ab", [0, 1]), 1, players)
    assert [change.weight for change in score(match("abc", [0, 1, 2]), 1, players)] == [0.625, 0.625, 1]


def test_a_crowd_of_strangers_does_not_push_a_regular_out_of_memory():
    meetings = Meetings()
    for _ in range(5):
        meetings.record(["friend"], 0)
    for stranger in range(500):
        meetings.record([str(stranger)], 0)
    assert len(meetings.counts) == REMEMBERED
    assert meetings.count("friend", 0) == 5


def test_a_lounge_counts_for_statistics_and_not_for_rating():
    players = pool("a", "b")
    orders = [0, 1, 2], [2, 0, 1], [1, 2, 0], [0, 2, 1]
    assert score(match(["a", "b", Bot.EASY], *orders, kind=RoomKind.LOUNGE), 1, players) == []
    assert players["a"].ratings == {}
    counted = players["a"].statistics
    assert (counted.matches, counted.matches_won, counted.stages, counted.stages_lost) == (1, 1, 4, 1)
    assert (counted.first_outs, counted.mean_place, counted.streak, counted.best_streak) == (2, 1.75, 1, 2)
    assert (counted.taheets_given, counted.taheets_taken, counted.burns_won) == (8, 4, 12)
    assert players["b"].statistics.matches_won == 0


def test_a_new_season_draws_a_rating_towards_the_middle_and_leaves_the_old_one():
    player = Player("a")
    player.set_rating(1, Skill(mu=25 + 400 / 30, sigma=2), 40)
    assert [player.rating_in(season).skill.rating for season in (1, 2, 3)] == [1900, 1800, 1725]
    assert (player.rating_in(2).stages, player.rating_in(2).skill.sigma) == (0, 5)


@pytest.mark.parametrize(
    ("seats", "orders"), [("a", [[0]]), ("ab", []), ("aa", [[0, 1]]), ("ab", [[0, 0]]), ("ab", [[0, 2]])]
)
def test_an_impossible_match_is_refused(seats, orders):
    with pytest.raises(UnfitResult):
        match(seats, *orders)


def thrown(winner, loser, at_ms=0):
    return match([winner, loser], *[[0, 1]] * 3, at_ms=at_ms)


def club(*names):
    """Everyone has played everyone, and nobody is ahead."""
    players = pool(*names)
    for pair in combinations(names, 2):
        score(match(pair, [0, 1], [1, 0]), 1, players, threshold=USUAL)
    return players


def test_duels_thrown_by_new_guests_give_neither_a_top_rating_nor_a_place():
    players = pool("main", *map(str, range(50)))
    changes = [score(thrown("main", str(guest)), 1, players, threshold=USUAL)[0] for guest in range(50)]
    assert CEILING <= changes[-1].rating_after == changes[0].rating_after < CEILING + 79
    assert changes[-1].unproven and changes[-1].weight == 0
    assert not players["main"].rating_in(1).on_board


def test_above_the_ceiling_a_loss_to_a_newcomer_costs_nothing_and_the_newcomer_gains():
    players = pool("strong", "new")
    players["strong"].set_rating(1, Skill(mu=25 + 400 / 30, sigma=2), 40)
    won, lost = gains(score(thrown("new", "strong"), 1, players, threshold=USUAL))
    assert won > 0 == lost


@pytest.mark.parametrize(("at_ms", "earned"), [(DAY_MS - 1, False), (DAY_MS, True)])
def test_five_established_opponents_earn_a_place_and_a_ring_made_today_does_not(at_ms, earned):
    players = club(*"abcdef") | pool("main")
    for opponent in "aabbccdd":
        score(thrown("main", opponent, at_ms), 1, players, threshold=USUAL)
    assert not players["main"].rating_in(1).on_board
    score(thrown("main", "e", at_ms), 1, players, threshold=USUAL)
    rating = players["main"].rating_in(1)
    assert (rating.on_board, rating.skill.rating > CEILING + 79) == (earned, earned)
