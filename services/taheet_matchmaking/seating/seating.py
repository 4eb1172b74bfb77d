"""What every way to a seat is built on."""

from collections.abc import Awaitable, Callable, Collection, Mapping
from typing import TypeVar

from taheet_matchmaking.seating import live_settings
from taheet_matchmaking.seating.claims import erase_names
from taheet_matchmaking.seating.opening import RoomOpener
from taheet_matchmaking.seating.organiser import Organiser
from taheet_matchmaking.seating.peers import Economy, Table
from taheet_matchmaking.seating.places import Place, PlaceTaken, forget_old_lapses, read_places
from taheet_matchmaking.seating.presence import Presence
from taheet_matchmaking.seating.renames import forget_old_names, store_names
from taheet_matchmaking.settings import MatchmakingSettings
from taheet_matchmaking.storage.store import Store
from taheet_platform.service import Service

TIDY_SECONDS = 15

Result = TypeVar("Result")


class Seating:
    def __init__(self, service: Service[MatchmakingSettings]) -> None:
        settings = service.settings
        #: In the order in which their rows are locked.
        self.organisers: list[Organiser] = []
        self.store = Store(service)
        self.live = live_settings.LiveSettings(self.store, settings)
        service.every("live settings", live_settings.REFRESH_SECONDS, self.live.refresh)
        self.table, self.economy = Table(service.peer("table")), Economy(service.peer("economy"))
        self.opener = RoomOpener(service, self.store, self.table, self.economy, self.organisers)
        self.presence = Presence(self.store)
        tick_seconds = min(settings.ticket_tick_seconds, settings.lounge_tick_seconds)
        service.every("presence", tick_seconds, self.presence.flush)
        service.every("tidy seating", TIDY_SECONDS, self.tidy)

    async def once_free(self, player_id: str, enter: Callable[[], Awaitable[Result]]) -> Result:
        """Run `enter`, and again if the player is elsewhere but can be freed from there."""
        try:
            return await enter()
        except PlaceTaken as taken:
            if not await self._vacate(player_id, taken.place):
                raise
            return await enter()

    async def _vacate(self, player_id: str, place: Place) -> bool:
        """Free a player who wants to go elsewhere, if nothing holds them any more."""
        if place.room_id:
            # They saw their match end, and may be here before its result is.
            over = await self.opener.is_over(place.room_id)
            # A tournament may keep them for its next round.
            if not (over and place.tournament_id):
                return over
        return any([await organiser.give_way(player_id, place) for organiser in self.organisers])

    async def rename(self, names: Mapping[str, tuple[str, int]]) -> None:
        """By player, the name and when it changed."""
        await store_names(self.store, names)
        places = await self._places(names)
        for organiser in self.organisers:
            await organiser.rename(places)

    async def evict(self, player_ids: Collection[str]) -> None:
        places = await self._places(player_ids)
        for organiser in self.organisers:
            await organiser.evict(places)

    async def erase(self, deleted_at_ms: Mapping[str, int]) -> None:
        """Leave these players' names in no row, and let no older token bring them back."""
        await self.rename({player_id: ("", at_ms) for player_id, at_ms in deleted_at_ms.items()})
        await self.evict(deleted_at_ms)
        await erase_names(self.store, deleted_at_ms)

    async def tidy(self) -> None:
        await forget_old_lapses(self.store)
        await forget_old_names(self.store)

    async def _places(self, player_ids: Collection[str]) -> dict[str, Place | None]:
        found = await read_places(self.store, player_ids)
        return {player_id: found.get(player_id) for player_id in player_ids}
