"""Refusing new matches while the running ones are slow.

Whichever part is short of CPU or disk, this gateway, a worker or the database, it shows in how long moves
take, so that is the one thing measured. The median is used, because a takeover delays only some rooms.
"""

from collections.abc import Callable

from taheet_gateway import metrics
from taheet_platform.refusals import Common, Refusal

WINDOW_SECONDS = 1.0
#: Fewer moves than this in a window are no load, however slow they are.
FEWEST_MOVES = 50


class Overload:
    def __init__(self, slow_seconds: float, clock: Callable[[], float]) -> None:
        self._slow_seconds = slow_seconds
        self._clock = clock
        self._window_ends = self._refusing_until = 0.0
        self._moves = self._slow_moves = 0

    def move_took(self, seconds: float, now: float) -> None:
        if now >= self._window_ends:
            if self._moves >= FEWEST_MOVES and 2 * self._slow_moves > self._moves:
                self._refusing_until = self._window_ends + 2 * WINDOW_SECONDS
            self._window_ends = now + WINDOW_SECONDS
            self._moves = self._slow_moves = 0
        self._moves += 1
        self._slow_moves += seconds > self._slow_seconds

    def check(self) -> None:
        """For a call whose policy says `starts_match`."""
        if self._clock() < self._refusing_until:
            metrics.LIMITED.labels("overload").inc()
            raise Refusal(Common.OVERLOADED)
