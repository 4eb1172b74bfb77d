"""Opening, finding and reading rooms. Any worker may do these; only a room's owner commits to it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import sqlalchemy as sa

from taheet_platform.clock import now_ms
from taheet_platform.database import Database
from taheet_platform.refusals import Common, Refusal
from taheet_table.schema import ARCHIVE, FEED, FEED_HEAD, JOURNAL, PLAYER_MATCHES, ROOMS, RoomState
from taheet_table.sharding import partition_of
from taheet_table.terms import Kind, Terms

FEED_PAGE = 200

_WITH_ARCHIVE = ROOMS.outerjoin(ARCHIVE, ARCHIVE.c.room_id == ROOMS.c.room_id)
_WANTED = ROOMS.c.room_id.in_(sa.bindparam("ids", expanding=True))
_STATUSES = (
    sa.select(ROOMS.c.room_id, ROOMS.c.state, ARCHIVE.c.result).select_from(_WITH_ARCHIVE).where(_WANTED)
)
_STORED = (
    sa.select(*ROOMS.c["room_id", "state", "kind", "terms"], *ARCHIVE.c["result", "journal"])
    .select_from(_WITH_ARCHIVE)
    .where(_WANTED, ROOMS.c.state != RoomState.BARRED.value)
)
_JOURNALS = (
    JOURNAL.select()
    .where(JOURNAL.c.room_id.in_(sa.bindparam("ids", expanding=True)))
    .order_by(*JOURNAL.primary_key)
)
_OPEN_ROOMS = sa.select(
    ROOMS.c.room_id, ROOMS.c.partition, (ROOMS.c.kind == Kind.PRACTICE.value) & ROOMS.c.practice_of.is_(None)
).where(ROOMS.c.state == RoomState.OPEN.value)


class Status(NamedTuple):
    state: RoomState
    result: bytes | None


@dataclass(slots=True, repr=False)
class StoredRoom:
    room_id: str
    state: str
    kind: str
    terms: str
    result: bytes | None
    archived_journal: bytes | None
    entries: list[tuple[int, str]] = field(default_factory=list)
    """An open room's journal."""


class Store:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._add_rooms = database.insert(ROOMS).on_conflict_do_nothing().returning(ROOMS.c.room_id)

    async def open(self, rooms: Sequence[Terms]) -> dict[str, Status]:
        if not rooms:
            return {}
        # Sorted, so that two batches that overlap lock their rows in one order.
        by_id = {terms.room_id: terms for terms in sorted(rooms, key=lambda terms: terms.room_id)}
        rows = [
            _row(terms.room_id, RoomState.OPEN, terms.kind.value, terms.to_json(), terms.opened_at_ms)
            for terms in by_id.values()
        ]
        try:
            async with self._database.write() as connection:
                new = (await connection.scalars(self._add_rooms, rows)).all()
                practice = {by_id[id].people[0]: id for id in new if by_id[id].kind is Kind.PRACTICE}
                if practice:
                    older = ROOMS.update().where(ROOMS.c.practice_of.in_(practice))
                    await connection.execute(older.values(practice_of=None))
                    await connection.execute(
                        ROOMS.update().where(ROOMS.c.room_id == sa.bindparam("id")),
                        [{"id": room_id, "practice_of": player} for player, room_id in practice.items()],
                    )
        except sa.exc.IntegrityError:
            # One player opened two Practice rooms at one moment; sent again, this one replaces the other.
            raise Refusal(Common.UNAVAILABLE) from None
        opened = dict.fromkeys(new, Status(RoomState.OPEN, None))
        return opened | await self.statuses(by_id.keys() - opened.keys())

    async def bar_missing(self, room_ids: Collection[str]) -> None:
        if rows := [_row(room_id, RoomState.BARRED, "", "", now_ms()) for room_id in sorted(room_ids)]:
            async with self._database.write() as connection:
                await connection.execute(self._database.insert(ROOMS).on_conflict_do_nothing(), rows)

    async def statuses(self, room_ids: Collection[str]) -> dict[str, Status]:
        if not room_ids:
            return {}
        async with self._database.read() as connection:
            rows = await connection.execute(_STATUSES, {"ids": [*room_ids]})
        return {room_id: Status(RoomState(state), result) for room_id, state, result in rows}

    async def practice_of(self, player_id: str) -> str:
        """Empty if the player has no Practice room."""
        query = sa.select(ROOMS.c.room_id).where(ROOMS.c.practice_of == player_id)
        async with self._database.read() as connection:
            return await connection.scalar(query) or ""

    async def open_rooms(self, partitions: Collection[int]) -> list[tuple[str, bool]]:
        """Each open room of these partitions, and whether it is a Practice room that has been replaced."""
        async with self._database.read() as connection:
            rows = await connection.execute(_OPEN_ROOMS.where(ROOMS.c.partition.in_(partitions)))
        return [(room_id, bool(replaced)) for room_id, _, replaced in rows]

    async def load(self, room_ids: Collection[str]) -> dict[str, StoredRoom]:
        """Those that are open or ended. An open room's journal is whole only when its owner reads it."""
        async with self._database.read() as connection:
            rows = await connection.execute(_STORED, {"ids": [*room_ids]})
            rooms = {row.room_id: StoredRoom(*row) for row in rows}
            if running := [room.room_id for room in rooms.values() if room.state == RoomState.OPEN]:
                for room_id, number, line in await connection.execute(_JOURNALS, {"ids": running}):
                    rooms[room_id].entries.append((number, line))
        return rooms

    async def find(self, room_id: str) -> StoredRoom | None:
        """As `load`, but without an open room's journal."""
        async with self._database.read() as connection:
            row = (await connection.execute(_STORED, {"ids": [room_id]})).first()
        return StoredRoom(*row) if row else None

    async def matches_of(
        self, player_id: str, kind: Kind | None, before: tuple[int, str] | None, count: int
    ) -> list[bytes]:
        """Encoded results, newest first, from below the key `before`."""
        mine = PLAYER_MATCHES.c
        query = sa.select(ARCHIVE.c.result).join(PLAYER_MATCHES, mine.room_id == ARCHIVE.c.room_id)
        query = query.where(mine.player_id == player_id).order_by(
            mine.finished_at_ms.desc(), mine.room_id.desc()
        )
        if kind is not None:
            query = query.where(mine.kind == kind.value)
        if before is not None:
            key = sa.tuple_(sa.literal(before[0], sa.BigInteger), sa.literal(before[1]))
            query = query.where(sa.tuple_(mine.finished_at_ms, mine.room_id) < key)
        async with self._database.read() as connection:
            return list(await connection.scalars(query.limit(count)))

    async def results_after(self, number: int) -> list[tuple[int, bytes]]:
        await self._number_new_results()
        query = sa.select(FEED.c.number, ARCHIVE.c.result).join(ARCHIVE, ARCHIVE.c.room_id == FEED.c.room_id)
        query = query.where(FEED.c.number > number).order_by(FEED.c.number).limit(FEED_PAGE)
        async with self._database.read() as connection:
            return [(row.number, row.result) for row in await connection.execute(query)]

    async def _number_new_results(self) -> None:
        """Numbers are given under one lock, after the results' own commits, so a cursor can never pass
        one by.
        """
        waiting = sa.select(FEED.c.room_id).where(FEED.c.number.is_(None))
        waiting = waiting.limit(5 * FEED_PAGE)
        async with self._database.read() as connection:
            if await connection.scalar(waiting.limit(1)) is None:
                return
        async with self._database.write() as connection:
            head = await connection.scalar(sa.select(FEED_HEAD.c.number).with_for_update()) or 0
            room_ids = (await connection.scalars(waiting.order_by(FEED.c.finished_at_ms))).all()
            if numbered := [{"id": id, "number": number} for number, id in enumerate(room_ids, head + 1)]:
                await connection.execute(FEED.update().where(FEED.c.room_id == sa.bindparam("id")), numbered)
                await connection.execute(FEED_HEAD.update().values(number=head + len(numbered)))


def _row(room_id: str, state: RoomState, kind: str, terms: str, at_ms: int) -> dict[str, object]:
    place = {"room_id": room_id, "partition": partition_of(room_id)}
    return place | {"state": state.value, "kind": kind, "terms": terms, "opened_at_ms": at_ms}
