"""One player's way from a report to a ban, an export and an erasure, through every service and store."""

import asyncio
import json
from contextlib import AsyncExitStack, aclosing
from pathlib import Path

import nats
import pytest
import sqlalchemy as sa
from tests.accounts.mail_server import Mail
from tests.accounts.rig import PASSWORD
from tests.support.waiting import eventually

from taheet_client import Client, Refused
from taheet_platform.bus import STREAM
from taheet_platform.database import Database
from taheet_proto.accounts.v1 import accounts_pb2
from taheet_proto.accounts.v1 import moderation_pb2 as pb

pytestmark = pytest.mark.slow

FIRST_NAME, NAME, USERNAME = "Zarqawand", "Quillfeather", "ximenes_77"
ADDRESS, TITLE, DEVICE, COMMENT = "wolframite@mail.test", "مجلس الزمرد", "Vermilion phone", "Obsidian grumble"
#: With the ends of the name, which the search keeps apart from it.
TRACES = (FIRST_NAME, NAME, NAME[-7:], USERNAME, ADDRESS, TITLE, DEVICE, COMMENT)
STORING = ("accounts", "economy", "ranking", "matchmaking", "table", "social")


async def stores(system):
    """Every table of every database, the stream, the mail and the logs, as bytes."""
    found = {}
    for service in STORING:
        database = Database(system.database_of(service), service)
        async with database.read() as connection:
            for table in await connection.run_sync(lambda sync: sa.inspect(sync).get_table_names()):
                rows = await connection.exec_driver_sql(f'SELECT * FROM "{table}"')
                cells = (
                    cell if isinstance(cell, bytes) else str(cell).encode() for row in rows for cell in row
                )
                found[f"{service}.{table}"] = b" ".join(cells)
        await database.close()
    connection = await nats.connect(system.state.nats_url)
    stream = connection.jetstream()
    state = (await stream.stream_info(STREAM)).state
    messages = [await stream.get_msg(STREAM, number) for number in range(state.first_seq, state.last_seq + 1)]
    found["nats"] = b" ".join(f"{each.subject} {each.headers}".encode() + each.data for each in messages)
    await connection.close()
    for folder in ("mail", "logs"):
        found[folder] = b" ".join(map(Path.read_bytes, (system.data / folder).iterdir()))
    return found


async def traces(system):
    forms = {form.lower() for each in TRACES for form in (each.encode(), json.dumps(each)[1:-1].encode())}
    return {
        name: found
        for name, content in (await stores(system)).items()
        if (found := [form.decode() for form in forms if form in content.lower()])
    }


async def give_address(system, player):
    await player.accounts.set_email(ADDRESS, PASSWORD)

    def mail():
        files = map(Path.read_bytes, (system.data / "mail").glob("*.eml"))
        return [each for each in files if ADDRESS.encode() in each]

    await player.accounts.verify_email(Mail.read((await eventually(mail))[0]).link)


async def play(client, room_id):
    async with client.table(room_id) as table:
        await table.play_out(lambda state: state.legal[0])


async def test_a_banned_player_takes_their_data_and_leaves_no_name_in_any_store(system):
    async with AsyncExitStack() as stack:
        player, other = [await stack.enter_async_context(Client(system.url)) for _ in range(2)]
        console = Client(system.console_url, operator_token=system.credentials.operator)
        operator = (await stack.enter_async_context(console)).operator
        player.accounts.device_name = DEVICE
        await other.accounts.create_guest("Witness")
        player_id = (await player.accounts.create_guest(FIRST_NAME)).player_id
        await player.accounts.rename(NAME)
        await player.accounts.register(USERNAME, PASSWORD)
        await give_address(system, player)

        with pytest.raises(Refused, match="TITLE"):
            await player.lounges.create("ش ر م و ط ة")
        lounge = await player.lounges.create(TITLE, seats=2, speed="fast")
        await player.safety.block(other.player_id)
        with pytest.raises(Refused):
            await other.lounges.join(lounge.code)
        await player.safety.block(other.player_id, False)
        await other.safety.report_title(await other.lounges.join(lounge.code))
        room_id = await player.lounges.start(lounge)
        await other.safety.report_name(player_id, room_id=room_id)
        await player.safety.report_player(other.player_id, "stalling", room_id=room_id, comment=COMMENT)
        await asyncio.gather(play(player, room_id), play(other, room_id))
        await eventually(lambda: anext(player.history.matches(), None))
        await other.safety.report_player(player_id, "cheating", room_id=room_id, comment=f"{NAME} cheats")
        with pytest.raises(Refused, match="NOTHING_TO_REPORT"):
            await other.safety.report_player(player_id, room_id="0" * 32)

        (found,) = (
            await operator.call(pb.SearchPlayersRequest(query=NAME[3:]), pb.SearchPlayersResponse)
        ).players
        assert found.email == ADDRESS
        record = await operator.call(
            pb.GetPlayerRecordRequest(player_id=player_id), pb.GetPlayerRecordResponse
        )
        assert [(each.text, each.reporter_present) for each in record.reports] == [
            (NAME, True),
            (NAME, True),
            (TITLE, False),
        ]

        (file,) = [each async for each in player.safety.export()]
        assert [each for each in TRACES if each not in file.content.decode()] == []

        async def sanction(kind):
            request = pb.GiveSanctionRequest(player_id=player_id, kind=kind, reason="Threw a match")
            await operator.call(request, pb.GiveSanctionResponse)

        async with aclosing(player.events.watch()) as events, asyncio.timeout(60):
            await anext(events)
            await sanction(accounts_pb2.SANCTION_KIND_WARNING)
            while not (await anext(events)).me.sanctions:
                pass
            await sanction(accounts_pb2.SANCTION_KIND_BAN)
            with pytest.raises(Refused, match="PLAYER_BANNED") as told:
                async for _ in events:
                    pass
        assert told.value.metadata["reason"] == "Threw a match"
        assert NAME not in str(await other.history.replay(room_id))

        # Visits are stored on a timer, which may fall between the two exports. A chart stores them at once.
        await operator.call(pb.GetPlayerChartRequest(), pb.GetPlayerChartResponse)
        (file,) = [each async for each in player.safety.export()]
        export = json.loads(file.content)
        assert export["last_part"] and list(export["services"]) == [
            "accounts",
            "economy",
            "ranking",
            "matchmaking",
            "history",
            "social",
        ]
        assert room_id in str(export["services"]["history"]) and any(export["services"]["economy"].values())
        # The ban takes the title down.
        assert {each for each in TRACES if each not in file.content.decode()} <= {TITLE}
        assert "Witness" not in file.content.decode() and "cheats" not in file.content.decode()
        request = pb.ExportPlayerRequest(player_id=player_id, reason="Asked by mail")
        by_operator = json.loads((await operator.call(request, pb.ExportPlayerResponse)).file.content)
        assert export["services"]["accounts"]["active_days"]
        assert by_operator["services"]["accounts"] == export["services"]["accounts"]

        assert {"accounts.players", "accounts.reports", "accounts.name_parts", "mail"} <= set(
            await traces(system)
        )
        await player.safety.erase(password=PASSWORD)
        left = {}

        async def erased():
            left.clear()
            left.update(await traces(system))
            return not left

        try:
            await eventually(erased, seconds=30)
        finally:
            assert left == {}
