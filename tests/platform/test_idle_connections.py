"""A connection that the other end has closed while it lay in the pool."""

import asyncpg
import pytest
import sqlalchemy as sa
from tests.support.waiting import eventually

from taheet_platform import postgres
from taheet_platform.database import Database, is_outage


@pytest.fixture
async def cut_off(postgres_url):
    database = Database(postgres_url, "test", pool_size=1)
    async with database.read() as connection:
        driver = (await connection.get_raw_connection()).driver_connection
    other = await asyncpg.connect(postgres_url)
    await other.execute("SELECT pg_terminate_backend($1)", driver.get_server_pid())
    await other.close()
    await eventually(driver.is_closed)
    yield database
    await database.close()


async def test_one_that_was_idle_for_long_is_replaced_and_no_call_fails(cut_off, monkeypatch):
    monkeypatch.setattr(postgres, "LONG_IDLE_SECONDS", 0)
    async with cut_off.read() as connection:
        assert await connection.scalar(sa.select(1)) == 1


async def test_one_in_steady_use_fails_its_next_call_as_an_outage(cut_off, monkeypatch):
    monkeypatch.setattr(postgres, "LONG_IDLE_SECONDS", 3600)
    with pytest.raises(sa.exc.DBAPIError) as failed:
        await cut_off.ping()
    assert is_outage(failed.value)
    await cut_off.ping()
