"""Connections to a SQLite file.

aiosqlite hands every call to the connection's thread, and waking that thread costs more than most statements
do. So the calls that can neither wait nor touch the file are made where they stand.
"""

import sqlite3
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import aiosqlite
from sqlalchemy import URL
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

BUSY_SECONDS = 5
# FULL syncs the log at every commit, so what was acknowledged survives a power cut.
_PRAGMAS = "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA foreign_keys=ON"


class _Connection(aiosqlite.Connection):
    # A cancelled call goes on in the thread, which is known to be free only once a later call has returned.
    _thread_busy = False

    async def _execute(self, fn: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        if not self._thread_busy and self._is_instant(fn):
            return fn(*args, **kwargs)
        self._thread_busy = True
        result = await super()._execute(fn, *args, **kwargs)  # type: ignore[no-untyped-call]
        self._thread_busy = False
        return result

    def _is_instant(self, fn: Any) -> bool:
        if isinstance(getattr(fn, "__self__", None), sqlite3.Cursor):
            return bool(fn.__name__ == "close")
        if fn in (self._conn.commit, self._conn.rollback):
            return not self._conn.in_transaction
        return bool(fn == self._conn.cursor)


def _open(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(path, BUSY_SECONDS, isolation_level=None, check_same_thread=False)
    connection.executescript(_PRAGMAS)
    return connection


def sqlite_engine(path: Path, options: Mapping[str, Any]) -> AsyncEngine:
    async def connect() -> aiosqlite.Connection:
        connection = _Connection(partial(_open, path), iter_chunk_size=64)
        connection._thread.daemon = True  # A pool that was never closed must not keep its process alive.
        return await connection

    url = URL.create("sqlite+aiosqlite", database=str(path))
    return create_async_engine(url, async_creator=connect, **options)
