"""The harness's `Database` on the simulated server. SQLAlchemy, with its pool, is the real one."""

import sqlite3
from collections.abc import AsyncIterator, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from functools import partial
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects.sqlite.base import SQLiteCompiler, SQLiteDialect
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine
from sqlalchemy.util import LRUCache

from taheet_platform.database import Database
from taheet_simulator.core.faults import Faults
from taheet_simulator.core.process import Process
from taheet_simulator.edges.sql.connection import Connection
from taheet_simulator.edges.sql.server import Disconnected, Mode, Server
from taheet_simulator.edges.sql.store import Lock
from taheet_table.storage import commits

POOL_SECONDS = 5
#: By `read` and `key_share` of `with_for_update`.
_LOCKS = {
    (False, False): Lock.UPDATE,
    (False, True): Lock.NO_KEY_UPDATE,
    (True, False): Lock.SHARE,
    (True, True): Lock.KEY_SHARE,
}


class _Compiler(SQLiteCompiler):
    def visit_select(self, select_stmt: Any, **options: Any) -> Any:  # type: ignore[override]
        """FOR UPDATE and its kin become a last condition, which locks each row that has met the others."""
        if (wanted := select_stmt._for_update_arg) is not None:
            lock = f"{_LOCKS[wanted.read, wanted.key_share]:d}, {wanted.skip_locked:d}"
            for table in select_stmt.get_final_froms():
                key = ", ".join(f'{table.name}."{column.name}"' for column in table.primary_key) or "rowid"
                locking: Any = sa.literal_column(f"lock_row('{table.name}', {lock}, {key})")
                met = select_stmt.whereclause
                select_stmt = select_stmt.where(locking if met is None else sa.case((met, locking)))
        return super().visit_select(select_stmt, **options)  # type: ignore[no-untyped-call]


class _Dialect(SQLiteDialect):
    driver = "simulated"
    is_async = True
    supports_statement_cache = True
    statement_compiler = _Compiler

    def is_disconnect(self, e: Any, connection: Any, cursor: Any) -> bool:
        return isinstance(e, Disconnected)

    def do_execute(self, cursor: Any, statement: str, parameters: Any, context: Any = None) -> None:
        # The journal's insert is text, one for each engine, and only PostgreSQL's names its lock.
        if "FROM workers WHERE" in statement and "FOR SHARE" in commits._APPEND_POSTGRES:
            statement = statement.replace("epoch = ?)", f"epoch = ? AND {_SHARE_WORKER})")
        cursor.execute(statement, parameters)


_SHARE_WORKER = f"lock_row('workers', {Lock.SHARE:d}, 0, worker_id)"
# One for all processes, so that a restart does not compile every statement again.
_DIALECT = _Dialect(dbapi=sqlite3)
_COMPILED: LRUCache[Any, Any] = LRUCache(2000)


@sa.event.listens_for(_DIALECT, "handle_error")
def _condemn_pool(context: sa.engine.ExceptionContext) -> None:
    """As `taheet_platform.postgres` does."""
    if isinstance(context.original_exception, TimeoutError):
        context.is_disconnect = context.invalidate_pool_on_disconnect = True


def _give_back(record: Any) -> None:
    """SQLAlchemy keeps a connection that is checked out for ever, and all that leads from it."""
    if record.fairy_ref and (checked_out := record.fairy_ref()):
        checked_out.invalidate()


class SimulatedDatabase(Database):
    """To the services it is SQLite, whose SQL they then write, but its transactions run side by side."""

    def __init__(
        self,
        server: Server,
        faults: Faults,
        process: Process,
        service: str,
        *,
        pool_size: int = 5,
        idle_transaction_ms: int = 10_000,
        statement_seconds: float = 600,
    ) -> None:
        self.service, self.is_postgres = service, False
        self._statement_seconds = statement_seconds
        self._reopen = partial(
            SimulatedDatabase, server, faults, process, service, idle_transaction_ms=idle_transaction_ms
        )

        def connect(rec: Any) -> Any:
            process.leftovers.append(partial(_give_back, rec))
            return Connection(server, faults, process, service, idle_transaction_ms / 1000, statement_seconds)

        pool = sa.AsyncAdaptedQueuePool(connect, pool_size, 0, POOL_SECONDS, use_lifo=True, dialect=_DIALECT)
        options = {"compiled_cache": _COMPILED}
        engine = sa.Engine(pool, _DIALECT, sa.make_url("sqlite://"), execution_options=options)
        self.engine = self._reader = AsyncEngine(engine)

    def separate(self, pool_size: int, statement_seconds: float | None = None) -> Database:
        return self._reopen(
            pool_size=pool_size, statement_seconds=statement_seconds or self._statement_seconds
        )

    async def run_alone(self, statement: str, parameters: Sequence[object]) -> int:
        async with self.autocommit() as connection:
            return (await connection.exec_driver_sql(statement, tuple(parameters))).rowcount

    def write(self) -> AbstractAsyncContextManager[AsyncConnection]:  # type: ignore[override]
        return self._transaction(Mode.READ_COMMITTED)

    def snapshot(self) -> AbstractAsyncContextManager[AsyncConnection]:  # type: ignore[override]
        return self._transaction(Mode.SNAPSHOT)

    @asynccontextmanager
    async def _transaction(self, mode: Mode) -> AsyncIterator[AsyncConnection]:
        async with self.engine.begin() as connection:
            pooled: Any = connection.sync_connection
            pooled.connection.dbapi_connection.mode = mode
            yield connection

    @property
    def now_ms(self) -> sa.ColumnElement[int]:
        return sa.literal_column("simulated_now_ms()", sa.BigInteger)
