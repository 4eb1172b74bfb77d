"""Clearing away the tickets that players left behind. Every replica sweeps; row locks make that harmless."""

from collections.abc import Callable, Sequence
from functools import partial

import sqlalchemy as sa

from taheet_matchmaking.queues.line import WaitingLine
from taheet_matchmaking.queues.rows import TicketRows, read_queue
from taheet_matchmaking.queues.ticket import Ticket, TicketState
from taheet_matchmaking.refusals import Reason
from taheet_matchmaking.seating.live_settings import LiveSettings
from taheet_matchmaking.seating.presence import AbsenceClock
from taheet_matchmaking.settings import MatchmakingSettings
from taheet_matchmaking.storage.schema import PLACES, TICKETS
from taheet_matchmaking.storage.store import REMEMBER_MS, ROUND, Store
from taheet_matchmaking.storage.transaction import Row, Transaction

# Replicas' settings differ during an upgrade, so a ticket for an unknown queue is given some time.
WITHDRAWN_QUEUE_MS = 60_000

_ENDED = (TicketState.SEATED, TicketState.CANCELLED, TicketState.EXPIRED, TicketState.REFUSED)
_PLAYERS_TICKET = sa.select(PLACES.c.ticket_id).where(PLACES.c.player_id == TICKETS.c.player_id)
_NOT_IN_ROOM = TICKETS.c.ticket_id.is_distinct_from(_PLAYERS_TICKET.scalar_subquery())


class TicketSweeper:
    def __init__(self, store: Store, settings: MatchmakingSettings, live: LiveSettings) -> None:
        self._store = store
        self._live = live
        self._line = WaitingLine(store)
        self._absence = AbsenceClock(store.clock, settings.sweep_seconds, settings.ticket_expiry_seconds)

    async def sweep(self) -> None:
        """End the tickets that nobody watches, and those whose queue is no longer on offer."""
        absent_before_ms = self._absence.begin_sweep()
        while True:
            look = await self._line.look()
            rows = [*look.front, *look.behind]
            absent = [row.ticket_id for row in rows if row.seen_at_ms < absent_before_ms]
            if withdrawn := self._withdrawn(rows):
                # Their replica may have read an operator's new queues before this one.
                await self._live.refresh()
                withdrawn = self._withdrawn(rows)
            await self._end(absent, lambda ticket, now_ms: ticket.dropped(TicketState.EXPIRED, now_ms))
            await self._end(withdrawn, lambda ticket, now_ms: ticket.refused(Reason.QUEUE_NOT_FOUND, now_ms))
            # After many have gone at once there are likely more, who would hold up the front of the line.
            if len(absent) + len(withdrawn) < ROUND:
                break
        self._absence.end_sweep()

    async def tidy(self) -> None:
        long_ago_ms = self._store.clock.now_ms() - REMEMBER_MS
        old = (TICKETS.c.created_at_ms < long_ago_ms) & (TICKETS.c.ended_at_ms < long_ago_ms) & _NOT_IN_ROOM
        for state in _ENDED:
            await self._store.purge(
                TICKETS.c.ticket_id, (TICKETS.c.state == state.value) & old, TICKETS.c.created_at_ms
            )

    def _withdrawn(self, rows: Sequence[Row]) -> list[str]:
        live, old_ms = self._live, self._store.clock.now_ms() - WITHDRAWN_QUEUE_MS
        unknown = {text for text in {row.queue for row in rows} if read_queue(text) not in live.queues}
        return [
            row.ticket_id
            for row in rows
            if row.queue in unknown
            and (row.created_at_ms < old_ms or live.withdrawn(read_queue(row.queue), row.created_at_ms))
        ]

    async def _end(self, ticket_ids: Sequence[str], end: Callable[[Ticket, int], Ticket]) -> None:
        async def work(some: Sequence[str], transaction: Transaction) -> None:
            rows = transaction.part(TicketRows)
            await rows.lock(some)
            for ticket in rows:
                rows.put(end(ticket, rows.now_ms))

        for start in range(0, len(ticket_ids), ROUND):
            await self._store.transact(partial(work, ticket_ids[start : start + ROUND]))
