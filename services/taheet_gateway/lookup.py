"""A question to another service that many callers may ask at once, and that strangers can provoke."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Generic, TypeVar

Answer = TypeVar("Answer")


class SharedLookup(Generic[Answer]):
    """Runs `ask` one at a time and at most once in `gap` seconds, for all who are waiting when it starts."""

    def __init__(self, ask: Callable[[], Awaitable[Answer]], gap: float) -> None:
        self._ask = ask
        self._gap = gap
        self._not_before = 0.0
        self._turn = asyncio.Lock()
        self._next: asyncio.Task[Answer] | None = None
        self._running: asyncio.Task[Answer] | None = None

    async def fresh(self) -> Answer:
        """The answer to a question asked after this call."""
        if self._next is None:
            self._next = asyncio.create_task(self._run())
            # Those who wait see a failure; if all have gone, it is of no interest.
            self._next.add_done_callback(lambda task: task.cancelled() or task.exception())
        return await asyncio.shield(self._next)

    async def _run(self) -> Answer:
        async with self._turn:
            clock = asyncio.get_running_loop().time
            await asyncio.sleep(self._not_before - clock())
            self._running, self._next = self._next, None
            self._not_before = clock() + self._gap
            return await self._ask()
