import json
from contextlib import closing
from dataclasses import dataclass

import pytest
from tests.gateway.apps import APP_LINKS
from tests.gateway.wire import Wire
from tests.gateway.workers import ScriptedWorker
from tests.support.services import RunningService, Services
from tests.support.stores import nats_server
from tests.support.waiting import eventually

from taheet_launcher.ports import free_port

ORIGIN = "https://friend.example"
PUBLIC_URL = "https://taheet.test"
SETTINGS = {
    "TAHEET_RATE_LIMITS": "off",
    "TAHEET_CORS_ORIGINS": f"https://other.example, {ORIGIN}/",
    "TAHEET_HEARTBEAT_SECONDS": "1",
    "TAHEET_REQUEST_TIMEOUT_SECONDS": "2",
    "TAHEET_IDLE_TIMEOUT_SECONDS": "2",
    "TAHEET_STREAMS_PER_PLAYER": "3",
}
# Rates so low that nothing refills while a test runs.
TIGHT = {
    "TAHEET_PUBLIC_URL": f"{PUBLIC_URL}/",
    "TAHEET_ANDROID_ASSET_LINKS": json.dumps(APP_LINKS["assetlinks.json"]),
    "TAHEET_APPLE_APP_SITE_ASSOCIATION": json.dumps(APP_LINKS["apple-app-site-association"]),
    "TAHEET_PUBLIC_OPERATOR_CALLS": "off",
    "TAHEET_TRUSTED_PROXIES": "127.0.0.1",
    "TAHEET_REQUESTS_PER_SECOND": "0.001",
    "TAHEET_REQUEST_BURST": "5",
    "TAHEET_SIGN_UPS_PER_HOUR": "0.001",
    "TAHEET_SIGN_UP_BURST": "2",
    "TAHEET_PASSWORD_CALLS_PER_MINUTE": "0.001",
    "TAHEET_PASSWORD_CALL_BURST": "1",
    "TAHEET_BAD_TOKENS_PER_MINUTE": "0.001",
    "TAHEET_BAD_TOKEN_BURST": "3",
    "TAHEET_OPERATOR_GUESSES_PER_HOUR": "0.001",
    "TAHEET_OPERATOR_GUESS_BURST": "2",
}


@dataclass
class Rig:
    services: Services
    gateway: RunningService


def start_gateway(services, settings):
    port = free_port()
    gateway = services.start("gateway", settings=settings | {"TAHEET_CONSOLE_PORT": str(port)})
    gateway.console_url = f"http://127.0.0.1:{port}"
    return gateway


@pytest.fixture(scope="session")
def rig(tmp_path_factory):
    """A real gateway and real accounts. The table workers are each test's own."""
    with (
        nats_server(tmp_path_factory.mktemp("nats")) as nats_url,
        closing(Services(tmp_path_factory.mktemp("gateway"), nats_url)) as services,
    ):
        services.start("accounts", wait=False)
        gateway = start_gateway(services, SETTINGS)
        yield Rig(services, gateway)
        assert "Traceback" not in gateway.log()


@pytest.fixture
async def wire(rig):
    async with Wire(f"http://{rig.gateway.address}") as wire:
        yield wire


@pytest.fixture(scope="session")
def other_gateway(rig):
    """A second gateway of the same system. It has tight limits, and believes `X-Forwarded-For`."""
    return start_gateway(rig.services, TIGHT)


@pytest.fixture
async def other_wire(other_gateway):
    async with Wire(f"http://{other_gateway.address}") as wire:
        yield wire


@pytest.fixture
async def worker(rig):
    """It owns every room until a test changes its routes."""
    await eventually(lambda: not rig.gateway.metric("taheet_gateway_room_calls"), "earlier calls to end")
    address = rig.services.address("table")
    worker = await ScriptedWorker([address]).start(rig.services.credentials.service, address)
    yield worker
    await worker.server.stop(None)


@pytest.fixture
async def other_worker(rig, worker):
    other = await ScriptedWorker(worker.routes).start(rig.services.credentials.service)
    yield other
    await other.server.stop(None)
