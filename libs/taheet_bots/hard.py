"""The hard bot: a learnt policy proposes cards, and playing them out over likely deals decides.

With two seats left it first looks for a forced win.
"""

import math
import random

from taheet_bots.medium import break_circle
from taheet_bots.memory import Memory
from taheet_bots.search.endgame import LOST, WON, Endgame
from taheet_bots.search.position import Candidate, Position
from taheet_rules import Card, SeatView, Stage, deal

MOVE_BUDGET = 120_000
_HINT_EFFORT = 4
_ENDGAME_NODES = 12_000
_ROUNDS = 4
_MAX_CANDIDATES = 5
_MAX_DOUBT = 8.0
_LATENESS_COST = 0.08
# A logit of the network's doubt weighs as much as this many lost stages among the deals tried.
_DOUBT_COST = 1.5


def choose(view: SeatView, rng: random.Random) -> Card:
    memory = Memory.of(view)
    return break_circle(view, memory, rng) or _best(Position(view, memory, rng), effort=1)


def advise(view: SeatView, rng: random.Random) -> Card:
    """The card for a hint: the same search, for longer."""
    return _best(Position(view, Memory.of(view), rng), _HINT_EFFORT)


def warm_up() -> None:
    """Compile the kernels, or load them ready made."""
    stage = Stage.start(deal(bytes(32), 2))
    assert stage.turn is not None
    view = stage.view(stage.turn)
    Position(view, Memory.of(view), random.Random(0)).candidates()
    Endgame(0b01, 0b10, -1).outcome(0, 10)


def _best(position: Position, effort: int) -> Card:
    candidates = position.candidates()
    if len(candidates) > 1 and (endgame := position.endgame()):
        alive = []
        for candidate in candidates:
            outcome = endgame.outcome(candidate.card, effort * _ENDGAME_NODES * 2 // len(candidates))
            if outcome == WON:
                return candidate.card
            if outcome != LOST:
                alive.append(candidate)
        # Where best play beats every card, the opponent may still go wrong.
        candidates = alive or candidates
    candidates = [
        each for each in candidates[:_MAX_CANDIDATES] if each.doubt <= candidates[0].doubt + _MAX_DOUBT
    ]
    for _ in range(_ROUNDS):
        if len(candidates) == 1:
            break
        position.play_out(candidates, effort * MOVE_BUDGET // _ROUNDS)
        candidates.sort(key=_cost)
        best = candidates[0]
        margin = 1.5 * math.sqrt(2 * best.losses * (1 - best.loss_chance) + 1)
        candidates = [each for each in candidates if _cost(each) <= _cost(best) + margin]
    return candidates[0].card


def _cost(candidate: Candidate) -> float:
    return candidate.losses + _LATENESS_COST * candidate.lateness + _DOUBT_COST * candidate.doubt
