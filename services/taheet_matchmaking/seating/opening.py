"""The one way that a room is opened: from claimed players to a running match, or back.

The steps are: claim the players (`Claims.add`, in the organiser's transaction), hold the stakes, open the
room at table, and record what happened. Each can be repeated, so any replica can take over at any point, even
while the first is still at work. Players are let go only on table's word that the room has ended or is barred
for ever, never on a failure alone: that is why nobody is seated twice. Practice claims nobody and stakes
nothing, so it takes only the third step.
"""

import logging
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress

from taheet_match.kinds import RoomKind
from taheet_matchmaking import metrics
from taheet_matchmaking.batches import batched
from taheet_matchmaking.seating.claims import Claim, Claims, Step, barred_rooms, overdue_rooms
from taheet_matchmaking.seating.organiser import Organiser, RoomNews
from taheet_matchmaking.seating.peers import Economy, Table
from taheet_matchmaking.seating.room import Room, RoomState, RoomStatus, StakeRefusal
from taheet_matchmaking.storage.store import Store
from taheet_matchmaking.storage.transaction import Transaction
from taheet_platform import tracing
from taheet_platform.refusals import Refusal
from taheet_platform.service import Service
from taheet_platform.settings import ServiceSettings

log = logging.getLogger(__name__)

RECOVER_SECONDS = 2
# An opening older than this is undone rather than finished, as its players may have gone.
STALE_MS = 30_000


class RoomOpener:
    def __init__(
        self,
        service: Service[ServiceSettings],
        store: Store,
        table: Table,
        economy: Economy,
        organisers: Sequence[Organiser],
    ) -> None:
        self._store = store
        self._table = table
        self._economy = economy
        self._organisers = organisers
        self._in_hand: Counter[str] = Counter()
        # Three lines, so that no room waits behind a call to economy or a commit that it has no need of.
        self._practice, self._free, self._staked = (
            batched(service, "open rooms", self.open) for _ in range(3)
        )
        #: Whether a room's match is over; if so, its players are free by then.
        self.is_over = batched(service, "check rooms", self._are_over)
        for kind in RoomKind:
            for outcome in ("opened", "barred"):
                metrics.OPENINGS.labels(kind, outcome)
        service.every("recover rooms", RECOVER_SECONDS, self._recover)

    async def open_one(self, room: Room) -> RoomStatus:
        """As `open`, together with the rooms that others ask for at the same moment."""
        line = (
            self._practice if room.kind is RoomKind.PRACTICE else self._staked if room.stake else self._free
        )
        return await line(room)

    async def open(self, rooms: Sequence[Room]) -> list[RoomStatus | Refusal]:
        """For each room its status, or the failure for which it was undone.

        If table does not answer at all this raises, and the claimed rooms wait to be recovered.
        """
        room_ids = Counter(room.room_id for room in rooms)
        self._in_hand += room_ids
        try:
            return await self._open(rooms)
        finally:
            self._in_hand -= room_ids

    async def _open(self, rooms: Sequence[Room]) -> list[RoomStatus | Refusal]:
        distinct = [*{room.room_id: room for room in rooms}.values()]
        claimed = [room.room_id for room in distinct if room.kind is not RoomKind.PRACTICE]
        refusals: dict[str, dict[str, StakeRefusal]] = {}
        states: dict[str, RoomState] = {}
        failure: Refusal | None = None
        try:
            if staked := [room for room in distinct if room.stake]:
                # Coins still held for a barred room would make their owners look poorer than they are.
                await self._refund_barred()
                refusals = await self._economy.hold(staked)
            if ready := [room for room in distinct if room.room_id not in refusals]:
                states = await self._table.open(ready)
        except Refusal as refusal:
            log.warning("rooms did not open", extra={"rooms": len(distinct), "cause": str(refusal)})
            failure = refusal
        metrics.OPENINGS.labels("practice", "opened").inc(len(states.keys() - claimed))
        if unopened := [room_id for room_id in claimed if room_id not in states]:
            states |= await self._table.resolve(unopened, bar_missing=True)
        statuses = {
            room_id: RoomStatus(state, refusals.get(room_id, {}) if state is RoomState.BARRED else {})
            for room_id, state in states.items()
        }
        await self.record({room_id: statuses[room_id] for room_id in claimed})
        if unopened and staked:
            with suppress(Refusal):
                await self._refund_barred()
        undone = RoomStatus(RoomState.BARRED)
        outcomes = (statuses.get(room.room_id, undone) for room in rooms)
        return [failure if failure and status == undone else status for status in outcomes]

    async def probe(self) -> None:
        """Raise if a staked room would surely fail to open, before any coins are held for one."""
        await self._economy.funds([])
        await self._table.open([])

    async def record(self, statuses: Mapping[str, RoomStatus]) -> None:
        """Apply table's word to the rooms' organisers. A repeat, or a late word, changes nothing."""

        async def work(transaction: Transaction) -> list[Claim]:
            claims, changed, news = transaction.part(Claims), [], []
            await claims.lock(statuses)
            for claim in claims:
                room, status = claim.room, statuses[claim.room.room_id]
                if claim.step is Step.BARRED or (claim.step, status.state) == (Step.OPEN, RoomState.OPEN):
                    continue
                changed.append(claim)
                news.append(
                    RoomNews(room, status, status.state is RoomState.ENDED or claim.step is Step.OPEN)
                )
                if status.state is RoomState.OPEN:
                    claims.move(room.room_id, Step.OPEN)
                elif status.state is RoomState.BARRED and room.stake:
                    claims.move(room.room_id, Step.BARRED)
                else:
                    claims.drop(room.room_id)
            for organiser in self._organisers:
                await organiser.apply_news(transaction, news)
            return changed

        for claim in await self._store.transact(work) if statuses else ():
            if claim.step is Step.OPENING:
                barred = statuses[claim.room.room_id].state is RoomState.BARRED
                metrics.OPENINGS.labels(claim.room.kind, "barred" if barred else "opened").inc()

    async def _recover(self) -> None:
        """Finish or undo what has waited too long, whichever replica began it."""
        while overdue := await self._take_overdue():
            opening = [claim for claim in overdue if claim.step is Step.OPENING]
            stale_ms = self._store.clock.now_ms() - STALE_MS
            fresh = [claim.room for claim in opening if claim.created_at_ms > stale_ms]
            metrics.RECOVERED.inc(len(opening))
            # Apart, so that economy being away undoes no room that has no need of it.
            for rooms in ([room for room in fresh if not room.stake], [room for room in fresh if room.stake]):
                if rooms:
                    with tracing.span("recover rooms", [trace for room in rooms for trace in room.traces]):
                        await self.open(rooms)
            if rest := {claim.room.room_id for claim in overdue} - {room.room_id for room in fresh}:
                await self._settle(sorted(rest), bar_missing=True)
            await self._refund_barred()

    async def _take_overdue(self) -> list[Claim]:
        """Each is given a new time to be checked, so that the other replicas leave it alone for now."""
        # What this replica is still opening is slow for want of time, and doing it twice would take more.
        room_ids = [each for each in await overdue_rooms(self._store) if each not in self._in_hand]

        async def postpone(transaction: Transaction) -> list[Claim]:
            claims = transaction.part(Claims)
            await claims.lock(room_ids)
            for claim in claims:
                claims.move(claim.room.room_id, claim.step)
            return [*claims]

        return await self._store.transact(postpone) if room_ids else []

    async def _are_over(self, room_ids: list[str]) -> list[bool]:
        states = await self._settle(sorted(set(room_ids)), bar_missing=False)
        return [states.get(room_id, RoomState.OPEN) is not RoomState.OPEN for room_id in room_ids]

    async def _settle(self, room_ids: Sequence[str], *, bar_missing: bool) -> dict[str, RoomState]:
        states = await self._table.resolve(room_ids, bar_missing=bar_missing)
        await self.record({room_id: RoomStatus(state) for room_id, state in states.items()})
        return states

    async def _refund_barred(self) -> None:
        async def forget(transaction: Transaction) -> None:
            claims = transaction.part(Claims)
            await claims.lock(room_ids)
            for room_id in room_ids:
                claims.drop(room_id)

        while room_ids := await barred_rooms(self._store):
            await self._economy.release(room_ids)
            await self._store.transact(forget)
