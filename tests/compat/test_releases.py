"""What every release has published or stored must work with the code of today."""

import asyncio
import json
import lzma
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import AsyncExitStack, aclosing, closing
from pathlib import Path

import pytest
from tests.compat.record import NAMES, PASSWORD, RELEASES, SETTINGS, main, sit

from taheet_client import Client
from taheet_launcher.postgres import run_sql
from taheet_load.chaos.commands import audit
from taheet_proto.table.v1.table_pb2 import WatchRoomRequest, WatchRoomResponse

ROOT = Path(__file__).parents[2]
every_release = pytest.mark.parametrize("release", sorted(RELEASES.iterdir()), ids=lambda folder: folder.name)


def breaking(root, release):
    command = [Path(sys.executable).with_name("buf"), "breaking", "--against", release / "api.binpb.gz"]
    return subprocess.run(command, cwd=root, capture_output=True, text=True)


async def events_after(client, room_id, number):
    request = WatchRoomRequest(room_id=room_id, after_event=number)
    async with aclosing(client.stream(request, WatchRoomResponse)) as stream:
        return await anext(message.events async for message in stream if message.ListFields())


@every_release
def test_the_api_breaks_no_released_client(release):
    checked = breaking(ROOT, release)
    assert checked.returncode == 0, checked.stdout + checked.stderr


@every_release
def test_a_renumbered_field_would_be_caught(release, tmp_path):
    shutil.copy(ROOT / "buf.yaml", tmp_path)
    table = shutil.copytree(ROOT / "proto", tmp_path / "proto") / "taheet/table/v1/table.proto"
    table.write_text(table.read_text("utf-8").replace("string card = 3;", "string card = 30;"), "utf-8")
    assert "PlayCardRequest" in breaking(tmp_path, release).stdout


@pytest.mark.slow
@every_release
async def test_stored_data_opens_and_its_match_goes_on(release, database_url, start_system, tmp_path):
    await open_and_play_on(release, database_url, start_system, tmp_path)


@pytest.mark.slow
@pytest.mark.long
async def test_todays_data_is_recorded_without_its_keys_and_opens(start_system, tmp_path):
    await asyncio.to_thread(main, release := tmp_path / "release")
    for engine in ("sqlite", "postgresql"):
        dumps = "".join(stored_in(release, engine)["dumps"].values())
        filled = set(re.findall(r'INSERT INTO (?:\w+\.)?"?(\w+)', dumps))
        assert "social_friends" in filled and not [name for name in filled if "key" in name]
        assert "PRIVATE KEY" not in dumps
    await open_and_play_on(release, "sqlite:", start_system, tmp_path)


def stored_in(release, engine):
    return json.loads(lzma.decompress((release / f"{engine}.json.xz").read_bytes()))


async def open_and_play_on(release, database_url, start_system, tmp_path):
    engine = database_url.partition(":")[0]
    stored = stored_in(release, engine)
    for service, dump in stored["dumps"].items():
        if engine == "sqlite":
            with closing(sqlite3.connect(tmp_path / f"{service}.db")) as connection:
                connection.executescript(dump)
        else:
            run_sql(database_url, dump)
    facts, system = stored["facts"], start_system(data=tmp_path, database_url=database_url, settings=SETTINGS)

    async with AsyncExitStack() as stack:
        clients = [await stack.enter_async_context(Client(system.url)) for _ in NAMES]
        for client, (username, name) in zip(clients, NAMES.items(), strict=True):
            assert (await client.accounts.sign_in(username, PASSWORD)).display_name == name
        *lounging, sami, _ = clients

        for room_id, coins in zip(facts["duels"], facts["coins_won_by_sami"], strict=True):
            assert (await sami.wallet.settlement(room_id, wait=90)).coins == coins
            assert (await sami.ranking.changes(room_id, wait=90)).applied
            assert (await sami.history.replay(room_id)).stages
        assert [match.room_id async for match in sami.history.matches()] == facts["duels"][::-1]
        friends = [each.player.player_id for each in (await sami.friends.lists()).friends]
        assert friends == facts.get("friends_of_sami", [])
        records = [row.record for row in await sami.friends.leaderboard()]
        assert sum(it.ahead + it.behind + it.level for it in records) == len(friends) * len(facts["duels"])

        assert (await lounging[0].matchmaking.status()).room_id == facts["running_room"]
        match = await sit(stack, lounging, facts["running_room"])
        assert [list(table.state.hand) for table in match.tables] == facts["hands"]
        # The clocks are credited whenever the room changes hands, which it may do any number of times.
        missed = await events_after(lounging[0], match.room_id, facts["event_number"])
        assert {event.WhichOneof("kind") for event in missed} == {"clocks_credited"}
        assert missed[0].number == facts["event_number"] + 1
        await match.seat(match.state.request.giver).answer(False)
        match.acknowledged = [tuple(move) for move in facts["acknowledged"]]
        await match.read_until(lambda state: not state.request)
        await match.finish()
        await lounging[0].wallet.settlement(match.room_id, wait=90)

    report = audit(system, wait_seconds=90)
    assert (report["findings"], report["settled_matches"], report["rated_matches"]) == ([], 3, 2)
