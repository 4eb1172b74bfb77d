"""Where a player is: in a queue, a Lounge or a tournament, or in the room that one of those led to.

A place changes only with what it names, under that row's lock. A new place has no row to
lock, so two transactions may both add one: the primary key stops the second, which is then run again.
"""

from collections.abc import Collection
from dataclasses import dataclass

import sqlalchemy as sa

from taheet_matchmaking.refusals import Reason
from taheet_matchmaking.storage.schema import ENTRIES, LAPSES, LOUNGES, PLACES, ROOMS, TICKETS
from taheet_matchmaking.storage.store import REMEMBER_MS, Store
from taheet_matchmaking.storage.transaction import Part, Transaction
from taheet_platform.refusals import Refusal
from taheet_platform.statements import among_keys, write_rows

# The states are tested outside the WHERE, so that the planner can use nothing but the primary keys.
_RANKED_ROOM = sa.select(sa.case((TICKETS.c.state == "seated", TICKETS.c.room_id))).where(
    TICKETS.c.ticket_id == PLACES.c.ticket_id
)
_LOUNGE_ROOM = sa.select(sa.case((LOUNGES.c.state == "playing", LOUNGES.c.room_id))).where(
    LOUNGES.c.lounge_id == PLACES.c.lounge_id
)
_IF_OPEN = sa.select(sa.case((ROOMS.c.step == "open", ROOMS.c.room_id))).where(
    ROOMS.c.room_id == ENTRIES.c.room_id
)
_TOURNAMENT_ROOM = sa.select(_IF_OPEN.scalar_subquery()).where(
    ENTRIES.c.tournament_id == PLACES.c.tournament_id, ENTRIES.c.player_id == PLACES.c.player_id
)
READ_PLACES = sa.select(
    *PLACES.c["player_id", "ticket_id", "lounge_id"],
    sa.func.coalesce(*(each.scalar_subquery() for each in (_RANKED_ROOM, _LOUNGE_ROOM, _TOURNAMENT_ROOM))),
    PLACES.c.tournament_id,
).where(among_keys(PLACES.c.player_id))
_FREE = PLACES.delete().where(among_keys(PLACES.c.player_id))
_READ_LAPSES = LAPSES.select().where(among_keys(LAPSES.c.player_id))
_CLEAR_LAPSES = LAPSES.delete().where(among_keys(LAPSES.c.player_id))


@dataclass(frozen=True, slots=True)
class Place:
    ticket_id: str | None = None
    lounge_id: str | None = None
    # Set once the room has opened.
    room_id: str | None = None
    tournament_id: str | None = None


@dataclass(frozen=True, slots=True)
class Lapse:
    """A place that its player lost without giving it up."""

    place: Place
    reason: Reason
    at_ms: int


class PlaceTaken(Refusal):
    """For a player who tries to be somewhere else as well."""

    def __init__(self, place: Place) -> None:
        self.place = place
        if place.room_id:
            super().__init__(Reason.ALREADY_IN_ROOM, room_id=place.room_id)
        elif place.lounge_id:
            super().__init__(Reason.ALREADY_IN_LOUNGE, lounge_id=place.lounge_id)
        elif place.tournament_id:
            super().__init__(Reason.ALREADY_IN_TOURNAMENT, tournament_id=place.tournament_id)
        else:
            super().__init__(Reason.ALREADY_QUEUED, ticket_id=place.ticket_id)


class Places(Part):
    def __init__(self, transaction: Transaction) -> None:
        super().__init__(transaction)
        #: Where players are, and who has a stored lapse: `read_entrants` says, for any who may take a place.
        self.known: dict[str, Place] = {}
        self.lapsed: set[str] = set()
        self._taken: dict[str, Place] = {}
        self._freed: set[str] = set()
        self._lapses: dict[str, Lapse] = {}

    def require_free(self, player_id: str) -> None:
        if place := self.known.get(player_id):
            raise PlaceTaken(place)

    def take(self, player_id: str, place: Place) -> None:
        self.require_free(player_id)
        self.known[player_id] = self._taken[player_id] = place
        self._lapses.pop(player_id, None)
        self.transaction.concerned.add(player_id)

    def free(self, player_id: str) -> None:
        self.known.pop(player_id, None)
        if self._taken.pop(player_id, None) is None:
            self._freed.add(player_id)
        self.transaction.concerned.add(player_id)

    def note_lapse(self, player_id: str, place: Place, reason: Reason) -> None:
        self._lapses[player_id] = Lapse(place, reason, self.now_ms)

    async def flush(self) -> None:
        execute = self.transaction.connection.execute
        # Freed first: a player may leave one place and take another in one transaction.
        if self._freed:
            await execute(_FREE, {"keys": sorted(self._freed)})
        taken = [
            _columns(player_id, place) | {"seen_at_ms": self.now_ms, "tournament_id": place.tournament_id}
            for player_id, place in sorted(self._taken.items())
        ]
        await write_rows(self.transaction.connection, PLACES, taken)
        if outdated := self.lapsed & self._taken.keys():
            await execute(_CLEAR_LAPSES, {"keys": sorted(outdated)})
        lapses = [
            _columns(player_id, lapse.place) | {"reason": lapse.reason.name, "at_ms": lapse.at_ms}
            for player_id, lapse in sorted(self._lapses.items())
        ]
        await self.transaction.upsert(LAPSES, lapses)


async def read_places(store: Store, player_ids: Collection[str]) -> dict[str, Place]:
    return {player_id: Place(*place) for player_id, *place in await store.read_keys(READ_PLACES, player_ids)}


async def read_lapses(store: Store, player_ids: Collection[str]) -> dict[str, Lapse]:
    return {
        row.player_id: Lapse(Place(row.ticket_id, row.lounge_id), Reason[row.reason], row.at_ms)
        for row in await store.read_keys(_READ_LAPSES, player_ids)
    }


async def forget_old_lapses(store: Store) -> None:
    await store.purge(LAPSES.c.player_id, LAPSES.c.at_ms < store.clock.now_ms() - REMEMBER_MS, LAPSES.c.at_ms)


def _columns(player_id: str, place: Place) -> dict[str, object]:
    return {"player_id": player_id, "ticket_id": place.ticket_id, "lounge_id": place.lounge_id}
