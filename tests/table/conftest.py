from contextlib import asynccontextmanager

import pytest
from tests.table.gateway import TOKEN, Gateway

from taheet_launcher.ports import free_port
from taheet_platform.harness import running
from taheet_table.service import DEFINITION
from taheet_table.settings import TableSettings


@pytest.fixture
def worker(database_url):
    """Runs a real worker in the test's own event loop, and gives a gateway that is linked to it."""

    @asynccontextmanager
    async def start(**options):
        nowhere = f"127.0.0.1:{free_port()}"
        usual = {
            "nats_url": f"nats://{nowhere}",
            "accounts_address": nowhere,
            "gather_seconds": 0,
            "normal_turn_seconds": 600,
            "lease_seconds": 60,
            "overload_lag_seconds": 60,
        }
        settings = TableSettings(
            port=free_port(), service_token=TOKEN, database_url=database_url, **usual | options
        )
        async with running(DEFINITION, settings) as service:
            gateway = Gateway(f"127.0.0.1:{settings.port}")
            gateway.service, gateway.database = service, service.database
            await gateway.connect()
            try:
                yield gateway
            finally:
                await gateway.peer.close()

    return start
