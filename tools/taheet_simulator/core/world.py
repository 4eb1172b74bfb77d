"""Virtual time: one queue of everything that is going to happen, and the wires that messages cross."""

import heapq
import itertools
from collections.abc import Callable
from enum import StrEnum
from random import Random
from typing import Any, NamedTuple

from taheet_simulator.core.trace import Mark, shortened

#: Noon on 1 January 2030, UTC.
START_MS = 1_893_499_200_000
LATENCY_SECONDS = (0.0002, 0.003)


class Check(StrEnum):
    MOVES = "no_move_lost"
    CARDS = "cards_hidden"
    COINS = "coins_conserved"
    PRACTICE = "practice_apart"
    STALL = "no_table_stalls"
    OWNER = "one_owner"
    SEAT = "one_real_room"
    TOURNAMENT = "tournaments"
    SETTLES = "everything_settles"
    AUDIT = "audit"
    ERROR = "no_errors"


class Violation(NamedTuple):
    check: Check
    #: The room, player or process that it is about.
    subject: str
    detail: str
    seconds: float


class World:
    def __init__(self, seed: str) -> None:
        self.now = 0.0
        self.random = Random(seed)
        self.trace: list[str] = []
        self.violations: list[Violation] = []
        #: A check has failed, and what follows would only hide the cause. An error alone stops nothing.
        self.halted = False
        self._queue: list[tuple[float, int, Callable[..., object], tuple[Any, ...]]] = []
        self._order = itertools.count()
        self._cut_until: dict[tuple[str, str], float] = {}

    def at(self, when: float, happen: Callable[..., object], *arguments: object) -> None:
        heapq.heappush(self._queue, (max(when, self.now), next(self._order), happen, arguments))

    def after(self, seconds: float, happen: Callable[..., object], *arguments: object) -> None:
        self.at(self.now + seconds, happen, *arguments)

    def run(self, seconds: float) -> None:
        queue, end = self._queue, self.now + seconds
        while queue and queue[0][0] <= end:
            self.now, _, happen, arguments = heapq.heappop(queue)
            happen(*arguments)
            if self.halted:
                return
        self.now = end

    def new_random(self) -> Random:
        return Random(self.random.getrandbits(128))

    def some_seconds(self, least: float, most: float) -> float:
        """Short and long waits alike: even on a logarithmic scale."""
        return float(least * (most / least) ** self.random.random())

    def cut(self, sender: str, receiver: str, seconds: float) -> None:
        self._cut_until[sender, receiver] = self.now + seconds

    def is_cut(self, one: str, other: str) -> bool:
        return self.now < max(self._cut_until.get((one, other), 0), self._cut_until.get((other, one), 0))

    def arrival(self, sender: str, receiver: str) -> float:
        """When a message sent now arrives. Over a cut wire, TCP gets it through once the wire is mended."""
        leaves = max(self.now, self._cut_until.get((sender, receiver), 0))
        return leaves + self.random.uniform(*LATENCY_SECONDS)

    def note(self, mark: Mark, who: str, text: str) -> None:
        self.trace.append(f"{mark} {self.now:10.5f} {who:<14}{text}")

    def violate(self, check: Check, subject: str, detail: str) -> None:
        self.violations.append(Violation(check, subject, detail, round(self.now, 5)))
        self.note(Mark.VIOLATION, "judge", shortened(f"{check}: {subject}: {detail}"))
        self.halted |= check is not Check.ERROR


class Wire:
    """One direction of one connection. Its messages can be late, but keep their order."""

    def __init__(self, world: World, sender: str, receiver: str) -> None:
        self._world = world
        self._ends = sender, receiver
        self._last = 0.0

    def carry(self, arrive: Callable[..., object], *arguments: object, late: float = 0) -> None:
        self._last = max(self._last, self._world.arrival(*self._ends) + late)
        self._world.at(self._last, arrive, *arguments)
