"""Rate limits by key, in bounded memory."""

import math
from collections.abc import Hashable

from taheet_platform.clock import SYSTEM_CLOCK, Clock
from taheet_platform.refusals import Common, Refusal


class Buckets:
    """Allows each key `burst` calls at once and `per_second` after that.

    A key costs one float, the time at which its bucket is full again. Past `max_keys`, the half that has been
    quiet longest is forgotten, which only ever lets a call through.
    """

    def __init__(
        self, per_second: float, burst: int, max_keys: int = 100_000, *, clock: Clock = SYSTEM_CLOCK
    ) -> None:
        self._clock = clock
        self._interval = 1 / per_second
        self._credit = (burst - 1) * self._interval
        self._max_keys = max_keys
        self._full_at: dict[Hashable, float] = {}

    def take(self, key: Hashable, now: float | None = None, *, cost: int = 1) -> None:
        """Count one call as `cost` of them, or raise RATE_LIMITED. A full bucket admits any cost."""
        now = self._clock.monotonic() if now is None else now
        full_at = max(self._full_at.pop(key, now), now)
        wait = full_at - now - max(0.0, self._credit - (cost - 1) * self._interval)
        allowed = wait <= 1e-6
        self._full_at[key] = full_at + cost * self._interval if allowed else full_at
        if len(self._full_at) > self._max_keys:
            self._full_at = dict(list(self._full_at.items())[self._max_keys // 2 :])
        if not allowed:
            raise Refusal(Common.RATE_LIMITED, retry_after_ms=math.ceil(wait * 1000))
