"""Publishing facts: stored with the change that they report, then relayed to NATS at least once."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from taheet_platform import metrics, tracing
from taheet_platform.batching import Pacer
from taheet_platform.clock import SYSTEM_CLOCK, Clock
from taheet_platform.event_tables import OUTBOX
from taheet_platform.service import Service
from taheet_platform.settings import ServiceSettings

BATCH = 200
#: The look for events that a dead replica left behind; a live one wakes its own relay.
SWEEP_SECONDS = 10
CREATED_HEADER = "Taheet-Created-At-Ms"

_OLDEST = OUTBOX.select().order_by(OUTBOX.c.id).limit(BATCH)
_FORGET = OUTBOX.delete().where(OUTBOX.c.id.in_(sa.bindparam("ids", expanding=True)))


class Fact(NamedTuple):
    subject: str
    #: The same for every copy of one fact, and for no other fact of the subject.
    key: str
    payload: bytes
    traceparent: str = ""


async def add_facts(
    connection: AsyncConnection, facts: Sequence[Fact], *, clock: Clock = SYSTEM_CLOCK
) -> None:
    """Call it inside the transaction of the change, and `Relay.wake()` after the commit."""
    if facts:
        await connection.execute(
            OUTBOX.insert(), [fact._asdict() | {"created_at_ms": clock.now_ms()} for fact in facts]
        )


class Relay:
    def __init__(self, service: Service[ServiceSettings], *subjects: str) -> None:
        for subject in subjects:
            metrics.OUTBOX_PUBLISHED.labels(subject)
        self._database = service.database
        self._bus = service.bus
        self._clock = service.clock
        self._pacer = Pacer(longest=0.8, step=0.6, clock=service.clock)
        self._wanted = service.every("outbox", SWEEP_SECONDS, self._relay)
        self._bus.on_ready.append(self.wake)

    def wake(self) -> None:
        self._wanted.set()

    async def _relay(self) -> None:
        await asyncio.sleep(self._pacer.delay())
        with metrics.unknown_on_failure(metrics.OUTBOX_LAG):
            async with self._database.read() as connection:
                rows = (await connection.execute(_OLDEST)).all()
        metrics.OUTBOX_LAG.set(max(0, self._clock.now_ms() - rows[0].created_at_ms) / 1000 if rows else 0)
        if not rows:
            return
        if len(rows) < BATCH:
            self._pacer.flushed(len(rows))
        sends = (self._send(Fact(r.subject, r.key, r.payload, r.traceparent), r.created_at_ms) for r in rows)
        failures = await asyncio.gather(*sends, return_exceptions=True)
        if sent := [row.id for row, failure in zip(rows, failures, strict=True) if failure is None]:
            async with self._database.autocommit() as connection:
                await connection.execute(_FORGET, {"ids": sent})
        for failure in filter(None, failures):
            raise failure
        if len(rows) == BATCH:
            self.wake()
        else:
            metrics.OUTBOX_LAG.set(0)

    async def _send(self, fact: Fact, created_at_ms: int) -> None:
        with tracing.message_span("publish", fact.subject, [fact.traceparent]):
            headers = {"Nats-Msg-Id": f"{fact.subject}:{fact.key}", CREATED_HEADER: str(created_at_ms)}
            if fact.traceparent:
                headers["traceparent"] = tracing.current()[0]
            await self._bus.publish(fact.subject, fact.payload, headers)
        metrics.OUTBOX_PUBLISHED.labels(fact.subject).inc()
