"""Matchmaking's database: transactions, what is announced after them, and plain reads."""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Collection, Sequence
from typing import Any, TypeVar

import sqlalchemy as sa

from taheet_matchmaking.storage.transaction import Row, Transaction
from taheet_platform.refusals import Common, Refusal
from taheet_platform.service import Service
from taheet_platform.settings import ServiceSettings
from taheet_proto.api.v1.notice_pb2 import TOPIC_STATUS

Result = TypeVar("Result")
Change = TypeVar("Change")

ATTEMPTS = 8
#: The most rows that one transaction of background work takes on.
ROUND = 500
#: How long what is over is remembered, so that a late repeat does not make it anew.
REMEMBER_MS = 3_600_000
#: Later than any stored time.
FOR_EVER_MS = 2**62

_DEADLOCK = "40P01"


class Store:
    def __init__(self, service: Service[ServiceSettings]) -> None:
        self.database = service.database
        self.clock = service.clock
        self._notices = service.notices
        self._listeners: dict[type, list[Callable[[Any], None]]] = defaultdict(list)

    def on_change(self, kind: type[Change], listener: Callable[[Change], None]) -> None:
        """`listener` is given each new version that this replica makes, after the commit."""
        self._listeners[kind].append(listener)

    async def transact(self, work: Callable[[Transaction], Awaitable[Result]]) -> Result:
        """Run `work` in one transaction, again from the start if it lost a race with another."""
        for _ in range(ATTEMPTS):
            try:
                async with self.database.write() as connection:
                    transaction = Transaction(connection, self.clock)
                    result = await work(transaction)
                    await transaction.flush()
            except sa.exc.DBAPIError as error:
                deadlock = getattr(error.orig, "sqlstate", "") == _DEADLOCK
                if deadlock or isinstance(error, sa.exc.IntegrityError):
                    continue
                raise
            self._announce(transaction)
            return result
        raise Refusal(Common.UNAVAILABLE)

    async def read(self, query: sa.Executable, **values: object) -> Sequence[Row]:
        async with self.database.read() as connection:
            return (await connection.execute(query, values)).all()

    async def read_keys(self, query: sa.Executable, keys: Collection[str]) -> Sequence[Row]:
        """Run a query that has `among_keys`, unless there are none."""
        return await self.read(query, keys=[*keys]) if keys else ()

    async def purge(
        self, key: sa.ColumnElement[Any], dead: sa.ColumnElement[bool], oldest_by: sa.ColumnElement[int]
    ) -> None:
        """Delete the rows that are `dead`. The order keeps the planner to the index of `oldest_by`."""
        while found := await self.read(sa.select(key).where(dead).order_by(oldest_by).limit(ROUND)):
            async with self.database.write() as connection:
                await connection.execute(sa.delete(key.table).where(key.in_([row[0] for row in found]), dead))

    def _announce(self, transaction: Transaction) -> None:
        for change in transaction.changes:
            for listener in self._listeners[type(change)]:
                listener(change)
        if transaction.concerned:
            self._notices.send(transaction.concerned, TOPIC_STATUS)
