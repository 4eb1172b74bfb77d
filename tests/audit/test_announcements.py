"""The audit finds results that NATS holds and that the table database has lost."""

import json
from functools import partial

import nats
import pytest
from tests.audit.test_audit import command
from tests.audit.world import RUNNING, empty_world
from tests.economy.results import ALI, BOT

from taheet_launcher import data_folder
from taheet_launcher.ports import free_port
from taheet_match.kinds import RoomKind
from taheet_platform.bus import STREAM
from taheet_platform.feeds import MATCH_FINISHED
from taheet_proto.game.v1.game_pb2 import MatchResult

pytestmark = pytest.mark.slow


async def test_a_result_that_is_lost_or_has_changed_is_found_and_one_that_is_kept_is_not(tmp_path, nats_url):
    async with empty_world(partial(data_folder.database_url, tmp_path, shared=None)) as world:
        await world.fill()
        kept, changed = [
            await world.end(await world.open(each * 32, RoomKind.RANKED, [ALI, BOT], 10)) for each in "de"
        ]
        for result in (kept, changed):
            await world.deliver(result)
    changed.finished_at_ms += 1
    never_stored, still_running = MatchResult(room_id="f" * 32), MatchResult(room_id=RUNNING)
    async with await nats.connect(nats_url) as client:
        await client.jetstream().add_stream(name=STREAM, subjects=["taheet.>"])
        for result in (kept, changed, never_stored, still_running):
            await client.jetstream().publish(MATCH_FINISHED, result.SerializeToString())

    assert (await command("--data", tmp_path)).exit_code == 0
    done = await command("--data", tmp_path, "--nats-url", nats_url, "--json")
    report = json.loads(done.stdout)
    assert (done.exit_code, report["announced_results"], report["finding_counts"]) == (1, 4, {"announced": 3})
    assert [each["subject"] for each in report["findings"]] == ["e" * 32, "f" * 32, RUNNING]

    away = await command("--data", tmp_path, "--nats-url", f"nats://127.0.0.1:{free_port()}")
    assert away.exit_code == 2 and "NATS cannot be read" in away.output
