"""Showing that a loop has stopped, whether it hangs or fails each time round."""

import math

from taheet_platform import metrics
from taheet_platform.clock import Clock


class LoopWatch:
    """Feeds `taheet_loop_overdue_seconds`: how far past `seconds` it is since the last `beat`."""

    def __init__(self, name: str, seconds: float, clock: Clock) -> None:
        self._seconds = seconds
        self._clock = clock
        self.beat()
        metrics.LOOP_OVERDUE.labels(name).set_function(lambda: max(0.0, clock.monotonic() - self._due))

    def beat(self) -> None:
        """A round has succeeded."""
        self._due = self._clock.monotonic() + self._seconds

    def rest(self) -> None:
        """There is nothing to do, so nothing is due until `expect`."""
        self._due = math.inf

    def expect(self) -> None:
        """There is work: a round is due, unless one is already."""
        self._due = min(self._due, self._clock.monotonic() + self._seconds)
