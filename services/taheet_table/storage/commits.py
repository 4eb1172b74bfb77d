"""The fenced commit of a batch: journal lines, and the move of ended matches to the archive."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from taheet_match.kinds import RoomKind
from taheet_match.scoring import Outcome
from taheet_platform.clock import Clock
from taheet_platform.database import Database
from taheet_platform.feeds import MATCH_FINISHED
from taheet_platform.outbox import Fact, add_facts
from taheet_table.storage.fencing import IS_HELD, Fenced, Lease, fence
from taheet_table.storage.schema import ARCHIVE, FEED, JOURNAL, PLAYER_MATCHES, ROOMS, WORKERS, RoomState

#: A room, the line's number in its journal from 0, and the line.
Entry = tuple[str, int, str]

# Nearly every move is committed by this one statement, so it costs one round trip, and a paused worker can
# never be holding the lease's lock. The batch travels as one JSON array so that the text never changes.
_APPEND_POSTGRES = """
    INSERT INTO journal (room_id, number, line)
    SELECT entry ->> 0, (entry ->> 1)::integer, entry ->> 2 FROM json_array_elements($1::text::json) AS entry
    WHERE EXISTS (SELECT FROM workers WHERE worker_id = $2 AND epoch = $3 FOR SHARE)
"""
_APPEND_SQLITE = """
    INSERT INTO journal (room_id, number, line)
    SELECT json_extract(value, '$[0]'), json_extract(value, '$[1]'), json_extract(value, '$[2]')
    FROM json_each(?)
    WHERE EXISTS (SELECT 1 FROM workers WHERE worker_id = ? AND epoch = ?)
"""
_ID, _AT = sa.bindparam("id", type_=sa.Text), sa.bindparam("at", type_=sa.BigInteger)
_DROP_JOURNAL = JOURNAL.delete().where(JOURNAL.c.room_id == _ID)
_ENDING_STEPS = (
    ROOMS.update()
    .where(ROOMS.c.room_id == _ID)
    .values(state=RoomState.ENDED.value, terms=sa.bindparam("nameless"), practice_of=None),
    _DROP_JOURNAL,
    FEED.insert().from_select(
        ["room_id", "finished_at_ms"], sa.select(_ID, _AT).where(sa.bindparam("real", type_=sa.Boolean))
    ),
    ARCHIVE.insert().values(
        room_id=_ID,
        finished_at_ms=_AT,
        outcome=sa.bindparam("how"),
        result=sa.bindparam("encoded"),
        journal=sa.bindparam("packed"),
    ),
)
# PostgreSQL can take them all in one round trip.
_WHOLE_ENDING = _ENDING_STEPS[-1].add_cte(*(step.cte() for step in _ENDING_STEPS[:-1]))
_HELD = sa.select(WORKERS.c.epoch).where(IS_HELD)


@dataclass(frozen=True, slots=True, repr=False)
class Ending:
    room_id: str
    kind: RoomKind
    outcome: Outcome
    finished_at_ms: int
    people: Sequence[str]
    terms: str
    result: bytes
    journal: bytes
    traceparent: str


async def commit(
    database: Database, lease: Lease, entries: Sequence[Entry], endings: Sequence[Ending], clock: Clock
) -> None:
    """All or nothing. Raises Fenced if the lease is gone; after any other error the outcome is unknown."""
    if not endings:
        await _append(database, None, lease, entries)
        return
    async with database.write() as connection:
        if entries:
            await _append(database, connection, lease, entries)
        else:
            await fence(connection, lease)
        await _archive(database, connection, endings, clock)


async def check_held(database: Database, lease: Lease) -> None:
    """Raises Fenced if the lease is gone. It locks nothing, so it waits for no disk."""
    async with database.read() as connection:
        if await connection.scalar(_HELD, lease.parameters) is None:
            raise Fenced


async def check_writable(database: Database, worker_id: str) -> None:
    """Raises unless a line can be written to the journal. It leaves none."""
    async with database.write() as connection:
        await connection.execute(JOURNAL.insert(), {"room_id": worker_id, "number": 0, "line": ""})
        await connection.execute(_DROP_JOURNAL, {"id": worker_id})


async def _append(
    database: Database, connection: AsyncConnection | None, lease: Lease, entries: Sequence[Entry]
) -> None:
    """By itself, or in a connection's transaction, the rest of which it then fences too."""
    statement = _APPEND_POSTGRES if database.is_postgres else _APPEND_SQLITE
    parameters = (json.dumps(entries), *lease)
    if connection is None:
        appended = await database.run_alone(statement, parameters)
    else:
        appended = (await connection.exec_driver_sql(statement, parameters)).rowcount
    if appended != len(entries):
        raise Fenced


async def _archive(
    database: Database, connection: AsyncConnection, endings: Sequence[Ending], clock: Clock
) -> None:
    ended, played, facts = [], [], []
    for ending in endings:
        ended.append(
            {"id": ending.room_id, "at": ending.finished_at_ms, "real": ending.kind.is_real}
            | {"how": ending.outcome.value, "nameless": ending.terms}
            | {"encoded": ending.result, "packed": ending.journal}
        )
        if ending.outcome is Outcome.FINISHED:
            match = {"room_id": ending.room_id, "finished_at_ms": ending.finished_at_ms}
            played += [match | {"player_id": person, "kind": ending.kind.value} for person in ending.people]
        if ending.kind.is_real:
            facts.append(Fact(MATCH_FINISHED, ending.room_id, ending.result, ending.traceparent))
    for step in (_WHOLE_ENDING,) if database.is_postgres else _ENDING_STEPS:
        await connection.execute(step, ended)
    if played:
        await connection.execute(PLAYER_MATCHES.insert(), played)
    await add_facts(connection, facts, clock=clock)
