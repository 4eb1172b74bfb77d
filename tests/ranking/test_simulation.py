"""Players of known strength meet at random; their ratings must find that strength again."""

import random
from statistics import correlation, fmean, linear_regression

import pytest

from taheet_match.kinds import RoomKind
from taheet_ranking.match import Match, PlayedStage, Tally
from taheet_ranking.player import Player
from taheet_ranking.scoring import score
from taheet_ranking.settings import RankingSettings

HOUR_MS = 3_600_000
THRESHOLD = RankingSettings(service_token="x" * 16).threshold


def simulate(seed, *, players, stages_each, seats_for):
    """A stage is ordered by strength plus luck, and luck is the wider of the two, as it is at cards."""
    rng = random.Random(seed)
    strengths = {f"{index:032x}": rng.gauss(0, 0.7) for index in range(players)}
    pool = {player_id: Player(player_id) for player_id in strengths}
    played = 0
    while played < players * stages_each:
        seats = seats_for(rng, list(pool))
        luck = [strengths[player_id] + rng.gauss(0, 1) for player_id in seats]
        order = tuple(sorted(range(len(seats)), key=luck.__getitem__, reverse=True))
        stage = PlayedStage(order, (Tally(),) * len(seats))
        # Each player sits down about once a day.
        at_ms = played * 24 * HOUR_MS // players
        score(Match(f"{played:032x}", RoomKind.RANKED, at_ms, tuple(seats), (stage,)), 1, pool, THRESHOLD)
        played += len(seats)
    return list(strengths.values()), [player.rating_in(1).skill.rating for player in pool.values()]


def spearman(xs, ys):
    def ranks(values):
        ordered = sorted(values)
        return [ordered.index(value) for value in values]

    return correlation(ranks(xs), ranks(ys))


def tables_of(size):
    return lambda rng, everyone: rng.sample(everyone, size)


def tables_of_every_size(rng, everyone):
    return rng.sample(everyone, rng.randint(2, 13))


def test_ratings_recover_the_order_of_known_strengths_at_tables_of_every_size():
    strengths, ratings = simulate(1, players=60, stages_each=50, seats_for=tables_of_every_size)
    assert spearman(strengths, ratings) > 0.9
    assert abs(fmean(ratings) - 1500) < 30


@pytest.mark.slow
@pytest.mark.long
def test_a_gap_in_strength_is_worth_the_same_points_from_2_to_13_seats():
    slopes = []
    for seats in (2, 4, 8, 13):
        strengths, ratings = simulate(7, players=100, stages_each=100, seats_for=tables_of(seats))
        agreement, slope = spearman(strengths, ratings), linear_regression(strengths, ratings).slope
        print(f"{seats:2} seats: rank correlation {agreement:.2f}, {slope:.0f} points for a unit of strength")
        assert agreement > 0.9
        slopes.append(slope)
    assert max(slopes) / min(slopes) < 1.2
