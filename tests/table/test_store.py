import asyncio
from contextlib import asynccontextmanager

import pytest
import sqlalchemy as sa
from tests.match.playing import terms_for
from tests.support.waiting import eventually

from taheet_match.kinds import RoomKind
from taheet_match.partitions import PARTITION_COUNT
from taheet_match.scoring import Outcome
from taheet_platform.clock import SYSTEM_CLOCK
from taheet_platform.event_tables import OUTBOX
from taheet_platform.ids import new_id
from taheet_platform.refusals import Refusal
from taheet_table.cluster.leases import Leases
from taheet_table.storage import commits
from taheet_table.storage.commits import Ending
from taheet_table.storage.fencing import Fenced, fence
from taheet_table.storage.results import ResultList
from taheet_table.storage.rooms import RoomStore
from taheet_table.storage.schema import ARCHIVE, JOURNAL, RoomState

EVERYWHERE = range(PARTITION_COUNT)


async def commit(database, lease, entries, endings):
    await commits.commit(database, lease, entries, endings, SYSTEM_CLOCK)


async def count(database, table):
    async with database.read() as connection:
        return await connection.scalar(sa.select(sa.func.count()).select_from(table))


def ending(terms, at=1):
    result = terms.room_id.encode()
    return Ending(terms.room_id, terms.kind, Outcome.FINISHED, at, terms.people, "{}", result, b"", "")


async def test_opening_a_room_again_keeps_its_seeds(database):
    store, first = RoomStore(database), terms_for(seed=1)
    await store.open([first])
    assert await store.open([terms_for(seed=2, room_id=first.room_id)]) == {
        first.room_id: (RoomState.OPEN, None)
    }
    assert (await store.load([first.room_id]))[first.room_id].terms == first.to_json()


async def test_a_room_is_opened_or_barred_and_both_callers_agree(database):
    store, rooms = RoomStore(database), [terms_for() for _ in range(20)]
    await store.bar_missing([rooms[0].room_id], 1)
    for terms in rooms:
        opened, _ = await asyncio.gather(store.open([terms]), store.bar_missing([terms.room_id], 1))
        assert opened == await store.statuses([terms.room_id]) == await store.open([terms])
    assert await store.load([rooms[0].room_id]) == {}


async def test_a_player_has_one_practice_room_even_when_they_race(database):
    store, rooms = RoomStore(database), [terms_for("pb", kind=RoomKind.PRACTICE) for _ in range(4)]
    outcomes = await asyncio.gather(*(store.open([terms]) for terms in rooms), return_exceptions=True)
    assert all(isinstance(each, dict) or (isinstance(each, Refusal) and each.retryable) for each in outcomes)
    for terms in rooms:
        await store.open([terms])
    current = [each.room_id for each in await store.open_rooms(EVERYWHERE) if not each.replaced]
    assert current == [*(await store.practice_rooms(rooms[0].people)).values()]


@pytest.mark.parametrize("how", ["evicted", "new epoch"])
async def test_a_lease_that_is_gone_writes_nothing(database, how):
    leases, terms = Leases(database, lease_ms=0), terms_for()
    await RoomStore(database).open([terms])
    lease = await leases.take("a", "a:1", 1)
    await commit(database, lease, [(terms.room_id, 0, "0 deal")], [])
    assert await (leases.evict("a") if how == "evicted" else leases.take("a", "a:1", 2))
    for write in (
        commit(database, lease, [(terms.room_id, 1, "1 close")], []),
        commit(database, lease, [], [ending(terms)]),
        leases.renew(lease),
        leases.claim(lease, 1),
    ):
        with pytest.raises(Fenced):
            await write
    assert (await count(database, JOURNAL), await count(database, ARCHIVE)) == (1, 0)


async def test_a_living_worker_cannot_be_evicted_and_no_partition_has_two_owners(database):
    leases = Leases(database, lease_ms=600_000)
    held = [await leases.take(name, f"{name}:1", 1) for name in "ab"]
    await asyncio.gather(*(leases.claim(lease, 200) for lease in held))
    assert not await leases.evict("a")
    routes = await leases.routes()
    # Claims that overlap skip each other's rows, so any split may come of them.
    assert set(routes) == {"a:1", "b:1"} and max(map(routes.count, set(routes))) <= 200


@asynccontextmanager
async def paused_in_a_commit(database):
    """A fenced transaction that lasts until its worker has been evicted, and must then fail."""
    leases = Leases(database, lease_ms=0)
    lease = await leases.take("paused", "a:1", 1)
    with pytest.raises(sa.exc.DBAPIError):
        async with database.write() as connection:
            await fence(connection, lease)
            yield leases, connection
            await eventually(lambda: leases.evict("paused"), "the eviction")


@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
async def test_a_worker_paused_inside_a_commit_blocks_no_takeover_and_commits_nothing(database):
    async with paused_in_a_commit(database) as (leases, connection):
        await connection.execute(JOURNAL.insert().values(room_id="r", number=0, line="0 deal"))
        assert not await leases.evict("paused")
    assert await count(database, JOURNAL) == 0


@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
async def test_nor_does_one_paused_while_it_prepares_a_statement(database):
    async with paused_in_a_commit(database) as (_, connection):
        await (await connection.get_raw_connection()).driver_connection.prepare("SELECT 1")


async def test_an_ending_empties_the_journal_and_only_real_rooms_make_events(database):
    store, rooms = RoomStore(database), [terms_for(), terms_for("pb", kind=RoomKind.PRACTICE)]
    lease = await Leases(database, 1000).take("a", "a:1", 1)
    await store.open(rooms)
    await commit(database, lease, [(terms.room_id, 0, "0 deal") for terms in rooms], [*map(ending, rooms)])
    assert [await count(database, table) for table in (JOURNAL, ARCHIVE, OUTBOX)] == [0, 2, 1]
    assert await ResultList(database).after(0) == ([(1, rooms[0].room_id.encode())], 1)
    assert await store.open_rooms(EVERYWHERE) == []


async def test_a_result_that_commits_late_is_still_ahead_of_the_cursor(database):
    store, lease = RoomStore(database), await Leases(database, 1000).take("a", "a:1", 1)
    cursor = 0
    for finished_at in (500, 100):
        terms = terms_for(room_id=new_id())
        await store.open([terms])
        await commit(database, lease, [], [ending(terms, finished_at)])
        ((_, result),), cursor = await ResultList(database).after(cursor)
        assert result == terms.room_id.encode()
    assert await ResultList(database).after(cursor) == ([], cursor)
