"""Taking messages from NATS in batches, and acknowledging them once they have been dealt with."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import Generic, TypeVar

from google.protobuf.message import Message
from nats.aio.msg import Msg
from nats.errors import Error as NatsError

from taheet_platform import metrics, tracing
from taheet_platform.batching import Pacer
from taheet_platform.bus import MAX_UNACKNOWLEDGED
from taheet_platform.logs import brief
from taheet_platform.outbox import CREATED_HEADER
from taheet_platform.parking import RETRY_PARKED_SECONDS as RETRY_PARKED_SECONDS
from taheet_platform.parking import Applier
from taheet_platform.service import Service
from taheet_platform.settings import ServiceSettings

log = logging.getLogger(__name__)

Event = TypeVar("Event", bound=Message)

BATCH = 100
#: A batch that takes longer than this shows as an overdue loop.
BATCH_SECONDS = 10


class Subscription:
    """Gives `handle` the payloads that arrive on `subject`. If it raises, they come again in a second."""

    def __init__(
        self,
        service: Service[ServiceSettings],
        subject: str,
        handle: Callable[[list[bytes]], Awaitable[object]],
    ) -> None:
        self._clock = service.clock
        self._subject = subject
        self._handle = handle
        self._arrived: asyncio.Queue[Msg] = asyncio.Queue(MAX_UNACKNOWLEDGED)
        self._lag = metrics.CONSUMER_LAG.labels(subject)
        self._watch = service.watch_loop(f"consume {subject}", BATCH_SECONDS)
        self._watch.rest()
        service.bus.receive(subject, self._receive)
        service.spawn(f"consume {subject}", self._consume())

    async def _receive(self, message: Msg) -> None:
        # The queue fills only with repeats, during an outage; NATS sends a dropped one again.
        with suppress(asyncio.QueueFull):
            self._arrived.put_nowait(message)

    async def _consume(self) -> None:
        pacer = Pacer(longest=1, step=0.6, clock=self._clock)
        while True:
            batch = [await self._arrived.get()]
            self._watch.expect()
            if self._arrived.qsize() < BATCH:
                await asyncio.sleep(pacer.delay())
            batch += [self._arrived.get_nowait() for _ in range(min(self._arrived.qsize(), BATCH - 1))]
            pacer.flushed(len(batch))
            with suppress(NatsError):
                await self._settle(batch)
            self._watch.rest()

    async def _settle(self, batch: list[Msg]) -> None:
        headers = [message.headers or {} for message in batch]
        try:
            with tracing.message_span("process", self._subject, [h.get("traceparent", "") for h in headers]):
                await self._handle([message.data for message in batch])
        except Exception as error:
            log.warning("events must wait", extra={"subject": self._subject, "cause": brief(error)})
            for message in batch:
                await message.nak(delay=1)
            return
        for message, each in zip(batch, headers, strict=True):
            await message.ack()
            with suppress(KeyError, ValueError):
                self._lag.observe((self._clock.now_ms() - int(each[CREATED_HEADER])) / 1000)


class Consumer(Generic[Event]):
    """Applies the messages themselves, so what NATS loses is lost. `feeds` is for facts that must not be.

    It starts when it is made. `parking` says what is asked of `apply`.
    """

    def __init__(
        self,
        service: Service[ServiceSettings],
        subject: str,
        kind: type[Event],
        apply: Callable[[Sequence[Event]], Awaitable[object]],
    ) -> None:
        self._applier = Applier(service, subject, kind, apply)
        Subscription(service, subject, lambda payloads: self._applier.handle(payloads, "nats"))

    async def catch_up(self, events: Sequence[Event]) -> None:
        """Apply or park facts that were read from their publisher. Raises only on an outage."""
        await self._applier.handle([event.SerializeToString() for event in events], "catch_up")
