import json

import pytest
from tests.conftest import PATIENT
from tests.e2e.party import Players

from taheet_launcher.postgres import new_database
from taheet_launcher.probes import wait_until
from taheet_launcher.system import System

NO_RATE_LIMITS = {"TAHEET_RATE_LIMITS": "off"}
# No pauses, and no clock that a busy machine could run out, except at the fast speed, which tests time out.
BRISK = NO_RATE_LIMITS | {
    "TAHEET_PAUSE_SCALE": "0",
    "TAHEET_GATHER_SECONDS": "1",
    "TAHEET_RELAXED_TURN_SECONDS": "600",
    "TAHEET_NORMAL_TURN_SECONDS": "600",
    "TAHEET_FAST_TURN_SECONDS": "1",
    "TAHEET_REQUEST_SECONDS": "600",
    "TAHEET_BOTS_AFTER_SECONDS": "0",
    **PATIENT,
    "TAHEET_QUEUES": json.dumps(
        [
            {"id": "solo", "seats": 4, "stake": 50, "stages": 1, "speed": "relaxed"},
            {"id": "pair", "seats": 2, "stake": 100, "stages": 1, "speed": "relaxed"},
            {"id": "crowd", "seats": 13, "stake": 100, "stages": 1, "speed": "relaxed"},
            {"id": "hasty", "seats": 2, "stake": 100, "stages": 1, "speed": "fast"},
        ]
    ),
}


@pytest.fixture(scope="session")
def brisk_system(tmp_path_factory):
    with System(tmp_path_factory.mktemp("brisk"), settings=BRISK) as system:
        # A room that changes workers gets an event, which tests that count events do not expect.
        wait_until(lambda: system.metric("table-1", "taheet_partitions_owned") == 128, "even shares")
        yield system


@pytest.fixture(scope="module")
def brisk_postgres_system(tmp_path_factory, postgres_server_url):
    data, url = tmp_path_factory.mktemp("brisk-postgres"), new_database(postgres_server_url)
    with System(data, database_url=url, settings=BRISK) as system:
        yield system


@pytest.fixture(scope="module")
def default_system(tmp_path_factory):
    """With the real clocks, and the module's own: its tests may kill its processes."""
    with System(tmp_path_factory.mktemp("default"), settings=NO_RATE_LIMITS) as system:
        yield system


@pytest.fixture
async def players(brisk_system, transport):
    async with Players(brisk_system.url, transport) as players:
        yield players
