"""Tournaments that repeat. A schedule has announced one tournament, and announces the next when that is due.

The next is the first after the present, so those that an outage passed over are not played late.
"""

import hashlib
from dataclasses import dataclass, replace

import sqlalchemy as sa
from pydantic import TypeAdapter

from taheet_matchmaking.recurrence import Recurrence, read_daily
from taheet_matchmaking.refusals import Reason
from taheet_matchmaking.storage.schema import SCHEDULES
from taheet_matchmaking.storage.store import FOR_EVER_MS, Store
from taheet_matchmaking.storage.transaction import LockedRows, Row, Transaction
from taheet_matchmaking.tournaments import life
from taheet_matchmaking.tournaments.rows import TournamentRows
from taheet_matchmaking.tournaments.tournament import Terms
from taheet_platform.refusals import Refusal

LOOK_SECONDS = 30
MOST_SCHEDULES = 100
DAILY_ID = "da" * 16
DAILY_TERMS = Terms("Daily Cup", "الكأس اليومية", fee=50, added_prize=200, check_in_minutes=15)

_LIVE = (
    sa.select(SCHEDULES.c.document)
    .where(SCHEDULES.c.next_at_ms <= sa.bindparam("by", type_=sa.BigInteger))
    .order_by(SCHEDULES.c.next_at_ms)
)


@dataclass(frozen=True, slots=True)
class Schedule:
    schedule_id: str
    terms: Terms
    recurrence: Recurrence
    action_id: str = ""
    next_at_ms: int = 0
    stopped: bool = False
    #: Set when the next tournament's usual id is taken: a host chooses theirs, and can foresee this one.
    salt: int = 0

    @property
    def next_tournament_id(self) -> str:
        seed = f"{self.schedule_id}:{self.next_at_ms}" + (f":{self.salt}" if self.salt else "")
        return hashlib.sha256(seed.encode()).hexdigest()[:32]


_SCHEDULE = TypeAdapter(Schedule)


class ScheduleRows(LockedRows[Schedule]):
    table = SCHEDULES

    @staticmethod
    def read(row: Row) -> Schedule:
        return _SCHEDULE.validate_json(row.document)

    def fixed_columns(self, value: Schedule) -> dict[str, object]:
        return {"schedule_id": value.schedule_id}

    def changing_columns(self, value: Schedule) -> dict[str, object]:
        return {
            "next_at_ms": None if value.stopped else value.next_at_ms,
            "action_id": value.action_id,
            "document": _SCHEDULE.dump_json(value).decode(),
        }

    def put(self, schedule: Schedule) -> Schedule:
        self._values[schedule.schedule_id] = schedule
        return schedule

    async def announce(self, schedule: Schedule) -> Schedule:
        schedule = replace(schedule, next_at_ms=schedule.recurrence.next_after(self.now_ms), salt=0)
        tournaments = self.transaction.part(TournamentRows)
        while True:
            tournament_id = schedule.next_tournament_id
            await tournaments.lock([tournament_id])
            if tournament_id not in tournaments.drafts:
                tournament = life.announced(tournament_id, schedule.terms, schedule.next_at_ms, self.now_ms)
                tournament.schedule_id = schedule.schedule_id
                tournaments.add(tournament)
            if tournaments.drafts[tournament_id].tournament.schedule_id == schedule.schedule_id:
                return self.put(schedule)
            schedule = replace(schedule, salt=(schedule.salt or self.now_ms) + 1)


class Schedules:
    def __init__(self, store: Store, daily: str) -> None:
        self._store = store
        self._daily = read_daily(daily) if daily else None
        self._setting_followed = False

    async def listed(self, by_ms: int = FOR_EVER_MS) -> list[Schedule]:
        return [*map(ScheduleRows.read, await self._store.read(_LIVE, by=by_ms))]

    async def create(self, schedule: Schedule) -> Schedule:
        count = len(await self.listed())

        async def work(transaction: Transaction) -> Schedule:
            rows = await _locked(transaction, schedule.schedule_id)
            if known := rows.get(schedule.schedule_id):
                if (known.terms, known.recurrence) != (schedule.terms, schedule.recurrence):
                    raise Refusal(Reason.ID_IN_USE)
                return known
            if count >= MOST_SCHEDULES:
                raise Refusal(Reason.TOO_MANY_TOURNAMENTS, most=MOST_SCHEDULES)
            return await rows.announce(schedule)

        return await self._store.transact(work)

    async def stop(self, schedule_id: str, action_id: str) -> Schedule:
        async def work(transaction: Transaction) -> Schedule:
            rows = await _locked(transaction, schedule_id)
            if (known := rows.get(schedule_id)) is None:
                raise Refusal(Reason.SCHEDULE_NOT_FOUND)
            return rows.put(replace(known, stopped=True, action_id=action_id))

        return await self._store.transact(work)

    async def announce_due(self) -> None:
        if not self._setting_followed:
            await self._store.transact(self._follow_setting)
            self._setting_followed = True

        async def work(transaction: Transaction) -> None:
            rows = await _locked(transaction, *(each.schedule_id for each in due))
            for schedule in rows:
                if not schedule.stopped and schedule.next_at_ms <= transaction.now_ms:
                    await rows.announce(schedule)

        if due := await self.listed(self._store.clock.now_ms()):
            await self._store.transact(work)

    async def _follow_setting(self, transaction: Transaction) -> None:
        """An operator's stop holds until the setting names another time."""
        rows = await _locked(transaction, DAILY_ID)
        known = rows.get(DAILY_ID)
        if self._daily is None:
            if known and not known.stopped:
                rows.put(replace(known, stopped=True))
        elif not known or known.recurrence != self._daily or (known.stopped and not known.action_id):
            await rows.announce(Schedule(DAILY_ID, DAILY_TERMS, self._daily))


async def _locked(transaction: Transaction, *schedule_ids: str) -> ScheduleRows:
    rows = transaction.part(ScheduleRows)
    await rows.lock(schedule_ids)
    return rows
