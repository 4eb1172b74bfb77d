"""Places, tallies and coins for a stage, and standings for a match."""

from collections import Counter
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from taheet_match.standings import placings
from taheet_rules import Burn, Stage, Taheet, stage_payouts

#: Legal play can cycle, so a stage ends with the trick that holds this play.
PLAY_LIMIT = 1000


class Outcome(StrEnum):
    FINISHED = "finished"
    VOIDED = "voided"
    CLOSED = "closed"


class CloseReason(StrEnum):
    LEFT = "left"
    REPLACED = "replaced"
    IDLE = "idle"


class Tally(NamedTuple):
    taheets_given: int
    taheets_taken: int
    burns_won: int


@dataclass(frozen=True, slots=True)
class StageResult:
    order: tuple[int, ...]
    tallies: tuple[Tally, ...]
    coins: tuple[int, ...]
    cut_short: bool


class Standing(NamedTuple):
    seat: int
    place: int
    stages_lost: int
    place_sum: int
    coins: int


@dataclass(frozen=True, slots=True)
class Result:
    outcome: Outcome
    finished_at_ms: int
    stages: tuple[StageResult, ...] = ()
    close_reason: CloseReason | None = None
    voided_by_staff: bool = False

    def standings(self) -> list[Standing]:
        """Best first."""
        return [
            Standing(*placing, sum(stage.coins[placing.seat] for stage in self.stages))
            for placing in placings([stage.order for stage in self.stages])
        ]


def is_decided(stage: Stage) -> bool:
    return stage.turn is None or (stage.plays >= PLAY_LIMIT and not stage.table)


def score(stage: Stage, stake: int) -> StageResult:
    """The result of a stage that `is_decided`."""
    seats = len(stage.hands)
    remaining = [seat for seat in range(seats) if seat not in stage.out]
    if (leader := stage.turn) is not None:
        remaining.sort(key=lambda seat: (len(stage.hands[seat]), (seat - leader) % seats))
    order = (*stage.out, *remaining)
    taheets = [event for event in stage.history if isinstance(event, Taheet)]
    given, taken = Counter(event.by for event in taheets), Counter(event.taker for event in taheets)
    burns = Counter(event.winner for event in stage.history if isinstance(event, Burn))
    tallies = tuple(Tally(given[seat], taken[seat], burns[seat]) for seat in range(seats))
    return StageResult(order, tallies, stage_payouts(stake, order), cut_short=not stage.over)
