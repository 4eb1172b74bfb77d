"""Reading the line of waiting tickets at a cost that has a bound, however long it is."""

from collections.abc import Sequence
from typing import NamedTuple

import sqlalchemy as sa

from taheet_matchmaking.queues.ticket import TicketState
from taheet_matchmaking.storage.schema import PLACES, TICKETS
from taheet_matchmaking.storage.store import Store
from taheet_matchmaking.storage.transaction import Row
from taheet_matchmaking.storage.walk import Walk

TICKETS_PER_PAGE = 5_000

# A subquery, because for a join the planner may read the place of everyone who is playing.
_SEEN_AT_MS = (
    sa.select(PLACES.c.seen_at_ms).where(PLACES.c.player_id == TICKETS.c.player_id).scalar_subquery()
)
_WAITING = sa.select(
    *TICKETS.c["queue", "load_test", "ticket_id", "rating", "created_at_ms", "may_meet_bots", "player_id"],
    sa.func.coalesce(_SEEN_AT_MS, 0).label("seen_at_ms"),
).where(TICKETS.c.state == TicketState.WAITING.value)


class Look(NamedTuple):
    #: The tickets that have waited longest.
    front: Sequence[Row]
    #: The next page of those behind them.
    behind: Sequence[Row]
    #: With this page, the looks since the last such one have covered all who are behind.
    lap_done: bool


class WaitingLine:
    def __init__(self, store: Store) -> None:
        self._walk = Walk(store, _WAITING, TICKETS.c.created_at_ms, TICKETS.c.ticket_id, TICKETS_PER_PAGE)

    async def look(self) -> Look:
        front, more = await self._walk.page()
        if more is None:
            self._walk.rewind()
        behind = () if more is None else await self._walk.step(more)
        return Look(front, behind, self._walk.lap_done)
