"""Systems that may be harmed. One on each engine serves all these tests, mended after each."""

import asyncio
import json
import signal
from contextlib import AsyncExitStack, ExitStack, aclosing, asynccontextmanager

import pytest
from tests.faults.match import Match
from tests.support.waiting import eventually

from taheet_client import Client, Patience
from taheet_launcher.postgres import LocalPostgres
from taheet_launcher.probes import get
from taheet_launcher.system import System
from taheet_load.chaos.commands import audit
from taheet_load.chaos.workers import Workers

STAKE = 50
SETTINGS = {
    "TAHEET_RATE_LIMITS": "off",
    "TAHEET_QUEUES": json.dumps(
        [{"id": "duel", "seats": 2, "stake": STAKE, "stages": 1, "speed": "relaxed"}]
    ),
    "TAHEET_BOTS_AFTER_SECONDS": "600",
    "TAHEET_BOARD_OPPONENTS": "0",
    "TAHEET_CATCH_UP_SECONDS": "1",
    "TAHEET_PAUSE_SCALE": "0",
    # No clock may run out, and no match be turned away, because the machine is busy.
    "TAHEET_RELAXED_TURN_SECONDS": "600",
    "TAHEET_REQUEST_SECONDS": "600",
    "TAHEET_OVERLOAD_LAG_SECONDS": "60",
}


class World:
    """A system, its players, and faults that do not block the players' event loop."""

    def __init__(self, system, postgres, stack, transport):
        self.transport = transport
        self.system = system
        self.postgres = postgres
        self.workers = Workers(system)
        self.stake = STAKE
        self._stack = stack

    async def guest(self, **options):
        client = Client(
            self.system.url, **{"patience": Patience(call=120), "transport": self.transport} | options
        )
        await self._stack.enter_async_context(client)
        await client.accounts.create_guest("Layla")
        return client

    async def sit(self, clients, room_id):
        return Match(clients, [await self._stack.enter_async_context(c.table(room_id)) for c in clients])

    async def practice(self, client=None):
        client = client or await self.guest()
        return await self.sit([client], await client.matchmaking.practice(speed="instant", bots="easy"))

    async def ranked(self, clients=None):
        clients = clients or [await self.guest(), await self.guest()]
        [room_id] = set(await asyncio.gather(*(client.matchmaking.ranked("duel") for client in clients)))
        return await self.sit(clients, room_id)

    async def lounge(self):
        host, *guests = clients = [await self.guest() for _ in range(3)]
        lounge = await host.lounges.create(seats=3, speed="relaxed")
        for guest in guests:
            await guest.lounges.join(lounge.code)
        return await self.sit(clients, await host.lounges.start(lounge))

    async def owner_of(self, match):
        return await eventually(lambda: self.workers.owner_of(match.room_id), "the room to have an owner")

    def nats_messages(self):
        return json.loads(get(f"{self.system.admin_url('nats')}/jsz", timeout=30)[1])["messages"]

    @asynccontextmanager
    async def down(self, *names, by=signal.SIGKILL):
        with ExitStack() as releases:
            for name in names:
                releases.callback(self.system.release, name)
                await asyncio.to_thread(self.system.hold_down, name, by)
            yield

    async def settled(self):
        await asyncio.to_thread(self.system.wait_ready)
        await eventually(lambda: self.workers.are_even(2), "the workers to share the partitions")

    async def assert_counted_once(self, match, result):
        """A Ranked match reached the wallets and the ratings, once, and its players are free again."""
        for client, table in zip(match.clients, match.tables, strict=True):
            [standing] = [each for each in result.standings if each.seat == table.state.seat]
            assert abs(standing.coins) == STAKE
            assert (await client.wallet.settlement(match.room_id, wait=90)).coins == standing.coins
            entries = [entry async for entry in client.wallet.entries() if entry.room_id == match.room_id]
            assert len(entries) == 2, "one hold and one settlement"
            assert (await client.wallet.coins()).held == 0
            assert (await client.ranking.changes(match.room_id, wait=90)).applied
            assert [change.room_id async for change in client.ranking.history()] == [match.room_id]
            await self.until_free(client)

    async def until_free(self, client):
        async def is_free():
            return not (await client.matchmaking.status()).room_id

        await eventually(is_free, "matchmaking to free the player")


def harmable(folder, **options):
    with System(folder, matchmaking_replicas=2, settings=SETTINGS, **options) as system:
        yield system
        result = audit(system, wait_seconds=0)
        assert result["findings"] == []


@pytest.fixture(scope="package")
def own_postgres(tmp_path_factory):
    """Always a local process, because tests freeze it and kill it."""
    with LocalPostgres(tmp_path_factory.mktemp("postgres")) as postgres:
        yield postgres


@pytest.fixture(scope="package")
def on_postgresql(tmp_path_factory, own_postgres):
    yield from harmable(tmp_path_factory.mktemp("faults"), database_url=own_postgres.new_database())


@pytest.fixture(scope="package")
def on_sqlite(tmp_path_factory):
    yield from harmable(tmp_path_factory.mktemp("faults"))


@pytest.fixture
def harmed(request):
    return request.getfixturevalue(f"on_{getattr(request, 'param', 'postgresql')}")


@pytest.fixture
async def world(harmed, own_postgres, transport):
    async with AsyncExitStack() as stack:
        world = World(harmed, own_postgres, stack, transport)
        await stack.enter_async_context(aclosing(world.workers))
        await world.settled()
        yield world
