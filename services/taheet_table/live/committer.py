"""Group commit. Everything that a worker says waits here, in order, until what it rests on is stored.

Rooms run ahead of the database and write to the open batch: journal lines, and the messages that tell of
them. While one batch commits the next fills. Refusals and snapshots wait too, as they can give away a move.
"""

import asyncio
import logging
from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable, Sequence

from taheet_match.commands import Mover
from taheet_platform import tracing
from taheet_platform.batching import Pacer
from taheet_platform.clock import Clock
from taheet_platform.logs import brief
from taheet_platform.refusals import Refusal
from taheet_proto.table.v1.internal_pb2 import LinkResponse
from taheet_table import metrics
from taheet_table.live.link import Link
from taheet_table.storage.commits import Ending, Entry

log = logging.getLogger(__name__)


class Batch:
    __slots__ = ("afterwards", "endings", "entries", "moves", "responses", "spans")

    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self.endings: list[Ending] = []
        self.responses: defaultdict[Link, LinkResponse] = defaultdict(LinkResponse)
        self.moves: Counter[Mover] = Counter()
        self.spans: list[tracing.OpenSpan] = []
        self.afterwards: list[Callable[[], object]] = []

    def reply(self, link: Link, call_id: int, message: bytes = b"") -> None:
        self.responses[link].replies.add(call_id=call_id, message=message)

    def refuse(self, link: Link, call_id: int, refusal: Refusal) -> None:
        self.responses[link].replies.add(call_id=call_id, refusal=refusal.encode())

    def redirect(self, link: Link, call_id: int) -> None:
        """Tell the gateway to look for the room's owner again."""
        self.responses[link].moved.append(call_id)

    def deliver(self, link: Link, call_ids: list[int], message: bytes, event_number: int) -> None:
        self.responses[link].deliveries.add(call_ids=call_ids, message=message, event_number=event_number)


class Committer:
    """Lives as long as one epoch of the lease. `run` ends, with an error, when that must be given up."""

    def __init__(
        self,
        commit: Callable[[Sequence[Entry], Sequence[Ending]], Awaitable[None]],
        check_held: Callable[[], Awaitable[None]],
        check_lease: Callable[[], None],
        window: float,
        clock: Clock,
    ) -> None:
        self._commit = commit
        self._check_held = check_held
        self._check_lease = check_lease
        self._clock = clock
        self._pacer = Pacer(window, clock=clock)
        self._batch = Batch()
        self._wanted = asyncio.Event()

    @property
    def batch(self) -> Batch:
        """The open batch. Asking for it is what schedules its commit."""
        self._wanted.set()
        return self._batch

    async def flush(self) -> None:
        """Wait until all that has been written so far is committed and sent."""
        done = asyncio.Event()
        self.batch.afterwards.append(done.set)
        await done.wait()

    async def run(self) -> None:
        while True:
            await self._wanted.wait()
            if delay := self._pacer.delay():
                await asyncio.sleep(delay)
            self._wanted.clear()
            batch, self._batch = self._batch, Batch()
            if batch.entries or batch.endings:
                self._pacer.flushed(len({entry[0] for entry in batch.entries}))
                await self._store(batch)
            elif batch.responses:
                # A worker that was taken for dead has time left on its lease, and rooms that may be stale.
                await self._check_held()
            # A paused worker may hold a stale room, or a commit that its successor has shown.
            self._check_lease()
            for link, response in batch.responses.items():
                link.send(response)
            for span in batch.spans:
                span.end()
            for step in batch.afterwards:
                step()

    async def _store(self, batch: Batch) -> None:
        self._check_lease()
        started = self._clock.monotonic()
        try:
            with tracing.span("commit", [span.traceparent for span in batch.spans], lines=len(batch.entries)):
                await self._commit(batch.entries, batch.endings)
        except Exception as error:
            metrics.COMMIT_FAILURES.inc()
            log.warning("commit failed", extra={"cause": brief(error)})
            raise
        metrics.COMMIT_SECONDS.observe(self._clock.monotonic() - started)
        metrics.COMMIT_SIZE.observe(len(batch.entries))
        for mover, count in batch.moves.items():
            metrics.MOVES.labels(mover.value).inc(count)
        for ending in batch.endings:
            metrics.MATCHES.labels(ending.kind.value, ending.outcome.value).inc()
