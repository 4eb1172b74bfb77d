"""Bringing a service's schema up to date.

A service keeps its Alembic revisions in `migrations/NNNN_name.py`, with `revision = "NNNN"`. Old pods serve
while a migration runs, so a revision may only add: drop a thing one release after the code stops using it.

A database holds two revisions. `schema_revision` is the last one applied. `alembic_version` is the oldest
whose code may open the database, and has that name because release 0.1.0 looks there. It moves only to a
revision that says `breaks_older_code = True`, so a release can be rolled back without a restore.
"""

import asyncio
import logging
import time
import zlib
from contextlib import AsyncExitStack
from pathlib import Path

import sqlalchemy as sa

from taheet_platform.database import FALLBACK_SCHEMAS, Database, UnusableDatabase, is_outage, schema_of
from taheet_platform.event_tables import SCHEMA_REVISION, table_of
from taheet_platform.logs import brief

log = logging.getLogger(__name__)

#: Building an index, or waiting for the replica that is, takes longer than a service's statements may.
STATEMENT_SECONDS = 3600
_OLDEST_CODE = sa.Table(
    "alembic_version", sa.MetaData(), sa.Column("version_num", sa.String(32), primary_key=True)
)


async def migrate(database: Database, folder: Path) -> None:
    """Apply the missing revisions in one transaction. Any number of processes may call this at once."""
    if await is_current(database, folder):
        return
    async with AsyncExitStack() as stack:
        patient = database.separate(1, STATEMENT_SECONDS)
        stack.push_async_callback(patient.close)
        connection = await stack.enter_async_context(patient.write())
        if database.is_postgres:
            schema = schema_of(database.service)
            await connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = '60s'")
            await connection.execute(sa.select(sa.func.pg_advisory_xact_lock(zlib.crc32(schema.encode()))))
            # IF NOT EXISTS would still need the right to create schemas, which a service's role may lack.
            if await connection.run_sync(_needs_schema, database.service):
                await connection.execute(sa.schema.CreateSchema(schema))
        await connection.run_sync(_upgrade, folder, database.service)


async def is_current(database: Database, folder: Path) -> bool:
    """False if revisions are missing. Raises UnusableDatabase if a later release has shut this code out."""
    known = sorted(path.name[:4] for path in folder.glob("[0-9][0-9][0-9][0-9]_*.py"))
    async with database.read() as connection:
        needed = await connection.run_sync(_stored, table_of(database.service, _OLDEST_CODE))
        applied = await connection.run_sync(_stored, table_of(database.service, SCHEMA_REVISION)) or needed
    if needed and needed not in known:
        raise UnusableDatabase(
            f"the {database.service} database is at revision {needed}, newer than this code, which knows "
            f"up to {known[-1]}. Run the release that wrote it, or restore a backup from before the upgrade"
        )
    return applied >= known[-1]


async def prepare(database: Database, folder: Path, *, apply: bool, wait_seconds: float) -> None:
    """Wait until the database answers and is current, migrating it if `apply`. Raises UnusableDatabase."""
    give_up_at = time.monotonic() + wait_seconds
    while True:
        try:
            if apply:
                await migrate(database, folder)
            if await is_current(database, folder):
                return
            problem = f"it is not migrated; run `taheet migrate {database.service}`"
        except UnusableDatabase:
            raise
        except Exception as error:
            problem = brief(error)
            if not is_outage(error):
                raise UnusableDatabase(
                    f"the {database.service} database cannot be used: {problem}"
                ) from error
        if time.monotonic() >= give_up_at:
            raise UnusableDatabase(f"the {database.service} database is not ready: {problem}")
        log.warning("waiting for the database", extra={"cause": problem})
        await asyncio.sleep(0.5)


def _needs_schema(connection: sa.Connection, service: str) -> bool:
    if sa.inspect(connection).has_schema(schema_of(service)):
        return False
    if service not in FALLBACK_SCHEMAS:
        return True
    may_create = sa.func.has_database_privilege(sa.func.current_database(), "CREATE")
    has_tables = _stored(connection, table_of(service, SCHEMA_REVISION))
    return bool(connection.scalar(sa.select(may_create))) and not has_tables


def _stored(connection: sa.Connection, table: sa.Table) -> str:
    return (sa.inspect(connection).has_table(table.name) and connection.scalar(table.select())) or ""


def _store(connection: sa.Connection, table: sa.Table, revision: str) -> None:
    table.create(connection, checkfirst=True)
    connection.execute(table.delete())
    connection.execute(table.insert().values(version_num=revision))


def _upgrade(connection: sa.Connection, folder: Path, service: str) -> None:
    # Alembic is slow to import, and a start with nothing to migrate has no need of it.
    from alembic import command
    from alembic.config import Config
    from alembic.script import ScriptDirectory

    last_applied, oldest_code = table_of(service, SCHEMA_REVISION), table_of(service, _OLDEST_CODE)
    config = Config(attributes={"connection": connection, "version_table": last_applied.name})
    config.set_main_option("path_separator", "newline")
    config.set_main_option("script_location", str(Path(__file__).with_name("alembic_env")).replace("%", "%%"))
    config.set_main_option("version_locations", str(folder).replace("%", "%%"))
    newest_first = list(ScriptDirectory.from_config(config).walk_revisions())
    applied = _stored(connection, last_applied) or _stored(connection, oldest_code)
    if applied >= newest_first[0].revision:
        return
    if applied:
        _store(connection, last_applied, applied)
    command.upgrade(config, "head")
    breaking = (each for each in newest_first if getattr(each.module, "breaks_older_code", False))
    _store(connection, oldest_code, next(breaking, newest_first[-1]).revision)
