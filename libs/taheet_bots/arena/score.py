"""What a run of stages adds up to. Every list is in the order of the line-up."""

import math
from dataclasses import dataclass

_Z_95 = 1.959964


def wilson(count: int, trials: int) -> tuple[float, float]:
    """Wilson's 95 % interval for a rate, which stays honest near zero."""
    rate, weight = count / trials, _Z_95**2 / trials
    middle = (rate + weight / 2) / (1 + weight)
    half = math.sqrt(weight * rate * (1 - rate) + weight**2 / 4) / (1 + weight)
    return max(0.0, min(rate, middle - half)), min(1.0, max(rate, middle + half))


@dataclass(slots=True)
class Score:
    losses: list[int]
    places: list[int]
    moves: list[int]
    cpu_seconds: list[float]
    stages: int = 0
    cut_short: int = 0
    longest_stage: int = 0

    @staticmethod
    def empty(bots: int) -> "Score":
        return Score([0] * bots, [0] * bots, [0] * bots, [0.0] * bots)

    def add(self, other: "Score") -> None:
        for bot in range(len(self.losses)):
            self.losses[bot] += other.losses[bot]
            self.places[bot] += other.places[bot]
            self.moves[bot] += other.moves[bot]
            self.cpu_seconds[bot] += other.cpu_seconds[bot]
        self.stages += other.stages
        self.cut_short += other.cut_short
        self.longest_stage = max(self.longest_stage, other.longest_stage)

    @property
    def loss_rate(self) -> list[float]:
        return [losses / self.stages for losses in self.losses]

    @property
    def loss_interval(self) -> list[tuple[float, float]]:
        return [wilson(losses, self.stages) for losses in self.losses]

    @property
    def mean_place(self) -> list[float]:
        return [places / self.stages for places in self.places]

    @property
    def cpu_ms_per_move(self) -> list[float]:
        return [1000 * cpu / max(1, moves) for cpu, moves in zip(self.cpu_seconds, self.moves, strict=True)]
