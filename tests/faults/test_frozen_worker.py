"""On PostgreSQL, a worker frozen past its lease blocks no takeover, then neither writes nor shows.

To freeze one in mid-commit, a test locks a table that the commit needs and lets the worker run into it.
"""

import asyncio
from contextlib import asynccontextmanager

import asyncpg
import psutil
import pytest
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow

# A sequence is never rolled back, so it also shows a write that only a clash of keys stopped.
WITNESS = """
    CREATE SEQUENCE taheet_table.stale_writes;
    CREATE FUNCTION taheet_table.witness() RETURNS trigger LANGUAGE plpgsql
        AS $$ BEGIN PERFORM nextval('taheet_table.stale_writes'); RETURN NEW; END $$;
    CREATE TRIGGER witness BEFORE INSERT ON taheet_table.journal
        FOR EACH ROW WHEN (pg_backend_pid() = {backend} AND NEW.line <> '')
        EXECUTE FUNCTION taheet_table.witness()
"""
NO_WITNESS = "DROP FUNCTION taheet_table.witness CASCADE; DROP SEQUENCE taheet_table.stale_writes"


@pytest.fixture
async def connect(world):
    connections = []

    async def connect():
        connections.append(await asyncpg.connect(world.system.database_url))
        return connections[-1]

    yield connect
    for connection in connections:
        await connection.close()


@asynccontextmanager
async def frozen_in_commit(world, match, observer):
    """Gives the room's owner, and the PostgreSQL process in which its commit waits for a lock."""
    query = "SELECT pid FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND client_port = any($1)"

    async def catch():
        owner = await world.owner_of(match)
        ports = [each.laddr.port for each in psutil.Process(world.system.pid(owner)).net_connections()]
        if await observer.fetchval(query, ports):
            world.system.freeze(owner)
            # It gives up on a commit that takes too long, and may have done so just now.
            await asyncio.sleep(0.2)
            if backend := await observer.fetchval(query, ports):
                return owner, backend
            world.system.thaw(owner)
        return None

    owner, backend = await eventually(catch, "the commit to be under way", 120)
    try:
        yield owner, backend
    finally:
        world.system.thaw(owner)


async def taken_from(world, worker):
    async def is_taken():
        return not {worker, ""} & set(await world.workers.owners())

    await eventually(is_taken, "the takeover")


async def test_a_thawed_worker_does_not_act_on_the_room_as_it_remembers_it(world):
    match = await world.lounge()
    await match.play(6)
    world.system.freeze(owner := await world.owner_of(match))
    try:
        await match.play(12)
    finally:
        world.system.thaw(owner)
    await world.settled()
    await match.finish()


async def test_a_write_that_arrives_after_the_takeover_is_fenced_off(world, connect):
    locker, observer = await connect(), await connect()
    match = await world.ranked()
    await match.play(4)

    await locker.execute("BEGIN; LOCK taheet_table.journal IN EXCLUSIVE MODE")
    moving = asyncio.create_task(match.play(1))
    async with frozen_in_commit(world, match, observer) as (owner, backend):
        await taken_from(world, owner)
        assert not moving.done()
        await locker.execute(WITNESS.format(backend=backend) + "; COMMIT")
        state = "SELECT state <> 'active' FROM pg_stat_activity WHERE pid = $1"
        await eventually(lambda: observer.fetchval(state, backend), "the stale statement to run")
        wrote = await observer.fetchval("SELECT is_called FROM taheet_table.stale_writes")
        await locker.execute(NO_WITNESS)
        assert not wrote
        await moving
    await world.assert_counted_once(match, await match.finish())


async def test_a_worker_frozen_inside_the_transaction_that_ends_a_match_blocks_no_takeover(world, connect):
    locker, observer = await connect(), await connect()
    match = await world.ranked()

    await locker.execute("BEGIN; LOCK taheet_table.archive IN EXCLUSIVE MODE")
    finishing = asyncio.create_task(match.finish())
    async with frozen_in_commit(world, match, observer) as (owner, backend):
        holds_lease = "SELECT count(*) FROM pg_locks WHERE pid = $1 AND relation = $2::text::regclass"
        assert await observer.fetchval(holds_lease, backend, "taheet_table.workers")
        assert not match.state.over
        await locker.execute("COMMIT")
        result = await finishing
        await taken_from(world, owner)
    await world.settled()
    await world.assert_counted_once(match, result)
