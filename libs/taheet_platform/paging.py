"""Page sizes, and page tokens that hold the sort key of the last row shown."""

import base64
import json
import math
from collections.abc import Sequence
from typing import Any, TypeVar

import sqlalchemy as sa

from taheet_platform.refusals import invalid

DEFAULT_PAGE_SIZE = 20
MAX_PAGE_SIZE = 100

Query = TypeVar("Query", bound=sa.Select[*tuple[Any, ...]])


def page_size(asked: int) -> int:
    if asked < 0:
        raise invalid("page_size", "must not be negative")
    return min(asked or DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE)


def page_token(*key: int | float | str) -> str:
    return base64.urlsafe_b64encode(json.dumps(key, separators=(",", ":")).encode()).decode()


def read_page_token(token: str, *types: type) -> tuple[Any, ...] | None:
    """The key that `page_token` was given, or None for the first page."""
    if not token:
        return None
    try:
        key = json.loads(base64.urlsafe_b64decode(token[:512]))
    except ValueError:
        key = None
    if (
        not isinstance(key, list)
        or [type(part) for part in key] != list(types)
        or not all(map(_storable, key))
    ):
        raise invalid("page_token", "is not one that this list gave out")
    return tuple(key)


def _storable(part: int | float | str) -> bool:
    if isinstance(part, str):
        return part.isprintable()
    return abs(part) < 2**63 and math.isfinite(part)


def in_order(
    query: Query,
    key: Sequence[sa.ColumnElement[Any]],
    last: Sequence[int | str] | None,
    *,
    descending: bool = True,
) -> Query:
    """Sorted by `key`, which tells all rows apart, and from just past the row that had the values `last`."""
    if last is not None:
        row = sa.tuple_(*key)
        edge = sa.tuple_(*(sa.literal(it, sa.Text if isinstance(it, str) else sa.BigInteger) for it in last))
        query = query.where(row < edge if descending else row > edge)
    return query.order_by(*(column.desc() if descending else column for column in key))


def read_cursor(cursor: str) -> int:
    """How far a follower has read in a numbered list of facts."""
    if cursor and not (cursor.isascii() and cursor.isdigit() and len(cursor) < 19):
        raise invalid("cursor", "is not one that this list gave out")
    return int(cursor or 0)
