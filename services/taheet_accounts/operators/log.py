"""The append-only log of what operators do.

Each entry's hash covers the hash before it, so an entry that was altered or taken out breaks the chain.
Someone who owns the database could compute a whole new chain. So each entry's seal, `NUMBER:HASH`, also goes
to the process's output, and a check can be given one to hold the log to.
"""

import hashlib
import json
import logging
import re
from dataclasses import asdict, dataclass, fields, replace
from typing import Any, NamedTuple

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from taheet_accounts.operators.tables import LOG, writing
from taheet_accounts.storage.store import Store
from taheet_platform.refusals import invalid

log = logging.getLogger(__name__)

#: The outcome of an action that was not refused. A refused one has its refusal's reason.
DONE = "DONE"
#: How many entries one call checks.
STRETCH = 2000
_NARROWEST_FIRST = ("action_id", "player_id", "method", "operator_name", "changes")


@dataclass(frozen=True, slots=True)
class Entry:
    """Its fields are what is hashed: add one, and the entries of before no longer pass the check."""

    action_id: str
    ends: bool = False
    outcome: str = ""
    operator_name: str = ""
    role: int = 0
    token_id: str = ""
    address: str = ""
    service: str = ""
    method: str = ""
    changes: bool = False
    player_id: str = ""
    reason: str = ""
    details: str = ""
    number: int = 0
    at_ms: int = 0

    def hash_after(self, previous: str) -> str:
        return hashlib.sha256(json.dumps([previous, asdict(self)], sort_keys=True).encode()).hexdigest()


class Seal(NamedTuple):
    """Stands for the whole log up to an entry."""

    number: int = 0
    hash: str = ""

    def __str__(self) -> str:
        return f"{self.number}:{self.hash}" if self.number else ""

    @classmethod
    def read(cls, typed: str) -> "Seal":
        if not (typed := typed.strip().lower()):
            return cls()
        if not (parts := re.fullmatch(r"([1-9][0-9]{0,17}):([0-9a-f]{64})", typed)):
            raise invalid("seal", "must be a number, a colon and 64 hex digits")
        return cls(int(parts[1]), parts[2])


class Check(NamedTuple):
    #: The last entry that is sound.
    sound: Seal
    broken_at: int = 0
    more: bool = False


@dataclass(frozen=True, slots=True)
class Filter:
    operator_name: str = ""
    player_id: str = ""
    method: str = ""
    action_id: str = ""
    changes: bool = False
    since_ms: int = 0
    until_ms: int = 0


@dataclass(frozen=True)
class ActionLog:
    store: Store

    async def add(self, entry: Entry) -> None:
        """Adding it again changes nothing."""
        async with writing(self.store.database) as connection:
            seal = await self.append(connection, entry)
        self.show(entry, seal)

    async def append(self, connection: AsyncConnection, entry: Entry) -> Seal | None:
        """Inside `writing`. Give the result to `show` after the commit."""
        same = sa.select(LOG.c.number).filter_by(action_id=entry.action_id, ends=entry.ends)
        if await connection.scalar(same):
            return None
        newest = sa.select(LOG.c.number, LOG.c.hash, LOG.c.at_ms).order_by(LOG.c.number.desc()).limit(1)
        number, previous, at_ms = (await connection.execute(newest)).first() or (0, "", 0)
        # Replicas' clocks differ, and a search by time counts on the log being in its order.
        entry = replace(entry, number=number + 1, at_ms=max(at_ms, self.store.clock.now_ms()))
        seal = Seal(entry.number, entry.hash_after(previous))
        await connection.execute(LOG.insert().values(**asdict(entry), hash=seal.hash))
        return seal

    def show(self, entry: Entry, seal: Seal | None) -> None:
        if seal:
            told = {"operator": entry.operator_name, "method": entry.method, "outcome": entry.outcome}
            log.info("operator's log", extra={"action_id": entry.action_id, "seal": str(seal), **told})

    async def actions(self, wanted: Filter, before: int | None, limit: int) -> list[Entry]:
        """Newest first, each with its outcome."""
        ending = LOG.alias()
        outcome = sa.select(ending.c.outcome).where(ending.c.action_id == LOG.c.action_id, ending.c.ends)
        query = sa.select(LOG, outcome.scalar_subquery().label("ended")).where(~LOG.c.ends)
        given = {name: value for name in _NARROWEST_FIRST if (value := getattr(wanted, name))}
        for name, value in list(given.items())[1:]:
            query = query.where(LOG.c[name] == value)
        if given:
            # Given a plain `=`, PostgreSQL walks the whole log for an operator who was busy long ago. Given a
            # list, it can get this order only from the column's index.
            name, value = next(iter(given.items()))
            query = query.where(LOG.c[name].in_([value, value])).order_by(LOG.c[name].desc())
        edge = sa.select(ending.c.number).limit(1)
        if wanted.since_ms:
            first = edge.where(ending.c.at_ms >= wanted.since_ms).order_by(ending.c.at_ms, ending.c.number)
            query = query.where(LOG.c.number >= first.scalar_subquery())
        if wanted.until_ms:
            last = edge.where(ending.c.at_ms < wanted.until_ms)
            last = last.order_by(ending.c.at_ms.desc(), ending.c.number.desc())
            query = query.where(LOG.c.number <= last.scalar_subquery())
        if before is not None:
            query = query.where(LOG.c.number < before)
        async with self.store.database.read() as connection:
            rows = await connection.execute(query.order_by(LOG.c.number.desc()).limit(limit))
        return [replace(entry_of(row), outcome=row.outcome or row.ended or "") for row in rows]

    async def check(self, sound: Seal, kept: Seal) -> Check:
        """Checks the stretch after `sound`. The log must reach `kept`, and agree with it."""
        stretch = LOG.select().where(LOG.c.number > sound.number).order_by(LOG.c.number).limit(STRETCH)
        async with self.store.database.read() as connection:
            rows = (await connection.execute(stretch)).all()
        for row in rows:
            seal = Seal(sound.number + 1, entry_of(row).hash_after(sound.hash))
            if seal != Seal(row.number, row.hash) or (seal.number == kept.number and seal != kept):
                return Check(sound, broken_at=seal.number)
            sound = seal
        if len(rows) == STRETCH:
            return Check(sound, more=True)
        return Check(sound, broken_at=sound.number + 1 if sound.number < kept.number else 0)


def entry_of(row: sa.Row[Any]) -> Entry:
    return Entry(*(getattr(row, field.name) for field in fields(Entry)))
