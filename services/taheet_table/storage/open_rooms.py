"""Open rooms as history sees them. It leaves orders in their rows, for their owners to find."""

from collections.abc import Callable
from typing import NamedTuple

import sqlalchemy as sa

from taheet_match.commands import Deal
from taheet_match.kinds import RoomKind
from taheet_platform.database import Database
from taheet_platform.paging import in_order
from taheet_table.storage.schema import IS_OPEN, JOURNAL, ROOMS

_OF_ROOM = JOURNAL.c.room_id == ROOMS.c.room_id
_LISTED = sa.select(
    *ROOMS.c["room_id", "kind", "terms", "opened_at_ms"],
    ROOMS.c.void_action_id.is_not(None),
    sa.select(sa.func.count()).where(_OF_ROOM, JOURNAL.c.line.endswith(f" {Deal.verb}")).scalar_subquery(),
    sa.select(JOURNAL.c.line).where(_OF_ROOM).order_by(JOURNAL.c.number.desc()).limit(1).scalar_subquery(),
).where(IS_OPEN)


class OpenRoom(NamedTuple):
    room_id: str
    kind: str
    terms: str
    opened_at_ms: int
    voiding: bool
    stages_dealt: int
    last_line: str | None


class OpenRooms:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def page(
        self, kind: RoomKind | None, player_id: str, before: tuple[int, str] | None, count: int
    ) -> list[OpenRoom]:
        """Newest first, from below the key `before`."""
        query = _LISTED
        if kind is not None:
            query = query.where(ROOMS.c.kind == kind.value)
        if player_id:
            query = query.where(_seats(player_id))
        query = in_order(query, [ROOMS.c.opened_at_ms, ROOMS.c.room_id], before).limit(count)
        async with self._database.read() as connection:
            return [OpenRoom._make(row) for row in await connection.execute(query)]

    async def count(self) -> int:
        async with self._database.read() as connection:
            return await connection.scalar(sa.select(sa.func.count()).select_from(ROOMS).where(IS_OPEN)) or 0

    async def order_void(self, room_id: str, action_id: str) -> None:
        """It does nothing to a room that has ended, or already has the order."""
        ordering = ROOMS.update().where(ROOMS.c.room_id == room_id, IS_OPEN, ROOMS.c.void_action_id.is_(None))
        async with self._database.write() as connection:
            await connection.execute(ordering.values(void_action_id=action_id))

    async def naming(self, player_id: str, opened_before_ms: int) -> list[str]:
        """Those in which the player sits, or whose title they wrote."""
        query = sa.select(ROOMS.c.room_id).where(
            IS_OPEN,
            ROOMS.c.opened_at_ms < opened_before_ms,
            _seats(player_id) | (ROOMS.c.name_author_id == player_id),
        )
        async with self._database.read() as connection:
            return list(await connection.scalars(query))

    async def rename(self, room_id: str, change: Callable[[str, str | None], str]) -> None:
        """`change` takes the stored terms and the title's author, and may alter nothing but names."""
        its_row = sa.and_(ROOMS.c.room_id == room_id, IS_OPEN)
        query = sa.select(*ROOMS.c["terms", "name_author_id"]).where(its_row).with_for_update()
        async with self._database.write() as connection:
            row = (await connection.execute(query)).first()
            if row is not None and (terms := change(*row)) != row.terms:
                await connection.execute(ROOMS.update().where(its_row).values(terms=terms, renamed=True))


def _seats(player_id: str) -> sa.ColumnElement[bool]:
    # A quote inside a title is escaped, so no player's text can pass for a seat.
    return ROOMS.c.terms.contains(f'"player_id":"{player_id}"', autoescape=True)
