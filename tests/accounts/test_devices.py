import asyncio
import secrets

import nats
import pytest
from tests.accounts.rig import (
    ME,
    NEW_PASSWORD,
    PASSWORD,
    PASSWORD_ATTEMPTS,
    expire,
    member,
    new_address,
    new_username,
    refresh,
)
from tests.gateway.wire import Wire, bearer

from taheet_accounts.storage import schema
from taheet_proto.accounts.v1 import accounts_pb2 as pb
from taheet_proto.accounts.v1 import devices_pb2, openid_pb2, recovery_pb2
from taheet_proto.gateway.v1.player_events_pb2 import WatchPlayerEventsRequest

DEVICES = devices_pb2.ListDevicesRequest()
CHANGE = pb.ChangePasswordRequest(current_password=PASSWORD, new_password=NEW_PASSWORD)


async def test_one_device_is_signed_out_and_the_others_go_on(rig, wire):
    laptop, sign_in = await member(wire)
    sign_in.device_name = " Safari,\u00a0iPhone"
    phone, stranger = await wire.call(sign_in), await wire.guest()
    await wire.call(pb.RefreshTokenRequest(refresh_token=laptop.refresh_token, device_name="Firefox"))
    devices = (await wire.call(DEVICES, bearer(laptop))).devices
    assert [(each.name, each.current) for each in devices] == [("Firefox", True), ("Safari, iPhone", False)]
    sign_out = devices_pb2.SignOutDeviceRequest(device_id=devices[1].device_id)
    await wire.call(sign_out, bearer(stranger))
    renamed = await wire.call(pb.RenameRequest(display_name="Nour"), bearer(phone))
    stream = await wire.start(WatchPlayerEventsRequest(), bearer(phone))
    await stream.until(lambda event: event.HasField("me"))

    assert [await wire.reason(sign_out, bearer(laptop)) for _ in range(2)] == ["OK", "OK"]
    assert await stream.reason() == "TOKEN_REVOKED"
    for token in (phone, renamed):
        assert await wire.reason(pb.GetPlayersRequest(), bearer(token)) == "TOKEN_REVOKED"
    assert await wire.reason(CHANGE, bearer(phone)) == "TOKEN_REVOKED"
    assert await wire.reason(refresh(phone)) == "SESSION_ENDED"
    assert list((await wire.call(DEVICES, bearer(laptop))).devices) == [devices[0]]


async def test_a_guest_whose_sign_up_was_retried_has_one_device(wire):
    request = pb.CreateGuestRequest(request_id=secrets.token_hex(16))
    first, second = await wire.call(request), await wire.call(request)
    assert len((await wire.call(DEVICES, bearer(second))).devices) == 1
    await wire.call(pb.SignOutRequest(refresh_token=second.refresh_token))
    assert [await wire.reason(each) for each in (refresh(first), request)] == [
        "SESSION_ENDED",
        "INVALID_FIELD",
    ]


async def test_a_change_of_password_whose_answer_was_lost_is_answered_again(rig, wire):
    player, sign_in = await member(wire)
    other = await wire.call(sign_in)
    answers = [*await asyncio.gather(*(wire.call(CHANGE, bearer(player)) for _ in range(2)))]
    answers.append(await wire.call(CHANGE, bearer(player)))
    for answer in answers:
        assert [await wire.reason(ME, bearer(answer)), await wire.reason(refresh(answer))] == ["OK", "OK"]
    assert len((await wire.call(DEVICES, bearer(answers[0]))).devices) == 1
    assert await wire.reason(CHANGE, bearer(other)) == "TOKEN_REVOKED"
    guess = pb.ChangePasswordRequest(current_password=PASSWORD, new_password="a thief's password")
    assert await wire.reason(guess, bearer(player)) == "WRONG_CREDENTIALS"
    for request in (pb.DeleteAccountRequest(password=NEW_PASSWORD), pb.SignOutEverywhereRequest()):
        assert await wire.reason(request, bearer(player)) == "TOKEN_REVOKED"
    await expire(rig, schema.RECEIPTS)
    assert await wire.reason(CHANGE, bearer(player)) == "TOKEN_REVOKED"


async def test_a_repeated_sign_out_or_deletion_succeeds_and_does_no_more(wire):
    player, sign_in = await member(wire)
    await wire.call(pb.SignOutEverywhereRequest(), bearer(player))
    later = await wire.call(sign_in)
    await wire.call(pb.SignOutEverywhereRequest(), bearer(player))
    assert await wire.reason(refresh(later)) == "OK"
    delete = pb.DeleteAccountRequest(password=PASSWORD)
    assert [await wire.reason(delete, bearer(later)) for _ in range(2)] == ["OK", "OK"]


async def test_guesses_by_a_stranger_or_from_a_stolen_device_do_not_stop_the_owner(wire):
    owner, sign_in = await member(wire)
    stolen = await wire.call(sign_in)
    sign_in.password = "a wrong guess"
    for guess, headers in (
        (sign_in, None),
        (pb.DeleteAccountRequest(password="a wrong guess"), bearer(stolen)),
    ):
        reasons = [await wire.reason(guess, headers) for _ in range(PASSWORD_ATTEMPTS + 1)]
        assert reasons == ["WRONG_CREDENTIALS"] * PASSWORD_ATTEMPTS + ["TOO_MANY_ATTEMPTS"]
    owner = await wire.call(CHANGE, bearer(owner))
    assert [await wire.reason(sign_in) for _ in range(PASSWORD_ATTEMPTS + 1)][-1] == "TOO_MANY_ATTEMPTS"
    assert await wire.reason(pb.DeleteAccountRequest(password=NEW_PASSWORD), bearer(owner)) == "OK"


@pytest.mark.slow
async def test_thirty_people_register_from_one_address_under_the_default_limits(rig, wire):
    _, taken = await member(wire)
    gateway = await asyncio.to_thread(rig.services.start, "gateway")
    try:
        async with Wire(f"http://{gateway.address}") as cafe:
            for _ in range(30):
                guest = await cafe.guest()
                for username, reason in [(taken.username, "USERNAME_TAKEN")] * 3 + [(new_username(), "OK")]:
                    request = pb.RegisterRequest(username=username, password=PASSWORD)
                    assert await cafe.reason(request, bearer(guest)) == reason
    finally:
        gateway.kill()


async def test_every_change_to_the_account_is_noticed(rig, wire):
    guest, address = await wire.guest(), new_address()
    client = await nats.connect(rig.services.nats_url)
    notices = await client.subscribe(f"taheet_notice.{guest.account.player_id}")
    await client.flush()

    async def noticed(request):
        reply = await wire.call(request, bearer(guest))
        await notices.next_msg(30)
        return reply

    try:
        await noticed(pb.RenameRequest(display_name="Nour"))
        await noticed(pb.RegisterRequest(username=new_username(), password=PASSWORD))
        await noticed(recovery_pb2.SetEmailRequest(email=address, password=PASSWORD))
        await noticed(recovery_pb2.VerifyEmailRequest(token=(await rig.smtp.next_to(address)).link))
        await noticed(recovery_pb2.RemoveEmailRequest(password=PASSWORD))
        visit = (
            await noticed(openid_pb2.StartProviderLinkRequest(provider_id="local", password=PASSWORD))
        ).visit
        return_url = await rig.provider.answer(visit, sub=address)
        await noticed(openid_pb2.FinishProviderVisitRequest(secret=visit.secret, return_url=return_url))
        await noticed(openid_pb2.UnlinkProviderRequest(provider_id="local", password=PASSWORD))
        codes = (await noticed(recovery_pb2.CreateRecoveryCodesRequest(password=PASSWORD))).codes
        await noticed(recovery_pb2.RedeemRecoveryCodeRequest(code=codes[0], new_password=NEW_PASSWORD))
    finally:
        await client.close()
