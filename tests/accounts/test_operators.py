"""Named operators, their credentials, their log and the bulletin, called as the gateway calls them."""

import asyncio
import json
import secrets
from random import Random

import jwt
import pytest
import sqlalchemy as sa
from google.protobuf import message_factory
from tests.accounts.operating import announcement
from tests.accounts.rig import CONSOLE_URL, everything_stored, expire
from tests.economy.rig import refused
from tests.gateway.wire import METHODS

from taheet_accounts.api.operator_log import OperatorLogHandlers
from taheet_accounts.operators import log, tables
from taheet_accounts.operators.bulletin import MAX_ANNOUNCEMENTS, Bulletin
from taheet_accounts.operators.credentials import MAX_TOKENS, Credentials
from taheet_accounts.operators.log import ActionLog, Entry, Seal
from taheet_accounts.service import DEFINITION
from taheet_accounts.storage.store import Store
from taheet_gateway.policy.routes import path_of
from taheet_platform.clock import SYSTEM_CLOCK, now_ms
from taheet_platform.database import Database
from taheet_platform.ids import new_id
from taheet_platform.migrations import migrate
from taheet_platform.peers import Peer
from taheet_proto.accounts.v1 import announcements_pb2, bulletin_pb2, operator_log_pb2, operator_pb2
from taheet_proto.accounts.v1 import operators_pb2 as pb
from taheet_proto.api.v1.api_pb2 import ROLE_ADMINISTRATOR, ROLE_MODERATOR, ROLE_SUPPORT, ROLE_VIEWER
from taheet_proto.api.v1.caller_pb2 import Caller

WHO = pb.WhoAmIRequest()
WHY = "A test"


@pytest.fixture
async def call(rig):
    """`call(request, credential)`; by default with the shared token."""
    peer = Peer(rig.accounts.address, rig.services.credentials.service)

    async def call(request, credential=rig.services.credentials.operator):
        method = METHODS[request.DESCRIPTOR]
        response = message_factory.GetMessageClass(method.output_type)
        stub = peer.channel.unary_unary(path_of(method), type(request).SerializeToString, response.FromString)
        caller = Caller(operator=bool(credential), operator_credential=credential, address="192.0.2.7")
        return await peer.call(stub, request, caller=caller, timeout=30)

    yield call
    await peer.close()


@pytest.fixture
async def store(database_url):
    database = Database(database_url, "accounts")
    await migrate(database, DEFINITION.migrations)
    yield Store(database, SYSTEM_CLOCK, Random(1), new_id, print, print)
    await database.close()


async def hire(call, role, **fields):
    """A new operator's name, and a token of theirs."""
    name = f"Huda_{secrets.token_hex(4)}"
    await call(pb.AddOperatorRequest(name=name, role=role, **fields))
    return name, (await call(pb.CreateOperatorTokenRequest(token_id=new_id(), operator_name=name))).credential


async def sign_in(rig, call, subject):
    visit = (await call(pb.StartOperatorSignInRequest(provider_id="local"), "")).visit
    url = await rig.provider.answer(visit, sub=subject)
    assert url.startswith(f"{CONSOLE_URL}/account/return/local?")
    return await call(pb.FinishOperatorSignInRequest(secret=visit.secret, return_url=url), "")


async def test_a_token_works_until_it_is_revoked_or_expires_and_is_stored_nowhere(rig, call):
    assert await call(WHO) == pb.WhoAmIResponse(name="shared token", role=ROLE_ADMINISTRATOR, shared=True)
    name, first = await hire(call, ROLE_VIEWER)
    assert await call(WHO, f" {first}\n") == pb.WhoAmIResponse(name=name, role=ROLE_VIEWER)

    request = pb.CreateOperatorTokenRequest(token_id=new_id(), label="حاسوبي", days=2, reason=WHY)
    lost, second = await call(request, first), await call(request, first)
    assert second.token.expires_at_ms - second.token.created_at_ms == 2 * 86_400_000
    listed = (await call(pb.ListOperatorTokensRequest(), second.credential)).tokens
    assert [(each.label, each.last_used_at_ms > 0) for each in listed] == [("حاسوبي", True), ("", True)]
    with refused("INVALID_FIELD"):
        await call(request, first)
    assert not any(first in rows for rows in (await everything_stored(rig)).values())
    assert first not in rig.accounts.log()

    await call(pb.RevokeOperatorTokenRequest(token_id=request.token_id, reason=WHY), first)
    for credential in (lost.credential, second.credential, first[:-1], rig.services.credentials.service):
        with refused("OPERATOR_ONLY"):
            await call(WHO, credential)
    await expire(rig, tables.TOKENS)
    with refused("OPERATOR_ONLY"):
        await call(WHO, first)


async def test_only_an_administrator_touches_anothers_tokens(call):
    (boss, _), (name, token) = await hire(call, ROLE_ADMINISTRATOR), await hire(call, ROLE_MODERATOR)
    (theirs,) = (await call(pb.ListOperatorTokensRequest(operator_name=boss))).tokens
    for request in (
        pb.ListOperatorTokensRequest(operator_name=boss),
        pb.CreateOperatorTokenRequest(token_id=new_id(), operator_name=boss, reason=WHY),
        pb.RevokeOperatorTokenRequest(token_id=theirs.token_id, reason=WHY),
    ):
        with refused("ROLE_TOO_LOW"):
            await call(request, token)
    with refused("INVALID_FIELD"):
        await call(pb.CreateOperatorTokenRequest(token_id=theirs.token_id, reason=WHY), token)
    for _ in range(MAX_TOKENS - 1):
        await call(
            pb.CreateOperatorTokenRequest(token_id=new_id(), operator_name=name.upper(), reason=WHY), token
        )
    with refused("LIST_FULL"):
        await call(pb.CreateOperatorTokenRequest(token_id=new_id(), reason=WHY), token)


async def test_a_new_role_and_a_removal_hold_from_the_next_call_and_a_name_is_never_reused(call):
    name, token = await hire(call, ROLE_ADMINISTRATOR)
    again = pb.AddOperatorRequest(name=name, role=ROLE_ADMINISTRATOR)
    assert (await call(again)).operator.name == name
    for request, reason in (
        (pb.UpdateOperatorRequest(name=name, role=ROLE_VIEWER), "OWN_ROLE"),
        (pb.RemoveOperatorRequest(name=name), "OWN_ROLE"),
        (pb.RemoveOperatorRequest(name="nobody"), "OPERATOR_NOT_FOUND"),
        (pb.AddOperatorRequest(name=name.lower(), role=ROLE_VIEWER), "OPERATOR_NAME_TAKEN"),
        (pb.AddOperatorRequest(name="shared token", role=ROLE_VIEWER), "INVALID_FIELD"),
        (pb.AddOperatorRequest(name="no.role"), "INVALID_FIELD"),
        (pb.AddOperatorRequest(name="high.role", role=9), "INVALID_FIELD"),
        (pb.AddOperatorRequest(name="bad.mail", role=ROLE_VIEWER, email="huda@"), "INVALID_FIELD"),
        (pb.CreateOperatorTokenRequest(token_id=new_id(), days=367), "INVALID_FIELD"),
    ):
        request.reason = WHY
        with refused(reason):
            await call(request, token)
    await call(pb.UpdateOperatorRequest(name=name, role=ROLE_SUPPORT))
    with refused("ROLE_TOO_LOW"):
        await call(pb.ListOperatorsRequest(), token)
    await call(pb.RemoveOperatorRequest(name=name))
    with refused("OPERATOR_ONLY"):
        await call(WHO, token)
    with refused("OPERATOR_NAME_TAKEN"):
        await call(again)
    for with_removed in (False, True):
        listed = (await call(pb.ListOperatorsRequest(with_removed=with_removed))).operators
        assert (name in [each.name for each in listed]) == with_removed


async def test_a_verified_address_links_an_account_once_and_then_only_its_subject_counts(
    rig, call, monkeypatch
):
    email, own, other = f"{new_id()}@staff.test", new_id(), new_id()
    name, personal = await hire(call, ROLE_SUPPORT, email=f"Huda <{email.upper()}>")
    with refused("EMAIL_TAKEN"):
        await hire(call, ROLE_VIEWER, email=email)
    with refused("NOT_AN_OPERATOR"):
        await sign_in(rig, call, "stranger@staff.test")
    rig.provider.emails |= {own: email, other: email}

    def unverified(claims, key):
        return jwt.encode(claims | {"email_verified": "false"}, key.private_key, "RS256", {"kid": key.kid})

    with monkeypatch.context() as patch, refused("NOT_AN_OPERATOR"):
        patch.setattr(rig.provider, "forge", unverified)
        await sign_in(rig, call, own)
    first = await sign_in(rig, call, own)
    assert (first.operator.issuer, (await call(WHO, first.credential)).name) == (rig.provider.issuer, name)
    with refused("NOT_AN_OPERATOR"):
        await sign_in(rig, call, other)
    rig.provider.emails[own] = "married@staff.test"
    second = await sign_in(rig, call, own)

    for credential in (first.credential, personal):
        await call(pb.SignOutOperatorRequest(credential=credential), "")
    await call(WHO, second.credential)
    await call(pb.UpdateOperatorRequest(name=name, unlink=True))
    for credential in (first.credential, second.credential):
        with refused("OPERATOR_ONLY"):
            await call(WHO, credential)
    assert (await sign_in(rig, call, other)).operator.name == (await call(WHO, personal)).name
    logged = (await call(pb.ListActionsRequest(operator_name=name))).actions
    assert [each.method.rpartition("/")[2] for each in logged] == [
        *("FinishOperatorSignIn", "SignOutOperator"),
        *["FinishOperatorSignIn"] * 2,
    ]


async def test_a_providers_answer_works_once_and_only_for_the_browser_that_asked(rig, call):
    email = f"{new_id()}@staff.test"
    await hire(call, ROLE_VIEWER, email=email)
    ours, theirs = [(await call(pb.StartOperatorSignInRequest(provider_id="local"), "")).visit for _ in "12"]
    url = await rig.provider.answer(ours, sub=email)
    for secret in (theirs.secret, ""):
        with refused("PROVIDER_VISIT_INVALID"):
            await call(pb.FinishOperatorSignInRequest(secret=secret, return_url=url), "")
    finish = pb.FinishOperatorSignInRequest(secret=ours.secret, return_url=url)
    await call(finish, "")
    with refused("PROVIDER_REFUSED"):
        await call(finish, "")


async def test_the_log_says_who_did_what_and_why_and_how_it_ended(rig, call, wire):
    (name, token), player_id = await hire(call, ROLE_MODERATOR), (await wire.guest()).account.player_id
    for reason in ("", " \u200f", "a\x00b", "x" * 501):
        with refused("INVALID_FIELD"):
            await call(operator_pb2.BanPlayerRequest(player_id=player_id, reason=reason), token)
    await call(WHO, token)
    await call(operator_pb2.ListBanRecordsRequest(player_id=player_id), token)
    await call(operator_pb2.BanPlayerRequest(player_id=player_id, reason=" غشّ\nمتكرر "), token)
    with refused("PLAYER_NOT_FOUND"):
        await call(operator_pb2.BanPlayerRequest(player_id=new_id(), reason=WHY), token)
    with refused("ROLE_TOO_LOW"):
        await call(pb.AddOperatorRequest(name="friend", email="friend@staff.test", reason="Why not"), token)

    async def read(**filters):
        request, actions = pb.ListActionsRequest(operator_name=name.lower(), page_size=3, **filters), []
        while True:
            page = await call(request)
            actions += page.actions
            if not page.next_page_token:
                return actions
            request.page_token = page.next_page_token

    denied, failed, ban, look = await read()
    assert (denied.refusal, denied.reason, json.loads(denied.details)) == (
        "ROLE_TOO_LOW",
        "Why not",
        {"name": "friend"},
    )
    assert (failed.outcome, failed.refusal) == (pb.ACTION_OUTCOME_REFUSED, "PLAYER_NOT_FOUND")
    assert (ban.operator_name, ban.role, ban.address) == (name, ROLE_MODERATOR, "192.0.2.7")
    assert (ban.method, ban.player_id) == ("taheet.accounts.v1.AccountOperatorService/BanPlayer", player_id)
    assert (ban.reason, ban.outcome, ban.changes, look.changes) == (
        "غشّ متكرر",
        pb.ACTION_OUTCOME_DONE,
        True,
        False,
    )
    assert await read(player_id=player_id) == [ban, look]
    assert await read(method="BanPlayer") == await read(method=ban.method) == [failed, ban]
    assert await read(changes_only=True, player_id=player_id) == await read(action_id=ban.action_id) == [ban]
    assert await read(since_ms=ban.at_ms, until_ms=denied.at_ms) == [failed, ban]

    checked = await call(pb.VerifyLogRequest())
    assert (checked.broken_at, checked.next_page_token) == (0, "")
    assert checked.seal in rig.accounts.log()
    assert (await call(pb.VerifyLogRequest(seal=checked.seal))).broken_at == 0
    assert (await call(pb.VerifyLogRequest(seal=f"2:{'0' * 64}"))).broken_at == 2


async def test_the_database_refuses_to_change_the_log_and_a_change_by_force_shows(store, monkeypatch):
    monkeypatch.setattr(log, "STRETCH", 4)
    actions, database = ActionLog(store), store.database
    entries = [Entry(new_id(), reason=f"سبب {number}") for number in range(6)]
    await asyncio.gather(*map(actions.add, entries * 2))

    async def run(*statements):
        async with database.write() as connection:
            for statement in statements:
                await connection.exec_driver_sql(statement)

    async def check(kept=None):
        found = log.Check(Seal(), more=True)
        while found.more:
            found = await actions.check(found.sound, kept or Seal())
        return found

    kept, broken_at, _ = await check()
    assert (kept.number, broken_at) == (6, 0)
    replace = "INSERT OR REPLACE INTO operator_log SELECT * FROM operator_log"
    for statement in (
        "UPDATE operator_log SET reason = ''",
        "DELETE FROM operator_log",
        "TRUNCATE operator_log" if database.is_postgres else replace,
    ):
        with pytest.raises(sa.exc.DBAPIError, match="append-only"):
            await run(statement)

    if database.is_postgres:
        await run("DROP TRIGGER operator_log_append_only ON operator_log")
    else:
        await run("DROP TRIGGER operator_log_on_update", "DROP TRIGGER operator_log_on_delete")
    await run("DELETE FROM operator_log WHERE number = 6")
    assert [(await check(seal)).broken_at for seal in (None, kept)] == [0, 6]
    await actions.add(Entry(new_id(), reason="in its place"))
    assert [(await check(seal)).broken_at for seal in (None, kept)] == [0, 6]
    await run("UPDATE operator_log SET operator_name = 'sami' WHERE number = 5")
    assert (await check()).broken_at == 5
    await run("DELETE FROM operator_log WHERE number = 2")
    assert (await check()).broken_at == 2

    # An installation with no shared token believes nobody.
    gate = OperatorLogHandlers(Credentials(store, ""), actions)
    for credential in ("", " ", "anything"):
        with refused("OPERATOR_ONLY"):
            await gate.begin_action(operator_log_pb2.BeginActionRequest(credential=credential), Caller())


async def test_an_announcement_shows_between_its_start_and_its_end(call, wire):
    now = now_ms()
    showing, later = announcement(english=" <b>Back\nsoon</b> "), announcement(starts_at_ms=now + 600_000)
    stored = (await call(showing)).announcement
    assert (stored.english, stored.starts_at_ms >= now) == ("<b>Back soon</b>", True)
    await call(later)
    assert (await wire.call(announcements_pb2.GetAnnouncementsRequest())).announcements == [stored]
    for fields in (
        {"arabic": ""},
        {"english": "x" * 301},
        {"ends_at_ms": now},
        {"ends_at_ms": 2**62},
        {"starts_at_ms": now + 10**9},
        {"announcement_id": "x"},
    ):
        with refused("INVALID_FIELD"):
            await call(announcement(**fields))
    for _ in range(MAX_ANNOUNCEMENTS - 2):
        await call(announcement(ends_at_ms=later.announcement.ends_at_ms))
    with refused("LIST_FULL"):
        await call(announcement())
    await call(showing)

    first = await call(bulletin_pb2.ListAnnouncementsRequest(page_size=15))
    rest = await call(bulletin_pb2.ListAnnouncementsRequest(page_token=first.next_page_token))
    ids = [each.announcement_id for each in (*first.announcements, *rest.announcements)]
    assert len(ids) == MAX_ANNOUNCEMENTS
    for each in ids:
        assert (await call(bulletin_pb2.RemoveAnnouncementRequest(announcement_id=each))).found
    assert not (await call(bulletin_pb2.GetBulletinRequest())).announcements


async def test_a_reading_of_the_bulletin_that_a_change_overtakes_is_not_kept(store, monkeypatch):
    bulletin = Bulletin(store)

    async def overtaken():
        monkeypatch.undo()
        before = await bulletin.minimum_version()
        await bulletin.set_minimum_version("0.2", new_id())
        return before

    monkeypatch.setattr(bulletin, "minimum_version", overtaken)
    assert [(await bulletin.current()).minimum_version for _ in range(2)] == ["", "0.2"]


async def test_the_minimum_version_is_taken_as_people_type_it(call):
    for typed, version in ((" v0.1 ", "0.1"), ("٠٫١٫٠", "0.1.0"), ("", "")):
        await call(bulletin_pb2.SetMinimumClientVersionRequest(version=typed))
        assert (await call(bulletin_pb2.GetBulletinRequest())).minimum_client_version == version
    for typed in ("latest", "1..2", "1.2.3.4.5", "v"):
        with refused("INVALID_FIELD"):
            await call(bulletin_pb2.SetMinimumClientVersionRequest(version=typed))
