import asyncio
import secrets

import pytest
from tests.accounts.rig import (
    ME,
    NEW_PASSWORD,
    PASSWORD,
    PASSWORD_ATTEMPTS,
    PUBLIC_URL,
    add_address,
    claims,
    everything_stored,
    expire,
    member,
    new_address,
    new_username,
    refresh,
    reset_link,
    stored,
)
from tests.gateway.wire import bearer
from tests.support.waiting import eventually

from taheet_accounts.mail.queue import MAILS_PER_MAILBOX, MAILS_PER_PLAYER_A_DAY
from taheet_accounts.storage import schema
from taheet_client import Client
from taheet_proto.accounts.v1 import accounts_pb2 as pb
from taheet_proto.accounts.v1 import operator_pb2, recovery_pb2


def reset(link, **fields):
    return recovery_pb2.ResetPasswordRequest(**{"token": link, "new_password": NEW_PASSWORD} | fields)


def set_email(address, password=PASSWORD, language=""):
    return recovery_pb2.SetEmailRequest(email=address, password=password, language=language)


async def queue_is_empty(rig):
    async def empty():
        async with stored(rig) as connection:
            return await connection.scalar(schema.MAIL_QUEUE.select()) is None

    await eventually(empty)


async def test_a_forgotten_password_is_reset_by_mail_in_the_players_language(rig, wire):
    (player, sign_in), address = await member(wire), new_address()
    await wire.call(set_email(f"\u200fSami <{address}> ", language="ar-EG"), bearer(player))
    mail = await rig.smtp.next_to(address)
    assert "أكّد" in mail.message["Subject"] and 'dir="rtl"' in mail.body("html")
    assert mail.link.startswith(f"{PUBLIC_URL}/account/verify#token=") and mail.link in mail.body("html")
    assert (await wire.call(ME, bearer(player))).pending_email == address
    assert await wire.reason(reset(mail.link)) == "MAIL_LINK_INVALID"
    for _ in range(2):
        assert (await wire.call(recovery_pb2.VerifyEmailRequest(token=mail.link))).email == address
    me = await wire.call(ME, bearer(player))
    assert (me.email, me.pending_email) == (address, "")

    for _ in range(PASSWORD_ATTEMPTS + 1):
        await wire.reason(pb.SignInRequest(username=sign_in.username, password="what was it"))
    await wire.call(recovery_pb2.RequestPasswordResetRequest(email=address.upper()))
    mail = await rig.smtp.next_to(address)
    assert "كلمة مرور" in mail.message["Subject"] and sign_in.username in mail.body()
    kept = repr(await everything_stored(rig)) + rig.accounts.log() + rig.gateway.log()
    assert mail.link.partition("=")[2] not in kept
    assert (
        await wire.call(recovery_pb2.CheckPasswordResetRequest(token=mail.link))
    ).username == sign_in.username
    assert await wire.reason(reset(mail.link, new_password="short")) == "PASSWORD_TOO_SHORT"
    back = (await wire.call(reset(mail.link))).signed_in
    assert (await wire.call(ME, bearer(back))).account.player_id == player.account.player_id
    assert await wire.reason(ME, bearer(player)) == "TOKEN_REVOKED"
    assert [await wire.reason(each) for each in (refresh(player), sign_in)] == [
        "SESSION_ENDED",
        "WRONG_CREDENTIALS",
    ]
    assert await wire.reason(pb.SignInRequest(username=sign_in.username, password=NEW_PASSWORD)) == "OK"
    assert "تغيّرت" in (await rig.smtp.next_to(address)).message["Subject"]


async def test_a_link_works_once_even_in_a_race_and_only_its_user_can_retry(rig, wire):
    player, _ = await member(wire)
    address = await add_address(rig, wire, player)
    spare, link = await reset_link(rig, wire, address), await reset_link(rig, wire, address)
    requests = [reset(link, request_id=secrets.token_hex(16)) for _ in range(3)]
    reasons = await asyncio.gather(*map(wire.reason, requests))
    assert sorted(reasons) == ["MAIL_LINK_INVALID"] * 2 + ["OK"]
    winner = requests[reasons.index("OK")]
    assert await wire.reason(ME, bearer((await wire.call(winner)).signed_in)) == "OK"
    for other in (
        reset(link),
        reset(spare),
        reset(link, request_id=winner.request_id, new_password=PASSWORD),
    ):
        assert await wire.reason(other) == "MAIL_LINK_INVALID"
    await expire(rig, schema.RECEIPTS)
    assert await wire.reason(winner) == "MAIL_LINK_INVALID"


async def test_a_link_ends_with_its_time_or_its_address(rig, wire):
    player, _ = await member(wire)
    old = await add_address(rig, wire, player)
    link = await reset_link(rig, wire, old)
    await expire(rig, schema.MAIL_LINKS)
    assert await wire.reason(reset(link)) == "MAIL_LINK_INVALID"
    link = await reset_link(rig, wire, old)
    new = await add_address(rig, wire, player)
    assert await wire.reason(reset(link)) == "MAIL_LINK_INVALID"
    assert "removed" in (await rig.smtp.next_to(old)).message["Subject"]
    link = await reset_link(rig, wire, new)
    await wire.call(recovery_pb2.RemoveEmailRequest(password=PASSWORD), bearer(player))
    assert await wire.reason(reset(link)) == "MAIL_LINK_INVALID"
    assert not (await wire.call(ME, bearer(player))).email


async def test_a_change_of_password_voids_an_address_that_a_thief_asked_for(rig, wire):
    (player, _), thief = await member(wire), new_address()
    assert await wire.reason(set_email(thief, "a guess"), bearer(player)) == "WRONG_CREDENTIALS"
    await wire.call(set_email(thief), bearer(player))
    link = (await rig.smtp.next_to(thief)).link
    await wire.call(
        pb.ChangePasswordRequest(current_password=PASSWORD, new_password=NEW_PASSWORD), bearer(player)
    )
    assert await wire.reason(recovery_pb2.VerifyEmailRequest(token=link)) == "MAIL_LINK_INVALID"


async def test_no_answer_tells_which_addresses_have_accounts(rig, wire):
    (owner, _), (other, _), pending, unknown = (
        await member(wire),
        await member(wire),
        new_address(),
        new_address(),
    )
    known = await add_address(rig, wire, owner)
    await wire.call(set_email(known), bearer(other))
    link = (await rig.smtp.next_to(known)).link
    assert await wire.reason(recovery_pb2.VerifyEmailRequest(token=link)) == "EMAIL_TAKEN"
    await wire.call(set_email(pending), bearer(other))
    await rig.smtp.next_to(pending)
    for address in (known, pending, unknown):
        request = recovery_pb2.RequestPasswordResetRequest(email=address)
        reasons = [await wire.reason(request) for _ in range(MAILS_PER_MAILBOX + 1)]
        assert reasons == ["OK"] * MAILS_PER_MAILBOX + ["TOO_MANY_MAILS"]
    await queue_is_empty(rig)
    assert rig.smtp.unread_to(known) and not rig.smtp.unread_to(pending) + rig.smtp.unread_to(unknown)


async def test_a_player_cannot_flood_a_mailbox_or_many(wire):
    (player, _), address = await member(wire), new_address()
    tagged = [address.replace("@", f"+{n}@") for n in range(MAILS_PER_MAILBOX + 1)]
    others = [new_address() for _ in range(MAILS_PER_PLAYER_A_DAY - MAILS_PER_MAILBOX + 1)]
    for addresses in (tagged, others):
        *allowed, last = [await wire.reason(set_email(each), bearer(player)) for each in addresses]
        assert (set(allowed), last) == ({"OK"}, "TOO_MANY_MAILS")
    assert await wire.reason(set_email("a@b.test\r\nBcc: c@d.test"), bearer(player)) == "EMAIL_INVALID"
    assert await wire.reason(set_email(new_address(), ""), bearer(await wire.guest())) == "NOT_REGISTERED"


async def test_mail_that_is_refused_for_good_is_dropped_without_logging_the_address(rig, wire):
    (player, _), address = await member(wire), new_address()
    rig.smtp.refusals[address] = "550 No such user"
    await wire.call(set_email(address), bearer(player))
    await eventually(lambda: rig.accounts.metric("taheet_accounts_mail_total", outcome="dropped"))
    await queue_is_empty(rig)
    assert "mail dropped" in rig.accounts.log() and address not in rig.accounts.log()


@pytest.mark.slow
async def test_mail_outlasts_an_outage_of_the_server_and_a_restart_of_accounts(rig, wire):
    player, _ = await member(wire)
    address = await add_address(rig, wire, player)
    rig.smtp.stop()
    try:
        await wire.call(recovery_pb2.RequestPasswordResetRequest(email=address))
        await eventually(lambda: rig.accounts.metric("taheet_accounts_mail_total", outcome="deferred"))
        await eventually(lambda: rig.accounts.metric("taheet_accounts_mail_lag_seconds"))
        rig.accounts.kill()
        # As if the claim of a send that the kill cut short had run out.
        async with stored(rig) as connection:
            await connection.execute(schema.MAIL_QUEUE.update().values(due_at_ms=0))
    finally:
        rig.smtp.start()
    await asyncio.to_thread(rig.accounts.start)
    async with Client(f"http://{rig.gateway.address}") as client:
        account = await client.accounts.reset_password((await rig.smtp.next_to(address)).link, NEW_PASSWORD)
    assert account.player_id == player.account.player_id


async def test_a_recovery_code_works_once_however_it_is_typed(rig, wire, operator):
    player, sign_in = await member(wire)
    create = recovery_pb2.CreateRecoveryCodesRequest(password=PASSWORD)
    assert await wire.reason(recovery_pb2.CreateRecoveryCodesRequest(), bearer(player)) == "WRONG_CREDENTIALS"
    replaced, codes = [(await wire.call(create, bearer(player))).codes for _ in range(2)]
    assert len(set(codes)) == 8 and codes[0].replace("-", "") not in repr(await everything_stored(rig))

    def redeem(code, request_id=""):
        return recovery_pb2.RedeemRecoveryCodeRequest(
            code=code, new_password=NEW_PASSWORD, request_id=request_id
        )

    typed = codes[0].lower().translate(str.maketrans("0123456789-", "o١٢٣٤٥٦٧٨٩ "))
    request = redeem(f"\u200f{typed}\n", secrets.token_hex(16))
    back, again = [(await wire.call(request)).signed_in for _ in range(2)]
    assert back.account.username == sign_in.username and claims(back)["sid"] == claims(again)["sid"]
    assert (await wire.call(ME, bearer(again))).recovery_codes_left == 7
    assert await wire.reason(refresh(player)) == "SESSION_ENDED"
    for code in (codes[0], replaced[1], "", "x" * 5000):
        assert await wire.reason(redeem(code)) == "RECOVERY_CODE_INVALID"
    await wire.call(
        operator_pb2.BanPlayerRequest(player_id=back.account.player_id, reason="A test"), operator
    )
    assert await wire.reason(redeem(codes[1])) == "PLAYER_BANNED"


async def test_the_python_client_makes_every_call(rig):
    url, username, address = f"http://{rig.gateway.address}", new_username(), new_address()
    async with Client(url) as first, Client(url) as second:
        own, other = first.accounts, second.accounts
        options = await own.options()
        assert options.mail and [each.provider_id for each in options.providers] == ["local", "apple"]
        await own.create_guest()
        visit = await own.start_provider_link("local")
        await own.finish_provider_visit(visit, await rig.provider.answer(visit, sub=username))
        visit = await other.start_provider_sign_in("local")
        await other.finish_provider_visit(visit, await rig.provider.answer(visit, sub=username))
        await own.sign_out_device((await own.devices())[1].device_id)
        assert [(await own.resume(first.refresh_token)).registered, len(await own.devices())] == [True, 1]
        await own.register(username, PASSWORD)
        await own.unlink_provider("local", PASSWORD)
        await own.set_email(address, PASSWORD)
        assert await other.verify_email((await rig.smtp.next_to(address)).link) == address
        codes = await own.create_recovery_codes(PASSWORD)
        await other.request_password_reset(address)
        link = (await rig.smtp.next_to(address)).link
        assert await other.check_password_reset(link) == username
        await other.reset_password(link, NEW_PASSWORD)
        await own.redeem_recovery_code(codes[0], PASSWORD)
        await own.remove_email(PASSWORD)
        details = await own.details()
        assert (details.email, details.recovery_codes_left, list(details.identities)) == ("", 7, [])
