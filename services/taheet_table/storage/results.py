"""The numbered list of real matches' results, which other services follow.

A result is numbered after its own commit, by the first reader to want it and under one lock. So a cursor
can never pass one by, and commits do not wait for each other.
"""

import asyncio

import sqlalchemy as sa

from taheet_platform.database import Database
from taheet_table.storage.schema import ARCHIVE, FEED, FEED_HEAD

PAGE = 200

_UNNUMBERED = sa.select(FEED.c.room_id).where(FEED.c.number.is_(None))
_ANY_UNNUMBERED = _UNNUMBERED.limit(1)
_NEXT_TO_NUMBER = _UNNUMBERED.order_by(FEED.c.finished_at_ms).limit(5 * PAGE)
_HEAD = sa.select(FEED_HEAD.c.number)
_LOCK_HEAD = _HEAD.with_for_update()
_NUMBER = FEED.update().where(FEED.c.room_id == sa.bindparam("id"))
_PAGE = (
    sa.select(FEED.c.number, ARCHIVE.c.result)
    .join(ARCHIVE, ARCHIVE.c.room_id == FEED.c.room_id)
    .where(FEED.c.number > sa.bindparam("after"))
    .order_by(FEED.c.number)
    .limit(PAGE)
)


class ResultList:
    def __init__(self, database: Database) -> None:
        self._database = database
        # One message wakes every follower at once, and one of them can number for all.
        self._numbering = asyncio.Lock()

    async def after(self, number: int) -> tuple[list[tuple[int, bytes]], int]:
        """A page of numbered results, and the number to go on from."""
        async with self._numbering:
            await self._number_new_results()
        async with self._database.read() as connection:
            rows, head = (await connection.execute(_PAGE, {"after": number})).all(), 0
            if not rows:
                # The list may end in removed results, which a follower must not take for a restored backup.
                head = await connection.scalar(_HEAD) or 0
                rows = (await connection.execute(_PAGE, {"after": number})).all()
        return [(row.number, row.result) for row in rows], rows[-1].number if rows else max(number, head)

    async def _number_new_results(self) -> None:
        async with self._database.read() as connection:
            if await connection.scalar(_ANY_UNNUMBERED) is None:
                return
        async with self._database.write() as connection:
            head = await connection.scalar(_LOCK_HEAD) or 0
            room_ids = (await connection.scalars(_NEXT_TO_NUMBER)).all()
            if numbered := [{"id": id, "number": number} for number, id in enumerate(room_ids, head + 1)]:
                await connection.execute(_NUMBER, numbered)
                await connection.execute(FEED_HEAD.update(), {"number": head + len(numbered)})
