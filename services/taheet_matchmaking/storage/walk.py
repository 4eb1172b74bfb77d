"""Reading many rows a page at a time, so that periodic work costs the same however many there are."""

from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from taheet_matchmaking.storage.store import Store
from taheet_matchmaking.storage.transaction import Row

#: A time and an id.
Position = tuple[int, str]
START: Position = (-1, "")


class Walk:
    """Goes round and round a query's rows, in the order of a time and an id that it selects."""

    def __init__(
        self, store: Store, query: sa.Select[Any], time: sa.Column[int], key: sa.Column[str], page_size: int
    ) -> None:
        after_ms, after_key = (
            sa.bindparam("after_ms", type_=sa.BigInteger),
            sa.bindparam("after_key", type_=sa.Text),
        )
        after = (time >= after_ms) & (sa.tuple_(time, key) > sa.tuple_(after_ms, after_key))
        self._store = store
        self._query = query.where(after).order_by(time, key).limit(page_size)
        self._names = (time.name, key.name)
        self._page_size = page_size
        self._position: Position | None = None

    @property
    def lap_done(self) -> bool:
        """The last step read the last row."""
        return self._position is None

    async def page(self, after: Position = START) -> tuple[Sequence[Row], Position | None]:
        """One page and, if it is full, where the next begins."""
        rows = await self._store.read(self._query, after_ms=after[0], after_key=after[1])
        if len(rows) < self._page_size:
            return rows, None
        return rows, (getattr(rows[-1], self._names[0]), getattr(rows[-1], self._names[1]))

    async def step(self, start: Position = START) -> Sequence[Row]:
        """The next page of the lap, leaving out what comes before `start`."""
        rows, self._position = await self.page(max(start, self._position or start))
        return rows

    def rewind(self) -> None:
        self._position = None
