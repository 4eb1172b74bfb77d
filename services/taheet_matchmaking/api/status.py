"""Where a player is. The gateways ask this for everyone who is connected, so callers share each query."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, replace

from taheet_matchmaking.batches import batched
from taheet_matchmaking.lounges.lounge import Lounge, LoungeState
from taheet_matchmaking.lounges.lounges import Lounges
from taheet_matchmaking.practice import Practice
from taheet_matchmaking.queues.ticket import Ticket
from taheet_matchmaking.queues.ticket_queue import TicketQueue
from taheet_matchmaking.seating.peers import BRIEF_SECONDS
from taheet_matchmaking.seating.places import Lapse, Place, read_lapses, read_places
from taheet_matchmaking.seating.seating import Seating
from taheet_platform.refusals import Refusal
from taheet_platform.service import Service
from taheet_platform.settings import ServiceSettings


@dataclass(frozen=True, slots=True)
class Status:
    room_id: str | None = None
    ticket: Ticket | None = None
    lounge: Lounge | None = None
    rematch: Lounge | None = None
    finished_lounge: Lounge | None = None
    lapse: Lapse | None = None
    practice_room_id: str = ""
    tournament_id: str | None = None


class StatusReader:
    """While table is away it answers with what matchmaking knows, which leaves out Practice."""

    def __init__(
        self,
        service: Service[ServiceSettings],
        seating: Seating,
        tickets: TicketQueue,
        lounges: Lounges,
        practice: Practice,
    ) -> None:
        self._seating = seating
        self._tickets = tickets
        self._lounges = lounges
        self._practice = practice
        self._stored = batched(service, "read statuses", self._read)

    async def of(self, player_id: str, *, passive: bool) -> Status:
        stored = self._stored(player_id) if passive else self._asked_in_person(player_id)
        status, practice_room_id = await asyncio.gather(stored, self._practice_room(player_id))
        return replace(status, practice_room_id=practice_room_id)

    async def _asked_in_person(self, player_id: str) -> Status:
        status = await self._stored(player_id)
        with suppress(Refusal):
            if status.room_id and await self._seating.opener.is_over(status.room_id):
                status = await self._stored(player_id)
        if status.lounge:
            return replace(status, lounge=await self._lounges.attend(status.lounge, player_id))
        if status.tournament_id or (status.ticket and not status.ticket.final):
            self._seating.presence.saw(player_id)
        return status

    async def _practice_room(self, player_id: str) -> str:
        with suppress(Refusal, TimeoutError):
            async with asyncio.timeout(2 * BRIEF_SECONDS):
                return await self._practice.room_of(player_id)
        return ""

    async def _read(self, player_ids: list[str]) -> list[Status]:
        store = self._seating.store
        places = await read_places(store, player_ids)
        tickets = await self._tickets.watchers.read(
            [each.ticket_id for each in places.values() if each.ticket_id]
        )
        lounges = await self._lounges.watchers.read(
            {each.lounge_id for each in places.values() if each.lounge_id}
        )
        free = set(player_ids) - places.keys()
        past, lapses = await self._lounges.played_in(free), await read_lapses(store, free)

        def placed(place: Place) -> Status:
            return Status(
                place.room_id,
                tickets.get(place.ticket_id or ""),
                lounges.get(place.lounge_id or ""),
                tournament_id=place.tournament_id,
            )

        def unplaced(player_id: str) -> Status:
            known = past.get(player_id, ())
            return Status(
                rematch=next(
                    (it for it in known if it.state is LoungeState.OPEN and it.invites(player_id)), None
                ),
                finished_lounge=next((it for it in known if it.state is LoungeState.FINISHED), None),
                lapse=lapses.get(player_id),
            )

        return [placed(places[each]) if each in places else unplaced(each) for each in player_ids]
