"""Collusion flags, and the detector's records of players.

A scan reads these outside any transaction, and saves only if neither its place in the results nor REVISION
has moved. Whatever else changes a flag or a record locks REVISION first, and raises it.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from taheet_platform.database import Database
from taheet_platform.paging import in_order
from taheet_table.fair_play.detector import Pair
from taheet_table.fair_play.records import Record
from taheet_table.storage import counters
from taheet_table.storage.schema import FEED_HEAD, FLAGS, PLAY_RECORDS

SCANNED = "results scanned"
RANKED = "ranked matches scanned"
REVISION = "flags revision"


class FlagState(StrEnum):
    OPEN = "open"
    CONFIRMED = "confirmed"
    DISMISSED = "dismissed"


class Flag(NamedTuple):
    flag_id: str
    first_id: str
    second_id: str
    state: str
    raised_at_ms: int
    evidence: bytes
    evidence_until_ms: int
    decided_by: str | None = None
    decided_at_ms: int | None = None
    reason: str | None = None
    action_id: str | None = None


class Progress(NamedTuple):
    scanned: int
    ranked: int
    revision: int


@dataclass
class Findings:
    """What one scan has to save."""

    scanned: int
    ranked: int
    records: Mapping[str, bytes]
    raised: list[Flag] = field(default_factory=list)
    #: Open flags, with newer evidence.
    renewed: list[Flag] = field(default_factory=list)


_ERASED = b""
_STANDS = FLAGS.c.state != FlagState.DISMISSED.value


class Flags:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def progress(self) -> Progress:
        async with self._database.read() as connection:
            return Progress(*await counters.read(connection, SCANNED, RANKED, REVISION))

    async def backlog(self) -> int:
        async with self._database.read() as connection:
            (scanned,) = await counters.read(connection, SCANNED)
            return (await connection.scalar(sa.select(FEED_HEAD.c.number)) or 0) - scanned

    async def known_of(self, player_ids: Collection[str]) -> tuple[dict[str, bytes], dict[Pair, Flag]]:
        """Their packed records, and the open and confirmed flags among them."""
        among = FLAGS.select().where(FLAGS.c.first_id.in_(player_ids), _STANDS)
        async with self._database.read() as connection:
            flags = {(row.first_id, row.second_id): Flag(*row) for row in await connection.execute(among)}
            return await _records(connection, player_ids), flags

    async def save(self, read_at: Progress, findings: Findings) -> None:
        """Raises Overtaken."""
        database = self._database
        async with database.write() as connection:
            revision = read_at.revision + bool(findings.raised)
            await counters.move(database, connection, REVISION, read_at.revision, revision)
            await counters.move(database, connection, SCANNED, read_at.scanned, findings.scanned)
            await counters.move(database, connection, RANKED, read_at.ranked, findings.ranked)
            await self._store(connection, findings.records)
            for flag in findings.raised:
                await connection.execute(FLAGS.insert(), flag._asdict())
            for flag in findings.renewed:
                await connection.execute(
                    FLAGS.update().where(FLAGS.c.flag_id == flag.flag_id), flag._asdict()
                )

    async def find(self, flag_id: str) -> Flag | None:
        async with self._database.read() as connection:
            row = (await connection.execute(FLAGS.select().where(FLAGS.c.flag_id == flag_id))).first()
        return None if row is None else Flag(*row)

    async def page(
        self, state: FlagState | None, player_id: str, before: tuple[int, str] | None, count: int
    ) -> list[Flag]:
        """Newest first, from below the key `before`."""
        query = FLAGS.select()
        if state is not None:
            query = query.where(FLAGS.c.state == state.value)
        if player_id:
            query = query.where((FLAGS.c.first_id == player_id) | (FLAGS.c.second_id == player_id))
        query = in_order(query, [FLAGS.c.raised_at_ms, FLAGS.c.flag_id], before).limit(count)
        async with self._database.read() as connection:
            return [Flag(*row) for row in await connection.execute(query)]

    async def standing(self, after_id: str, count: int) -> list[tuple[str, str, str]]:
        """The id and the pair of open and confirmed flags, by id."""
        query = sa.select(*FLAGS.c["flag_id", "first_id", "second_id"]).where(
            FLAGS.c.flag_id > after_id, _STANDS
        )
        async with self._database.read() as connection:
            rows = await connection.execute(query.order_by(FLAGS.c.flag_id).limit(count))
        return [(row.flag_id, row.first_id, row.second_id) for row in rows]

    async def decide(
        self, flag_id: str, state: FlagState, operator: str, reason: str, action_id: str, now: int
    ) -> Flag:
        """A dismissal makes the two strangers again, so that the same matches raise no second flag."""
        deciding = FLAGS.update().where(FLAGS.c.flag_id == flag_id).returning(*FLAGS.c)
        deciding = deciding.values(
            state=state.value, decided_by=operator, decided_at_ms=now, reason=reason, action_id=action_id
        )
        async with self._database.write() as connection:
            await counters.add(self._database, connection, REVISION, 1)
            row = (await connection.execute(deciding)).one()
            if state is FlagState.DISMISSED:
                other = {row.first_id: row.second_id, row.second_id: row.first_id}
                packed = await _records(connection, other)
                for player_id, stored in packed.items():
                    record = Record.unpack(stored)
                    record.tablemates.pop(other[player_id], None)
                    packed[player_id] = record.pack()
                await self._store(connection, packed)
        return Flag(*row)

    async def erase(self, player_ids: Collection[str]) -> None:
        """Flags stay, or deleting a throwaway would clear its partner. The reason may name it, and goes."""
        theirs = FLAGS.c.first_id.in_(player_ids) | FLAGS.c.second_id.in_(player_ids)
        async with self._database.write() as connection:
            # Most who leave have no record, and must not make a scan start over. So at first only the lock.
            await counters.add(self._database, connection, REVISION, 0)
            had_one = await _records(connection, player_ids)
            await counters.add(self._database, connection, REVISION, len(had_one))
            # Their last matches may not have been scanned yet.
            await self._store(connection, dict.fromkeys(player_ids, _ERASED))
            await connection.execute(FLAGS.update().where(theirs).values(reason=None))

    async def _store(self, connection: AsyncConnection, records: Mapping[str, bytes]) -> None:
        if records:
            adding = self._database.insert(PLAY_RECORDS)
            await connection.execute(
                adding.on_conflict_do_update(
                    index_elements=["player_id"],
                    set_={"record": adding.excluded.record},
                    where=PLAY_RECORDS.c.record != _ERASED,
                ),
                [{"player_id": player_id, "record": record} for player_id, record in records.items()],
            )


async def _records(connection: AsyncConnection, player_ids: Collection[str]) -> dict[str, bytes]:
    rows = await connection.execute(PLAY_RECORDS.select().where(PLAY_RECORDS.c.player_id.in_([*player_ids])))
    return {row.player_id: row.record for row in rows if row.record != _ERASED}
