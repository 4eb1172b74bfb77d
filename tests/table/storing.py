"""Putting matches that were played on a virtual clock into a table database."""

from dataclasses import replace

from tests.match.playing import OPENED_AT

from taheet_match import journal
from taheet_match.messages import result_message
from taheet_match.partitions import partition_of
from taheet_platform.clock import SYSTEM_CLOCK, now_ms
from taheet_table.cluster.leases import Leases
from taheet_table.storage import commits
from taheet_table.storage.rooms import RoomStore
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


async def archive(database, played):
    """As a worker ends them. Each of `played` is the terms and the journal of a match that is over."""
    leases, endings = Leases(database, 60_000), []
    assert not await leases.members(), "a worker would run these rooms, and leave a share to the archivist"
    for terms, lines in played:
        result = journal.rebuild(terms, lines).result
        encoded, packed = result_message(terms, result).SerializeToString(), journal.pack(lines)
        ending = (terms.room_id, terms.kind, result.outcome, result.finished_at_ms, terms.people)
        endings.append(commits.Ending(*ending, terms.to_json(), encoded, packed, ""))
    await RoomStore(database).open([terms for terms, _ in played])
    await commits.commit(database, await leases.take("archivist", "", 1), [], endings, SYSTEM_CLOCK)
    await leases.resign("archivist")
