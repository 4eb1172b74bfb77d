"""The order of every paged list here: newest first, and by id among equals."""

from typing import Any, TypeVar

import sqlalchemy as sa

Query = TypeVar("Query", bound=sa.Select[*tuple[Any, ...]])


def newest_first(
    query: Query, time: sa.ColumnElement[int], row_id: sa.ColumnElement[str], before: tuple[int, str] | None
) -> Query:
    """From below the key `before`."""
    if before is not None:
        key = sa.tuple_(sa.literal(before[0], sa.BigInteger), sa.literal(before[1]))
        query = query.where(sa.tuple_(time, row_id) < key)
    return query.order_by(time.desc(), row_id.desc())
