import socket
from contextlib import AsyncExitStack

import pytest
from tests.matchmaking.replicas import Replica, SkippingClock
from tests.matchmaking.stand_ins import StandIns

from taheet_matchmaking.tournaments import director, life, play, treasurer


@pytest.fixture
def peers():
    return StandIns()


@pytest.fixture
def clock():
    return SkippingClock()


@pytest.fixture
async def start(database_url, peers, clock):
    """Starts a replica, with NATS down unless the settings say otherwise. All share one database."""
    async with AsyncExitStack() as stack:
        addresses = await stack.enter_async_context(peers.served())
        deaf = stack.enter_context(socket.socket())
        deaf.bind(("127.0.0.1", 0))
        shared = addresses | {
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


@pytest.fixture
def hurried(monkeypatch):
    """Tests of tournaments skip time, which no timer notices."""
    monkeypatch.setattr(director, "IDLE_SECONDS", 0.1)
    monkeypatch.setattr(director, "GAP_SECONDS", 0.01)
    monkeypatch.setattr(life, "LOOK_MS", 100)
    monkeypatch.setattr(play, "RETRY_MS", 10)
    monkeypatch.setattr(treasurer, "SWEEP_SECONDS", 0.1)
