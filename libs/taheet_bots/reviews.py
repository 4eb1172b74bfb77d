"""Finding the plays that cost a seat most. Each is judged only from the seat's view at the time."""

import math
import random
from collections.abc import Collection

from taheet_bots.hints import Mistake, clearest
from taheet_bots.memory import Memory, equals_of
from taheet_bots.search.endgame import LOST, WON
from taheet_bots.search.position import Candidate, Position
from taheet_rules import Card, Play, Record, Refusal, SeatView, Stage

MOST_MISTAKES = 3
_SMALLEST_COST = 0.03
_SURVEY_BUDGET = 150_000
_CHECK_BUDGET = 500_000
_ENDGAME_NODES = 50_000
# A stage can run to 1,000 plays; this bounds a review's work whatever its length.
_MOST_DECISIONS = 60


def review(record: Record, seat: int, only: Collection[int] | None = None) -> list[Mistake]:
    """Worst first. `only` names the actions to judge, which leaves out those of a stand-in or the clock."""
    decisions = [each for each in _decisions(record, seat) if only is None or each[0] in only]
    mistakes = [mistake for decision in decisions[-_MOST_DECISIONS:] if (mistake := judge(*decision))]
    mistakes.sort(key=lambda mistake: mistake.loss_chance_better - mistake.loss_chance_played)
    return mistakes[:MOST_MISTAKES]


def _decisions(record: Record, seat: int) -> list[tuple[int, SeatView, Card]]:
    stage, decisions = Stage.start(record.hands, lounge=record.lounge), []
    for index, action in enumerate(record.actions):
        step = stage.apply(action)
        if isinstance(step, Refusal):
            break
        if isinstance(action, Play) and action.seat == seat and len(stage.legal) > 1:
            decisions.append((index, stage.view(seat), action.card))
        stage = step[0]
    return decisions


def judge(index: int, view: SeatView, played: Card) -> Mistake | None:
    memory = Memory.of(view)
    position = Position(view, memory, random.Random(index))
    alike = equals_of(view, memory, played)
    rivals = [each for each in position.candidates() if each.card not in alike]
    if endgame := position.endgame():
        outcome = endgame.outcome(played, _ENDGAME_NODES)
        if outcome == WON:
            return None
        if outcome == LOST:
            rivals = [each for each in rivals if endgame.outcome(each.card, _ENDGAME_NODES) == WON] or rivals
    if not rivals:
        return None
    actual = Candidate(played, 0.0)
    position.play_out([actual, *rivals], _SURVEY_BUDGET)
    best = min(rivals, key=lambda candidate: candidate.losses)
    if actual.loss_chance - best.loss_chance < _SMALLEST_COST / 2:
        return None

    # The best of several noisy estimates flatters itself, so the figures reported come from fresh deals.
    actual, better = Candidate(played, 0.0), Candidate(best.card, 0.0)
    position.play_out([actual, better], _CHECK_BUDGET)
    noise = math.sqrt(
        sum(each.loss_chance * (1 - each.loss_chance) for each in (actual, better)) / actual.deals
    )
    if actual.loss_chance - better.loss_chance < max(_SMALLEST_COST, 2 * noise):
        return None
    hint = clearest(view, better.card)
    return Mistake(index, played, hint.card, actual.loss_chance, better.loss_chance, hint)
