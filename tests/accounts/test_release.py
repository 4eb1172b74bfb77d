"""Release 0.1.0, run from the repository's history, on a database that today's code has migrated."""

import os
import secrets

import pytest
from tests.accounts.rig import (
    ME,
    NEW_PASSWORD,
    PASSWORD,
    add_address,
    everything_stored,
    member,
    new_username,
    refresh,
    reset_link,
)
from tests.chart.rendering import released
from tests.economy.rig import refused
from tests.gateway.wire import METHODS, bearer

from taheet_platform.peers import Peer
from taheet_proto.accounts.v1 import accounts_pb2 as pb
from taheet_proto.accounts.v1 import devices_pb2, operator_pb2, recovery_pb2
from taheet_proto.accounts.v1.accounts_pb2_grpc import AccountServiceStub
from taheet_proto.accounts.v1.internal_pb2 import ListAccountChangesRequest
from taheet_proto.accounts.v1.internal_pb2_grpc import AccountInternalServiceStub
from taheet_proto.api.v1.caller_pb2 import Caller

pytestmark = pytest.mark.slow
FOLDERS = ("libs", "services", "tools")


@pytest.fixture(scope="module")
def old_pod(rig, tmp_path_factory):
    source = tmp_path_factory.mktemp("release")
    path = os.pathsep.join(str(released(source, folder)) for folder in FOLDERS)
    pod = rig.services.start(
        "accounts", settings={"TAHEET_DATABASE_URL": rig.database_url, "PYTHONPATH": path}
    )
    yield pod
    pod.kill()


@pytest.fixture
async def old(rig, old_pod):
    peer = Peer(old_pod.address, rig.services.credentials.service)

    async def call(request, player=None):
        stub = (
            AccountInternalServiceStub
            if isinstance(request, ListAccountChangesRequest)
            else AccountServiceStub
        )
        method = getattr(stub(peer.channel), METHODS[request.DESCRIPTOR].name)
        caller = Caller(player_id=player.account.player_id if player else "")
        return await peer.call(method, request, caller=caller, timeout=30)

    yield call
    await peer.close()


async def old_member(old, username, password=PASSWORD):
    guest = await old(pb.CreateGuestRequest())
    await old(pb.RegisterRequest(username=username, password=password), guest)
    return guest


async def test_two_old_accounts_with_spellings_of_one_name_each_sign_in_as_they_did(wire, old):
    tag = secrets.token_hex(4)
    ids = {name: (await old_member(old, name)).account.player_id for name in (f"أحمد{tag}", f"احمد{tag}")}
    for name, player_id in ids.items():
        for typed in (name, f"\u200f{name.upper()}"):
            assert (
                await wire.call(pb.SignInRequest(username=typed, password=PASSWORD))
            ).account.player_id == player_id
    assert (
        await wire.reason(pb.SignInRequest(username=f"إحمد{tag}", password=PASSWORD)) == "USERNAME_AMBIGUOUS"
    )
    await old_member(old, f"فاطمة{tag}")
    request = pb.RegisterRequest(username=f"فاطمه{tag}", password=PASSWORD)
    assert await wire.reason(request, bearer(await wire.guest())) == "USERNAME_TAKEN"
    assert await wire.reason(pb.SignInRequest(username=request.username, password=PASSWORD)) == "OK"


async def test_a_password_works_as_it_was_typed_on_both_releases(wire, old):
    typed, clean, username = " کلمتی ١٢٣٤\u200f", "كلمتي 1234", new_username()
    player = await old_member(old, username, typed)
    for password in (typed, clean, typed):
        assert await wire.reason(pb.SignInRequest(username=username, password=password)) == "OK"
    await old(pb.ChangePasswordRequest(current_password=typed, new_password=NEW_PASSWORD), player)
    reasons = [
        await wire.reason(pb.SignInRequest(username=username, password=each))
        for each in (clean, NEW_PASSWORD)
    ]
    assert reasons == ["WRONG_CREDENTIALS", "OK"]
    player, sign_in = await member(wire, f"أمل{secrets.token_hex(4)}", typed)
    assert (await old(sign_in)).account.player_id == player.account.player_id


async def test_a_device_that_an_old_pod_signed_in_can_be_signed_out(wire, old):
    player, sign_in = await member(wire)
    other = await old(sign_in)
    _, device = (await wire.call(devices_pb2.ListDevicesRequest(), bearer(player))).devices
    await wire.call(devices_pb2.SignOutDeviceRequest(device_id=device.device_id), bearer(player))
    assert [await wire.reason(ME, bearer(other)), await wire.reason(refresh(other))] == [
        "TOKEN_REVOKED",
        "SESSION_ENDED",
    ]
    assert await wire.reason(ME, bearer(await wire.call(refresh(player)))) == "OK"


async def test_an_old_pod_never_lists_a_rename_as_a_lifted_ban(wire, old, operator):
    guest = await wire.guest()
    player_id = guest.account.player_id
    await wire.call(pb.RenameRequest(display_name="Nour"), bearer(guest))
    await wire.call(operator_pb2.BanPlayerRequest(player_id=player_id, reason="A test"), operator)
    page = await old(ListAccountChangesRequest())
    assert player_id in [each.player_id for each in page.removals]
    assert player_id not in [each.player_id for each in (*page.restorations, *page.renames)]


async def test_what_an_old_pod_deletes_cannot_be_recovered_and_is_erased(rig, wire, old):
    player, sign_in = await member(wire)
    address = await add_address(rig, wire, player)
    link = await reset_link(rig, wire, address)
    codes = (
        await wire.call(recovery_pb2.CreateRecoveryCodesRequest(password=PASSWORD), bearer(player))
    ).codes
    await old(pb.DeleteAccountRequest(password=PASSWORD), player)
    with refused("MAIL_LINK_INVALID"):
        await wire.call(recovery_pb2.ResetPasswordRequest(token=link, new_password=NEW_PASSWORD))
    with refused("RECOVERY_CODE_INVALID"):
        await wire.call(recovery_pb2.RedeemRecoveryCodeRequest(code=codes[0], new_password=NEW_PASSWORD))
    heir, _ = await member(wire, sign_in.username)
    await add_address(rig, wire, heir)
    tables = await everything_stored(rig)
    assert address not in repr(tables) and player.account.player_id not in tables["recovery_codes"]
