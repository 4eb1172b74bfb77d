"""Workers of release 0.1.0, of today, and of a later release, side by side on one database."""

import json
import os
import random
import shutil
import subprocess
import sys
from contextlib import AsyncExitStack
from dataclasses import replace

import pytest
from tests.chart.rendering import ROOT, released
from tests.match.playing import Sitting, terms_for
from tests.support.waiting import eventually
from tests.table.gateway import Gateway

from taheet_bots import Level
from taheet_match import commands as do
from taheet_match.kinds import RoomKind
from taheet_match.partitions import partition_of
from taheet_match.terms import Seat, Terms
from taheet_platform.ids import new_id
from taheet_platform.refusals import Refusal
from taheet_proto.game.v1 import game_pb2

SETTINGS = {
    "TAHEET_GATHER_SECONDS": "0",
    "TAHEET_NORMAL_TURN_SECONDS": "600",
    "TAHEET_OVERLOAD_LAG_SECONDS": "60",
}
REBUILD = """
import json, sys
from taheet_table import journal
from taheet_table.terms import Terms
for terms, lines in json.load(sys.stdin):
    room = journal.rebuild(Terms.from_json(terms), lines)
    print(json.dumps([room.terms.to_json(), room.event_number, [seat.stand_in for seat in room.seats]]))
"""
#: What a later release might do: a new setting, which a Lounge gets by its name.
NEW_SETTING = {
    "libs/taheet_match/terms.py": [
        ("    load_test: bool = False\n", "    load_test: bool = False\n    jokers: bool = False\n"),
        ("}\nNEWEST_FORMAT", '    99: "jokers",\n}\nNEWEST_FORMAT'),
    ],
    "services/taheet_table/api/specs.py": [
        ("name=spec.name,", 'name=spec.name, jokers=spec.name == "jokers",')
    ],
}


@pytest.fixture(scope="module")
def first_release(tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    return {
        "PYTHONPATH": os.pathsep.join(str(released(folder, part)) for part in ("libs", "services", "tools"))
    }


@pytest.fixture(scope="module")
def later_release(tmp_path_factory):
    folder = tmp_path_factory.mktemp("later")
    for package in ("libs/taheet_match", "services/taheet_table"):
        shutil.copytree(ROOT / package, folder / package)
    for path, edits in NEW_SETTING.items():
        for old, new in edits:
            text = (folder / path).read_text()
            assert text.count(old) == 1
            (folder / path).write_text(text.replace(old, new))
    return {"PYTHONPATH": f"{folder / 'libs'}{os.pathsep}{folder / 'services'}"}


def test_the_first_release_rebuilds_todays_matches_and_today_reads_its_terms(first_release):
    tables, rng = [], random.Random(1)
    for seed in range(6):
        practice = seed % 3 == 0
        kind = RoomKind.PRACTICE if practice else RoomKind.LOUNGE
        terms = terms_for("pbb" if practice else "ppb", kind=kind, seed=seed, stages=2)
        table = Sitting(replace(terms, seats=(*terms.seats[:2], Seat.of_bot(Level.EASY, 7)), name="مجلس"))
        table.apply(do.Deal())
        for _ in range(60):
            table.wait() if rng.random() < 0.8 else table.apply(do.Return(0))
        tables.append(table)
    assert any(line.endswith(" bot") and " play 0 " in line for table in tables for line in table.lines)
    given = json.dumps([(table.match.terms.to_json(), table.lines) for table in tables])
    environment = os.environ | first_release
    printed = subprocess.check_output(
        [sys.executable, "-c", REBUILD], input=given, text=True, env=environment
    )
    for table, line in zip(tables, printed.splitlines(), strict=True):
        match, (its_terms, event_number, stand_ins) = table.match, json.loads(line)
        assert (event_number, stand_ins) == (match.event_number, [seat.stand_in for seat in match.seats])
        unnumbered = tuple(replace(seat, bot_number=0) for seat in match.terms.seats)
        assert Terms.from_json(its_terms) == replace(match.terms, seats=unnumbered)


@pytest.mark.slow
@pytest.mark.long
async def test_no_worker_voids_a_room_that_it_cannot_read(
    services, database_url, first_release, later_release
):
    async def start(code):
        shared = None if database_url.startswith("sqlite") else database_url
        worker = services.start("table", settings=SETTINGS | code, database_url=shared)
        worker.gateway = Gateway(worker.address, services.credentials.service)
        stack.push_async_callback(worker.gateway.peer.close)
        await worker.gateway.connect()
        return worker

    async def id_in_a_partition_of(worker):
        async def find():
            routes, room_id = await today.gateway.routes(), new_id()
            return all(routes) and routes[partition_of(room_id)] == worker.address and room_id

        return await eventually(find, "the worker to own partitions")

    async with AsyncExitStack() as stack:
        today = await start({})
        first = await start(first_release)
        # Today's rooms suit the first release, and move to and fro.
        plain = await today.gateway.open(room_id=await id_in_a_partition_of(first))
        _, _, play_ace = await first.gateway.dealt(plain)
        await play_ace()
        await eventually(first.gateway.cards_shown)

        later = await start(later_release)
        with pytest.raises(Refusal, match="must wait for an upgrade"):
            await later.gateway.open(name="jokers")
        first.stop()

        # Today's worker owns this one's partition, and hands it to the worker that can read it.
        novel = await later.gateway.open(name="jokers", room_id=await id_in_a_partition_of(today))
        _, _, play_ace = await later.gateway.dealt(novel)
        assert await later.gateway.outcome(await play_ace()) == "OK"

        # With that worker gone the room waits, and a worker of the first release is kept out meanwhile.
        later.stop()
        await eventually(lambda: today.metric("taheet_rooms_unreadable"), "the room to be left")
        first.process.start()
        await eventually(lambda: "this worker gets no lease" in first.log(), "the refusal")
        assert set(await today.gateway.routes()) == {today.address}

        later.start()
        assert [card.card for card in (await later.gateway.watch(novel))[1].table] == ["AS"]
        await later.gateway.played_out(novel)
        first.wait_ready()
        for worker in (later, today):
            worker.stop()
        await first.gateway.played_out(plain)
        for room_id in (plain, novel):
            assert (await first.gateway.result(room_id)).outcome == game_pb2.OUTCOME_FINISHED
