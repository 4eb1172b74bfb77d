"""Statements that take any number of keys or rows, and pages in the order of a key, on both engines."""

import pytest
import sqlalchemy as sa

from taheet_platform.database import Database
from taheet_platform.paging import in_order
from taheet_platform.statements import add_new_rows, among_keys, lock_rows, write_rows

PAIRS = sa.Table(
    "pairs",
    sa.MetaData(),
    sa.Column("one", sa.Text, primary_key=True),
    sa.Column("other", sa.Text),
    sa.Column("at_ms", sa.BigInteger),
)
LATE = 2**40


@pytest.fixture
async def connection(database_url):
    database = Database(database_url, "test")
    rows = [("a", "b", LATE), ("b", "x", LATE), ("c'", "a", 1), ("d", "a", LATE + 1)]
    async with database.write() as connection:
        if database.is_postgres:
            await connection.exec_driver_sql("CREATE SCHEMA taheet_test")
        await connection.run_sync(PAIRS.create)
        await write_rows(connection, PAIRS, [dict(zip(PAIRS.c.keys(), row, strict=True)) for row in rows])
        yield connection
    await database.close()


async def test_keys_are_matched_by_a_column_and_by_an_expression(connection):
    one = sa.select(PAIRS.c.one).where(among_keys(PAIRS.c.one)).order_by(PAIRS.c.one)
    both = one.where(among_keys(PAIRS.c.other + ""))
    assert list(await connection.scalars(one, {"keys": ["c'", "a", "b", "z"]})) == ["a", "b", "c'"]
    assert list(await connection.scalars(both, {"keys": ["c'", "a", "b", "z"]})) == ["a", "c'"]
    assert list(await connection.scalars(both, {"keys": []})) == []


async def test_only_new_rows_are_added_and_named(connection):
    rows = [{"one": "a", "other": "changed"}, {"one": "e", "other": None}, {"one": "e", "other": "twice"}]
    assert await add_new_rows(connection, PAIRS, rows) == [("e",)]
    assert await add_new_rows(connection, PAIRS, []) == ()
    locked = await lock_rows(connection, PAIRS, [{"one": one, "at_ms": 0} for one in "aef"])
    assert sorted(locked) == [("a", "b", LATE), ("e", None, None), ("f", None, 0)]


@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
async def test_a_batch_of_another_length_prepares_nothing_more(connection):
    prepared = []
    for size in (2, 3, 40):
        rows = [{"one": f"{size} {number}"} for number in range(size)]
        await add_new_rows(connection, PAIRS, rows)
        await lock_rows(connection, PAIRS, rows)
        await connection.execute(PAIRS.select().where(among_keys(PAIRS.c.one)), {"keys": ["a"] * size})
        prepared.append(await connection.scalar(sa.text("SELECT count(*) FROM pg_prepared_statements")))
    assert prepared[0] == prepared[-1] > 3


async def test_a_page_begins_just_past_the_last_row_shown(connection):
    async def after(last, **order):
        query = in_order(sa.select(PAIRS.c.one), [PAIRS.c.at_ms, PAIRS.c.one], last, **order)
        return list(await connection.scalars(query))

    assert await after(None) == ["d", "b", "a", "c'"]
    assert await after((LATE, "b")) == ["a", "c'"]
    assert await after((LATE, "a"), descending=False) == ["b", "d"]
