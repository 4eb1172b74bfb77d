"""The harness inside the whole system."""

import asyncio
import hashlib
import json
import os
import sqlite3
import subprocess
from contextlib import AsyncExitStack, closing
from urllib.parse import urlsplit

import pytest
from tests.economy.results import voided
from tests.faults.conftest import SETTINGS, World
from tests.support.relay import relay_to
from tests.support.waiting import eventually

from taheet_launcher.services import taheet_command
from taheet_platform.feeds import MATCH_FINISHED

pytestmark = pytest.mark.slow


async def test_all_work_comes_back_after_every_connection_to_postgresql_goes_silent(
    start_system, postgres_url
):
    port = urlsplit(postgres_url).port
    async with relay_to(port) as relay, AsyncExitStack() as stack:
        url = postgres_url.replace(f":{port}/", f":{relay.port}/")
        settings = SETTINGS | {"TAHEET_DATABASE_STATEMENT_SECONDS": "3"}
        system = await asyncio.to_thread(start_system, database_url=url, settings=settings)
        stack.push_async_callback(asyncio.to_thread, system.stop)
        world = World(system, None, stack, "auto")
        stack.push_async_callback(world.workers.aclose)
        running = await world.ranked()
        await running.play(2)

        relay.go_silent()
        await world.assert_counted_once(running, await running.finish())
        matched_afterwards = await world.ranked()
        await world.assert_counted_once(matched_afterwards, await matched_afterwards.finish())
        await eventually(lambda: system.metric("table", "taheet_outbox_published_total") == 2, "the outbox")
        assert {child.starts for child in system.state.children.values()} == {1}


@pytest.mark.long
def test_the_commands_list_retry_and_discard_parked_events(start_system):
    system = start_system(table_workers=1)
    payloads = voided("c" * 32).SerializeToString(), b"\xff"
    now_fit, unreadable = digests = [hashlib.sha256(payload).hexdigest() for payload in payloads]
    with closing(sqlite3.connect(system.data / "economy.db", timeout=30)) as database, database:
        for digest, payload in zip(digests, payloads, strict=True):
            row = MATCH_FINISHED, digest, payload, "an old fault", 0
            database.execute("INSERT INTO parked_events VALUES (?, ?, ?, ?, ?)", row)

    def parked(*arguments, status=0, variables=None):
        place = [] if variables else ["--data", system.data]
        command = [*taheet_command(), "parked", *arguments, *place]
        done = subprocess.run(command, capture_output=True, text=True, env=os.environ | (variables or {}))
        assert done.returncode == status, done.stderr
        return done.stdout + done.stderr

    in_a_pod = {
        "TAHEET_HOST": "*",
        "TAHEET_PORT": system.address("economy").rpartition(":")[2],
        "TAHEET_SERVICE_TOKEN": system.credentials.service,
    }
    listed = json.loads(parked("list", "--json", variables=in_a_pod))["parked"]
    assert {each["digest"]: each["event"] and each["event"]["roomId"] for each in listed} == {
        now_fit: "c" * 32,
        unreadable: None,
    }
    assert "is not the digest of one parked event" in parked("discard", unreadable[0], status=2)
    tried = parked("retry", status=1)
    assert f"Applied: 1\n  {now_fit[:12]}  economy" in tried and "Still parked: 1" in tried
    assert "Discarded: 1" in parked("discard", unreadable[:12].upper())
    assert parked("list") == "Parked: none\n"
