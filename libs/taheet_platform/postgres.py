"""Connections to PostgreSQL that outlast a failover, directly or through a pooler in session mode.

After a failover the old connections may say nothing more, whether or not TCP still acknowledges. So every
statement has a deadline on this side, and one that passes it condemns the whole pool: waiting out each dead
connection in turn would take minutes.
"""

import asyncio
import ssl
import time
from collections.abc import Mapping, Sequence
from contextlib import AsyncExitStack
from typing import Any

import asyncpg
import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from taheet_platform.postgres_url import UnusableDatabase, read_url
from taheet_platform.sockets import give_up_on_silence

CLOSE_SECONDS = 0.5
POOLER_PROBES = 4
#: Proxies close connections that have been idle for minutes, as those at the bottom of a pool are.
LONG_IDLE_SECONDS = 30
#: A host that has not answered after this is still waited for, while the next is tried beside it.
NEXT_HOST_SECONDS = 0.5
_DEMOTED = "25006"
_HOST_IS_AWAY = (
    OSError,
    asyncpg.PostgresConnectionError,
    asyncpg.OperatorInterventionError,
    asyncpg.InsufficientResourcesError,
)
# The server too must give up a client that was cut off, or its session would hold a place for hours.
_SERVER_GIVES_UP = {
    "tcp_keepalives_idle": "10",
    "tcp_keepalives_interval": "2",
    "tcp_keepalives_count": "5",
    "tcp_user_timeout": "20000",
}


class _Connection(asyncpg.Connection):  # type: ignore[misc]
    _committing = False

    async def execute(self, query: str, *args: object, timeout: float | None = None) -> Any:
        self._committing = query.startswith("COMMIT")
        return await super().execute(query, *args, timeout=timeout)

    async def count_rows(self, statement: str, parameters: Sequence[object]) -> int:
        try:
            status = await self.execute(statement, *parameters)
        except asyncpg.PostgresError as error:
            error.detail = None  # It can quote the row.
            raise
        except (asyncpg.InterfaceError, asyncpg.InternalClientError) as error:
            if self.is_closed():
                raise ConnectionError("the connection is closed") from error
            raise
        return int(status.rpartition(" ")[2])

    def _cancel_current_command(self, *waiters: object) -> None:
        """A statement that may be committing is abandoned, and never cancelled.

        Cancelled while it waits for a synchronous standby, a commit becomes visible to everyone though the
        standby lacks it. Abandoned, it stays hidden, and keeps its locks, until the standby has it.
        """
        if self.is_in_transaction() and not self._committing:
            super()._cancel_current_command(*waiters)
        else:
            asyncio.get_running_loop().call_soon(self.terminate)

    async def close(self, *, timeout: float | None = None) -> None:
        """A server that has gone silent is not worth a long goodbye."""
        await super().close(timeout=CLOSE_SECONDS)


def _discard(attempt: asyncio.Task[Any]) -> None:
    if not attempt.cancelled() and attempt.exception() is None:
        attempt.result().terminate()


class Connector:
    """Tries the URL's hosts, starting with the one that last answered."""

    def __init__(self, url: str, password: str = "", statement_seconds: float = 600) -> None:
        self._url = read_url(url)
        self._candidates = list(self._url.candidates)
        self._password = password or None
        self._statement_seconds = statement_seconds
        self._pooling_checked = False

    async def connect(self, session: Mapping[str, str]) -> Any:
        """An asyncpg connection with these settings. Raises UnusableDatabase for what waiting cannot mend."""
        connection = await self._open()
        try:
            await self._refuse_shared_sessions(connection)
            # Not as start-up parameters, most of which PgBouncer refuses.
            name = f"{self._url.application_name} {session.get('application_name', '')}".strip()
            # This ends an abandoned statement, and does not apply to a commit's wait for the standby.
            limit = {"statement_timeout": f"{min(self._statement_seconds + 1, 2_000_000) * 1000:.0f}"}
            settings = {**_SERVER_GIVES_UP, **limit, **session, "application_name": name}
            await connection.execute(
                "SELECT set_config(name, value, false) FROM unnest($1::text[], $2::text[]) AS s(name, value)",
                list(settings),
                list(settings.values()),
            )
        except BaseException:
            connection.terminate()
            raise
        return connection

    async def _open(self, **options: object) -> Any:
        failure: Exception = ConnectionError("the URL names no host")
        untried, trying = list(self._candidates), dict[asyncio.Task[Any], str]()
        try:
            while untried or trying:
                if untried:
                    candidate = untried.pop(0)
                    trying[asyncio.create_task(self._open_at(candidate, options))] = candidate
                patience = NEXT_HOST_SECONDS if untried else None
                await asyncio.wait(trying, timeout=patience, return_when=asyncio.FIRST_COMPLETED)
                for attempt in [each for each in trying if each.done()]:
                    candidate = trying.pop(attempt)
                    try:
                        connection = attempt.result()
                    except _HOST_IS_AWAY as error:
                        failure = error
                    else:
                        self._candidates.sort(key=candidate.__ne__)
                        return connection
        finally:
            for attempt in trying:
                attempt.cancel()
                attempt.add_done_callback(_discard)
        raise failure

    async def _open_at(self, candidate: str, options: Mapping[str, object]) -> Any:
        try:
            connection = await asyncpg.connect(
                candidate,
                password=self._password,
                timeout=self._url.connect_seconds,
                command_timeout=self._statement_seconds,
                connection_class=_Connection,
                **options,
            )
        except ssl.SSLCertVerificationError as error:
            raise UnusableDatabase(
                f"the database's certificate is not trusted ({error.verify_message}): check the host and "
                "sslrootcert, which channel_binding=require also needs for a private authority"
            ) from None
        except (asyncpg.ClientConfigurationError, ValueError) as error:
            raise UnusableDatabase(f"the database URL cannot be used: {error}") from None
        except asyncpg.TargetServerAttributeNotMatched:
            raise ConnectionError("no host is what target_session_attrs asks for") from None
        # asyncpg has no options for these, and no public way to its socket.
        give_up_on_silence(connection._transport.get_extra_info("socket"), self._url.socket_limits)
        return connection

    async def _refuse_shared_sessions(self, connection: Any) -> None:
        """A pooler gives its clients process ids of its own. In transaction mode they also share backends."""
        direct = f"SELECT WHERE pg_backend_pid() = {connection.get_server_pid():d}"
        if self._pooling_checked or await connection.execute(direct) == "SELECT 1":
            self._pooling_checked = True
            return
        async with AsyncExitStack() as stack:
            first, second = probes = [await self._open(statement_cache_size=0) for _ in range(2)]
            for probe in probes:
                stack.callback(probe.terminate)
            seen = {
                (probe is first, await probe.fetchval("SELECT pg_backend_pid()"))
                for probe in (first, first, second) * POOLER_PROBES
            }
        if not len(seen) == len({backend for _, backend in seen}) == 2:
            raise UnusableDatabase(
                "the database URL leads to a pooler in transaction or statement mode, which loses "
                "settings and prepared statements: use pool_mode=session, or the server's own address"
            )
        self._pooling_checked = True


def postgres_engine(
    connector: Connector, session: Mapping[str, str], options: Mapping[str, Any]
) -> AsyncEngine:
    engine = create_async_engine(
        "postgresql+asyncpg://", async_creator=lambda: connector.connect(session), **options
    )

    @sa.event.listens_for(engine.sync_engine, "handle_error")
    def condemn_pool(context: sa.engine.ExceptionContext) -> None:
        error = context.original_exception
        if isinstance(error, TimeoutError) or getattr(error, "sqlstate", None) == _DEMOTED:
            context.is_disconnect = context.invalidate_pool_on_disconnect = True

    @sa.event.listens_for(engine.sync_engine, "checkin")
    def note_idle(_connection: object, record: sa.pool.ConnectionPoolEntry) -> None:
        record.info["idle_since"] = time.monotonic()

    @sa.event.listens_for(engine.sync_engine, "checkout")
    def replace_if_timed_out(connection: Any, record: sa.pool.ConnectionPoolEntry, _proxy: object) -> None:
        # One in steady use must fail instead: that is how a table worker learns to read its rooms again.
        closed = connection.driver_connection.is_closed()
        if closed and time.monotonic() - record.info.get("idle_since", 0) > LONG_IDLE_SECONDS:
            raise sa.exc.DisconnectionError("the connection was closed while it was idle")

    return engine
