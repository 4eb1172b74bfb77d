"""Applying facts so that a bad one blocks no other.

`apply` must be idempotent, also within one batch and against itself on another replica: record each fact's id
in the transaction that applies it. If it meets an outage, the batch comes again. If it raises anything else,
each fact is tried alone, and those that still fail are parked in the service's database. They are tried again
hourly, at start, and on `taheet parked retry`.
"""

import hashlib
import logging
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, Generic, TypeVar

import sqlalchemy as sa
from google.protobuf import json_format
from google.protobuf.message import DecodeError, Message

from taheet_platform import metrics
from taheet_platform.database import is_outage
from taheet_platform.event_tables import PARKED_EVENTS, table_of
from taheet_platform.logs import brief
from taheet_platform.service import Service
from taheet_platform.settings import ServiceSettings
from taheet_proto.api.v1.caller_pb2 import Caller
from taheet_proto.platform.v1 import parked_pb2 as pb

log = logging.getLogger(__name__)

Event = TypeVar("Event", bound=Message)

RETRY_PARKED_SECONDS = 3600
COUNT_PARKED_SECONDS = 60
MOST_AT_ONCE = 1000


class Applier(Generic[Event]):
    def __init__(
        self,
        service: Service[ServiceSettings],
        subject: str,
        kind: type[Event],
        apply: Callable[[Sequence[Event]], Awaitable[object]],
    ) -> None:
        self._database = service.database
        self._clock = service.clock
        self._subject = subject
        self._kind = kind
        self._apply = apply
        self._table = table_of(service.name, PARKED_EVENTS)
        self._ours = self._table.c.subject == subject
        for outcome in ("applied", "retried", "parked"):
            self._count("nats", outcome, 0)
        service.part(ParkedHandlers).appliers.append(self)
        service.every(f"retry parked {subject}", RETRY_PARKED_SECONDS, self.retry)
        service.every(f"count parked {subject}", COUNT_PARKED_SECONDS, self._measure)

    async def handle(self, payloads: Sequence[bytes], source: str) -> list[bytes]:
        """Apply or park each, and return those parked. Raises only on an outage."""
        if not payloads:
            return []
        try:
            await self._apply([self._kind.FromString(payload) for payload in payloads])
        except Exception as error:
            if is_outage(error):
                self._count(source, "retried", len(payloads))
                raise
            if len(payloads) > 1:
                return [parked for payload in payloads for parked in await self.handle([payload], source)]
            await self._park(payloads[0], error)
            self._count(source, "parked", 1)
            return list(payloads)
        self._count(source, "applied", len(payloads))
        return []

    async def parked(self, digests: Sequence[str] = ()) -> list[pb.ParkedEvent]:
        """Those named, or with no digests the oldest MOST_AT_ONCE."""
        query = self._table.select().where(self._ours).order_by(self._table.c.parked_at_ms)
        if digests:
            query = query.where(self._table.c.digest.in_(digests))
        async with self._database.read() as connection:
            rows = await connection.execute(query.limit(MOST_AT_ONCE))
        return [pb.ParkedEvent(**row._mapping, json=self._shown(row.payload)) for row in rows]

    async def retry(self, digests: Sequence[str] = ()) -> list[pb.ParkedEvent]:
        """Returns those that were applied."""
        applied = [
            each for each in await self.parked(digests) if not await self.handle([each.payload], "parked")
        ]
        await self._forget(applied)
        return applied

    async def discard(self, digests: Sequence[str]) -> list[pb.ParkedEvent]:
        found = await self.parked(digests) if digests else []
        for each in found:
            log.warning("parked event discarded", extra={"subject": self._subject, "digest": each.digest})
        await self._forget(found)
        return found

    def _shown(self, payload: bytes) -> str:
        try:
            return json_format.MessageToJson(self._kind.FromString(payload), indent=None)
        except DecodeError:
            return ""

    async def _park(self, payload: bytes, error: Exception) -> None:
        digest, cause = hashlib.sha256(payload).hexdigest(), ascii(brief(error))[1:-1]
        log.error("event parked", extra={"subject": self._subject, "digest": digest}, exc_info=error)
        adding = self._database.insert(self._table).values(
            subject=self._subject,
            digest=digest,
            payload=payload,
            cause=cause,
            parked_at_ms=self._clock.now_ms(),
        )
        async with self._database.write() as connection:
            await connection.execute(
                adding.on_conflict_do_update(index_elements=["subject", "digest"], set_={"cause": cause})
            )
        await self._measure()

    async def _forget(self, events: Sequence[pb.ParkedEvent]) -> None:
        if events:
            named = self._table.c.digest.in_([each.digest for each in events])
            async with self._database.write() as connection:
                await connection.execute(self._table.delete().where(self._ours, named))
            await self._measure()

    async def _measure(self) -> None:
        gauge = metrics.EVENTS_PARKED.labels(self._subject)
        with metrics.unknown_on_failure(gauge):
            async with self._database.read() as connection:
                gauge.set(await connection.scalar(sa.select(sa.func.count()).where(self._ours)) or 0)

    def _count(self, source: str, outcome: str, events: int) -> None:
        metrics.EVENTS.labels(self._subject, source, outcome).inc(events)


class ParkedHandlers:
    """`ParkedEventService`, over all the subjects that one service follows."""

    def __init__(self, service: Service[ServiceSettings]) -> None:
        self.appliers: list[Applier[Any]] = []
        service.serve(pb.DESCRIPTOR.services_by_name["ParkedEventService"], self)

    async def list_parked(self, request: pb.ListParkedRequest, caller: Caller) -> pb.ListParkedResponse:
        return pb.ListParkedResponse(events=[e for each in self.appliers for e in await each.parked()])

    async def retry_parked(self, request: pb.RetryParkedRequest, caller: Caller) -> pb.RetryParkedResponse:
        digests = list(request.digests[:MOST_AT_ONCE])
        return pb.RetryParkedResponse(
            applied=[e for each in self.appliers for e in await each.retry(digests)],
            still_parked=[e for each in self.appliers for e in await each.parked(digests)],
        )

    async def discard_parked(
        self, request: pb.DiscardParkedRequest, caller: Caller
    ) -> pb.DiscardParkedResponse:
        digests = list(request.digests[:MOST_AT_ONCE])
        return pb.DiscardParkedResponse(
            discarded=[e for each in self.appliers for e in await each.discard(digests)]
        )
