"""No statement that matchmaking runs may read more because its tables have grown.

A story runs the public calls and the periodic work while their statements are noted. Each is then run again
on full tables and on tables ten times as full, and the database itself says how much it read.
"""

import asyncio
from collections import defaultdict

import pytest
import sqlalchemy as sa
from tests.matchmaking.playing_tournaments import Cup, ids
from tests.matchmaking.replicas import names, seat_all

from taheet_matchmaking.lounges import sweeper as lounge_sweeper
from taheet_matchmaking.queues import line
from taheet_matchmaking.seating.places import forget_old_lapses
from taheet_matchmaking.seating.renames import forget_old_names
from taheet_matchmaking.storage import schema
from taheet_matchmaking.tournaments import treasurer
from taheet_matchmaking.tournaments.news import forget_old_news
from taheet_platform.database import Database
from taheet_platform.ids import new_id
from taheet_platform.paging import page_token
from taheet_proto.matchmaking.v1 import lounge_pb2 as pb
from taheet_proto.matchmaking.v1 import tournament_pb2

pytestmark = pytest.mark.slow

USUAL = 200
PAGE = 20


async def tournament_story(replica, peers):
    cup, (host, *others) = await Cup.running(replica, peers, 5, entry_fee=10)
    await cup.play_out(ids([host, *others]))
    await cup.settled()
    await cup.tables(), await cup.tables(player_id=host.id), await host.call("ListTournamentNews")
    for which in tournament_pb2.TournamentList.values():
        await host.call("ListTournaments", list=which)
    await others[0].call("ListTrophies", player_id=host.id)
    await replica.operator().call("ListAllTournaments", over=True)
    made = await host.call("HostTournament", tournament_id=new_id())
    await others[0].call("GetTournament", code=made.tournament.code)
    peers.remove(host.id, deleted=True)
    await Cup(replica, peers, made.tournament).settled()
    await forget_old_news(replica.store)


async def story(replica, peers, clock):
    await tournament_story(replica, peers)
    host, friend, pest, idler, waiter = replica.players(5)
    await waiter.cancel(await waiter.queue())
    await seat_all(replica.players(2), "duel")
    await waiter.queue("classic"), await idler.host(), await waiter.call("ListQueues")
    lounge = await pest.join(await friend.join(await host.host()))
    # Both watch while accounts' news is on its way, because two seconds unseen cost a member the seat.
    renamed = asyncio.gather(
        *(each.sees(lounge, lambda now: "Badr" in names(now)) for each in (host, friend))
    )
    await host.on(lounge, "RemoveMember", member_id=pest.id)
    await friend.call("GetLounge", code=lounge.code)
    await host.call("ExportPlayerData", player_id=host.id)
    await replica.operator().call("GetQueueWaitChart")
    peers.remove(pest.id, deleted=True)
    peers.rename(friend.id, "Badr")
    await renamed
    peers.finish((await host.on(lounge, "StartLounge")).room_id)
    await host.on(lounge, "Rematch")
    await asyncio.gather(*(player.status() for player in (host, friend, pest, waiter)))
    await friend.on(lounge, "LeaveLounge"), await host.on(lounge, "LeaveLounge")
    for state in (0, pb.LOUNGE_STATE_OPEN, pb.LOUNGE_STATE_PLAYING):
        for token in ("", page_token(USUAL // 2, new_id())):
            await host.call("ListLounges", state=state, page_size=PAGE, page_token=token)
    await idler.status_when(lambda status: status.lounge.host_away)
    await waiter.status_when(lambda status: status.HasField("lapse"))
    clock.skipped = 4 * 3600
    store, settings = replica.store, replica.service.settings
    await replica.ticket_sweeper().tidy()
    await lounge_sweeper.LoungeSweeper(store, settings).tidy()
    await forget_old_lapses(store), await forget_old_names(store)


async def fill(database, numbers, now_ms):
    """For each number one row of every sort, none of them due for anything."""
    rows, later = defaultdict(list), now_ms + 3_600_000

    def add(table, **values):
        blank = {column.name: None if column.nullable else column.type.python_type() for column in table.c}
        rows[table].append(blank | values)

    for number in numbers:
        for state in ("waiting", "seated", "cancelled"):
            key, ended = new_id(), None if state == "waiting" else later
            add(
                schema.TICKETS,
                ticket_id=key,
                player_id=key,
                state=state,
                created_at_ms=later + number,
                ended_at_ms=ended,
            )
            if state != "cancelled":
                add(schema.PLACES, player_id=key, ticket_id=key, seen_at_ms=later)
        for state in ("playing", "open", "finished", "closed"):
            key, live = new_id(), state in ("playing", "open")
            # Every open Lounge is newer than every one in play, and so lies in the way of a list of those.
            times = {"created_at_ms": number + (state == "open") * now_ms, "changed_at_ms": later + number}
            add(
                schema.LOUNGES,
                lounge_id=key,
                code=key,
                state=state,
                title_by=key,
                list="public" if live else None,
                **times,
            )
            if live:
                add(schema.PLACES, player_id=key, lounge_id=key, seen_at_ms=later)
        add(schema.ROOMS, room_id=key, step="open", check_at_ms=later)
        add(schema.INVITATIONS, player_id=key, lounge_id=key)
        add(schema.PAST_PLAYERS, player_id=key, lounge_id=key)
        add(schema.FORMER_CODES, code=key, lounge_id=key)
        add(schema.LAPSES, player_id=key, at_ms=later)
        add(schema.LIVE_SETTINGS, version=number)
        add(schema.QUEUE_WAITS, day=number)
        add(schema.NEW_NAMES, player_id=key, changed_at_ms=later)
        for ended in (False, True):
            key = new_id()
            add(
                schema.TOURNAMENTS,
                tournament_id=key,
                code=key,
                list="public finished" if ended else "public",
                ended=ended,
                starts_at_ms=number,
                due_at_ms=None if ended else later,
                host_id=key,
                host_slot=key,
            )
            add(schema.ENTRIES, tournament_id=key, player_id=key, state="done", trophy_at_ms=number)
            add(schema.TOURNAMENT_TABLES, tournament_id=key, state="playing", room_id=key)
        add(schema.SCHEDULES, schedule_id=key)
        add(schema.FEE_REFUNDS, fee_id=key, since_ms=later)
        add(schema.TOURNAMENT_NEWS, number=USUAL + number, at_ms=later)
    async with database.write() as connection:
        for table in schema.METADATA.sorted_tables:
            await connection.execute(table.insert(), rows[table])
        # PostgreSQL keeps its statistics by itself. Nothing ever gathers SQLite's.
        if database.is_postgres:
            await connection.exec_driver_sql("ANALYZE " + ", ".join(schema.METADATA.tables))


def rows_read(plan):
    own = plan["Actual Rows"] + plan.get("Rows Removed by Filter", 0) if "Scan" in plan["Node Type"] else 0
    return own * plan["Actual Loops"] + sum(map(rows_read, plan.get("Plans", ())))


async def cost_of(database, statement, values):
    """Rows read on PostgreSQL, and tens of steps of the virtual machine on SQLite."""
    async with database.snapshot() as connection:
        if database.is_postgres:
            explained = await connection.exec_driver_sql(
                f"EXPLAIN (ANALYZE, FORMAT JSON) {statement}", values
            )
            return rows_read(explained.scalar()[0]["Plan"])
        steps, sqlite = [], (await connection.get_raw_connection()).driver_connection
        await sqlite.set_progress_handler(lambda: steps.append(1), 10)
        await connection.exec_driver_sql(statement, values)
        return len(steps)


@pytest.mark.usefixtures("hurried")
async def test_no_statement_reads_more_at_ten_times_the_rows(start, database_url, peers, clock, monkeypatch):
    monkeypatch.setattr(line, "TICKETS_PER_PAGE", PAGE)
    monkeypatch.setattr(lounge_sweeper, "SWEPT_PER_PAGE", PAGE)
    monkeypatch.setattr(lounge_sweeper, "COUNTED_PER_PAGE", PAGE)
    monkeypatch.setattr(treasurer, "_OWED", treasurer._OWED.limit(PAGE))
    replica, noted = await start(ticket_expiry_seconds=2, lounge_absence_seconds=2), []

    @sa.event.listens_for(replica.service.database.engine.sync_engine, "before_cursor_execute")
    def note(connection, cursor, statement, values, context, many):
        if statement.startswith(("SELECT", "UPDATE", "DELETE")):
            noted.append((statement, tuple(values[0] if many else values)))

    await story(replica, peers, clock)
    await replica.crash()
    assert all(
        any(f"FROM {table}" in statement for statement, _ in noted) for table in schema.METADATA.tables
    )
    # Of the runs of one statement that differ only in ids and times, one will do.
    distinct = {
        (each[0], *(v for v in each[1] if isinstance(v, str) and len(v) < 12)): each for each in noted
    }
    database, costs = Database(database_url, "matchmaking"), defaultdict(list)
    try:
        for numbers in (range(USUAL), range(USUAL, 10 * USUAL)):
            await fill(database, numbers, clock.now_ms())
            for key, each in distinct.items():
                costs[key].append(await cost_of(database, *each))
    finally:
        await database.close()
    assert max(usual for usual, _ in costs.values()) >= PAGE
    assert {
        each: (usual, tenfold) for each, (usual, tenfold) in costs.items() if tenfold > 1.5 * usual + PAGE
    } == {}


@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
async def test_a_plan_made_while_a_table_is_small_does_not_read_all_of_it(replica):
    async with replica.service.database.write() as connection:
        await connection.exec_driver_sql("ANALYZE tickets")
        plan = await connection.exec_driver_sql(
            "EXPLAIN SELECT * FROM tickets WHERE ticket_id = ANY('{a,b}')"
        )
    assert "tickets_pkey" in str(plan.all())
