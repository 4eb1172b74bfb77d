import pytest
from tests.conftest import PATIENT
from tests.social.world import People, social_system

from taheet_launcher.postgres import new_database

QUICK_EXPIRY = {"TAHEET_PRESENCE_BEAT_SECONDS": "1", "TAHEET_PRESENCE_EXPIRY_SECONDS": "6"}


@pytest.fixture(scope="module", params=["postgresql", pytest.param("sqlite", marks=pytest.mark.long)])
def world(request, tmp_path_factory):
    on_postgres = request.param == "postgresql"
    url = new_database(request.getfixturevalue("postgres_server_url")) if on_postgres else None
    with social_system(tmp_path_factory.mktemp("social"), url, **QUICK_EXPIRY, **PATIENT) as system:
        yield system


@pytest.fixture
async def people(world):
    async with People(world) as people:
        yield people
