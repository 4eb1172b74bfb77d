"""Joining and leaving a Ranked queue, and what else happens to a ticket."""

import asyncio
from collections.abc import Awaitable, Mapping, Sequence
from typing import TypeVar

from taheet_matchmaking import metrics
from taheet_matchmaking.batches import batched
from taheet_matchmaking.queues.matcher import Matcher
from taheet_matchmaking.queues.rows import TicketRows
from taheet_matchmaking.queues.ticket import Ticket, TicketState
from taheet_matchmaking.queues.waits import FLUSH_SECONDS, Waits
from taheet_matchmaking.refusals import Reason
from taheet_matchmaking.seating.commands import Commands
from taheet_matchmaking.seating.organiser import RoomNews
from taheet_matchmaking.seating.peers import Ranking
from taheet_matchmaking.seating.places import Place
from taheet_matchmaking.seating.renames import NewNames
from taheet_matchmaking.seating.room import Funds, Player
from taheet_matchmaking.seating.seating import Seating
from taheet_matchmaking.settings import MatchmakingSettings, Queue
from taheet_matchmaking.storage.transaction import Transaction
from taheet_matchmaking.storage.watchers import Watchers
from taheet_platform import tracing
from taheet_platform.refusals import Common, Refusal
from taheet_platform.service import Service

Answer = TypeVar("Answer")

# A newcomer's rating, used for anyone while ranking is away.
UNKNOWN_RATING = 1500


class TicketQueue:
    """The `Organiser` of Ranked rooms."""

    def __init__(self, service: Service[MatchmakingSettings], seating: Seating) -> None:
        self.matcher = Matcher(service, seating)
        self.watchers = Watchers(service, seating.store, "ticket", TicketRows, at_rest=lambda it: it.final)
        self.waits = Waits(seating.store)
        self._settings = service.settings
        self._live = seating.live
        self._seating = seating
        self._ranking = Ranking(service.peer("ranking"))
        self._commands = Commands(service, seating, TicketRows)
        self._rating_and_funds = batched(service, "appraise players", self._ratings_and_funds, longest=0.1)
        seating.store.on_change(Ticket, self._announce)
        service.every("queue waits", FLUSH_SECONDS, self.waits.flush)
        service.on_drain(self.waits.flush)
        self._start_series()
        self._live.on_change.append(lambda _: self._start_series())
        for peer in ("economy", "ranking"):
            metrics.UNANSWERED.labels(peer)

    async def enter(self, player: Player, ticket_id: str, queue_id: str) -> Ticket:
        if queue_id and not any(queue.id == queue_id for queue in self._live.queues):
            # Another replica may have offered it, having read an operator's change first.
            await self._live.refresh()
        rating, funds = await self._rating_and_funds(player.player_id)
        trace = next(iter(tracing.current()), "")

        def apply(rows: TicketRows) -> Ticket:
            if known := rows.get(ticket_id):
                if known.player.player_id != player.player_id or queue_id not in ("", known.queue.id):
                    raise Refusal(Reason.ID_IN_USE)
                return known
            queue = self._queue(queue_id)
            self._live.require_no_maintenance()
            rows.places.require_free(player.player_id)
            if funds and funds.available < queue.cost:
                raise Refusal(Reason.CANNOT_COVER_STAKE, needed=queue.cost)
            if self.matcher.depths.total() >= self._settings.max_waiting_tickets:
                raise Refusal(Common.OVERLOADED)
            named = rows.transaction.part(NewNames).current(player)
            bots = not (funds and funds.winnings_reached)
            return rows.put(Ticket(ticket_id, named, queue, rating, bots, rows.now_ms, trace))

        ticket = await self._commands.run(ticket_id, apply, entrant=player.player_id)
        self.matcher.wake()
        return ticket

    async def cancel(self, player_id: str, ticket_id: str) -> Ticket:
        return await self._commands.run(
            ticket_id, lambda rows: rows.put(own(rows.get(ticket_id), player_id).cancelled(rows.now_ms))
        )

    async def apply_news(self, transaction: Transaction, news: Sequence[RoomNews]) -> None:
        rows = transaction.part(TicketRows)
        await rows.lock([ticket_id for each in news for ticket_id in each.room.ticket_ids])
        for room, status, over in news:
            for ticket_id in room.ticket_ids:
                ticket = rows.put(rows[ticket_id].after(status, rows.now_ms))
                if over:
                    rows.places.free(ticket.player.player_id)

    async def give_way(self, player_id: str, place: Place) -> bool:
        """A search ends only when it is cancelled or expires."""
        return False

    async def rename(self, places: Mapping[str, Place | None]) -> None:
        async def work(transaction: Transaction) -> None:
            rows, names = transaction.part(TicketRows), transaction.part(NewNames)
            await rows.lock(ticket_ids)
            await names.read(places)
            for ticket in rows:
                rows.put(ticket.renamed(names.current(ticket.player).name))

        if ticket_ids := _ticket_ids(places):
            await self._seating.store.transact(work)

    async def evict(self, places: Mapping[str, Place | None]) -> None:
        async def work(transaction: Transaction) -> None:
            rows = transaction.part(TicketRows)
            await rows.lock(ticket_ids)
            for ticket in rows:
                rows.put(ticket.refused(Reason.PLAYER_REMOVED, rows.now_ms))

        if ticket_ids := _ticket_ids(places):
            await self._seating.store.transact(work)

    def _queue(self, queue_id: str) -> Queue:
        for queue in self._live.queues:
            if queue_id in ("", queue.id):
                return queue
        raise Refusal(Reason.QUEUE_NOT_FOUND)

    async def _ratings_and_funds(self, player_ids: list[str]) -> list[tuple[int, Funds | None]]:
        """Neither answer is needed: a rating only steers the grouping, and the hold checks the coins."""
        ratings, funds = await asyncio.gather(
            _if_answered("ranking", self._ranking.ratings(player_ids), len(player_ids)),
            _if_answered("economy", self._seating.economy.funds(player_ids), len(player_ids)),
        )
        return list(zip((UNKNOWN_RATING if each is None else each for each in ratings), funds, strict=True))

    def _announce(self, ticket: Ticket) -> None:
        # A matched ticket is seated within moments, and one message will do for both.
        self.watchers.publish(ticket.ticket_id, ticket, urgent=ticket.state is not TicketState.MATCHED)
        if ticket.version == 1:
            self.watchers.expect(ticket.ticket_id, ticket)
            metrics.TICKETS.labels(ticket.queue.id, "created").inc()
        if ticket.ended_at_ms is not None:
            metrics.TICKETS.labels(ticket.queue.id, ticket.state).inc()
            self._note_wait(ticket, ticket.ended_at_ms)

    def _note_wait(self, ticket: Ticket, ended_at_ms: int) -> None:
        queue_id, charted = ticket.queue.id, not ticket.player.load_test
        if ticket.state is TicketState.SEATED:
            # Maintenance is no sign of a slow queue, so a wait that spans it counts from its end.
            resumed = None if self._live.maintenance else self._live.choices.maintenance_set
            waited_ms = max(ended_at_ms - max(ticket.created_at_ms, resumed.at_ms if resumed else 0), 0)
            metrics.QUEUE_WAIT.labels(queue_id).observe(waited_ms / 1000)
            if charted:
                self.waits.seated(queue_id, ended_at_ms, waited_ms)
        elif charted and ticket.state is not TicketState.REFUSED:
            self.waits.abandoned(queue_id, ended_at_ms)

    def _start_series(self) -> None:
        """A rate over a series that exists from the start sees its first event."""
        for queue in self._live.queues:
            metrics.QUEUE_WAIT.labels(queue.id)
            for event in ("created", "seated", "cancelled", "expired", "refused"):
                metrics.TICKETS.labels(queue.id, event)


def own(ticket: Ticket | None, player_id: str) -> Ticket:
    """Another player's ticket looks like none at all."""
    if ticket is None or ticket.player.player_id != player_id:
        raise Refusal(Reason.TICKET_NOT_FOUND)
    return ticket


def _ticket_ids(places: Mapping[str, Place | None]) -> list[str]:
    return [place.ticket_id for place in places.values() if place and place.ticket_id]


async def _if_answered(peer: str, call: Awaitable[list[Answer]], count: int) -> Sequence[Answer | None]:
    try:
        return await call
    except Refusal:
        metrics.UNANSWERED.labels(peer).inc(count)
        return [None] * count
