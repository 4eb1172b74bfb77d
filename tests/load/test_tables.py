import asyncio
import json
import sys

import pytest
from tests.support.waiting import eventually

from taheet_client import Client, Patience, Refused
from taheet_launcher.ports import free_port
from taheet_load.tables.guest import Transport
from taheet_load.tables.run import Kind, Plan, Run
from taheet_load.tables.tally import Tally
from taheet_load.tables.witness import Move, Witness
from taheet_proto.table.v1 import history_pb2, room_pb2

CONTRACT = {"started_at", "ended_at", "moves", "matches_finished", "move_p50_ms", "move_p99_ms"}
CONTRACT |= {"longest_stall_ms", "lost_moves", "errors"}


async def loadtest(*options):
    command = [sys.executable, "-m", "taheet_cli", "loadtest", "tables", *options]
    process = await asyncio.create_subprocess_exec(*command, stdout=-1, stderr=-1)
    out, err = await process.communicate()
    return process.returncode, out.decode(), err.decode()


@pytest.mark.slow
async def test_the_command_reports_as_the_contract_says(system, transport):
    # Longer than the break between stages, which could otherwise fill the whole window.
    options = ["--tables=2", "--seats=3", "--think-ms=10", "--seconds=7", "--drops=5", "--json"]
    status, out, err = await loadtest(f"--url={system.url}", f"--transport={transport}", *options)
    report = json.loads(out.splitlines()[-1])
    assert (status, report["lost_moves"], report["errors"]) == (0, 0, 0), err
    assert report.keys() >= CONTRACT
    assert 0 < report["moves"] <= report["moves_checked_in_records"] + report["moves_checked_in_snapshots"]
    assert report["retries"]["UNREACHABLE"] > 0


@pytest.mark.parametrize(
    ("kind", "way"), [(Kind.PRACTICE, Transport.GRPC_WEB), (Kind.RANKED, Transport.SOCKET)]
)
async def test_one_stage_matches_are_played_and_checked(system, kind, way):
    token = system.credentials.operator
    run = Run(
        Plan(system.url, 1, seconds=120, think_ms=0, kind=kind, stages=1, operator_token=token, transport=way)
    )
    running = asyncio.create_task(run.run())
    while not run.tally.checked_in_records and not running.done():
        await asyncio.sleep(0.05)
    run.enough.set()
    report = await running
    assert (report.lost_moves, report.error_causes) == (0, {})
    assert report.moves_checked_in_records > 0


async def test_a_url_that_leads_nowhere_is_named():
    url = f"http://127.0.0.1:{free_port()}"
    status, _, err = await loadtest(f"--url={url}")
    assert status == 2 and f"no TAHEET gateway answers at {url}" in err


def test_a_move_that_is_missing_or_changed_counts_as_lost():
    witness = Witness("room", {Move(3, 1, 0, "AS"), Move(5, 2, 1, "3S"), Move(7, 3, 2, "4S")})
    played = [(3, 1, 0, "AS"), (5, 2, 1, "9S")]
    events = [{"number": n, "card_played": {"turn": t, "seat": s, "card": c}} for n, t, s, c in played]
    assert witness.missing_from_record(history_pb2.GetReplayResponse(stages=[{"events": events}])) == 2
    assert witness.missing_from_snapshot(room_pb2.Snapshot(event_number=6)) == 1


def test_the_generator_says_when_it_is_the_limit():
    def limited(cpu_seconds, lag):
        return Tally(ended_at=10, cpu_seconds=cpu_seconds, lags=[lag]).report().generator_limited

    assert [limited(3, 0.001), limited(9.5, 0.001), limited(3, 0.2)] == [False, True, True]


@pytest.mark.slow
async def test_an_overloaded_system_refuses_new_matches_plays_on_and_recovers(start_system):
    system = start_system(settings={"TAHEET_OVERLOAD_MOVE_SECONDS": "0.0001", "TAHEET_PAUSE_SCALE": "0"})
    run = Run(Plan(system.url, 10, seconds=120, think_ms=0))
    running = asyncio.create_task(run.run())
    async with Client(system.url, patience=Patience(call=0)) as client:
        await client.accounts.create_guest()

        async def start_practice():
            try:
                await client.matchmaking.practice()
            except Refused as refusal:
                assert (refusal.reason, refusal.retryable) == ("OVERLOADED", True)
                return False
            return True

        async def is_refused():
            return not await start_practice()

        await eventually(is_refused, "a refusal")
        moves = system.metric("table", "taheet_moves_total")
        await eventually(lambda: system.metric("table", "taheet_moves_total") > moves + 100, "more moves")
        run.enough.set()
        report = await running
        assert (report.lost_moves, report.error_causes) == (0, {})
        await eventually(start_practice, "the recovery")
