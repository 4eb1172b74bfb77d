"""Doing many callers' work at once, because waking a process costs more than the work."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Generic, TypeVar

from taheet_platform import tracing
from taheet_platform.clock import SYSTEM_CLOCK, Clock
from taheet_platform.refusals import Common, Refusal

Item = TypeVar("Item")
Result = TypeVar("Result")


class Pacer:
    """Says how long to gather before the next flush.

    The gap between flushes grows by `step` for each item beyond the first in recent batches, up to `longest`.
    A lone table makes batches of one and is never held back; past about `1 / step` items a second, batches
    feed on each other until the gap reaches `longest`.
    """

    def __init__(self, longest: float, step: float = 0.008, *, clock: Clock = SYSTEM_CLOCK) -> None:
        self._clock = clock
        self._longest = longest
        self._step = step
        self._size = 1.0
        self._next_at = 0.0

    def delay(self) -> float:
        """Seconds until the next flush is due; 0 for now."""
        return max(0.0, self._next_at - self._clock.monotonic())

    def flushed(self, size: int) -> None:
        self._size += (min(size, 16) - self._size) / 4
        self._next_at = self._clock.monotonic() + min(self._longest, self._step * (self._size - 1))


class Batcher(Generic[Item, Result]):
    """Hands what callers submit to `handle` in batches, one batch at a time. Spawn `run()` once.

    `handle` returns one result or exception for each item, in order; if it raises, every caller gets that.
    Past `max_waiting` items a caller is refused as OVERLOADED. Each caller's trace continues inside `handle`.
    """

    def __init__(
        self,
        name: str,
        handle: Callable[[list[Item]], Awaitable[Sequence[Result | Exception]]],
        *,
        max_size: int = 200,
        max_waiting: int = 5000,
        longest: float = 0.06,
        clock: Clock = SYSTEM_CLOCK,
    ) -> None:
        self._name = name
        self._handle = handle
        self._max_size = max_size
        self._max_waiting = max_waiting
        self._pacer = Pacer(longest, step=0.03, clock=clock)
        self._waiting: list[tuple[Item, asyncio.Future[Result], tuple[str, ...]]] = []
        self._wanted = asyncio.Event()

    async def submit(self, item: Item) -> Result:
        if len(self._waiting) >= self._max_waiting:
            raise Refusal(Common.OVERLOADED)
        future: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        self._waiting.append((item, future, tracing.current()))
        self._wanted.set()
        return await future

    async def run(self) -> None:
        while True:
            await self._wanted.wait()
            if len(self._waiting) < self._max_size:
                await asyncio.sleep(self._pacer.delay())
            batch, self._waiting = self._waiting[: self._max_size], self._waiting[self._max_size :]
            if not self._waiting:
                self._wanted.clear()
            self._pacer.flushed(len(batch))
            results: Sequence[Result | Exception]
            try:
                with tracing.span(self._name, [parent for *_, parents in batch for parent in parents]):
                    results = await self._handle([item for item, *_ in batch])
            except Exception as error:
                results = [error] * len(batch)
            for (_, future, _), result in zip(batch, results, strict=True):
                if future.done():
                    continue
                if isinstance(result, Exception):
                    future.set_exception(result)
                else:
                    future.set_result(result)
