"""Streams that follow a ticket or a Lounge.

A change made here wakes them at once. One made on another replica is found by a query that all of them share,
and that runs only while somebody watches. A stream gets only the latest version, so none is queued.
"""

import asyncio
from collections.abc import AsyncGenerator, Callable, Collection
from dataclasses import dataclass, field
from typing import Generic, Protocol, TypeVar

import sqlalchemy as sa

from taheet_matchmaking import metrics
from taheet_matchmaking.batches import batched
from taheet_matchmaking.storage.store import Store
from taheet_matchmaking.storage.transaction import LockedRows
from taheet_platform.refusals import Common, Refusal
from taheet_platform.service import Service
from taheet_platform.settings import ServiceSettings
from taheet_platform.statements import among_keys

POLL_SECONDS = 0.25
IDLE_SECONDS = 5
# What is not expected to change soon is looked at in only one round of this many.
SLOW_ROUNDS = 8
KEYS_PER_QUERY = 1000
EXPECTED_SECONDS = 1


class Versioned(Protocol):
    @property
    def version(self) -> int: ...


Value = TypeVar("Value", bound=Versioned)


@dataclass(slots=True)
class _Topic(Generic[Value]):
    value: Value | None = None
    streams: dict[asyncio.Event, None] = field(default_factory=dict)


class Watchers(Generic[Value]):
    def __init__(
        self,
        service: Service[ServiceSettings],
        store: Store,
        name: str,
        rows: type[LockedRows[Value]],
        at_rest: Callable[[Value], bool],
    ) -> None:
        (self._key,) = rows.table.primary_key
        self._store = store
        self._rows = rows
        self._at_rest = at_rest
        self._whole = rows.table.select().where(among_keys(self._key))
        self._versions = sa.select(self._key, rows.table.c.version).where(among_keys(self._key))
        self._topics: dict[str, _Topic[Value]] = {}
        self._expected: dict[str, Value] = {}
        self._draining = False
        self._rounds = 0
        self._streams = metrics.WATCHES.labels(name)
        self._read_one = batched(service, f"read {name}s", self._read_each, longest=0.1)
        self._poll_wanted = service.every(f"poll {name}s", IDLE_SECONDS, self._poll)
        service.on_drain(self._drain)

    async def read(self, keys: Collection[str]) -> dict[str, Value]:
        """The stored values, without locks."""
        found = await self._store.read_keys(self._whole, keys)
        return {getattr(row, self._key.name): self._rows.read(row) for row in found}

    def watched(self) -> list[Value]:
        """What this replica's streams follow."""
        return [topic.value for topic in self._topics.values() if topic.value is not None]

    def expect(self, key: str, value: Value) -> None:
        """It was made just now, so a stream that opens at once need not read it.

        Only for a value whose first version is harmless to show if another replica has changed it since.
        """
        self._expected[key] = value
        asyncio.get_running_loop().call_later(EXPECTED_SECONDS, self._expected.pop, key, None)

    async def follow(self, key: str, tick_seconds: float) -> AsyncGenerator[Value, None]:
        """The value now, at each change, and after `tick_seconds` with none. Nothing if there is no value."""
        topic, wake = self._topics.setdefault(key, _Topic()), asyncio.Event()
        topic.streams[wake] = None
        self._streams.inc()
        self._poll_wanted.set()
        try:
            if (value := self._expected.pop(key, None) or await self._read_one(key)) is not None:
                self.publish(key, value)
            while topic.value is not None:
                if self._draining:
                    raise Refusal(Common.UNAVAILABLE)
                wake.clear()
                yield topic.value
                tick = asyncio.get_running_loop().call_later(tick_seconds, wake.set)
                await wake.wait()
                tick.cancel()
        finally:
            self._streams.dec()
            del topic.streams[wake]
            if not topic.streams:
                del self._topics[key]

    def publish(self, key: str, value: Value, *, urgent: bool = True) -> None:
        """What is not urgent waits for each stream's next tick."""
        if key in self._expected:
            self._expected[key] = value
        topic = self._topics.get(key)
        if topic is not None and (topic.value is None or topic.value.version < value.version):
            topic.value = value
            for wake in topic.streams if urgent else ():
                wake.set()

    async def _drain(self) -> None:
        """End every stream, so that its client calls another replica."""
        self._draining = True
        for topic in self._topics.values():
            for wake in topic.streams:
                wake.set()

    async def _poll(self) -> None:
        if not self._topics:
            return
        self._poll_wanted.set()
        await asyncio.sleep(POLL_SECONDS)
        self._rounds += 1
        everything = self._rounds % SLOW_ROUNDS == 0
        known = {
            key: topic.value.version
            for key, topic in self._topics.items()
            if topic.value is not None and (everything or not self._at_rest(topic.value))
        }
        keys = list(known)
        for start in range(0, len(keys), KEYS_PER_QUERY):
            versions = await self._store.read_keys(self._versions, keys[start : start + KEYS_PER_QUERY])
            changed = await self.read([key for key, version in versions if version > known[key]])
            for key, value in changed.items():
                self.publish(key, value)

    async def _read_each(self, keys: list[str]) -> list[Value | None]:
        found = await self.read(keys)
        return [found.get(key) for key in keys]
