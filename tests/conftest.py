"""The real parts that tests run against. Each is started when a test first asks for it."""

import os
import signal
import zlib
from contextlib import ExitStack, closing

import pytest
from tests.support.services import Services
from tests.support.stores import nats_server, postgres_server

from taheet_launcher.postgres import new_database
from taheet_launcher.system import System

# Tests sign up many players from one address.
NO_RATE_LIMITS = {"TAHEET_RATE_LIMITS": "off"}
# A match must not be turned away only because the machine is busy.
NO_OVERLOAD = {"TAHEET_OVERLOAD_LAG_SECONDS": "60"}
# Nor a room be moved, which adds an event.
PATIENT = NO_OVERLOAD | {"TAHEET_LEASE_SECONDS": "10"}
SHARED = NO_RATE_LIMITS | NO_OVERLOAD

TRANSPORTS = ("grpc-web", "socket")


def pytest_addoption(parser):
    parser.addoption("--both-transports", action="store_true", help="run the tests that take one, over both")


def pytest_generate_tests(metafunc):
    """A test that takes `transport` runs over one of the two, always the same, unless both are asked for."""
    if "transport" in metafunc.fixturenames:
        marked = metafunc.definition.get_closest_marker("both_transports")
        one = TRANSPORTS[zlib.crc32(metafunc.function.__name__.encode()) % 2]
        both = marked or metafunc.config.getoption("--both-transports")
        metafunc.parametrize("transport", TRANSPORTS if both else [one])


def pytest_collection_modifyitems(config, items):
    if config.getoption("--both-transports"):
        items[:] = [item for item in items if "transport" in item.fixturenames]


def pytest_configure():
    # A developer's own settings must not point a test at real stores.
    for name in [name for name in os.environ if name.startswith("TAHEET_")]:
        del os.environ[name]
    # A shell's background job ignores Ctrl-C, and so would every program that a test sends it to.
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def nats_url(tmp_path_factory):
    """A server of the test's own, so that its streams start empty."""
    with nats_server(tmp_path_factory.mktemp("nats")) as url:
        yield url


@pytest.fixture(scope="session")
def postgres_server_url(tmp_path_factory):
    with postgres_server(tmp_path_factory.mktemp("postgres")) as url:
        yield url


@pytest.fixture
def postgres_url(postgres_server_url):
    """A new, empty database."""
    return new_database(postgres_server_url)


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request, tmp_path):
    """A new, empty database: the test runs once on each engine."""
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path / 'test.db'}"
    return request.getfixturevalue("postgres_url")


@pytest.fixture
def services(tmp_path_factory, nats_url):
    with closing(Services(tmp_path_factory.mktemp("services"), nats_url)) as services:
        yield services


@pytest.fixture(scope="session")
def system(tmp_path_factory):
    """The whole system on SQLite. Tests share it, so none may harm its processes."""
    with System(tmp_path_factory.mktemp("system"), settings=SHARED) as system:
        yield system


@pytest.fixture(scope="session")
def postgres_system(tmp_path_factory, postgres_server_url):
    """The same on PostgreSQL."""
    data, url = tmp_path_factory.mktemp("postgres-system"), new_database(postgres_server_url)
    with System(data, database_url=url, settings=SHARED) as system:
        yield system


@pytest.fixture
def start_system(tmp_path_factory):
    """Starts a system of the test's own, with the options of `System`, and stops it after the test."""
    with ExitStack() as running:

        def start(*, data=None, settings=None, database_url=None, **options):
            # The `database_url` fixture names one SQLite file, but a system keeps one for each service.
            shared = None if str(database_url).startswith("sqlite") else database_url
            data = data or tmp_path_factory.mktemp("system")
            return running.enter_context(
                System(data, settings=NO_RATE_LIMITS | (settings or {}), database_url=shared, **options)
            )

        yield start
