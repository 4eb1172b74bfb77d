"""What operators change without a restart: maintenance and the Ranked queues.

Each change adds a row that holds all of it, and every replica reads the newest once a second. A replica that
cannot reach the database goes on with what it last read.
"""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import sqlalchemy as sa
from pydantic import TypeAdapter

from taheet_matchmaking import metrics
from taheet_matchmaking.refusals import Reason
from taheet_matchmaking.settings import MatchmakingSettings, Queue
from taheet_matchmaking.storage.schema import LIVE_SETTINGS
from taheet_matchmaking.storage.store import Store
from taheet_matchmaking.storage.transaction import Row, Transaction
from taheet_platform.refusals import Refusal

REFRESH_SECONDS = 1
# For this long after a change, a replica that is slow to read it may still take tickets for the old queues.
_SETTLE_MS = 5_000

_NEWEST = sa.select(*LIVE_SETTINGS.c["version", "document"]).order_by(LIVE_SETTINGS.c.version.desc()).limit(1)


@dataclass(frozen=True, slots=True)
class Action:
    """An operator's call."""

    action_id: str
    operator_name: str
    at_ms: int


@dataclass(frozen=True, slots=True)
class Maintenance:
    since_ms: int
    expected_end_ms: int = 0


@dataclass(frozen=True, slots=True)
class Choices:
    maintenance: Maintenance | None = None
    maintenance_set: Action | None = None
    #: Empty for those of the installation's setting.
    queues: tuple[Queue, ...] = ()
    queues_version: int = 1
    queues_set: Action | None = None


_CHOICES = TypeAdapter(Choices)


class LiveSettings:
    def __init__(self, store: Store, settings: MatchmakingSettings) -> None:
        self.choices = Choices()
        #: Each is called with the choices that were in force, once new ones are.
        self.on_change: list[Callable[[Choices], None]] = []
        self._store = store
        self._settings = settings
        self._reading = asyncio.Lock()
        metrics.MAINTENANCE.set_function(lambda: self.maintenance is not None)

    @property
    def maintenance(self) -> Maintenance | None:
        return self.choices.maintenance

    @property
    def queues(self) -> tuple[Queue, ...]:
        """Those on offer, lowest stake first."""
        return self.choices.queues or self._settings.queues

    def bots_after_ms(self, queue: Queue) -> int | None:
        """None for a queue that bots do not fill."""
        lowest = queue.stake <= self.queues[0].stake
        return round(self._settings.bots_after_seconds * 1000) if lowest else None

    def withdrawn(self, queue: Queue, joined_at_ms: int) -> bool:
        """Whether an operator has taken the queue away since someone joined it."""
        changed = self.choices.queues_set
        return changed is not None and joined_at_ms < changed.at_ms + _SETTLE_MS and queue not in self.queues

    def require_no_maintenance(self) -> None:
        if maintenance := self.maintenance:
            end = {"expected_end_ms": maintenance.expected_end_ms} if maintenance.expected_end_ms else {}
            raise Refusal(Reason.MAINTENANCE, "", **end)

    async def refresh(self) -> None:
        async with self._reading:
            before, self.choices = self.choices, _newest(await self._store.read(_NEWEST))[1]
        for listener in self.on_change if self.choices != before else ():
            listener(before)

    async def set_maintenance(self, action: Action, *, on: bool, expected_end_ms: int) -> None:
        def change(now: Choices) -> Choices:
            since_ms = now.maintenance.since_ms if now.maintenance else action.at_ms
            wanted = Maintenance(since_ms, expected_end_ms) if on else None
            return (
                now if wanted == now.maintenance else replace(now, maintenance=wanted, maintenance_set=action)
            )

        await self._change(action, change)

    async def set_queues(self, action: Action, queues: tuple[Queue, ...], edited_version: int) -> None:
        def change(now: Choices) -> Choices:
            if queues == now.queues:
                return now
            if edited_version not in (0, now.queues_version):
                raise Refusal(Reason.QUEUES_CHANGED)
            return replace(now, queues=queues, queues_version=now.queues_version + 1, queues_set=action)

        await self._change(action, change)

    async def _change(self, action: Action, change: Callable[[Choices], Choices]) -> None:
        # Two operators at once add the same version, and the primary key sends the second round again.
        async def work(transaction: Transaction) -> None:
            version, before = _newest((await transaction.connection.execute(_NEWEST)).all())
            if (after := change(before)) != before:
                row = {"version": version + 1, "action_id": action.action_id}
                await transaction.connection.execute(
                    LIVE_SETTINGS.insert(), row | {"document": _CHOICES.dump_json(after).decode()}
                )

        await self._store.transact(work)
        await self.refresh()


def _newest(rows: Sequence[Row]) -> tuple[int, Choices]:
    return (rows[0].version, _CHOICES.validate_json(rows[0].document)) if rows else (0, Choices())
