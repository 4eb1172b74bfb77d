"""Bans, deletions and renames, carried into the only names that the table stores: open rooms'."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from taheet_match.terms import Terms, TooNew, without_names
from taheet_platform.database import Database
from taheet_proto.accounts.v1.events_pb2 import PlayerRemoved, PlayerRenamed, PlayerRestored
from taheet_table.names import Names
from taheet_table.storage.flags import Flags
from taheet_table.storage.open_rooms import OpenRooms

#: A room that opens later than this after a change has the new name. So old changes cost nothing to follow.
STALE_NAME_MS = 60 * 60 * 1000


class AccountChanges:
    def __init__(self, database: Database, names: Names) -> None:
        self._rooms = OpenRooms(database)
        self._flags = Flags(database)
        self._names = names

    async def remove(self, removals: Sequence[PlayerRemoved]) -> None:
        for removal in removals:
            await self._follow(removal.player_id, removal.removed_at_ms, removed=True)
        if deleted := [removal.player_id for removal in removals if removal.deleted]:
            await self._flags.erase(deleted)

    async def restore(self, restorations: Sequence[PlayerRestored]) -> None:
        for restoration in restorations:
            await self._follow(restoration.player_id, restoration.restored_at_ms)

    async def rename(self, renames: Sequence[PlayerRenamed]) -> None:
        for rename in renames:
            await self._follow(rename.player_id, rename.renamed_at_ms)

    async def _follow(self, player_id: str, at_ms: int, *, removed: bool = False) -> None:
        if room_ids := await self._rooms.naming(player_id, at_ms + STALE_NAME_MS):
            # Changes can come late or twice, so the name is the one that accounts shows now.
            name = (await self._names.of([player_id])).get(player_id, "")
            for room_id in room_ids:
                await self._rooms.rename(room_id, partial(_renamed, player_id, name, removed))


def _renamed(player_id: str, name: str, removed: bool, stored: str, title_author: str | None) -> str:
    try:
        terms = Terms.from_json(stored)
    except (TooNew, ValueError):
        return without_names(stored)
    old_names = {seat.name for seat in terms.seats if seat.player_id == player_id} - {"", name}
    # Release 0.1.0 does not say who wrote a title.
    drop_title = (removed and title_author in (None, player_id)) or any(
        old in terms.name for old in old_names
    )
    seats = tuple(replace(seat, name=name) if seat.player_id == player_id else seat for seat in terms.seats)
    return replace(terms, seats=seats, name="" if drop_title else terms.name).to_json()
