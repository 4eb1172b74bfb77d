"""A service stops when it is told to, whatever it is doing."""

import asyncio
import os
import signal
import subprocess
import sys
from contextlib import suppress

import pytest

from taheet_launcher.ports import free_port
from taheet_platform.service import Service
from taheet_platform.settings import ServiceSettings

# The kernel drops a signal for which a container's first process has no handler.
AS_FIRST_PROCESS = """
import os, signal
os.getpid = lambda: 1
signal.signal(signal.SIGTERM, signal.SIG_IGN)
from taheet_cli.main import main
main()
"""


def new_service(**settings):
    return Service("test", ServiceSettings(service_token="x" * 40, **settings))


async def test_a_task_that_swallows_its_cancellation_is_ended_all_the_same():
    service, ended = new_service(), []

    async def stubborn():
        try:
            for _ in range(2):
                with suppress(asyncio.CancelledError):
                    await asyncio.Event().wait()
            await asyncio.Event().wait()
        finally:
            ended.append(True)

    service.spawn("stubborn", stubborn())
    await asyncio.sleep(0)
    await service.close()
    assert ended == [True]


async def test_a_step_of_the_drain_that_fails_does_not_skip_the_later_ones(caplog):
    service, streams_ended = new_service(), asyncio.Event()

    async def flush_counts():
        raise ConnectionError("the database is away")

    async def end_streams():
        streams_ended.set()

    service.on_drain(flush_counts)
    service.on_drain(end_streams)
    await service.drain()
    assert streams_ended.is_set() and "a step of the drain failed" in caplog.text


async def test_the_bus_ends_at_whichever_step_of_connecting_it_is_stopped(nats_url):
    for steps in range(1, 60, 2):
        service = new_service(nats_url=nats_url)
        service.bus.receive("taheet.test.v1", asyncio.Queue().put)
        for _ in range(steps):
            await asyncio.sleep(0.0001)
        await service.close()
        assert "nats" not in {task.get_name() for task in asyncio.all_tasks()}, f"after {steps} steps"


@pytest.mark.parametrize("command", ["serve", "migrate"])
def test_a_containers_first_process_obeys_sigterm_while_it_waits_for_its_database(command):
    variables = {
        "TAHEET_DATABASE_URL": f"postgresql://me@127.0.0.1:{free_port()}/taheet",
        "TAHEET_DATABASE_WAIT_SECONDS": "30",
        "TAHEET_SERVICE_TOKEN": "x" * 40,
        "TAHEET_ADMIN_PORT": str(free_port()),
    }
    with subprocess.Popen(
        [sys.executable, "-c", AS_FIRST_PROCESS, command, "economy"],
        env=os.environ | variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as process:
        assert "waiting" in process.stdout.readline()
        process.terminate()
        process.communicate()
    assert process.returncode == 128 + signal.SIGTERM
