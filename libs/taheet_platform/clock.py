"""Time. A service reads it from the `Clock` that its harness gives it, so that a simulator can own it."""

import time


def now_ms() -> int:
    """The machine's own time, for tools. A service asks `service.clock`."""
    return SYSTEM_CLOCK.now_ms()


class Clock:
    """The machine's clocks. Sleeps and timeouts follow the event loop, which `monotonic` keeps pace with."""

    def now_ms(self) -> int:
        """Unix time, in the unit that the API and the stores use."""
        return time.time_ns() // 1_000_000

    def monotonic(self) -> float:
        """Seconds that never go back, for measuring waits."""
        return time.monotonic()


SYSTEM_CLOCK = Clock()
