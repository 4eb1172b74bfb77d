"""What tournaments do when seating tells them of a room, or of a change to a player's account."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import sqlalchemy as sa

from taheet_matchmaking.seating.organiser import RoomNews
from taheet_matchmaking.seating.places import Place, read_places
from taheet_matchmaking.seating.renames import NewNames
from taheet_matchmaking.seating.restrictions import Restrictions
from taheet_matchmaking.seating.room import RoomState
from taheet_matchmaking.storage.schema import ENTRIES, NEW_NAMES, TOURNAMENTS
from taheet_matchmaking.storage.store import ROUND, Store
from taheet_matchmaking.storage.transaction import Transaction
from taheet_matchmaking.tournaments import entering, life
from taheet_matchmaking.tournaments.director import Director
from taheet_matchmaking.tournaments.draft import Draft
from taheet_matchmaking.tournaments.rows import TournamentRows
from taheet_matchmaking.tournaments.tournament import Cancellation
from taheet_platform.statements import among_keys

_THEIRS = among_keys(ENTRIES.c.player_id)
_NEW_NAME = sa.select(NEW_NAMES.c.name).where(NEW_NAMES.c.player_id == ENTRIES.c.player_id).scalar_subquery()
_RENAME = ENTRIES.update().where(_THEIRS).values(name=sa.func.coalesce(_NEW_NAME, ENTRIES.c.name))
_UNNAME = ENTRIES.update().where(_THEIRS).values(name="")
_ENDED = sa.select(TOURNAMENTS.c.ended).where(TOURNAMENTS.c.tournament_id == ENTRIES.c.tournament_id)
_UNFINISHED = sa.select(*ENTRIES.c["tournament_id", "player_id"]).where(_THEIRS, ~_ENDED.scalar_subquery())
_HOSTED = sa.select(*TOURNAMENTS.c["tournament_id", "host_id"]).where(among_keys(TOURNAMENTS.c.host_id))


class _RoomMoved(NamedTuple):
    tournament_id: str


class TournamentOrganiser:
    """The `Organiser` of tournaments' rooms."""

    def __init__(self, store: Store, director: Director, restrictions: Restrictions) -> None:
        self._store = store
        self._director = director
        self._restrictions = restrictions
        store.on_change(_RoomMoved, lambda moved: director.wake(moved.tournament_id))

    async def apply_news(self, transaction: Transaction, news: Sequence[RoomNews]) -> None:
        """It writes nothing: the director reads the claims, whichever release has changed them."""
        for room, status, over in news:
            if room.tournament_id:
                transaction.changes.append(_RoomMoved(room.tournament_id))
                if over or status.state is RoomState.OPEN:
                    transaction.concerned.update(player.player_id for player in room.people)

    async def give_way(self, player_id: str, place: Place) -> bool:
        """They may have been knocked out by a match that the director has yet to score."""
        if not place.tournament_id:
            return False
        await self._director.step(place.tournament_id)
        return not await read_places(self._store, [player_id])

    async def rename(self, places: Mapping[str, Place | None]) -> None:
        def rename(draft: Draft, names: NewNames) -> None:
            if (name := names.get(draft.tournament.host_id)) is not None:
                draft.tournament.host_name = name

        await self._write(_RENAME, places)
        await self._change_hosted(places, rename)

    async def evict(self, places: Mapping[str, Place | None]) -> None:
        def take_down(draft: Draft, names: NewNames) -> None:
            _take_down_title(draft, names)
            draft.tournament.host_name = ""

        entered = defaultdict(list)
        for row in await self._store.read_keys(_UNFINISHED, places):
            entered[row.tournament_id].append(row.player_id)
        for tournament_id, player_ids in sorted(entered.items()):
            await self._evict_from(tournament_id, sorted(player_ids))
        await self._write(_UNNAME, places)
        await self._change_hosted(places, take_down)

    async def take_down_titles(self, player_ids: Collection[str]) -> None:
        """Of those players whom staff have muted."""
        if hosts := {row.host_id for row in await self._store.read_keys(_HOSTED, player_ids)}:
            await self._change_hosted(await self._restrictions.silenced(sorted(hosts)), _take_down_title)

    async def _evict_from(self, tournament_id: str, player_ids: Sequence[str]) -> None:
        async def work(transaction: Transaction) -> None:
            rows = transaction.part(TournamentRows)
            await rows.lock([tournament_id])
            draft = rows.drafts[tournament_id]
            await rows.read_players(draft, player_ids)
            for player_id in player_ids:
                entering.evict(draft, player_id)
            if draft.tournament.upcoming and draft.tournament.host_id in player_ids:
                await rows.read_entries(draft)
                life.cancel(draft, Cancellation.BY_HOST)

        await self._store.transact(work)

    async def _write(self, statement: sa.Update, player_ids: Collection[str]) -> None:
        if player_ids:
            await self._store.transact(
                lambda it: it.connection.execute(statement, {"keys": sorted(player_ids)})
            )

    async def _change_hosted(
        self, host_ids: Collection[str], change: Callable[[Draft, NewNames], None]
    ) -> None:
        async def work(transaction: Transaction) -> None:
            rows, names = transaction.part(TournamentRows), transaction.part(NewNames)
            await rows.lock(hosted[:ROUND])
            await names.read(host_ids)
            for draft in rows.drafts.values():
                change(draft, names)

        hosted = sorted(row.tournament_id for row in await self._store.read_keys(_HOSTED, host_ids))
        while hosted:
            await self._store.transact(work)
            del hosted[:ROUND]


def _take_down_title(draft: Draft, _: NewNames) -> None:
    draft.tournament.terms = replace(draft.tournament.terms, title="")
