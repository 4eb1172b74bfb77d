import socket
from contextlib import AsyncExitStack

import pytest
from tests.matchmaking.replicas import TOKEN, Replica, SkippingClock
from tests.matchmaking.stand_ins import DESCRIPTORS, StandIns

from taheet_platform import serving


@pytest.fixture
def peers():
    return StandIns()


@pytest.fixture
def clock():
    return SkippingClock()


@pytest.fixture
async def start(database_url, peers, clock):
    """Starts a replica, with NATS down unless the settings say otherwise. All share one database."""
    server = serving.new_server()
    server.add_generic_rpc_handlers([serving.handlers_for(each, peers, TOKEN) for each in DESCRIPTORS])
    address = f"127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}"
    await server.start()
    async with AsyncExitStack() as stack:
        stack.push_async_callback(server.stop, 0)
        deaf = stack.enter_context(socket.socket())
        deaf.bind(("127.0.0.1", 0))
        shared = {f"{name}_address": address for name in ("table", "economy", "ranking", "accounts")} | {
            "database_url": database_url,
            "nats_url": f"nats://127.0.0.1:{deaf.getsockname()[1]}",
            "catch_up_seconds": 0.1,
            "bots_after_seconds": 3600,
            "ticket_expiry_seconds": 3600,
        }
        yield lambda **settings: Replica.start(stack, clock, **shared | settings)


@pytest.fixture
async def replica(start):
    return await start()
