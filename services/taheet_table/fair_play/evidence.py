"""How strongly two players' records speak of collusion, and the same in plain numbers for an operator.

The weight is the logarithm of a Bayes factor. It compares "this player now and then spares the other on
purpose" with "this player treats the other like anyone else", position by position. So skill and style cancel
out, and so does friendship, as long as friends play to win.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import exp, lgamma, log
from typing import NamedTuple

from taheet_proto.table.v1 import fair_play_pb2 as pb
from taheet_table.fair_play.choices import Kind, Position
from taheet_table.fair_play.records import Record, Tablemate

#: The hypotheses: how often a colluder takes a chance to spare, and in what share of the kinds of choice.
STRENGTHS = (0.2, 0.4, 0.75)
BREADTHS = (0.25, 0.8)
#: How many choices a first guess at a rate is worth, and the player's rate in broadly like positions.
GUESS_WEIGHT = 2
LIKE_WEIGHT = 6
#: Requests are rare, so a player who has made none of others yet may still make them at the usual rate.
USUAL_REQUEST_RATE, USUAL_REQUEST_WEIGHT = 0.1, 25
#: With fewer choices than this against others in broadly like positions, there is nothing to compare with.
FEWEST_WITH_OTHERS = 20
#: A rate is never taken to be surer than this many choices make it, since like positions still differ.
SUREST = 300

#: A pair is together by design if it has met this many times more often than chance has it.
TOGETHER_TIMES = 3
#: What is asked on top of those who met by chance, since there are so many more such pairs.
STRANGERS_WEIGHT = -3.0
#: A weak player loses to a strong friend too, so coins can tip a case and never make one.
MOST_COINS_WEIGHT = 1.0
#: The hypothesis for coins: the odds of losing a stage are this many times higher with the partner there.
FEEDER_ODDS = 2.0


class Side(NamedTuple):
    """One of a pair."""

    player_id: str
    record: Record
    shared: Tablemate


class _Tally(NamedTuple):
    """One position, with the partner and with others."""

    kind: Kind
    chances: int
    spared: int
    #: The player's rate with others, and how many choices it is worth.
    rate: float
    sureness: float


class Case:
    def __init__(self, sides: Sequence[Side], all_ranked: int) -> None:
        self._sides = sides
        self._tallies = [list(_tallies(side)) for side in sides]
        # One may have been out of the other's record for a while.
        self._shared = max((side.shared for side in sides), key=lambda shared: shared.play.matches)
        first, second = (side.record.play.ranked - side.shared.own_ranked_before for side in sides)
        self._by_chance = first * second / max(1, all_ranked - self._shared.all_ranked_before)
        self._together = self._shared.play.matches >= TOGETHER_TIMES * (1 + self._by_chance)
        feeding = max(_coins_weight(side) for side in sides)
        self._coins = min(max(feeding, 0), MOST_COINS_WEIGHT)
        self.weight = (
            _sparing_weight(*self._tallies) + self._coins + (0 if self._together else STRANGERS_WEIGHT)
        )

    def message(self) -> pb.Evidence:
        grounds = [pb.GROUND_SPARING]
        grounds += [pb.GROUND_TOGETHER] * self._together + [pb.GROUND_COINS] * (
            self._coins == MOST_COINS_WEIGHT
        )
        return pb.Evidence(
            shared_matches=self._shared.play.matches,
            ranked_matches=self._shared.play.ranked,
            ranked_matches_by_chance=self._by_chance,
            conduct=map(_conduct, self._sides, self._tallies),
            grounds=grounds,
        )


def choice_number(kind: Kind) -> pb.Choice.ValueType:
    return pb.Choice.Value(f"CHOICE_{kind.name}")


def _with_others(side: Side) -> Iterator[tuple[Position, int, int]]:
    for code, (chances, spared) in side.record.play.choices.items():
        shared_chances, shared_spared = side.shared.play.choices.get(code, (0, 0))
        yield Position.of(code), chances - shared_chances, spared - shared_spared


def _tallies(side: Side) -> Iterator[_Tally]:
    others = list(_with_others(side))
    broad: defaultdict[Position, list[int]] = defaultdict(lambda: [0, 0])
    for position, chances, spared in others:
        broad[position.broadly][0] += chances
        broad[position.broadly][1] += spared
    for position, chances, spared in others:
        shared = side.shared.play.choices.get(position.code)
        if shared is None or broad[position.broadly][0] < FEWEST_WITH_OTHERS:
            continue
        like, like_spared = broad[position.broadly][0] - chances, broad[position.broadly][1] - spared
        guess = (position.natural + (position.ease + 0.5) / 3) / 2
        like_rate = (like_spared + GUESS_WEIGHT * guess) / (like + GUESS_WEIGHT)
        lent = GUESS_WEIGHT + LIKE_WEIGHT * like / (like + LIKE_WEIGHT)
        if position.kind is Kind.REQUEST:
            like_rate, lent = USUAL_REQUEST_RATE, USUAL_REQUEST_WEIGHT
        rate = (spared + lent * like_rate) / (chances + lent)
        yield _Tally(position.kind, *shared, rate, 1 / (1 / (chances + lent) + 1 / SUREST))


def _sparing_weight(first: Sequence[_Tally], second: Sequence[_Tally]) -> float:
    """The mean over the hypotheses, in each of which one of the two spares, or the other, or both."""
    weights: list[float] = []
    for strength in STRENGTHS:
        by_kind = [_weights_by_kind(tallies, strength) for tallies in (first, second)]
        for breadth in BREADTHS:
            one, other = (
                sum(_log_sum([log(1 - breadth), log(breadth) + weight]) for weight in side)
                for side in by_kind
            )
            weights += [one, other, one + other]
    return _log_sum(weights) - log(len(weights))


def _weights_by_kind(tallies: Sequence[_Tally], strength: float) -> list[float]:
    weights: defaultdict[Kind, float] = defaultdict(float)
    for tally in tallies:
        colluding = strength + (1 - strength) * tally.rate
        weights[tally.kind] += _log_chance(tally, colluding) - _log_chance(tally, tally.rate)
    return list(weights.values())


def _log_chance(tally: _Tally, rate: float) -> float:
    """Of what was seen, by the beta-binomial law, without the terms that are the same at every rate."""
    spares, hurts = rate * tally.sureness, (1 - rate) * tally.sureness
    hurt = tally.chances - tally.spared
    return lgamma(spares + tally.spared) - lgamma(spares) + lgamma(hurts + hurt) - lgamma(hurts)


def _log_sum(logs: Sequence[float]) -> float:
    top = max(logs)
    return top + log(sum(exp(each - top) for each in logs))


def _expected_losses(side: Side) -> float:
    whole, shared = side.record.play, side.shared.play
    form = (whole.stages_lost - shared.stages_lost + 2) / (whole.even_losses - shared.even_losses + 2)
    return min(form * shared.even_losses, 0.9 * shared.stages)


def _coins_weight(side: Side) -> float:
    play = side.shared.play
    if not side.shared.coins_paid:
        return 0
    rate = _expected_losses(side) / play.stages
    return play.stages_lost * log(FEEDER_ODDS) - play.stages * log(1 + rate * (FEEDER_ODDS - 1))


def _conduct(side: Side, tallies: Sequence[_Tally]) -> pb.Conduct:
    habits = {kind: pb.Habit(choice=choice_number(kind)) for kind in Kind}
    for tally in tallies:
        habit = habits[tally.kind]
        habit.chances += tally.chances
        habit.spared += tally.spared
        habit.spared_expected += tally.chances * tally.rate
    for position, chances, spared in _with_others(side):
        habits[position.kind].chances_with_others += chances
        habits[position.kind].spared_others += spared
    return pb.Conduct(
        player_id=side.player_id,
        coins_won=side.shared.coins_won,
        coins_paid_to_partner=side.shared.coins_paid,
        stages=side.shared.play.stages,
        stages_lost=side.shared.play.stages_lost,
        stages_lost_expected=_expected_losses(side),
        habits=[habit for habit in habits.values() if habit.chances],
    )
