"""One transaction: rows are locked, changed in memory, and written together at its end.

Locks are taken in one order: rooms, then tickets, then Lounges, then schedules, then tournaments, each by id.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache
from typing import Any, ClassVar, Generic, TypeVar

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from taheet_platform.clock import Clock
from taheet_platform.statements import among_keys, write_rows

Row = sa.Row[*tuple[Any, ...]]
Value = TypeVar("Value")
SomePart = TypeVar("SomePart", bound="Part")


class Transaction:
    def __init__(self, connection: AsyncConnection, clock: Clock) -> None:
        self.clock = clock
        self.now_ms = clock.now_ms()
        self.connection = connection
        #: Every version of a ticket or a Lounge made here, in order, to announce after the commit.
        self.changes: list[object] = []
        #: The players whose status it changes, who get a notice after the commit.
        self.concerned: set[str] = set()
        self._parts: dict[type[Part], Any] = {}

    def part(self, kind: type[SomePart]) -> SomePart:
        """This transaction's one instance of `kind`."""
        if kind not in self._parts:
            self._parts[kind] = kind(self)
        part: SomePart = self._parts[kind]
        return part

    async def upsert(self, table: sa.Table, rows: Sequence[Mapping[str, object]]) -> None:
        others = tuple(column.name for column in table.c if not column.primary_key)
        await write_rows(self.connection, table, rows, or_update=others)

    async def flush(self) -> None:
        # A part is written before the parts that it uses, as a ticket is before its player's place.
        for part in reversed(self._parts.values()):
            await part.flush()


class Part(ABC):
    """What a transaction knows of one kind of row, and the changes to it that wait to be written."""

    def __init__(self, transaction: Transaction) -> None:
        self.transaction = transaction
        self.now_ms = transaction.now_ms

    @abstractmethod
    async def flush(self) -> None: ...


class LockedRows(Part, Generic[Value]):
    """Values by primary key. However many change, writing them takes three statements at most."""

    table: ClassVar[sa.Table]

    def __init__(self, transaction: Transaction) -> None:
        super().__init__(transaction)
        self._stored: dict[str, Value] = {}
        self._values: dict[str, Value] = {}

    @staticmethod
    @abstractmethod
    def read(row: Row) -> Value: ...

    @abstractmethod
    def fixed_columns(self, value: Value) -> dict[str, object]:
        """Those written only when the row is added."""

    @abstractmethod
    def changing_columns(self, value: Value) -> dict[str, object]: ...

    def __iter__(self) -> Iterator[Value]:
        return iter([*self._values.values()])

    def __getitem__(self, key: str) -> Value:
        return self._values[key]

    def get(self, key: str) -> Value | None:
        return self._values.get(key)

    async def lock(self, keys: Collection[str]) -> None:
        """A key that has no row is left out."""
        if wanted := [key for key in keys if key not in self._values]:
            statements = _statements(self.table)
            for row in await self.transaction.connection.execute(statements.lock, {"keys": wanted}):
                key = getattr(row, statements.key.name)
                self._stored[key] = self._values[key] = self.read(row)

    async def flush(self) -> None:
        connection, changing = self.transaction.connection, {}
        added: list[dict[str, Any]] = []
        changed: list[dict[str, Any]] = []
        for key, value in sorted(self._values.items()):
            if value is not self._stored.get(key):
                changing = self.changing_columns(value)
                (changed if key in self._stored else added).append(self.fixed_columns(value) | changing)
        await write_rows(connection, self.table, added)
        await write_rows(connection, self.table, changed, or_update=tuple(changing))
        if dropped := self._stored.keys() - self._values.keys():
            await connection.execute(_statements(self.table).drop, {"keys": sorted(dropped)})


class _Statements:
    def __init__(self, table: sa.Table) -> None:
        (self.key,) = table.primary_key
        self.lock = table.select().where(among_keys(self.key)).order_by(self.key).with_for_update()
        self.drop = table.delete().where(among_keys(self.key))


_statements = cache(_Statements)
