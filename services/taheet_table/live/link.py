"""The worker's end of one gateway's stream."""

import asyncio
from collections import deque
from typing import Protocol

from taheet_platform.refusals import Common, Refusal
from taheet_proto.table.v1.internal_pb2 import LinkResponse

#: A gateway with this many batches unread is cut off. It reconnects and its clients resume.
MAX_BACKLOG = 500


class Cancellable(Protocol):
    def cancel(self) -> None: ...


class Link:
    """Sends batches, and tells each watch when its client or the whole gateway has gone."""

    def __init__(self) -> None:
        self.closed = False
        self._watches: dict[int, Cancellable] = {}
        self._backlog: deque[LinkResponse] = deque()
        self._news = asyncio.Event()

    @property
    def watch_count(self) -> int:
        return len(self._watches)

    def send(self, batch: LinkResponse) -> None:
        if len(self._backlog) >= MAX_BACKLOG:
            self._backlog.clear()
            self.close()
        elif not self.closed:
            self._backlog.append(batch)
            self._news.set()

    async def next_batch(self) -> LinkResponse:
        while not self._backlog:
            if self.closed:
                raise Refusal(Common.UNAVAILABLE)
            self._news.clear()
            await self._news.wait()
        return self._backlog.popleft()

    def track(self, call_id: int, watch: Cancellable) -> None:
        self._watches[call_id] = watch

    def forget(self, call_id: int) -> None:
        self._watches.pop(call_id, None)

    def cancel(self, call_id: int) -> None:
        if (watch := self._watches.pop(call_id, None)) is not None:
            watch.cancel()

    def close(self) -> None:
        self.closed = True
        self._news.set()
        for call_id in list(self._watches):
            self.cancel(call_id)
