"""Having economy refund fees and close pools. It is apart from the director, so no round waits for it."""

import sqlalchemy as sa

from taheet_matchmaking import metrics
from taheet_matchmaking.storage.schema import FEE_REFUNDS, TOURNAMENTS
from taheet_matchmaking.storage.store import ROUND, Store
from taheet_matchmaking.storage.transaction import Transaction
from taheet_matchmaking.tournaments import life
from taheet_matchmaking.tournaments.draft import Refund
from taheet_matchmaking.tournaments.peers import Pools
from taheet_matchmaking.tournaments.rows import ENTRIES_BY_STATE, Owing, TournamentRows, read_entry
from taheet_matchmaking.tournaments.tournament import SHOWN, Tournament
from taheet_platform.service import Service
from taheet_platform.settings import ServiceSettings
from taheet_platform.statements import among_keys

#: The look for what a dead replica, or economy's absence, left undone. A live one wakes its own.
SWEEP_SECONDS = 10

_OWED = FEE_REFUNDS.select().order_by(FEE_REFUNDS.c.since_ms).limit(ROUND)
_FORGET = FEE_REFUNDS.delete().where(among_keys(FEE_REFUNDS.c.fee_id))
_UNSETTLED = (
    sa.select(TOURNAMENTS.c.document)
    .where(TOURNAMENTS.c.unsettled_since_ms >= 0)
    .order_by(TOURNAMENTS.c.unsettled_since_ms)
    .limit(ROUND)
)


class Treasurer:
    def __init__(self, service: Service[ServiceSettings], store: Store, pools: Pools) -> None:
        self._store = store
        self._pools = pools
        self._oldest = metrics.Reading(metrics.TOURNAMENT_UNSETTLED, service.clock, 12 * SWEEP_SECONDS)
        self._wanted = service.every("settle tournaments", SWEEP_SECONDS, self._settle)
        store.on_change(Owing, lambda _: self._wanted.set())

    async def _settle(self) -> None:
        owed, ended = await self._store.read(_OWED), await self._store.read(_UNSETTLED)
        unsettled, now_ms = [*map(TournamentRows.read, ended)], self._store.clock.now_ms()
        times = [*(row.since_ms for row in owed), *(each.ends_at_ms for each in unsettled)]
        self._oldest.set((now_ms - min(times, default=now_ms)) / 1000)
        if times:
            # Once more at once: to go on if this is a full page, and soon if it fails.
            self._wanted.set()
        if owed:
            await self._pools.refund(Refund(row.fee_id, row.tournament_id, row.player_id) for row in owed)
            async with self._store.database.write() as connection:
                await connection.execute(_FORGET, {"keys": sorted(row.fee_id for row in owed)})
        for tournament in unsettled:
            await self._close(tournament)

    async def _close(self, tournament: Tournament) -> None:
        """A finished tournament's fees and prizes no longer change, so every try asks for the same."""
        tournament_id = tournament.tournament_id
        found = await self._store.read(
            ENTRIES_BY_STATE, id=tournament_id, keys=[each.value for each in SHOWN]
        )
        withheld = await self._pools.close(tournament, [*map(read_entry, found)])

        async def work(transaction: Transaction) -> None:
            rows = transaction.part(TournamentRows)
            await rows.lock([tournament_id])
            if not (draft := rows.drafts[tournament_id]).tournament.settled:
                await rows.read_entries(draft)
                life.settle(draft, withheld)

        await self._store.transact(work)
