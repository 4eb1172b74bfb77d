"""Opening and finding rooms. Any worker may do these; only a room's owner commits to it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from taheet_match.kinds import RoomKind
from taheet_match.partitions import partition_of
from taheet_match.terms import Terms
from taheet_platform.database import Database
from taheet_platform.refusals import Common, Refusal
from taheet_platform.statements import add_new_rows
from taheet_table.storage.schema import ARCHIVE, JOURNAL, ROOMS, WORKERS, RoomState

_IDS: sa.BindParameter[list[object]] = sa.bindparam("ids", expanding=True)
_STATUSES = (
    sa.select(ROOMS.c.room_id, ROOMS.c.state, ARCHIVE.c.result)
    .outerjoin(ARCHIVE, ARCHIVE.c.room_id == ROOMS.c.room_id)
    .where(ROOMS.c.room_id.in_(_IDS))
)
_TO_VOID = ROOMS.c.void_action_id.is_not(None).label("to_void")
_STORED = sa.select(*ROOMS.c["room_id", "state", "kind", "terms"], _TO_VOID).where(
    ROOMS.c.room_id.in_(_IDS),
    (ROOMS.c.state != RoomState.BARRED.value) | ROOMS.c.removed_outcome.is_not(None),
)
_JOURNALS = JOURNAL.select().where(JOURNAL.c.room_id.in_(_IDS)).order_by(*JOURNAL.primary_key)
_REPLACED = (ROOMS.c.kind == RoomKind.PRACTICE.value) & ROOMS.c.practice_of.is_(None)
_RENAMED_TERMS = sa.case((ROOMS.c.renamed, ROOMS.c.terms))
_OPEN_ROOMS = sa.select(ROOMS.c.room_id, _REPLACED, _TO_VOID, _RENAMED_TERMS).where(
    ROOMS.c.state == RoomState.OPEN.value, ROOMS.c.partition.in_(_IDS)
)
_PRACTICE_ROOMS = sa.select(ROOMS.c.practice_of, ROOMS.c.room_id).where(ROOMS.c.practice_of.in_(_IDS))
_ANY_WORKER_THAT_VOIDS = sa.select(WORKERS.c.worker_id).where(WORKERS.c.format.is_(None)).limit(1)


class Status(NamedTuple):
    state: RoomState
    result: bytes | None


class Orders(NamedTuple):
    """What others have left in an open room's row for its owner."""

    room_id: str
    #: A Practice room whose player has opened another.
    replaced: bool
    to_void: bool
    #: Its terms, if a name in them has ever changed.
    renamed_terms: str | None


@dataclass(slots=True, repr=False)
class StoredRoom:
    room_id: str
    state: str
    kind: str
    terms: str
    to_void: bool = False
    entries: list[tuple[int, str]] = field(default_factory=list)
    """An open room's journal."""

    @property
    def lines(self) -> list[str]:
        return [line for _, line in self.entries]


class RoomStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def open(
        self, rooms: Sequence[Terms], name_authors: Mapping[str, str] | None = None
    ) -> dict[str, Status]:
        """Refuses rooms that release 0.1.0 cannot read, and so would void, while it has a worker here."""
        if not rooms:
            return {}
        # Sorted, so that two batches that overlap lock their rows in one order.
        by_id = {terms.room_id: terms for terms in sorted(rooms, key=lambda terms: terms.room_id)}
        formats = {room_id: terms.format for room_id, terms in by_id.items()}
        rows = [
            _row(room_id, RoomState.OPEN, terms.opened_at_ms)
            | {"kind": terms.kind.value, "terms": terms.to_json(), "format": formats[room_id]}
            | {"name_author_id": (name_authors or {}).get(room_id)}
            for room_id, terms in by_id.items()
        ]
        one_statement = all(formats[id] == 1 and by_id[id].kind is not RoomKind.PRACTICE for id in by_id)
        try:
            async with self._database.autocommit() if one_statement else self._database.write() as connection:
                new = [row.room_id for row in await add_new_rows(connection, ROOMS, rows)]
                # Asked after the insert, from when such a worker cannot join without seeing these rooms.
                if any(formats[id] > 1 for id in new) and await connection.scalar(_ANY_WORKER_THAT_VOIDS):
                    raise Refusal(Common.UNAVAILABLE, "This room's settings must wait for an upgrade to end.")
                practice = {by_id[id].people[0]: id for id in new if by_id[id].kind is RoomKind.PRACTICE}
                await _replace_practice(connection, practice)
        except sa.exc.IntegrityError:
            # One player opened two Practice rooms at one moment; sent again, this one replaces the other.
            raise Refusal(Common.UNAVAILABLE) from None
        opened = dict.fromkeys(new, Status(RoomState.OPEN, None))
        return opened | await self.statuses(by_id.keys() - opened.keys())

    async def bar_missing(self, room_ids: Collection[str], now: int) -> None:
        if rows := [_row(room_id, RoomState.BARRED, now) for room_id in sorted(room_ids)]:
            async with self._database.write() as connection:
                await connection.execute(self._database.insert(ROOMS).on_conflict_do_nothing(), rows)

    async def statuses(self, room_ids: Collection[str]) -> dict[str, Status]:
        if not room_ids:
            return {}
        async with self._database.read() as connection:
            rows = await connection.execute(_STATUSES, {"ids": [*room_ids]})
        return {room_id: Status(RoomState(state), result) for room_id, state, result in rows}

    async def terms_of(self, room_id: str) -> str:
        """Empty unless the room opened and is still kept."""
        async with self._database.read() as connection:
            return await connection.scalar(sa.select(ROOMS.c.terms).where(ROOMS.c.room_id == room_id)) or ""

    async def practice_rooms(self, player_ids: Collection[str]) -> dict[str, str]:
        """By player, for those who have one."""
        async with self._database.read() as connection:
            rows = await connection.execute(_PRACTICE_ROOMS, {"ids": [*player_ids]})
        return {row.practice_of: row.room_id for row in rows}

    async def open_rooms(self, partitions: Collection[int]) -> list[Orders]:
        async with self._database.read() as connection:
            rows = await connection.execute(_OPEN_ROOMS, {"ids": [*partitions]})
        return [Orders(*row) for row in rows]

    async def load(self, room_ids: Collection[str]) -> dict[str, StoredRoom]:
        """Those that ever opened. An open room's journal is whole only when its owner reads it."""
        async with self._database.read() as connection:
            rows = await connection.execute(_STORED, {"ids": [*room_ids]})
            rooms = {row.room_id: StoredRoom(**row._mapping) for row in rows}
            if running := [room.room_id for room in rooms.values() if room.state == RoomState.OPEN]:
                for room_id, number, line in await connection.execute(_JOURNALS, {"ids": running}):
                    rooms[room_id].entries.append((number, line))
        return rooms


async def _replace_practice(connection: AsyncConnection, by_player: dict[str, str]) -> None:
    if by_player:
        older = ROOMS.update().where(ROOMS.c.practice_of.in_(by_player))
        await connection.execute(older.values(practice_of=None))
        await connection.execute(
            ROOMS.update().where(ROOMS.c.room_id == sa.bindparam("id")),
            [{"id": room_id, "practice_of": player} for player, room_id in by_player.items()],
        )


def _row(room_id: str, state: RoomState, at_ms: int) -> dict[str, object]:
    place = {"room_id": room_id, "partition": partition_of(room_id)}
    return place | {"state": state.value, "kind": "", "terms": "", "opened_at_ms": at_ms}
