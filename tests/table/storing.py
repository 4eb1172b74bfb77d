"""Putting a match that was played on a virtual clock into a table database."""

from dataclasses import replace

from tests.match.playing import OPENED_AT

from taheet_match.partitions import partition_of
from taheet_platform.clock import now_ms
from taheet_table.storage.schema import JOURNAL, ROOMS


async def store(database, table):
    """As an open room whose last line was written just now. Gives its id."""
    terms = replace(table.match.terms, opened_at_ms=now_ms() - (table.now - OPENED_AT))
    room = {"room_id": terms.room_id, "partition": partition_of(terms.room_id), "state": "open"}
    room |= {"kind": terms.kind.value, "terms": terms.to_json(), "opened_at_ms": terms.opened_at_ms}
    lines = [{"room_id": terms.room_id, "number": n, "line": line} for n, line in enumerate(table.lines)]
    async with database.write() as connection:
        await connection.execute(
            ROOMS.insert(), room | {"practice_of": None if terms.kind.is_real else terms.room_id}
        )
        await connection.execute(JOURNAL.insert(), lines)
    return terms.room_id
