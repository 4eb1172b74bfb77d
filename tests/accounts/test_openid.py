import secrets
from urllib.parse import parse_qsl, urlsplit

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa
from tests.accounts.rig import (
    ME,
    PASSWORD,
    PUBLIC_URL,
    add_address,
    claims,
    everything_stored,
    expire,
    member,
    new_address,
    new_username,
    refresh,
    refusal,
    reset_link,
)
from tests.economy.rig import refused
from tests.gateway.wire import bearer, post
from tests.support.waiting import eventually

from taheet_accounts.storage import schema
from taheet_proto.accounts.v1 import accounts_pb2 as pb
from taheet_proto.accounts.v1 import openid_pb2, operator_pb2, recovery_pb2, safety_pb2


def finish(visit, return_url, request_id=""):
    return openid_pb2.FinishProviderVisitRequest(
        secret=visit.secret, return_url=return_url, request_id=request_id
    )


async def start(wire, player=None, provider_id="local", password=""):
    if player:
        request = openid_pb2.StartProviderLinkRequest(provider_id=provider_id, password=password)
        return (await wire.call(request, bearer(player))).visit
    return (
        await wire.call(openid_pb2.StartProviderSignInRequest(provider_id=provider_id, display_name="نور"))
    ).visit


async def come_back(rig, wire, subject, player=None, **options):
    """The request that finishes a visit by `subject`: to link if there is a `player`, or else to sign in."""
    visit = await start(wire, player, **options)
    return finish(visit, await rig.provider.answer(visit, sub=subject), secrets.token_hex(16))


async def test_a_guest_who_links_keeps_the_account_and_signs_in_elsewhere(rig, wire):
    guest, subject = await wire.guest("Layla"), new_address()
    request = await come_back(rig, wire, subject, guest)
    assert request.return_url.startswith(f"{PUBLIC_URL}/account/return/local?")
    for _ in range(2):
        linked = (await wire.call(request)).signed_in
        assert linked.account.player_id == guest.account.player_id and not linked.refresh_token
        assert claims(linked)["registered"] and claims(linked)["sid"] == claims(guest)["sid"]
    elsewhere = await wire.call(await come_back(rig, wire, subject))
    assert not elsewhere.created
    assert elsewhere.signed_in.account == (await wire.call(refresh(guest))).account == linked.account
    me = await wire.call(ME, bearer(elsewhere.signed_in))
    assert ([(each.provider_id, each.label) for each in me.identities], me.email) == (
        [("local", subject)],
        "",
    )
    assert await wire.reason(await come_back(rig, wire, subject, await wire.guest())) == "IDENTITY_TAKEN"
    assert await wire.reason(await come_back(rig, wire, new_address(), guest)) == "PROVIDER_ALREADY_LINKED"


async def test_the_same_address_at_a_provider_opens_no_account_but_a_new_one(rig, wire):
    (owner, _), subject = await member(wire), secrets.token_hex()
    rig.provider.emails[subject] = await add_address(rig, wire, owner)
    request = await come_back(rig, wire, subject)
    first, again = await wire.call(request), await wire.call(request)
    assert first.created and again.created and first.signed_in.account == again.signed_in.account
    assert first.signed_in.account.player_id != owner.account.player_id
    assert first.signed_in.account.display_name == "نور"
    request.request_id = secrets.token_hex(16)
    assert await wire.reason(request) == "PROVIDER_VISIT_INVALID"


async def test_the_last_way_in_cannot_be_unlinked_but_the_account_can_be_deleted(rig, wire):
    subject, unlink = new_address(), openid_pb2.UnlinkProviderRequest(provider_id="local")
    player = (await wire.call(await come_back(rig, wire, subject))).signed_in
    assert await wire.reason(unlink, bearer(player)) == "LAST_WAY_IN"
    await wire.call(pb.DeleteAccountRequest(), bearer(player))
    anew = await wire.call(await come_back(rig, wire, subject))
    assert anew.created
    player = anew.signed_in
    await wire.call(pb.RegisterRequest(username=new_username(), password=PASSWORD), bearer(player))
    assert await wire.reason(unlink, bearer(player)) == "WRONG_CREDENTIALS"
    with refused("WRONG_CREDENTIALS"):
        await start(wire, player, "apple")
    unlink.password = PASSWORD
    assert [await wire.reason(unlink, bearer(player)) for _ in range(2)] == ["OK", "OK"]
    assert (await wire.call(await come_back(rig, wire, subject))).created


async def test_an_answer_counts_only_in_the_browser_that_asked_for_it(rig, wire):
    mine, theirs = await start(wire), await start(wire)
    my_url, their_url = [await rig.provider.answer(each, sub=new_address()) for each in (mine, theirs)]
    my_code, their_code = (dict(parse_qsl(urlsplit(url).query))["code"] for url in (my_url, their_url))
    for url in (
        their_url,
        my_url.replace("/local", "/apple"),
        f"{my_url}&iss=https://other.test",
        "",
        "http://[",
    ):
        assert await wire.reason(finish(mine, url)) == "PROVIDER_VISIT_INVALID"
    assert await wire.reason(finish(mine, my_url.replace(my_code, their_code))) == "PROVIDER_REFUSED"
    assert (
        await wire.reason(finish(mine, await rig.provider.answer(mine, action="deny")))
        == "PROVIDER_CANCELLED"
    )
    rig.provider.down = True
    try:
        assert await wire.reason(finish(mine, my_url)) == "PROVIDER_UNAVAILABLE"
    finally:
        rig.provider.down = False
    assert await wire.reason(finish(mine, my_url)) == "OK"
    await expire(rig, schema.PROVIDER_VISITS)
    assert await wire.reason(finish(theirs, their_url)) == "PROVIDER_VISIT_INVALID"
    with refused("PROVIDER_UNKNOWN"):
        await start(wire, provider_id="no\0such")


async def test_an_id_token_may_have_a_new_key_but_must_pass_every_check(rig, wire):
    def changed(**changes):
        return lambda honest, key: jwt.encode(honest | changes, key.private_key, "RS256", {"kid": key.kid})

    await wire.call(await come_back(rig, wire, new_address()))
    rig.provider.change_key()
    stranger = rsa.generate_private_key(65537, 2048)
    forgeries = [
        changed(iss="https://other.test"),
        changed(aud="another client"),
        changed(nonce="another visit"),
        changed(exp=1),
        changed(sub=""),
        lambda honest, key: jwt.encode(honest, stranger, "RS256", {"kid": key.kid}),
        lambda honest, key: jwt.encode(honest, None, "none"),
        lambda honest, key: "not a token",
    ]
    reasons = []
    try:
        for rig.provider.forge in (changed(), *forgeries):
            reasons.append(await wire.reason(await come_back(rig, wire, new_address())))
    finally:
        rig.provider.forge = None
    assert reasons == ["OK"] + ["PROVIDER_REFUSED"] * len(forgeries)


async def test_a_ban_or_a_sign_out_holds_against_a_provider(rig, wire, operator):
    guest, subject = await wire.guest(), new_address()
    request = await come_back(rig, wire, subject, guest)
    await wire.call(pb.SignOutRequest(refresh_token=guest.refresh_token))
    assert await wire.reason(request) == "TOKEN_REVOKED"
    player_id = (await wire.call(await come_back(rig, wire, subject))).signed_in.account.player_id
    await wire.call(operator_pb2.BanPlayerRequest(player_id=player_id, reason="A test"), operator)
    told = await refusal("PLAYER_BANNED", wire.call(await come_back(rig, wire, subject)))
    assert told.metadata["reason"] == "A test"
    assert (
        await wire.reason(pb.RefreshTokenRequest(refresh_token=told.metadata["refresh_token"]))
        == "PLAYER_BANNED"
    )


async def test_a_banned_address_or_identity_cannot_return_by_deleting_the_account(rig, wire, operator):
    (player, _), subject = await member(wire), new_address()
    address, ban = (
        await add_address(rig, wire, player),
        {"player_id": player.account.player_id, "reason": "A test"},
    )
    await wire.call(await come_back(rig, wire, subject, player, password=PASSWORD))
    await wire.call(operator_pb2.BanPlayerRequest(**ban), operator)
    told = await refusal("PLAYER_BANNED", wire.call(await come_back(rig, wire, subject)))
    proof = safety_pb2.Proof(refresh_token=told.metadata["refresh_token"], password=PASSWORD)
    await wire.call(safety_pb2.EraseMyAccountRequest(proof=proof))
    stored = str(await everything_stored(rig))
    assert address not in stored and subject not in stored

    (other, _), tagged = await member(wire), address.replace("@", "+again@")
    await wire.call(recovery_pb2.SetEmailRequest(email=tagged, password=PASSWORD), bearer(other))
    verify = recovery_pb2.VerifyEmailRequest(token=(await rig.smtp.next_to(tagged)).link)
    link = await come_back(rig, wire, subject, other, password=PASSWORD)
    for request in (verify, link, await come_back(rig, wire, subject)):
        told = await refusal("PLAYER_BANNED", wire.call(request))
        assert told.metadata == {"until_ms": "0", "ground": "OTHER", "reason": ""}
    await wire.call(operator_pb2.UnbanPlayerRequest(**ban), operator)
    assert (await wire.call(verify)).email == tagged
    assert (await wire.call(await come_back(rig, wire, subject))).created


async def test_apple_is_sent_a_signed_secret_and_answers_with_a_posted_form(rig, wire):
    visit = await start(wire, provider_id="apple")
    assert dict(parse_qsl(urlsplit(visit.url).query))["response_mode"] == "form_post"
    answer = urlsplit(await rig.provider.answer(visit, sub=new_address()))
    form = {"content-type": "application/x-www-form-urlencoded", "origin": rig.provider.issuer}
    redirect = await wire.raw(post(answer.path, answer.query.encode(), form))
    assert (await wire.call(finish(visit, PUBLIC_URL + redirect.headers["location"]))).created


async def test_deleting_leaves_nothing_of_the_player_but_the_id(rig, wire):
    username, pending, subject, device = (
        new_username(),
        new_address(),
        new_address(),
        secrets.token_hex()[:20],
    )
    player, sign_in = await member(wire, username)
    sign_in.device_name = device
    await wire.call(sign_in)
    await wire.call(pb.SignOutRequest(refresh_token=(await wire.call(sign_in)).refresh_token))
    address = await add_address(rig, wire, player)
    await reset_link(rig, wire, address)
    await wire.call(recovery_pb2.CreateRecoveryCodesRequest(password=PASSWORD), bearer(player))
    await wire.call(await come_back(rig, wire, subject, player, password=PASSWORD))
    await start(wire, player, "apple", PASSWORD)
    rig.smtp.refusals |= dict.fromkeys((address, pending), "451 Later")
    await wire.call(recovery_pb2.SetEmailRequest(email=pending, password=PASSWORD), bearer(player))
    await wire.call(recovery_pb2.RequestPasswordResetRequest(email=address))

    other, _ = await member(wire)
    player_id = player.account.player_id
    await wire.call(pb.RenameRequest(display_name="Renamed"), bearer(player))
    report = safety_pb2.ReportRequest(kind="REPORT_KIND_NAME", player_id=player_id, ground="GROUND_SPAM")
    await wire.call(report, bearer(other))
    await wire.call(
        safety_pb2.SetBlockedRequest(player_id=other.account.player_id, blocked=True), bearer(player)
    )

    async def traces():
        tables = await everything_stored(rig)
        texts = [
            each
            for each in (username, username.lower(), address, pending, subject, device)
            if each in repr(tables)
        ]
        return len(texts), {name for name, rows in tables.items() if player.account.player_id in rows}

    async def is_in_every_table():
        found, tables = await traces()
        return found == 6 and tables >= {"players", *(table.name for table in schema.OWNED)}

    await eventually(is_in_every_table)
    await wire.call(pb.DeleteAccountRequest(password=PASSWORD), bearer(player))
    assert await traces() == (0, {"players", "changes", "other_changes"})
