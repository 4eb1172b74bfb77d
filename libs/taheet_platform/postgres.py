"""Connections to PostgreSQL that outlast a failover, directly or through a pooler in session mode.

After a failover the old connections may say nothing more, whether or not TCP still acknowledges. So every
statement has a deadline on this side, and one that passes it condemns the whole pool: waiting out each dead
connection in turn would take minutes.
"""

import ssl
from collections.abc import Mapping
from contextlib import AsyncExitStack
from typing import Any

import asyncpg
import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from taheet_platform.postgres_url import UnusableDatabase, read_url

CLOSE_SECONDS = 0.5
POOLER_PROBES = 4
_DEMOTED = "25006"


class _Connection(asyncpg.Connection):  # type: ignore[misc]
    async def close(self, *, timeout: float | None = None) -> None:
        """A server that has gone silent is not worth a long goodbye."""
        await super().close(timeout=CLOSE_SECONDS)


class Connector:
    """Tries the URL's hosts in turn, starting with the one that last answered."""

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
            settings = {**session, "application_name": name}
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
        for candidate in list(self._candidates):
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
                failure = ConnectionError("no host is what target_session_attrs asks for")
            except (OSError, asyncpg.CannotConnectNowError) as error:
                failure = error
            else:
                self._candidates.sort(key=lambda other: other != candidate)
                self._tune(connection)
                return connection
        raise failure

    def _tune(self, connection: Any) -> None:
        # asyncpg has no options for these, and no public way to its socket.
        opened = connection._transport.get_extra_info("socket")
        if not isinstance(opened.getpeername(), str):
            for option in self._url.socket_options:
                opened.setsockopt(*option)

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

    return engine
