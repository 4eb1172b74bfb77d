"""Clearing away the Lounges that players left behind. Every replica sweeps; row locks make that harmless."""

from collections.abc import Sequence
from functools import partial

import sqlalchemy as sa

from taheet_matchmaking import metrics
from taheet_matchmaking.lounges.lounge import LoungeState
from taheet_matchmaking.lounges.rows import LoungeRows
from taheet_matchmaking.refusals import Reason
from taheet_matchmaking.seating.presence import AbsenceClock
from taheet_matchmaking.settings import MatchmakingSettings
from taheet_matchmaking.storage.schema import INVITATIONS, LOUNGES, PLACES
from taheet_matchmaking.storage.store import REMEMBER_MS, ROUND, Store
from taheet_matchmaking.storage.transaction import Transaction
from taheet_matchmaking.storage.walk import Walk
from taheet_platform.statements import among_keys

SWEPT_PER_PAGE = 2_000
COUNTED_PER_PAGE = 5_000
COUNT_FRESH_SECONDS = 60

_LONGEST_UNSEEN = sa.select(sa.func.min(PLACES.c.seen_at_ms)).where(PLACES.c.lounge_id == LOUNGES.c.lounge_id)
_SEEN = sa.select(PLACES.c.player_id, PLACES.c.seen_at_ms).where(among_keys(PLACES.c.lounge_id))
_UNCHANGED = (
    sa.select(LOUNGES.c.lounge_id)
    .where(LOUNGES.c.state == sa.bindparam("state"), LOUNGES.c.changed_at_ms < sa.bindparam("since"))
    .order_by(LOUNGES.c.changed_at_ms)
    .limit(ROUND)
)


class LoungeSweeper:
    def __init__(self, store: Store, settings: MatchmakingSettings) -> None:
        self._store = store
        self._settings = settings
        self._absence = AbsenceClock(store.clock, settings.sweep_seconds, settings.lounge_absence_seconds)
        seen_at_ms = _LONGEST_UNSEEN.scalar_subquery().label("seen_at_ms")
        self._open = _walk(store, LoungeState.OPEN, SWEPT_PER_PAGE, seen_at_ms)
        self._counts = [_Count(store, state) for state in LoungeState if state is not LoungeState.CLOSED]

    async def sweep(self) -> None:
        """Close the Lounges whose time for a rematch is up, and drop the members who are absent."""
        absent_before_ms = self._absence.begin_sweep()
        rematch_ms = round(self._settings.rematch_seconds * 1000)
        while finished := await self._unchanged(LoungeState.FINISHED, rematch_ms):
            await self._store.transact(partial(_close, finished))
        page = await self._open.step()
        unattended = [row.lounge_id for row in page if (row.seen_at_ms or 0) < absent_before_ms]
        for start in range(0, len(unattended), ROUND):
            await self._store.transact(
                partial(self._drop_absent, unattended[start : start + ROUND], absent_before_ms)
            )
        self._absence.end_sweep()

    async def tidy(self) -> None:
        """Count the Lounges, and forget those that closed long ago."""
        for count in self._counts:
            await count.step()
        while closed := await self._unchanged(LoungeState.CLOSED, REMEMBER_MS):
            async with self._store.database.write() as connection:
                await connection.execute(INVITATIONS.delete().where(INVITATIONS.c.lounge_id.in_(closed)))
                await connection.execute(LOUNGES.delete().where(LOUNGES.c.lounge_id.in_(closed)))

    async def _unchanged(self, state: LoungeState, for_ms: int) -> list[str]:
        found = await self._store.read(
            _UNCHANGED, state=state.value, since=self._store.clock.now_ms() - for_ms
        )
        return [row.lounge_id for row in found]

    async def _drop_absent(
        self, lounge_ids: Sequence[str], absent_before_ms: int, transaction: Transaction
    ) -> None:
        rows = transaction.part(LoungeRows)
        await rows.lock(lounge_ids)
        found = await transaction.connection.execute(_SEEN, {"keys": lounge_ids})
        seen_at_ms = {row.player_id: row.seen_at_ms for row in found}
        link_from_ms = rows.now_ms - round(self._settings.lounge_link_seconds * 1000)
        for lounge in rows:
            rows.put(lounge.drop_absent(seen_at_ms, absent_before_ms, link_from_ms), Reason.ABSENT)


class _Count:
    """The gauge of the Lounges in one state, counted a page at a time."""

    def __init__(self, store: Store, state: LoungeState) -> None:
        self._walk = _walk(store, state, COUNTED_PER_PAGE)
        self._gauge = metrics.Reading(metrics.LOUNGES.labels(state.value), store.clock, COUNT_FRESH_SECONDS)
        self._last_lap = self._so_far = 0

    async def step(self) -> None:
        self._so_far += len(await self._walk.step())
        if self._walk.lap_done:
            self._last_lap, self._so_far = self._so_far, 0
        self._gauge.set(max(self._last_lap, self._so_far))


def _walk(store: Store, state: LoungeState, page_size: int, *columns: sa.ColumnElement[int]) -> Walk:
    query = sa.select(LOUNGES.c.changed_at_ms, LOUNGES.c.lounge_id, *columns).where(
        LOUNGES.c.state == state.value
    )
    return Walk(store, query, LOUNGES.c.changed_at_ms, LOUNGES.c.lounge_id, page_size)


async def _close(lounge_ids: Sequence[str], transaction: Transaction) -> None:
    rows = transaction.part(LoungeRows)
    await rows.lock(lounge_ids)
    for lounge in rows:
        if lounge.state is LoungeState.FINISHED:
            rows.put(lounge.close())
