"""Moving tournaments on: by the clock, and as their rooms open and end.

A step works from what is stored and from nothing else, in one transaction, so any replica can take the next
at any point. A room's claim is dropped only on table's word that it has ended or is barred. A table whose
claim is gone is therefore safe to decide or to seat again, and table is asked which.
"""

import asyncio
import logging
from contextlib import suppress

import sqlalchemy as sa

from taheet_matchmaking import metrics
from taheet_matchmaking.seating.claims import Step
from taheet_matchmaking.seating.room import Room, RoomState
from taheet_matchmaking.seating.seating import Seating
from taheet_matchmaking.storage.schema import PLACES, ROOMS, TOURNAMENT_TABLES, TOURNAMENTS
from taheet_matchmaking.storage.transaction import Transaction
from taheet_matchmaking.tournaments import arena, entering, life, play
from taheet_matchmaking.tournaments.draft import Draft
from taheet_matchmaking.tournaments.peers import Results
from taheet_matchmaking.tournaments.play import Outcome
from taheet_matchmaking.tournaments.rows import TournamentRows
from taheet_matchmaking.tournaments.tournament import EntryState, State, TableState, Tournament
from taheet_platform.database import is_outage
from taheet_platform.refusals import Refusal
from taheet_platform.service import Service
from taheet_platform.settings import ServiceSettings
from taheet_platform.statements import among_keys

log = logging.getLogger(__name__)

IDLE_SECONDS = 5
#: Between rounds of steps, so that results which come close together share one.
GAP_SECONDS = 0.1
TOURNAMENTS_A_ROUND = 500
AT_ONCE = 3
ROOMS_A_CALL = 128

_DUE = (
    sa.select(TOURNAMENTS.c.document)
    .where(TOURNAMENTS.c.due_at_ms <= sa.bindparam("by", type_=sa.BigInteger))
    .order_by(TOURNAMENTS.c.due_at_ms)
    .limit(TOURNAMENTS_A_ROUND)
)
_TABLES = TOURNAMENT_TABLES.c
_CLAIM = sa.select(ROOMS.c.step).where(ROOMS.c.room_id == _TABLES.room_id).scalar_subquery()
_MOVED = sa.select(_TABLES.room_id, _CLAIM.label("step")).where(
    _TABLES.tournament_id == sa.bindparam("id"),
    _TABLES.state.in_([TableState.OPENING.value, TableState.PLAYING.value]),
    sa.func.coalesce(_CLAIM, "")
    != sa.case((_TABLES.state == TableState.OPENING.value, Step.OPENING.value), else_=Step.OPEN.value),
)
_SEEN = sa.select(PLACES.c.player_id).where(
    among_keys(PLACES.c.player_id), PLACES.c.seen_at_ms >= sa.bindparam("since", type_=sa.BigInteger)
)


class Director:
    def __init__(self, service: Service[ServiceSettings], seating: Seating) -> None:
        self._service = service
        self._seating = seating
        self._store = seating.store
        self._results = Results(service.peer("table"))
        self._woken: set[str] = set()
        self._alarm: asyncio.TimerHandle | None = None
        self._turns = asyncio.Semaphore(AT_ONCE)
        self._running = metrics.Reading(metrics.TOURNAMENTS_RUNNING, service.clock, 6 * IDLE_SECONDS)
        self._unseated = metrics.Reading(metrics.TOURNAMENT_UNSEATED, service.clock, 6 * IDLE_SECONDS)
        self._wanted = service.every("direct tournaments", IDLE_SECONDS, self._direct)

    def wake(self, tournament_id: str) -> None:
        self._woken.add(tournament_id)
        self._wanted.set()

    async def step(self, tournament_id: str) -> None:
        """Do all that is due, and open the rooms that this calls for."""
        outcomes = await self._outcomes(tournament_id)

        async def work(transaction: Transaction) -> list[Room]:
            rows = transaction.part(TournamentRows)
            await rows.lock([tournament_id])
            if (draft := rows.drafts.get(tournament_id)) is None:
                return []
            await self._advance(rows, draft, outcomes)
            return draft.rooms

        rooms = await self._store.transact(work)
        calls = (rooms[start : start + ROOMS_A_CALL] for start in range(0, len(rooms), ROOMS_A_CALL))
        await asyncio.gather(*map(self._open, calls))

    async def _direct(self) -> None:
        now_ms = self._store.clock.now_ms()
        soon = [*map(TournamentRows.read, await self._store.read(_DUE, by=now_ms + IDLE_SECONDS * 1000))]
        self._measure(soon, now_ms)
        due = {each.tournament_id for each in soon if (each.due_at_ms or 0) <= now_ms} | self._woken
        self._woken = set()
        if self._alarm:
            self._alarm.cancel()
        if due:
            failures = await asyncio.gather(*map(self._step_in_turn, sorted(due)), return_exceptions=True)
            await asyncio.sleep(GAP_SECONDS)
            self._wanted.set()
            for failure in filter(None, failures):
                raise failure
        elif soon:
            delay = ((soon[0].due_at_ms or 0) - now_ms) / 1000
            self._alarm = asyncio.get_running_loop().call_later(delay, self._wanted.set)

    async def _step_in_turn(self, tournament_id: str) -> None:
        async with self._turns:
            try:
                await self.step(tournament_id)
            except Exception as error:
                if not is_outage(error):
                    log.error("a tournament cannot move on", extra={"tournament_id": tournament_id})
                raise

    def _measure(self, soon: list[Tournament], now_ms: int) -> None:
        running = [each for each in soon if each.state is State.RUNNING]
        self._running.set(len(running))
        waits = (now_ms - (each.unseated_since_ms or now_ms) for each in running)
        self._unseated.set(0 if self._seating.live.maintenance else max(waits, default=0) / 1000)

    async def _open(self, rooms: list[Room]) -> None:
        # Rooms that table did not answer for stay claimed, and `RoomOpener` comes back to them.
        with suppress(Refusal):
            await self._seating.opener.open(rooms)

    async def _outcomes(self, tournament_id: str) -> dict[str, Outcome]:
        moved = await self._store.read(_MOVED, id=tournament_id)
        outcomes = {row.room_id: Outcome(RoomState.OPEN) for row in moved if row.step == Step.OPEN}
        with suppress(Refusal):
            outcomes |= await self._results.of([row.room_id for row in moved if row.step is None])
        return outcomes

    async def _advance(self, rows: TournamentRows, draft: Draft, outcomes: dict[str, Outcome]) -> None:
        tournament, paused = draft.tournament, self._seating.live.maintenance is not None
        tournament.due_at_ms = None
        if tournament.paying:
            await rows.read_entries(draft, EntryState.PAYING)
            entering.give_up_unpaid(draft)
        if life.clock_has_struck(tournament, draft.now_ms, paused=paused):
            await rows.read_entries(draft)
            life.follow_clock(draft)
        for table in await rows.read_rooms(draft, outcomes):
            # Another replica may have taken the same step first.
            if table.state in (TableState.OPENING, TableState.PLAYING):
                play.apply_outcome(draft, table, outcomes[table.room_id])
        if tournament.state is State.RUNNING:
            await self._play_on(rows, draft, paused=paused)
        seat_at_ms = tournament.seat_at_ms
        if seat_at_ms is not None and seat_at_ms <= draft.now_ms and (tournament.over or not paused):
            await rows.read_unseated(draft)
            play.seat_tables(draft, self._service.new_id)
        play.time_seating(draft)

    async def _play_on(self, rows: TournamentRows, draft: Draft, *, paused: bool) -> None:
        tournament = draft.tournament
        if tournament.takes_latecomers(draft.now_ms):
            if not paused:
                await rows.read_entries(draft, EntryState.WAITING)
                play.pair_arena(draft, await self._present(rows, draft), self._service.random)
        elif tournament.tables_open:
            return
        elif not (tournament.knockout and tournament.active):
            await rows.read_entries(draft)
            life.finish(draft)
        elif paused:
            # Maintenance is no sign of slow seating.
            tournament.last_result_ms = draft.now_ms
        else:
            await rows.read_entries(draft, EntryState.WAITING)
            play.draw_round(draft, self._service.random)

    async def _present(self, rows: TournamentRows, draft: Draft) -> set[str]:
        waiting = [entry.player_id for entry in draft.having(EntryState.WAITING)]
        values = {"keys": waiting, "since": draft.now_ms - arena.ABSENT_AFTER_MS}
        return set(await rows.transaction.connection.scalars(_SEEN, values)) if waiting else set()
