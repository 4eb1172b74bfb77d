"""One SQLite database in memory, on which many transactions can be open, as on PostgreSQL.

SQLite holds what is committed. An open transaction is the list of rows that it has changed, which triggers
report. Before one of its statements runs, those changes are laid over the committed rows, and they are rolled
back when it is another's turn. So each statement sees what is committed and its own work: READ COMMITTED.

A statement that meets another's row lock is undone, and run again when that transaction has ended.
`tests/simulator/test_database_contract.py` holds all this to the real server.
"""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, NamedTuple

Row = dict[str, Any]
#: A row or an entry of a unique index: what it is in, and its values.
_Key = tuple[object, ...]


class Lock(IntEnum):
    """PostgreSQL's four row locks. Two conflict if their numbers add up to 3 or more."""

    KEY_SHARE = 0
    SHARE = 1
    NO_KEY_UPDATE = 2
    UPDATE = 3


class Change(NamedTuple):
    table: str
    old: Row | None
    new: Row | None


class Result(NamedTuple):
    description: Any = None
    rows: Sequence[Any] = ()
    rowcount: int = -1
    lastrowid: int | None = None


@dataclass(eq=False)
class Transaction:
    changes: list[Change] = field(default_factory=list)
    locks: dict[_Key, None] = field(default_factory=dict)
    waits_for: "Transaction | None" = None
    #: Called when it has ended.
    waiters: list[Callable[[], None]] = field(default_factory=list)


class Blocked(Exception):
    """The statement did nothing. Its transaction's `waits_for` says why."""


class _Table:
    def __init__(self, sqlite: sqlite3.Connection, name: str) -> None:
        def pragma(what: str, of: str) -> list[Any]:
            return sqlite.execute(f"SELECT * FROM pragma_{what}(?)", (of,)).fetchall()

        described = pragma("table_info", name)
        self.key = [each[1] for each in sorted(described, key=lambda each: each[5]) if each[5]] or ["rowid"]
        self.columns = list(dict.fromkeys([*(each[1] for each in described), *self.key]))
        indexes = (each[1] for each in pragma("index_list", name) if each[2] and each[3] != "pk")
        self.unique = [self.key, *([each[2] for each in pragma("index_info", index)] for index in indexes)]
        parents: dict[int, tuple[str, list[str]]] = {}
        for number, _, parent, column, *_ in pragma("foreign_key_list", name):
            parents.setdefault(number, (parent, []))[1].append(column)
        self.parents = list(parents.values())
        quoted, where = [f'"{each}"' for each in self.columns], " AND ".join(f'"{c}" = ?' for c in self.key)
        self.insert = f"INSERT INTO {name} ({', '.join(quoted)}) VALUES ({', '.join('?' * len(quoted))})"
        self.update = f"UPDATE {name} SET {', '.join(f'{each} = ?' for each in quoted)} WHERE {where}"
        self.delete = f"DELETE FROM {name} WHERE {where}"

    def key_of(self, row: Row) -> list[Any]:
        return [row[column] for column in self.key]

    def entries_of(self, name: str, row: Row | None) -> Iterator[_Key]:
        for number, columns in enumerate(self.unique) if row else ():
            if row and None not in (values := [row[column] for column in columns]):
                yield ("index", name, number, *values)


class Store:
    def __init__(self, image: bytes, now_ms: Callable[[], int]) -> None:
        self._sqlite = sqlite = open_image(image)
        sqlite.execute("PRAGMA foreign_keys = ON")
        sqlite.create_function("simulated_now_ms", 0, now_ms, deterministic=True)
        sqlite.create_function("lock_row", -1, self._lock_row)
        sqlite.create_function("before_write", -1, self._before_write)
        sqlite.create_function("after_write", -1, self._after_write)
        names = [name for (name,) in sqlite.execute("SELECT name FROM sqlite_schema WHERE type = 'table'")]
        self._tables = {name: _Table(sqlite, name) for name in names if not name.startswith("sqlite_")}
        self._has_sequences = "sqlite_sequence" in names
        self._holders: dict[_Key, dict[Transaction, Lock]] = {}
        #: Whose changes are laid over the committed rows, and whose statement is running.
        self._shown: Transaction | None = None
        self._running: Transaction | None = None
        for name, table in self._tables.items():
            old, new = (", ".join(f'{row}."{each}"' for each in table.columns) for row in ("OLD", "NEW"))
            for event, values in (("INSERT", new), ("UPDATE", f"{old}, {new}"), ("DELETE", old)):
                for when in ("after",) if event == "DELETE" else ("before", "after"):
                    sqlite.execute(
                        f"CREATE TEMP TRIGGER {when}_{event}_{name} {when} {event} ON {name} "
                        f"BEGIN SELECT {when}_write('{name}', '{event}', {values}); END"
                    )

    def close(self) -> None:
        """SQLite holds the functions above where the collector cannot see, and with them the whole round."""
        self._sqlite.close()

    def query(self, sql: str, *parameters: object) -> list[Any]:
        """Of what is committed."""
        self._show(None)
        return self._sqlite.execute(sql, parameters).fetchall()

    def image(self) -> bytes:
        """What is committed, as the bytes of a SQLite file."""
        self._show(None)
        return self._sqlite.serialize()

    def run(self, transaction: Transaction, sql: str, parameters: Any, many: bool) -> Result:
        """Raises Blocked, or SQLite's own error."""
        writes = transaction.changes or not sql.startswith("SELECT")
        self._show(transaction if writes else None)
        self._running, transaction.waits_for, before = transaction, None, len(transaction.changes)
        try:
            return result_of((self._sqlite.executemany if many else self._sqlite.execute)(sql, parameters))
        except sqlite3.Error:
            del transaction.changes[before:]
            self._show(None)
            if transaction.waits_for:
                raise Blocked from None
            raise
        finally:
            self._running = None

    def end(self, transaction: Transaction, *, commit: bool) -> None:
        if commit and transaction.changes:
            self._show(transaction)
            self._sqlite.execute("COMMIT")
            self._shown = None
        elif self._shown is transaction:
            self._show(None)
        for key in transaction.locks:
            del self._holders[key][transaction]
            if not self._holders[key]:
                del self._holders[key]
        transaction.locks.clear()
        transaction.waits_for = None
        for wake in transaction.waiters:
            wake()

    def _show(self, transaction: Transaction | None) -> None:
        if transaction is self._shown:
            return
        sqlite, self._running = self._sqlite, None
        if self._shown is not None:
            # A sequence is outside transactions, so two that are open never draw the same number.
            keep = self._has_sequences and self._shown.changes
            drawn = sqlite.execute("SELECT name, seq FROM sqlite_sequence").fetchall() if keep else []
            sqlite.execute("ROLLBACK")
            if drawn:
                sqlite.execute("DELETE FROM sqlite_sequence")
                sqlite.executemany("INSERT INTO sqlite_sequence VALUES (?, ?)", drawn)
        self._shown = transaction
        if transaction is not None:
            sqlite.execute("BEGIN")
            for name, old, new in transaction.changes:
                table = self._tables[name]
                sql = table.update if old and new else table.insert if new else table.delete
                sqlite.execute(sql, [*(new.values() if new else ()), *(table.key_of(old) if old else ())])

    def _change(self, name: str, event: str, values: Sequence[Any]) -> Change:
        columns = self._tables[name].columns
        old = None if event == "INSERT" else dict(zip(columns, values, strict=False))
        new = None if event == "DELETE" else dict(zip(columns, values[-len(columns) :], strict=True))
        return Change(name, old, new)

    def _before_write(self, name: str, event: str, *values: Any) -> None:
        """Whether a value is taken is not known while a row that has it is being written."""
        if self._running:
            table, (_, old, new) = self._tables[name], self._change(name, event, values)
            had = list(table.entries_of(name, old))
            for entry in table.entries_of(name, new):
                if entry not in had:
                    self._wait_for(entry, Lock.UPDATE)

    def _after_write(self, name: str, event: str, *values: Any) -> None:
        if not self._running:
            return
        table, change = self._tables[name], self._change(name, event, values)
        _, old, new = change
        had, has = list(table.entries_of(name, old)), list(table.entries_of(name, new))
        if old:
            self._take((name, *table.key_of(old)), Lock.NO_KEY_UPDATE if had == has else Lock.UPDATE)
        for entry in had + has:
            self._take(entry, Lock.UPDATE)
        for parent, columns in table.parents:
            if new and any(not old or old[column] != new[column] for column in columns):
                self._take((parent, *(new[column] for column in columns)), Lock.KEY_SHARE)
        self._running.changes.append(change)

    def _lock_row(self, name: str, lock: int, skip_locked: int, *key: object) -> bool:
        if skip_locked and self._holder((name, *key), Lock(lock)):
            return False
        self._take((name, *key), Lock(lock))
        return True

    def _holder(self, key: _Key, lock: Lock) -> Transaction | None:
        for other, held in self._holders.get(key, {}).items():
            if other is not self._running and held + lock >= Lock.UPDATE:
                return other
        return None

    def _wait_for(self, key: _Key, lock: Lock) -> None:
        assert self._running
        if holder := self._holder(key, lock):
            self._running.waits_for = holder
            raise Blocked

    def _take(self, key: _Key, lock: Lock) -> None:
        assert self._running
        self._wait_for(key, lock)
        holders = self._holders.setdefault(key, {})
        holders[self._running] = max(lock, holders.get(self._running, lock))
        self._running.locks[key] = None


def open_image(image: bytes) -> sqlite3.Connection:
    sqlite = sqlite3.connect(":memory:", isolation_level=None, cached_statements=512)
    sqlite.deserialize(image)
    sqlite.execute("PRAGMA temp_store = MEMORY")
    return sqlite


def result_of(cursor: sqlite3.Cursor) -> Result:
    rows = cursor.fetchall()
    return Result(cursor.description, rows, cursor.rowcount, cursor.lastrowid)
