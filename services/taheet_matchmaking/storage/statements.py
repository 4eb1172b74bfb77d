"""Statements whose text is the same for any number of keys or rows.

With a parameter for each key, every length of a batch would be rendered, prepared and planned anew.
"""

import json
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.asyncio import AsyncConnection
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

from taheet_platform.database import Database


class _Keys(sa.TypeDecorator[Collection[str]]):
    impl = sa.types.NullType
    cache_ok = True

    def process_bind_param(self, value: Collection[str] | None, dialect: sa.Dialect) -> object:
        keys = [*(value or ())]
        return keys if dialect.name == "postgresql" else json.dumps(keys)


class _Among(FunctionElement[bool]):
    inherit_cache = True


@compiles(_Among)
def _write_among(element: _Among, compiler: SQLCompiler, **options: Any) -> str:
    column, keys = (compiler.process(each, **options) for each in element.clauses)
    if compiler.dialect.name == "postgresql":
        return f"{column} = ANY({keys}::text[])"
    return f"{column} IN (SELECT value FROM json_each({keys}))"


_KEYS = sa.bindparam("keys", type_=_Keys())


def among_keys(column: sa.ColumnElement[str]) -> sa.ColumnElement[bool]:
    """The column holds one of the strings in the parameter `keys`."""
    return _Among(column, _KEYS)


async def write_rows(
    connection: AsyncConnection,
    table: sa.Table,
    rows: Sequence[Mapping[str, object]],
    or_update: tuple[str, ...] = (),
) -> None:
    """Add the rows in one statement. Given some columns, a row that is there already has those changed."""
    if not rows:
        return
    if connection.dialect.name == "postgresql":
        arrays = {f"each_{name}": [row[name] for row in rows] for name in table.c.keys()}  # noqa: SIM118
        await connection.execute(_insert(table, or_update, from_arrays=True), arrays)
    else:
        await connection.execute(_insert(table, or_update, from_arrays=False), rows)


@cache
def _insert(table: sa.Table, or_update: tuple[str, ...], *, from_arrays: bool) -> sa.Insert:
    insert: postgresql.Insert | sqlite.Insert = sqlite.insert(table)
    if from_arrays:
        arrays = (
            sa.bindparam(f"each_{each.name}", type_=postgresql.ARRAY(each.type, dimensions=1))
            for each in table.c
        )
        insert = postgresql.insert(table).from_select([*table.c], sa.select(*map(sa.func.unnest, arrays)))
    if not or_update:
        return insert
    changes = {name: insert.excluded[name] for name in or_update}
    return insert.on_conflict_do_update(index_elements=[*table.primary_key], set_=changes)


async def keep_to_indexes(database: Database) -> None:
    """PostgreSQL keeps a prepared statement's plan until the table is next analysed.

    One made while the table was small reads all of it, and would go on doing so through a rush of players.
    """
    if database.is_postgres:

        @sa.event.listens_for(database.engine.sync_engine, "connect")
        def configure(connection: Any, _record: object) -> None:
            connection.run_async(lambda driver: driver.execute("SET enable_seqscan = off"))

        await database.engine.dispose()
