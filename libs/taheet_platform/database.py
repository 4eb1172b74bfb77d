"""One service's database: a SQLite file, or a schema of its own in PostgreSQL."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from functools import partial
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.asyncio import AsyncConnection
from sqlalchemy.util import greenlet_spawn

from taheet_platform.postgres_url import UnusableDatabase as UnusableDatabase
from taheet_platform.refusals import Refusal
from taheet_platform.sqlite import sqlite_engine

# SQLite numbers rows by itself only in a column whose type is spelled INTEGER.
SERIAL = sa.BigInteger().with_variant(sa.Integer(), "sqlite")

# Lost connections, deadlocks, exhausted resources, shutdowns, lock and idle timeouts, a demoted primary.
_PASSING_SQLSTATES = ("08", "40", "53", "57", "55P03", "25P03", "25006")
_PASSING_SQLITE_CODES = (
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_LOCKED,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
)

# PostgreSQL's idle timeout starts only when a client has finished a request. A process paused while it
# prepares a statement has not, so its session counts as active, and would keep its locks for ever.
_END_STALLED_SESSIONS = """
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE datname = current_database() AND usename = current_user
        AND application_name = current_setting('application_name')
        AND state = 'active' AND wait_event = 'ClientRead'
        AND now() - state_change > current_setting('idle_in_transaction_session_timeout')::interval
"""

#: Where an installation has a role for each service, none of them may make a schema, and a service that is
#: newer than the installation has neither. It then borrows an older service's role, and keeps its tables in
#: that one's schema until it gets its own. So all its tables, the platform's too, have its name as a prefix.
FALLBACK_SCHEMAS = {"social": "taheet_ranking"}


def schema_of(service: str) -> str:
    return f"taheet_{service}"


def upsert(table: sa.Table, *, on_postgres: bool) -> postgresql.Insert | sqlite.Insert:
    """An INSERT that has `on_conflict_do_nothing` and `on_conflict_do_update`."""
    return postgresql.insert(table) if on_postgres else sqlite.insert(table)


def is_outage(error: BaseException) -> bool:
    """Whether the same work may succeed later: something was away or busy, and the work itself is not
    at fault.
    """
    if isinstance(error, Refusal):
        return error.retryable
    if isinstance(error, UnusableDatabase):
        # A start is refused for it; a running service has met a change that somebody can undo.
        return True
    if isinstance(error, OSError | sa.exc.TimeoutError | sa.exc.InterfaceError):
        return True
    if getattr(error, "connection_invalidated", False):
        return True
    cause = getattr(error, "orig", None) or error
    if (getattr(cause, "sqlite_errorcode", 0) & 0xFF) in _PASSING_SQLITE_CODES:
        return True
    return str(getattr(cause, "sqlstate", "")).startswith(_PASSING_SQLSTATES)


class Database:
    """On PostgreSQL, `idle_transaction_ms` bounds how long a paused process can hold locks, and a statement
    with no answer after `statement_seconds` raises TimeoutError.
    """

    def __init__(
        self,
        url: str,
        service: str,
        *,
        password: str = "",
        pool_size: int = 5,
        idle_transaction_ms: int = 10_000,
        statement_seconds: float = 600,
    ) -> None:
        self.service = service
        self._statement_seconds = statement_seconds
        self._again = partial(
            Database, url, service, password=password, idle_transaction_ms=idle_transaction_ms
        )
        scheme, separator, rest = url.strip().partition("://")
        self.is_postgres = scheme.partition("+")[0] in ("postgresql", "postgres")
        # Statements carry cards and password hashes, which must stay out of error messages.
        options = {"pool_size": pool_size, "max_overflow": 0, "pool_timeout": 5, "hide_parameters": True}
        # Each connection has caches of its own on the server, so the fewer that are in use, the better.
        options["pool_use_lifo"] = True
        if self.is_postgres:
            from taheet_platform.postgres import Connector, postgres_engine

            session = {
                "search_path": ",".join(filter(None, (schema_of(service), FALLBACK_SCHEMAS.get(service)))),
                "application_name": schema_of(service),
                "idle_in_transaction_session_timeout": str(idle_transaction_ms),
                "jit": "off",
            }
            self.engine = postgres_engine(Connector(url, password, statement_seconds), session, options)
            self._reader = self.engine.execution_options(isolation_level="AUTOCOMMIT")
        elif separator and scheme.partition("+")[0] == "sqlite" and rest.startswith("/") and rest[1:]:
            self.engine = self._reader = sqlite_engine(Path(rest[1:]), options)
        else:
            raise UnusableDatabase("the database URL must be sqlite:///PATH or postgresql://USER@HOST/NAME")
        # Writers of one process queue here, because SQLite's own way to wait is to sleep and look again.
        self._sqlite_writer = asyncio.Lock()

    def separate(self, pool_size: int, statement_seconds: float | None = None) -> "Database":
        """The same database through another pool."""
        other = self._again(
            pool_size=pool_size, statement_seconds=statement_seconds or self._statement_seconds
        )
        other._sqlite_writer = self._sqlite_writer
        return other

    def read(self) -> AbstractAsyncContextManager[AsyncConnection]:
        """A connection for queries that each stand alone."""
        return self._reader.connect()

    def autocommit(self) -> AbstractAsyncContextManager[AsyncConnection]:
        """A connection for writes that each commit by themselves, in one round trip."""
        return self._reader.connect()

    async def run_alone(self, statement: str, parameters: Sequence[object]) -> int:
        """Commit one INSERT, UPDATE or DELETE, given in the driver's own SQL, and count its rows.

        For the hottest statement only: SQLAlchemy's layers cost more than the rest of the round trip.
        """
        pooled = await self.engine.raw_connection()
        driver: Any = pooled.driver_connection
        try:
            if self.is_postgres:
                return int(await driver.count_rows(statement, parameters))
            return int((await driver.execute(statement, parameters)).rowcount)
        except BaseException:
            await greenlet_spawn(pooled.invalidate)
            raise
        finally:
            await greenlet_spawn(pooled.close)

    @asynccontextmanager
    async def snapshot(self) -> AsyncIterator[AsyncConnection]:
        """Several reads that see one moment."""
        async with self.engine.connect() as connection:
            if self.is_postgres:
                await connection.execution_options(isolation_level="REPEATABLE READ")
            else:
                await connection.exec_driver_sql("BEGIN")
            yield connection

    @asynccontextmanager
    async def write(self) -> AsyncIterator[AsyncConnection]:
        """One transaction, committed unless the block raises. Call no other service inside it.

        PostgreSQL runs it at READ COMMITTED, so lock the rows that a decision rests on (`with_for_update`).
        SQLite ignores those locks and runs one writer at a time.
        """
        if self.is_postgres:
            async with self.engine.begin() as connection:
                yield connection
        else:
            async with self._sqlite_writer, self.engine.begin() as connection:
                await connection.exec_driver_sql("BEGIN IMMEDIATE")
                yield connection

    def insert(self, table: sa.Table) -> postgresql.Insert | sqlite.Insert:
        """`upsert` for this database's engine."""
        return upsert(table, on_postgres=self.is_postgres)

    @property
    def now_ms(self) -> sa.ColumnElement[int]:
        """The database's own clock, which all replicas share, as an SQL expression."""
        if self.is_postgres:
            return sa.literal_column("(extract(epoch FROM clock_timestamp()) * 1000)::bigint", sa.BigInteger)
        return sa.literal_column("CAST((julianday('now') - 2440587.5) * 86400000 AS INTEGER)", sa.BigInteger)

    async def ping(self) -> None:
        async with self.read() as connection:
            await connection.exec_driver_sql("SELECT 1")

    async def end_stalled_sessions(self) -> None:
        """Free the locks of this service's replicas that were paused where the idle timeout cannot see."""
        if self.is_postgres:
            async with self.read() as connection:
                await connection.exec_driver_sql(_END_STALLED_SESSIONS)

    async def close(self) -> None:
        await self.engine.dispose()
