"""No call and no periodic query does more work because the tables have grown."""

import json
from contextlib import closing
from sqlite3 import connect

import pytest
import sqlalchemy as sa
from tests.match.playing import terms_for

from taheet_match.kinds import RoomKind
from taheet_match.scoring import Outcome
from taheet_platform.clock import SYSTEM_CLOCK
from taheet_platform.database import Database
from taheet_platform.migrations import migrate
from taheet_table.cluster.leases import Leases
from taheet_table.service import DEFINITION
from taheet_table.storage import commits, retention, totals
from taheet_table.storage.archive import Archive
from taheet_table.storage.flags import Flags, FlagState
from taheet_table.storage.open_rooms import OpenRooms
from taheet_table.storage.results import ResultList
from taheet_table.storage.retention import Retention
from taheet_table.storage.rooms import RoomStore
from taheet_table.storage.schema import ARCHIVE, FEED, FEED_HEAD, FLAGS, JOURNAL, PLAYER_MATCHES, ROOMS
from taheet_table.storage.totals import DAY_MS, MatchTotals

pytestmark = pytest.mark.slow

USUAL = 1000
VETERAN = "a" * 32


async def add_rooms(database, numbers):
    """For each number, a Lounge match that the veteran finished, and somebody's open Practice room."""
    ended = [{"room_id": f"{n:032x}", "finished_at_ms": n} for n in numbers]
    room = {"terms": "{}", "opened_at_ms": 0}
    running = [
        {"room_id": f"f{n:031x}", "practice_of": f"{n:032x}", "partition": 1 + n % 255} for n in numbers
    ]
    flag = {"state": "open", "evidence": b"", "evidence_until_ms": 0}
    rows = [
        (
            ROOMS,
            [
                room | {"room_id": each["room_id"], "partition": 0, "state": "ended", "kind": "lounge"}
                for each in ended
            ],
        ),
        (ROOMS, [room | each | {"state": "open", "kind": "practice"} for each in running]),
        (JOURNAL, [{"room_id": each["room_id"], "number": 0, "line": "0 deal"} for each in running]),
        (ARCHIVE, [each | {"outcome": "finished", "result": b"", "journal": b""} for each in ended]),
        (PLAYER_MATCHES, [each | {"player_id": VETERAN, "kind": "lounge"} for each in ended]),
        (
            FLAGS,
            [
                flag
                | {"raised_at_ms": each["finished_at_ms"]}
                | dict.fromkeys(("flag_id", "first_id", "second_id"), each["room_id"])
                for each in ended
            ],
        ),
        (FEED, [each | {"number": each["finished_at_ms"]} for each in ended]),
    ]
    async with database.write() as connection:
        for table, values in rows:
            await connection.execute(table.insert(), values)
        await connection.execute(FEED_HEAD.update().values(number=10**9 + numbers[0]))
        if database.is_postgres:
            await connection.exec_driver_sql("ANALYZE")


async def do_everything(database):
    """Each thing that a worker or history asks of the database."""
    store, archive, leases = RoomStore(database), Archive(database), Leases(database, 60_000)
    rooms, old = [terms_for(), terms_for("pb", kind=RoomKind.PRACTICE)], f"{5:032x}"
    await commits.check_writable(database, "worker")
    lease = await leases.take("worker", "a:1", 1)
    for work in (leases.renew(lease), leases.members(), leases.holdings(), leases.routes()):
        await work
    await store.open(rooms)
    await store.statuses([old])
    await store.practice_rooms([old, VETERAN])
    await store.open_rooms([0])
    await store.load([old, f"f{5:031x}"])
    ending = commits.Ending(rooms[0].room_id, RoomKind.LOUNGE, Outcome.FINISHED, 1, ["p"], "{}", b"", b"", "")
    await commits.commit(database, lease, [], [ending], SYSTEM_CLOCK)
    await ResultList(database).after(10**9)
    await ResultList(database).after(100)
    await archive.find(old)
    for kind in (None, RoomKind.LOUNGE, RoomKind.RANKED):
        for before in (None, (500, old)):
            await archive.matches_of(VETERAN, kind, before, 21)
    await archive.played([old])
    open_rooms, flags = OpenRooms(database), Flags(database)
    for before in (None, (0, f"f{500:031x}")):
        await open_rooms.page(None, "", before, 21)
        for state, player_id in ((None, ""), (FlagState.DISMISSED, ""), (None, old)):
            await flags.page(state, player_id, before and (500, old), 21)
    await open_rooms.order_void(old, "an action")
    await open_rooms.naming(VETERAN, 0)
    await flags.known_of([old])
    await flags.standing("", 100)
    await flags.erase([old])
    await MatchTotals(database).count_more(10**9)
    await MatchTotals(database).since(0)
    await Retention(database).oldest_match_at_ms()
    await Retention(database).set_days(30, "an action")
    await Retention(database).remove_some(30 * DAY_MS + 3)


async def work_by_statement(database):
    """What each statement that looks for rows costs: rows visited on PostgreSQL, and steps on SQLite."""
    sent = []

    def note(connection, cursor, statement, parameters, context, many):
        if statement.lstrip().startswith(("SELECT", "UPDATE", "DELETE")):
            sent.append((statement, parameters[0] if many else parameters))

    sa.event.listen(database.engine.sync_engine, "before_cursor_execute", note)
    await do_everything(database)
    sa.event.remove(database.engine.sync_engine, "before_cursor_execute", note)
    if not database.is_postgres:
        return [
            (statement, steps(database.engine.url.database, statement, given)) for statement, given in sent
        ]
    costs = []
    async with database.engine.connect() as connection:
        for statement, given in sent:
            plan = (
                await connection.exec_driver_sql(f"EXPLAIN (ANALYZE, FORMAT JSON) {statement}", given)
            ).scalar()
            costs.append(
                (statement, rows_visited((json.loads(plan) if isinstance(plan, str) else plan)[0]["Plan"]))
            )
    return costs


def steps(path, statement, parameters):
    counted = []
    with closing(connect(path)) as connection:
        connection.execute("SELECT count(*) FROM feed_head").fetchall()
        connection.set_progress_handler(lambda: counted.append(1), 1)
        connection.execute(statement, parameters).fetchall()
    return len(counted)


def rows_visited(node):
    own = (node["Actual Rows"] + node.get("Rows Removed by Filter", 0)) * node["Actual Loops"]
    return own + sum(map(rows_visited, node.get("Plans", ())))


async def test_no_statement_works_harder_at_ten_times_the_rows(database_url, monkeypatch):
    monkeypatch.setattr(totals, "BATCH", 20)
    monkeypatch.setattr(retention, "BATCH", 1)
    database = Database(database_url, "table")
    try:
        await migrate(database, DEFINITION.migrations)
        await add_rooms(database, range(1, USUAL + 1))
        usual = await work_by_statement(database)
        await add_rooms(database, range(USUAL + 1, 10 * USUAL + 1))
        grown = await work_by_statement(database)
    finally:
        await database.close()
    assert len(usual) > 20
    grown_by_text = dict(grown)
    for statement, cost in dict(usual).items():
        assert grown_by_text[statement] <= 2 * cost + 50, statement
