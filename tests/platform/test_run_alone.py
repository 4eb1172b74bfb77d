"""The statement that goes straight to the driver must fail as safely as any other."""

import asyncio
import sqlite3
from contextlib import asynccontextmanager, closing

import pytest

from taheet_platform.database import Database, is_outage


@asynccontextmanager
async def with_notes(url):
    database = Database(url, "economy", pool_size=1)
    name, mark = ("public.notes", "$1") if database.is_postgres else ("notes", "?")
    try:
        async with database.write() as connection:
            await connection.exec_driver_sql(f"CREATE TABLE {name} (n int, CONSTRAINT small CHECK (n < 100))")
        yield database, f"INSERT INTO {name} SELECT CAST({mark} AS int) UNION ALL SELECT 0", name
    finally:
        await database.close()


async def stored(database, name):
    other = database.separate(1)
    async with other.read() as connection:
        found = (await connection.exec_driver_sql(f"SELECT n FROM {name} WHERE n > 0")).scalars().all()
    await other.close()
    return sorted(found)


async def test_it_commits_and_counts_and_a_refused_row_is_not_quoted(database_url):
    async with with_notes(database_url) as (database, insert, name):
        assert await database.run_alone(insert, (1,)) == 2
        with pytest.raises(Exception, match="small") as caught:
            await database.run_alone(insert, (4711,))
        assert not is_outage(caught.value) and "4711" not in str(caught.value)
        assert await database.run_alone(insert, (2,)) == 2
        assert await stored(database, name) == [1, 2]


async def test_a_connection_that_the_server_has_ended_is_an_outage_and_is_replaced(postgres_url):
    async with with_notes(postgres_url) as (database, insert, name):
        other = database.separate(1)
        async with other.read() as connection:
            await connection.exec_driver_sql(
                "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity "
                "WHERE datname = current_database() AND pid <> pg_backend_pid()"
            )
        await other.close()
        with pytest.raises(Exception) as caught:
            await database.run_alone(insert, (1,))
        assert is_outage(caught.value)
        await database.run_alone(insert, (2,))
        assert await stored(database, name) == [2]


async def test_one_that_is_cancelled_while_sqlite_is_locked_gives_its_place_in_the_pool_back(tmp_path):
    async with with_notes(f"sqlite:///{tmp_path / 'notes.db'}") as (database, insert, name):
        with closing(sqlite3.connect(tmp_path / "notes.db", isolation_level=None)) as rival:
            rival.execute("BEGIN IMMEDIATE")
            waiting = asyncio.create_task(database.run_alone(insert, (1,)))
            await asyncio.sleep(0.1)
            waiting.cancel()
            await asyncio.sleep(0.1)
        with pytest.raises(asyncio.CancelledError):
            await waiting
        await database.run_alone(insert, (2,))
        assert 2 in await stored(database, name)
