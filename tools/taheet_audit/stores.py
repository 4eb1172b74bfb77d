"""Opening the services' databases: each read-only, and each as it was at one moment."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import inspect, text
from sqlalchemy.ext.asyncio import AsyncConnection

from taheet_platform.database import Database, UnusableDatabase
from taheet_platform.harness import Definition
from taheet_platform.logs import brief
from taheet_platform.migrations import is_current

SQLITE = "sqlite:///"


@asynccontextmanager
async def snapshot_of(
    service: Definition[Any], url: str, password: str = ""
) -> AsyncIterator[AsyncConnection]:
    """The moment is fixed before this yields. Raises UnusableDatabase."""
    assert service.migrations
    # SQLite would make an empty file, and an audit must leave no mark.
    if url.startswith(SQLITE) and not Path(path := url.removeprefix(SQLITE)).is_file():
        raise UnusableDatabase(f"there is no {service.name} database at {path}")
    # One snapshot waits while the others are read, for as long as that takes.
    database = Database(url, service.name, password=password, idle_transaction_ms=0)
    async with AsyncExitStack() as stack:
        stack.push_async_callback(database.close)
        try:
            current = await is_current(database, service.migrations)
        except UnusableDatabase:
            raise
        except Exception as error:
            raise UnusableDatabase(f"the {service.name} database cannot be read: {brief(error)}") from error
        if not current:
            raise UnusableDatabase(
                f"the {service.name} database is empty, older than this code, or hidden from this user"
            )
        connection = await stack.enter_async_context(database.snapshot())
        await connection.execute(
            text("SET TRANSACTION READ ONLY" if database.is_postgres else "PRAGMA query_only = ON")
        )
        await connection.run_sync(lambda sync: inspect(sync).get_table_names())
        yield connection
