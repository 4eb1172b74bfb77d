"""A player's own events, from real gateways, accounts and NATS. Economy and matchmaking are stand-ins."""

import asyncio
from contextlib import aclosing, closing, nullcontext
from unittest import mock

import nats
import pytest
from tests.gateway.owners import Owner
from tests.gateway.wire import Wire, bearer
from tests.support.services import Services
from tests.support.waiting import eventually

from taheet_client import Client, Refused
from taheet_gateway.routing import player_events
from taheet_launcher.nats import LocalNats
from taheet_platform.notices import subject_of
from taheet_proto.accounts.v1.accounts_pb2 import (
    RegisterRequest,
    RenameRequest,
    SignInRequest,
    SignOutEverywhereRequest,
    SignOutRequest,
)
from taheet_proto.api.v1.notice_pb2 import TOPIC_STATUS, TOPIC_TURN, TOPIC_WALLET, Notice
from taheet_proto.economy.v1.economy_pb2 import GetWalletRequest
from taheet_proto.gateway.v1.player_events_pb2 import WatchPlayerEventsRequest
from taheet_proto.matchmaking.v1.matchmaking_pb2 import GetStatusRequest, GetStatusResponse

WATCH = WatchPlayerEventsRequest()


@pytest.fixture
async def economy(rig):
    async with Owner(GetWalletRequest).serving(rig.services) as owner:
        yield owner


@pytest.fixture
async def notify(rig):
    bus = await nats.connect(rig.services.nats_url)

    async def send(guest, topic, room_id=""):
        notice = Notice(topic=topic, room_id=room_id)
        await bus.publish(subject_of(guest.account.player_id), notice.SerializeToString())
        await bus.flush()

    yield send
    await bus.close()


async def changes(stream, count=1):
    """The next so many changes, by the name of their field."""
    found = {}
    for _ in range(count):
        message = await stream.until(lambda each: each.ListFields() and not each.HasField("bulletin"))
        assert message.server_time_ms
        (field, value), _ = message.ListFields()
        found[field.name] = value
    return found


async def test_a_part_comes_when_its_service_does_and_holds_back_no_other(rig, wire, economy):
    guest = await wire.guest("Layla")
    stream = await wire.start(WATCH, bearer(guest))
    first = await changes(stream, 2)
    assert first.keys() == {"me", "wallet"} and first["me"].account == guest.account
    async with Owner(GetStatusRequest).serving(rig.services):
        assert (await changes(stream)).keys() == {"status"}


async def test_a_notice_brings_only_what_changed_to_that_player_on_every_gateway(
    rig, wire, other_wire, economy, notify
):
    guest, stranger = await wire.guest(), await wire.guest()
    *own, others = streams = [
        await wire.start(WATCH, bearer(guest)),
        await wire.start(WATCH, bearer(guest)),
        await other_wire.start(WATCH, bearer(guest)),
        await wire.start(WATCH, bearer(stranger)),
    ]
    for stream in streams:
        await changes(stream, 2)
    reads = economy.reads
    await notify(guest, TOPIC_WALLET)
    await eventually(lambda: economy.reads >= reads + 2)
    economy.answer.wallet.available = 500
    await notify(guest, TOPIC_WALLET)
    for stream in own:
        assert await changes(stream) == {"wallet": economy.answer}
    await notify(stranger, TOPIC_TURN, "ab")
    assert await changes(others) == {"turn_in_room_id": "ab"}
    await wire.call(SignOutEverywhereRequest(), bearer(guest))
    assert [await stream.reason() for stream in own] == ["TOKEN_REVOKED"] * 3


async def test_a_status_that_comes_after_its_stream_has_closed_changes_no_presence():
    events, player = mock.Mock(), player_events._Player("ali", 1)

    async def read(caller):
        if events.social.note_status.called:
            player.streams.clear()
        return GetStatusResponse()

    part = mock.Mock(read=read)
    part.name = "status"
    player.streams["a call"] = player_events._Stream(None)
    for _ in range(2):
        await player_events.PlayerEvents._read(events, player, part)
    assert events.social.note_status.call_count == 1


async def test_a_flood_of_notices_is_a_few_reads_and_the_last_state_arrives(wire, economy, notify):
    guest = await wire.guest()
    stream = await wire.start(WATCH, bearer(guest))
    await changes(stream, 2)
    clock, reads = asyncio.get_running_loop().time, economy.reads
    began = clock()
    for economy.answer.wallet.available in range(1, 201):
        await notify(guest, TOPIC_WALLET)
    await stream.until(lambda message: message.wallet.wallet.available == 200)
    assert economy.reads - reads <= 2 + (clock() - began) / 0.2


async def test_the_python_client_follows_its_events_until_it_is_signed_out(rig, wire, economy, notify):
    async with Client(f"http://{rig.gateway.address}") as client, asyncio.timeout(30):
        await client.accounts.create_guest("Omar")
        async with Owner(GetStatusRequest).serving(rig.services) as matchmaking:
            with pytest.raises(Refused) as ended:
                async with aclosing(client.events.watch()) as events:
                    async for event in events:
                        if event.status.room_id == "ab":
                            await wire.call(SignOutEverywhereRequest(), bearer(client))
                        elif event.HasField("status"):
                            matchmaking.answer.room_id = "ab"
                            await notify(client, TOPIC_STATUS)
    assert ended.value.code.name == "UNAUTHENTICATED"


async def test_the_python_clients_events_go_on_through_its_own_change_of_password(rig, economy):
    async with Client(f"http://{rig.gateway.address}") as client, asyncio.timeout(30):
        await client.accounts.create_guest("Omar")
        await client.accounts.register("omar.events", "the first password")

        async def change():
            await client.accounts.change_password("the first password", "the second password")
            await client.accounts.rename("Umar")

        changing = None
        async with aclosing(client.events.watch()) as events:
            while (await anext(events)).me.account.display_name != "Umar":
                changing = changing or asyncio.create_task(change())
        await changing
        assert client.account.display_name == "Umar"


async def test_signing_one_device_out_ends_its_tokens_and_streams_on_every_gateway(wire, other_wire, economy):
    phone, name = await wire.guest(), {"username": "two.devices", "password": "a long enough password"}
    await wire.call(RegisterRequest(**name), bearer(phone))
    laptop = await wire.call(SignInRequest(**name))
    phones, laptops = await other_wire.start(WATCH, bearer(phone)), await wire.start(WATCH, bearer(laptop))
    await changes(laptops, 2)
    await wire.call(SignOutRequest(refresh_token=phone.refresh_token))
    assert await wire.reason(GetWalletRequest(), bearer(phone)) == await phones.reason() == "TOKEN_REVOKED"
    await wire.call(RenameRequest(display_name="Still here"), bearer(laptop))
    await laptops.until(lambda message: message.me.account.display_name == "Still here")


@pytest.mark.slow
@pytest.mark.parametrize("reread_seconds", [5, 3600], ids=["never comes", "comes back"])
async def test_no_change_is_missed_when_nats(reread_seconds, tmp_path):
    bus = LocalNats(tmp_path)
    with closing(Services(tmp_path, bus.url)) as services:
        services.start("accounts", wait=False)
        gateway = services.start("gateway", settings={"TAHEET_PLAYER_REREAD_SECONDS": str(reread_seconds)})
        async with (
            Owner(GetWalletRequest).serving(services) as economy,
            Wire(f"http://{gateway.address}") as wire,
        ):
            stream = await wire.start(WATCH, bearer(await wire.guest()))
            await changes(stream, 2)
            economy.answer.wallet.available = 7
            with bus if reread_seconds == 3600 else nullcontext():
                assert await changes(stream) == {"wallet": economy.answer}


async def test_a_notice_for_everyone_starts_a_round(rig, wire, economy):
    stream = await wire.start(WATCH, bearer(await wire.guest()))
    await changes(stream, 2)
    economy.answer.wallet.available = 9
    bus = await nats.connect(rig.services.nats_url)
    await bus.publish(subject_of("everyone"), Notice(topic=TOPIC_STATUS).SerializeToString())
    await bus.drain()
    async with asyncio.timeout(15):  # A round that nobody asked for takes 24 s at least.
        assert await changes(stream) == {"wallet": economy.answer}
