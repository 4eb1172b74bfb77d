from contextlib import asynccontextmanager

import pytest
from tests.table.gateway import TOKEN, Gateway
from tests.table.neighbours import Accounts, History

from taheet_launcher.ports import free_port
from taheet_platform.database import Database
from taheet_platform.harness import Definition, running
from taheet_platform.migrations import migrate
from taheet_platform.settings import ServiceSettings
from taheet_table.history import service as history_service
from taheet_table.history.settings import HistorySettings
from taheet_table.live import rooms
from taheet_table.service import DEFINITION
from taheet_table.settings import TableSettings


@pytest.fixture
async def database(database_url):
    database = Database(database_url, "table", idle_transaction_ms=DEFINITION.idle_transaction_ms)
    await migrate(database, DEFINITION.migrations)
    yield database
    await database.close()


@pytest.fixture
def worker(database_url):
    """Runs a real worker in the test's own event loop, and gives a gateway that is linked to it."""

    @asynccontextmanager
    async def start(**options):
        nowhere = f"127.0.0.1:{free_port()}"
        usual = {
            "database_url": database_url,
            "nats_url": f"nats://{nowhere}",
            "accounts_address": nowhere,
            "gather_seconds": 0,
            "normal_turn_seconds": 600,
            "lease_seconds": 60,
            "overload_lag_seconds": 60,
        }
        settings = TableSettings(port=free_port(), service_token=TOKEN, **usual | options)
        async with running(DEFINITION, settings) as service:
            gateway = Gateway(f"127.0.0.1:{settings.port}")
            gateway.service, gateway.database = service, service.database
            await gateway.connect()
            try:
                yield gateway
            finally:
                await gateway.peer.close()

    return start


@pytest.fixture
async def accounts():
    stand_in, settings = Accounts(), ServiceSettings(port=free_port(), service_token=TOKEN)
    async with running(Definition("accounts", ServiceSettings, stand_in.wire), settings):
        stand_in.address = f"127.0.0.1:{settings.port}"
        yield stand_in


@pytest.fixture
def history(database_url, accounts, monkeypatch):
    """Runs a real history service in the test's own event loop. Its rounds, and the sweeps, are quick."""
    monkeypatch.setattr(rooms, "SWEEP_SECONDS", 0.1)
    for name in ("SCAN_SECONDS", "COUNT_SECONDS", "REMOVE_SECONDS"):
        monkeypatch.setattr(history_service, name, 0.1)

    @asynccontextmanager
    async def start():
        settings = HistorySettings(
            port=free_port(),
            service_token=TOKEN,
            database_url=database_url,
            accounts_address=accounts.address,
            nats_url=f"nats://127.0.0.1:{free_port()}",
            catch_up_seconds=0.02,
        )
        async with running(history_service.DEFINITION, settings) as service:
            peer = service.dial(f"127.0.0.1:{settings.port}")
            try:
                yield History(service, peer)
            finally:
                await peer.close()

    return start
