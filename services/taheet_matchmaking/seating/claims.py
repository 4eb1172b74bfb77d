"""The real rooms that players are claimed for, from then until they are freed and any refund is made."""

from collections.abc import Container
from dataclasses import dataclass, replace
from enum import StrEnum

import sqlalchemy as sa
from pydantic import TypeAdapter

from taheet_matchmaking.seating.room import Room
from taheet_matchmaking.storage.schema import ROOMS
from taheet_matchmaking.storage.store import FOR_EVER_MS, ROUND, Store
from taheet_matchmaking.storage.transaction import LockedRows, Row, Transaction

_ROOM = TypeAdapter(Room)


class Step(StrEnum):
    #: Its players are claimed; stakes may or may not be held, and table may or may not have it.
    OPENING = "opening"
    OPEN = "open"
    #: It can never open and its players are let go, but economy has yet to confirm the refund.
    BARRED = "barred"


# When any replica looks again at a room that has not moved on. Results normally come long before.
CHECK_AFTER_MS = {Step.OPENING: 3_000, Step.OPEN: 300_000, Step.BARRED: 2_000}

_DUE = (
    sa.select(ROOMS.c.room_id)
    .where(
        ROOMS.c.step == sa.bindparam("step"), ROOMS.c.check_at_ms <= sa.bindparam("by", type_=sa.BigInteger)
    )
    .order_by(ROOMS.c.check_at_ms)
    .limit(ROUND // len(Step))
)
_OPENING = sa.select(ROOMS).where(ROOMS.c.step == Step.OPENING.value)


@dataclass(frozen=True, slots=True)
class Claim:
    room: Room
    step: Step
    created_at_ms: int


class Claims(LockedRows[Claim]):
    table = ROOMS

    @staticmethod
    def read(row: Row) -> Claim:
        return Claim(_ROOM.validate_json(row.document), Step(row.step), row.created_at_ms)

    def fixed_columns(self, value: Claim) -> dict[str, object]:
        return {"room_id": value.room.room_id, "created_at_ms": value.created_at_ms}

    def changing_columns(self, value: Claim) -> dict[str, object]:
        # The names are only for opening the room, and must not outlast an account.
        room = value.room if value.step is Step.OPENING else value.room.without_names()
        return {
            "step": value.step.value,
            "check_at_ms": self.now_ms + CHECK_AFTER_MS[value.step],
            "document": _ROOM.dump_json(room).decode(),
        }

    def add(self, room: Room) -> None:
        """The first step of opening a real room, in the transaction that sets its players aside for it."""
        self._values[room.room_id] = Claim(room, Step.OPENING, self.now_ms)

    def move(self, room_id: str, step: Step) -> None:
        """It also gets a new time to be checked."""
        self._values[room_id] = replace(self[room_id], step=step)

    def erase(self, room_id: str, player_ids: Container[str]) -> None:
        if claim := self.get(room_id):
            self._values[room_id] = replace(claim, room=claim.room.without_names(player_ids))

    def drop(self, room_id: str) -> None:
        self._values.pop(room_id, None)


async def overdue_rooms(store: Store) -> list[str]:
    now_ms = store.clock.now_ms()
    return [row.room_id for step in Step for row in await store.read(_DUE, step=step.value, by=now_ms)]


async def barred_rooms(store: Store) -> list[str]:
    return [row.room_id for row in await store.read(_DUE, step=Step.BARRED.value, by=FOR_EVER_MS)]


async def erase_names(store: Store, player_ids: Container[str]) -> None:
    """A room holds names only while it opens, but that lasts for as long as table is away."""

    async def work(transaction: Transaction) -> None:
        claims = transaction.part(Claims)
        await claims.lock(naming)
        for room_id in naming:
            claims.erase(room_id, player_ids)

    rooms = (Claims.read(row).room for row in await store.read(_OPENING))
    if naming := [room.room_id for room in rooms if room.without_names(player_ids) != room]:
        await store.transact(work)
