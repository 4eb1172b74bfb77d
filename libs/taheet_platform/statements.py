"""Statements whose text is the same for any number of keys or rows.

With a parameter for each key, every length of a batch would be rendered, prepared and planned anew, and
each connection would keep megabytes of such plans.
"""

import json
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql
from sqlalchemy.ext.asyncio import AsyncConnection
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

from taheet_platform.database import Database, upsert

AnyRow = sa.Row[*tuple[Any, ...]]
#: Each by its columns' names, and all with the same columns.
Rows = Sequence[Mapping[str, object]]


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
    if compiler.dialect.name != "postgresql":
        return f"{column} IN (SELECT value FROM json_each({keys}))"
    if isinstance(next(iter(element.clauses)), sa.BinaryExpression):
        # No index serves it. ANY would go through all the keys for each row, where a subquery is hashed.
        return f"({column}) IN (SELECT unnest({keys}::text[]))"
    return f"{column} = ANY({keys}::text[])"


_KEYS = sa.bindparam("keys", type_=_Keys())


def among_keys(column: sa.ColumnElement[str]) -> sa.ColumnElement[bool]:
    """The column holds one of the strings in the parameter `keys`."""
    return _Among(column, _KEYS)


async def write_rows(
    connection: AsyncConnection, table: sa.Table, rows: Rows, or_update: tuple[str, ...] = ()
) -> None:
    """Add the rows in one statement. Given some columns, a row that is there already has those changed."""
    if rows:
        await _insert(connection, table, rows, _Clauses(or_update=or_update))


async def add_new_rows(connection: AsyncConnection, table: sa.Table, rows: Rows) -> Sequence[AnyRow]:
    """Add those that break no unique index, in the order given, and return their primary keys."""
    clauses = _Clauses(or_skip=True, returning=tuple(table.primary_key.columns.keys()))
    return (await _insert(connection, table, rows, clauses)).all() if rows else ()


async def lock_rows(connection: AsyncConnection, table: sa.Table, blanks: Rows) -> Sequence[AnyRow]:
    """The rows that have these rows' primary keys, as the last commit left them, locked in the order given.

    A blank is added where there is none, so a row that does not exist yet is locked as surely as any.
    """
    clauses = _Clauses(or_update=tuple(table.primary_key.columns.keys()), returning=tuple(table.c.keys()))
    return (await _insert(connection, table, blanks, clauses)).all() if blanks else ()


class _Clauses(NamedTuple):
    or_update: tuple[str, ...] = ()
    or_skip: bool = False
    returning: tuple[str, ...] = ()


async def _insert(
    connection: AsyncConnection, table: sa.Table, rows: Rows, clauses: _Clauses
) -> sa.CursorResult[*tuple[Any, ...]]:
    if connection.dialect.name != "postgresql":
        return await connection.execute(_inserting(table, (), clauses), rows)
    arrays = {f"each_{name}": [row[name] for row in rows] for name in rows[0]}
    return await connection.execute(_inserting(table, tuple(rows[0]), clauses), arrays)


@cache
def _inserting(table: sa.Table, from_arrays: tuple[str, ...], clauses: _Clauses) -> sa.Insert:
    """PostgreSQL takes an array for each of the columns `from_arrays`, and SQLite takes the rows."""
    insert = upsert(table, on_postgres=bool(from_arrays))
    if from_arrays:
        arrays = (
            sa.bindparam(f"each_{name}", type_=postgresql.ARRAY(table.c[name].type, dimensions=1))
            for name in from_arrays
        )
        insert = insert.from_select(from_arrays, sa.select(*map(sa.func.unnest, arrays)))
    if clauses.or_update:
        changes = {name: insert.excluded[name] for name in clauses.or_update}
        insert = insert.on_conflict_do_update(index_elements=[*table.primary_key], set_=changes)
    elif clauses.or_skip:
        insert = insert.on_conflict_do_nothing()
    return insert.returning(*table.c[clauses.returning]) if clauses.returning else insert


async def keep_to_indexes(database: Database) -> None:
    """PostgreSQL keeps a prepared statement's plan until the table is next analysed.

    One made while the table was small reads all of it, and would go on doing so through a rush of players.
    """
    if database.is_postgres:

        @sa.event.listens_for(database.engine.sync_engine, "connect")
        def configure(connection: Any, _record: object) -> None:
            connection.run_async(lambda driver: driver.execute("SET enable_seqscan = off"))

        await database.engine.dispose()
