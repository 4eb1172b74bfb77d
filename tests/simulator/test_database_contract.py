"""The simulated server against PostgreSQL: each test runs on both, and they must behave alike."""

import asyncio
import sqlite3
from contextlib import AsyncExitStack, closing

import pytest
import sqlalchemy as sa

from taheet_launcher.postgres import new_database
from taheet_platform.clock import SYSTEM_CLOCK
from taheet_platform.database import SERIAL, Database, is_outage
from taheet_platform.migrations import migrate
from taheet_simulator.cluster import empty_stores
from taheet_simulator.core.faults import Faults
from taheet_simulator.core.process import Process, hosting_processes
from taheet_simulator.core.world import World
from taheet_simulator.edges.sql.database import SimulatedDatabase
from taheet_simulator.edges.sql.server import Server
from taheet_table.cluster.leases import Leases
from taheet_table.service import DEFINITION as TABLE
from taheet_table.storage import commits
from taheet_table.storage.fencing import Fenced, fence

METADATA = sa.MetaData()
BOXES = sa.Table(
    "boxes",
    METADATA,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("coins", sa.Integer, nullable=False),
    sa.Column("label", sa.Text, unique=True),
)
NOTES = sa.Table(
    "notes",
    METADATA,
    sa.Column("id", SERIAL, primary_key=True),
    sa.Column("box", sa.Text, sa.ForeignKey(BOXES.c.name, ondelete="CASCADE")),
    sqlite_autoincrement=True,
)
A, B = BOXES.c.name == "a", BOXES.c.name == "b"
ROWS = [{"name": "a", "coins": 10, "label": "red"}, {"name": "b", "coins": 20, "label": None}]
LOCKS = {
    "key share": {"read": True, "key_share": True},
    "share": {"read": True},
    "no key update": {"key_share": True},
    "update": {},
}


class Bench:
    """Transactions that a test holds open side by side."""

    def __init__(self, database_with, is_waiting):
        self._database_with, self._is_waiting = database_with, is_waiting
        self.stack = AsyncExitStack()
        self.database = self.open()

    def open(self, **options):
        database = self._database_with(**options)
        self.stack.push_async_callback(database.close)
        return database

    async def begin(self, database=None):
        connection = await self.stack.enter_async_context((database or self.database).write())
        self.stack.push_async_callback(connection.close)
        return connection

    async def waiting(self, work):
        """The work as a task, once the server says that it waits for a lock. None if it ended instead."""
        task = asyncio.ensure_future(work)
        while not task.done():
            if await self._is_waiting(self.database):
                return task
            await asyncio.sleep(0.005)
        await task
        return None

    async def coins(self):
        async with self.database.read() as connection:
            return dict((await connection.execute(sa.select(BOXES.c.name, BOXES.c.coins))).all())


async def _play(scenario, bench):
    async with bench.stack:
        async with bench.database.write() as connection:
            await connection.execute(NOTES.delete())
            await connection.execute(BOXES.delete())
            await connection.execute(BOXES.insert(), ROWS)
        await scenario(bench)


def _on_the_simulator(scenario):
    with closing(sqlite3.connect(":memory:")) as sqlite:
        sqlite.deserialize(empty_stores()["table"])
        METADATA.create_all(sa.create_engine("sqlite://", creator=lambda: sqlite, poolclass=sa.StaticPool))
        image = sqlite.serialize()
    world = World("contract")
    server, process, tasks = Server(world, {"table": image}), Process(world, "test"), []

    async def is_waiting(_):
        return any(session._waiting for session in server.sessions)

    def database_with(**options):
        return SimulatedDatabase(server, Faults(world), process, "table", **options)

    with hosting_processes():
        process.post(
            lambda: tasks.append(process.create_task(_play(scenario, Bench(database_with, is_waiting))))
        )
        world.run(60)
    tasks[0].result()


async def _on_postgres(scenario, url):
    async def is_waiting(database):
        query = (
            "SELECT 1 FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND datname = current_database()"
        )
        async with database.read() as connection:
            return await connection.scalar(sa.text(query))

    bench = Bench(lambda **options: Database(url, "table", **options), is_waiting)
    await migrate(bench.database, TABLE.migrations)
    async with bench.database.write() as connection:
        await connection.run_sync(METADATA.create_all)
        await connection.execute(sa.text("DELETE FROM workers"))
    await _play(scenario, bench)


@pytest.fixture(scope="module")
def contract_url(postgres_server_url):
    return new_database(postgres_server_url)


@pytest.fixture(params=["simulated", pytest.param("postgresql", marks=pytest.mark.slow)])
def on_server(request):
    if request.param == "simulated":
        return _on_the_simulator
    url = request.getfixturevalue("contract_url")
    return lambda scenario: asyncio.run(_on_postgres(scenario, url))


def contract(scenario):
    def test(on_server):
        on_server(scenario)

    return test


@contract
async def test_each_statement_sees_what_is_committed_and_its_own_work(bench):
    first, second = await bench.begin(), await bench.begin()
    total = sa.select(sa.func.sum(BOXES.c.coins))
    await first.execute(BOXES.update().where(A).values(coins=11))
    await second.execute(BOXES.update().where(B).values(coins=25))
    assert (await first.scalar(total), await second.scalar(total)) == (31, 35)
    assert await bench.coins() == {"a": 10, "b": 20}
    await first.commit()
    assert await second.scalar(total) == 36
    await second.rollback()
    assert await bench.coins() == {"a": 11, "b": 20}


@contract
async def test_a_read_with_no_lock_lets_an_update_be_lost(bench):
    first, second = await bench.begin(), await bench.begin()
    read = [await each.scalar(sa.select(BOXES.c.coins).where(A)) for each in (first, second)]
    for each, coins in zip((first, second), read, strict=True):
        await each.execute(BOXES.update().where(A).values(coins=coins + 1))
        await each.commit()
    assert (await bench.coins())["a"] == 11


@contract
async def test_an_update_waits_and_then_works_on_the_new_row(bench):
    first, second = await bench.begin(), await bench.begin()
    add = BOXES.update().where(A).values(coins=BOXES.c.coins + 1)
    await first.execute(add)
    waiting = await bench.waiting(second.execute(add))
    await first.commit()
    await waiting
    await second.commit()
    assert (await bench.coins())["a"] == 12


@contract
async def test_a_lock_that_waited_tests_its_condition_again(bench):
    first, second = await bench.begin(), await bench.begin()
    await first.execute(BOXES.update().where(A).values(coins=0))
    rich = sa.select(BOXES.c.name).where(BOXES.c.coins > 5).order_by(BOXES.c.name).with_for_update()
    waiting = await bench.waiting(second.scalars(rich))
    await first.commit()
    assert (await waiting).all() == ["b"]


@contract
async def test_the_four_row_locks_conflict_as_the_manual_says(bench):
    waits = set()
    for held in LOCKS:
        for wanted in LOCKS:
            first, second = await bench.begin(), await bench.begin()
            await first.execute(BOXES.select().where(A).with_for_update(**LOCKS[held]))
            task = await bench.waiting(
                second.execute(BOXES.select().where(A).with_for_update(**LOCKS[wanted]))
            )
            await first.close()
            if task:
                waits.add((held, wanted))
                await task
            await second.close()
    one_way = {("update", other) for other in LOCKS} | {("no key update", "share"), ("no key update",) * 2}
    assert waits == one_way | {(second, first) for first, second in one_way}


@contract
async def test_only_rows_that_meet_the_condition_and_the_limit_are_locked_and_others_skip_them(bench):
    first, second = await bench.begin(), await bench.begin()
    names = sa.select(BOXES.c.name).order_by(BOXES.c.name)
    await first.execute(names.where(BOXES.c.coins == 99).with_for_update())
    assert (await first.scalars(names.limit(1).with_for_update())).all() == ["a"]
    free = sa.select(BOXES.c.name).with_for_update(skip_locked=True)
    gone = await second.scalars(BOXES.delete().where(BOXES.c.name.in_(free)).returning(BOXES.c.name))
    assert gone.all() == ["b"]


@pytest.mark.parametrize("row", [{"name": "c", "label": None}, {"name": "d", "label": "blue"}])
@pytest.mark.parametrize("commits_first", [True, False])
def test_an_insert_waits_to_learn_whether_its_key_is_taken(on_server, row, commits_first):
    async def scenario(bench):
        first, second = await bench.begin(), await bench.begin()
        await first.execute(BOXES.insert().values(name="c", coins=1, label="blue"))
        waiting = await bench.waiting(second.execute(BOXES.insert().values(coins=2, **row)))
        await (first.commit() if commits_first else first.rollback())
        (outcome,) = await asyncio.gather(waiting, return_exceptions=True)
        assert isinstance(outcome, sa.exc.IntegrityError) == commits_first

    on_server(scenario)


@contract
async def test_an_insert_waits_for_a_key_that_is_being_freed_and_not_for_one_only_locked(bench):
    first, second = await bench.begin(), await bench.begin()
    add = bench.database.insert(BOXES).values(name="a", coins=1).on_conflict_do_nothing()
    await first.execute(BOXES.select().where(A).with_for_update())
    assert not await bench.waiting(second.execute(add))
    await first.execute(BOXES.delete().where(A))
    waiting = await bench.waiting(second.execute(add))
    await first.commit()
    assert (await waiting).rowcount == 1


@contract
async def test_an_upsert_locks_a_row_that_is_not_there_yet(bench):
    first, second = await bench.begin(), await bench.begin()
    add = bench.database.insert(BOXES).values(name="c", coins=0)
    lock = add.on_conflict_do_update(index_elements=["name"], set_={"name": add.excluded.name})
    await first.execute(lock)
    waiting = await bench.waiting(second.scalar(lock.returning(BOXES.c.coins)))
    await first.execute(BOXES.update().where(BOXES.c.name == "c").values(coins=7))
    await first.commit()
    assert await waiting == 7


@contract
async def test_a_new_child_holds_its_parent_and_numbers_are_drawn_without_waiting(bench):
    first, second = await bench.begin(), await bench.begin()
    add = NOTES.insert().returning(NOTES.c.id)
    assert await first.scalar(add, {"box": "a"}) < await second.scalar(add, {"box": "b"})
    assert not await bench.waiting(second.execute(BOXES.update().where(A).values(coins=0)))
    waiting = await bench.waiting(second.execute(BOXES.delete().where(A)))
    await first.commit()
    await waiting
    assert (await second.scalars(sa.select(NOTES.c.box))).all() == ["b"]


@contract
async def test_a_deadlock_fails_one_of_the_two(bench):
    first, second = await bench.begin(), await bench.begin()
    await first.execute(BOXES.update().where(A).values(coins=1))
    await second.execute(BOXES.update().where(B).values(coins=2))
    waiting = await bench.waiting(first.execute(BOXES.update().where(B).values(coins=1)))
    closing_circle = second.execute(BOXES.update().where(A).values(coins=2))
    outcomes = await asyncio.gather(waiting, closing_circle, return_exceptions=True)
    (error,) = [each for each in outcomes if isinstance(each, Exception)]
    assert error.orig.sqlstate == "40P01" and is_outage(error)


@contract
async def test_an_error_ends_the_transaction_and_frees_its_locks(bench):
    first, second = await bench.begin(), await bench.begin()
    await first.execute(BOXES.update().where(A).values(coins=1))
    with pytest.raises(sa.exc.IntegrityError):
        await first.execute(BOXES.insert().values(name="b", coins=0))
    assert await second.scalar(sa.select(BOXES.c.coins).where(A).with_for_update()) == 10
    with pytest.raises(sa.exc.DBAPIError) as refused:
        await first.execute(BOXES.select())
    assert refused.value.orig.sqlstate == "25P02"


@contract
async def test_an_idle_transaction_is_ended_and_its_work_is_lost(bench):
    paused, other = await bench.begin(bench.open(idle_transaction_ms=500)), await bench.begin()
    await paused.execute(BOXES.update().where(A).values(coins=1))
    assert await other.scalar(sa.select(BOXES.c.coins).where(A).with_for_update()) == 10
    with pytest.raises(Exception) as lost:
        await paused.commit()
    assert is_outage(lost.value)


@contract
async def test_waiting_for_a_lock_is_not_idle_but_has_a_deadline(bench):
    first, second = (
        await bench.begin(),
        await bench.begin(bench.open(idle_transaction_ms=500, statement_seconds=1)),
    )
    await first.execute(BOXES.update().where(A).values(coins=1))
    with pytest.raises(TimeoutError):
        await second.execute(BOXES.update().where(A).values(coins=2))


@contract
async def test_a_snapshot_sees_one_moment(bench):
    async with bench.database.snapshot() as snapshot:
        coins = sa.select(BOXES.c.coins).where(A)
        await snapshot.scalar(coins)
        async with bench.database.autocommit() as connection:
            await connection.execute(BOXES.update().where(A).values(coins=1))
        assert await snapshot.scalar(coins) == 10


@contract
async def test_a_worker_is_not_evicted_during_its_write_and_cannot_write_afterwards(bench):
    leases = Leases(bench.database, lease_ms=0)
    lease = await leases.take("worker", "somewhere", 1)
    for write in (
        fence,
        lambda to, lease: commits._append(bench.database, to, lease, [("room", 0, "1 deal")]),
    ):
        writing = await bench.begin()
        await write(writing, lease)
        assert not await leases.evict("worker")
        await writing.close()
    assert await leases.evict("worker")
    with pytest.raises(Fenced):
        await commits.commit(bench.database, lease, [("room", 0, "1 deal")], [], SYSTEM_CLOCK)
