"""Hard bots, hints and reviews, worked out in child processes so that no table waits for them.

A move or a hint always gets an answer in time: medium's, if the search is cold, full or late.
"""

import asyncio
import contextlib
import random
from collections.abc import Collection, Iterable

from prometheus_client import Counter

from taheet_bots import Hint, HintReason, Level, Mistake, choose, clearest
from taheet_bots.jobs import MoveJob, ReviewJob
from taheet_bots.thinker_process import ThinkerProcess
from taheet_platform.clock import SYSTEM_CLOCK, Clock
from taheet_rules import Action, Card, Hand, Record, SeatView, Stage

__all__ = ["Hint", "HintReason", "Mistake", "Thinker", "ThinkerBusy"]

SEARCHES = Counter("taheet_bot_searches", "Hard-bot moves and hints that the search decided.")
FALLBACKS = Counter(
    "taheet_bot_fallbacks", "Hard-bot moves and hints that medium decided instead, by cause.", ["cause"]
)
for _cause in ("cold", "full", "late"):
    FALLBACKS.labels(_cause)


class ThinkerBusy(Exception):
    """No review can be made now. It is worth asking again later."""


class Thinker:
    """Up to `processes` children, each started when first needed. With none, hard plays as medium."""

    def __init__(
        self,
        processes: int = 1,
        *,
        move_seconds: float = 1.0,
        max_moves: int = 32,
        review_seconds: float = 60.0,
        max_reviews: int = 4,
        restart_seconds: float = 5.0,
        hung_seconds: float = 120.0,
        clock: Clock = SYSTEM_CLOCK,
    ) -> None:
        self._clock = clock
        self._children = [
            ThinkerProcess(restart_seconds=restart_seconds, hung_seconds=hung_seconds)
            for _ in range(processes)
        ]
        self._move_seconds = move_seconds
        self._max_moves = max_moves
        self._review_seconds = review_seconds
        self._max_reviews = max_reviews
        self._reviews_to_send = 0

    def wake(self) -> None:
        """Start a child now, because a room with a hard bot has opened. It does not wait."""
        for child in self._children[:1]:
            child.wake()

    async def warm(self, seconds: float) -> bool:
        """Start a child and wait at most this long for it to be ready."""
        self.wake()
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                return bool(self._children) and await self._children[0].ready.wait()
        return False

    async def choose(self, view: SeatView, seed: int) -> Card:
        return await self._decide(view, seed, hint=False, room=self._max_moves)

    async def hint(self, view: SeatView, seed: int) -> Hint:
        if len(view.legal) > 1:
            await self.warm(2 * self._move_seconds)
        # Players can ask for hints at will, so hints may fill only part of the queue that bots depend on.
        return clearest(view, await self._decide(view, seed, hint=True, room=max(1, self._max_moves // 4)))

    async def review(
        self,
        hands: Iterable[Hand],
        actions: Iterable[Action],
        *,
        lounge: bool,
        seat: int,
        only: Collection[int] | None = None,
    ) -> list[Mistake]:
        """The seat's costliest plays in one stage, worst first. The same stage gets the same review."""
        record = Record(tuple(hands), tuple(actions), lounge)
        Stage.start(record.hands).view(seat)  # Bad input raises here, and not in the child.
        if self._reviews_to_send + sum(child.reviews for child in self._children) >= self._max_reviews:
            raise ThinkerBusy("the queue of reviews is full")
        deadline = self._clock.monotonic() + self._review_seconds
        job = ReviewJob(record, seat, deadline, None if only is None else frozenset(only))
        self._reviews_to_send += 1
        try:
            ready = await self.warm(self._review_seconds)
        finally:
            self._reviews_to_send -= 1
        mistakes = await self._children[0].ask(job) if ready else None
        if not isinstance(mistakes, list):
            raise ThinkerBusy("the review was not ready in time")
        return mistakes

    async def close(self) -> None:
        await asyncio.gather(*(child.close() for child in self._children))

    async def _decide(self, view: SeatView, seed: int, *, hint: bool, room: int) -> Card:
        if len(view.legal) > 1:
            child = self._least_busy()
            if child is None:
                cause = "cold"
            elif child.moves >= room:
                cause = "full"
            else:
                deadline = self._clock.monotonic() + self._move_seconds
                card = await child.ask(MoveJob(view, seed, hint, deadline))
                if isinstance(card, Card):
                    SEARCHES.inc()
                    return card
                cause = "late"
            FALLBACKS.labels(cause).inc()
        return choose(Level.MEDIUM, view, random.Random(seed))

    def _least_busy(self) -> ThinkerProcess | None:
        for child in self._children:
            child.wake()
            if child.moves == 0:  # Later children are started only once the earlier ones have work.
                break
        ready = [child for child in self._children if child.ready.is_set()]
        return min(ready, key=lambda child: child.moves, default=None)
