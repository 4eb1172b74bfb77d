import asyncio
import secrets

import jwt
import nats
import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from tests.accounts.rig import ME, PASSWORD, PASSWORD_ATTEMPTS, claims, member, new_username, refresh, stored
from tests.economy.rig import refused
from tests.gateway.wire import bearer
from tests.support.waiting import eventually

from taheet_accounts.players.receipts import RETRY_WINDOW_MS
from taheet_accounts.players.sessions import DAY_MS, MAX_SESSIONS_PER_PLAYER
from taheet_accounts.refusals import Reason
from taheet_accounts.storage import schema
from taheet_accounts.storage.hashes import digest
from taheet_platform.clock import now_ms
from taheet_platform.peers import Peer
from taheet_platform.refusals import Refusal
from taheet_proto.accounts.v1 import accounts_pb2 as pb
from taheet_proto.accounts.v1 import events_pb2, operator_pb2
from taheet_proto.accounts.v1.accounts_pb2_grpc import AccountServiceStub
from taheet_proto.accounts.v1.internal_pb2 import ListAccountChangesRequest
from taheet_proto.accounts.v1.internal_pb2_grpc import AccountInternalServiceStub
from taheet_proto.api.v1.caller_pb2 import Caller


async def published(rig, subject, kind, player_id):
    client = await nats.connect(rig.services.nats_url)
    try:
        events = await client.jetstream().subscribe(subject, ordered_consumer=True)
        while (event := kind.FromString((await events.next_msg(30)).data)).player_id != player_id:
            pass
        return event
    finally:
        await client.close()


def test_every_refusal_is_in_the_api():
    assert {f"REASON_{reason.name}" for reason in Reason} == set(pb.Reason.keys()) - {"REASON_UNSPECIFIED"}


async def test_the_migrations_build_the_schema_that_the_code_uses(rig):
    async with stored(rig) as connection:
        changes = await connection.run_sync(
            lambda sync: compare_metadata(MigrationContext.configure(sync), schema.METADATA)
        )
    assert sorted((kind, table.name) for kind, table in changes) == [
        ("remove_table", name) for name in ("outbox", "schema_revision")
    ]


async def test_a_guest_signs_in_and_refreshes(wire):
    guest = await wire.guest("  ليلى  العلي ")
    assert (guest.account.display_name, guest.account.registered) == ("ليلى العلي", False)
    assert guest.expires_in_ms == 3_600_000
    for _ in range(2):
        again = await wire.call(refresh(guest))
        assert (await wire.call(ME, bearer(again))).account == guest.account
    assert (await wire.guest()).account.display_name.startswith("Guest ")
    assert await wire.reason(pb.CreateGuestRequest(display_name="a\u202eb")) == "NAME_FORBIDDEN_CHARACTER"
    assert await wire.reason(pb.RefreshTokenRequest(refresh_token="made\0up")) == "SESSION_ENDED"


async def test_a_repeated_sign_up_makes_one_guest_but_is_no_lasting_key_to_the_account(rig, wire):
    request = pb.CreateGuestRequest(request_id=secrets.token_hex(16))
    guests = await asyncio.gather(*(wire.call(request) for _ in range(6)))
    (player_id,) = {guest.account.player_id for guest in guests}
    assert [await wire.reason(refresh(guest)) for guest in guests] == ["OK"] * 6
    async with stored(rig) as connection:
        player = schema.PLAYERS.update().where(schema.PLAYERS.c.player_id == player_id)
        await connection.execute(player.values(created_at_ms=now_ms() - RETRY_WINDOW_MS - 1))
    assert await wire.reason(request) == "INVALID_FIELD"
    assert await wire.reason(pb.CreateGuestRequest(request_id="1")) == "INVALID_FIELD"


async def test_only_the_operator_credential_makes_a_load_test_player(wire, operator):
    assert claims(await wire.call(refresh(await wire.guest(headers=operator))))["load_test"]
    assert not claims(await wire.guest())["load_test"]
    assert await wire.reason(pb.CreateGuestRequest(), {"x-taheet-operator": "x" * 32}) == "OPERATOR_ONLY"


async def test_a_guest_registers_keeps_their_id_and_signs_in_elsewhere(wire):
    guest, username = await wire.guest("Sami"), new_username()
    request = pb.RegisterRequest(username=username, password=PASSWORD)
    registered = await wire.call(request, bearer(guest))
    assert claims(registered)["registered"] and registered.account.player_id == guest.account.player_id
    assert (await wire.call(request, bearer(guest))).account == registered.account
    elsewhere = await wire.call(pb.SignInRequest(username=username.upper(), password=PASSWORD))
    assert elsewhere.account == registered.account == (await wire.call(refresh(guest))).account
    other_name = pb.RegisterRequest(username=new_username(), password=PASSWORD)
    assert await wire.reason(other_name, bearer(guest)) == "ALREADY_REGISTERED"
    other_password = pb.RegisterRequest(username=username, password="another password")
    assert await wire.reason(other_password, bearer(guest)) == "WRONG_CREDENTIALS"


async def test_of_several_who_want_one_username_at_once_exactly_one_gets_it(wire):
    guests = [await wire.guest() for _ in range(4)]
    request = pb.RegisterRequest(username=new_username(), password=PASSWORD)
    reasons = await asyncio.gather(*(wire.reason(request, bearer(guest)) for guest in guests))
    assert sorted(reasons) == ["OK"] + ["USERNAME_TAKEN"] * 3


async def test_passwords_are_bounded(wire):
    guest = await wire.guest()
    for password, reason in [("x" * 7, "PASSWORD_TOO_SHORT"), ("x" * 129, "PASSWORD_TOO_LONG")]:
        assert (
            await wire.reason(pb.RegisterRequest(username="bounded", password=password), bearer(guest))
            == reason
        )


async def test_guessing_a_password_stops_even_in_a_burst_and_alike_for_a_username_nobody_has(rig, wire):
    guest, right = await member(wire)
    for username in (right.username, "no\0body" + new_username()):
        guess = pb.SignInRequest(username=username, password="a wrong guess")
        reasons = await asyncio.gather(*(wire.reason(guess) for _ in range(PASSWORD_ATTEMPTS + 2)))
        assert sorted(reasons) == ["TOO_MANY_ATTEMPTS"] * 2 + ["WRONG_CREDENTIALS"] * PASSWORD_ATTEMPTS
    with pytest.raises(Refusal, match="TOO_MANY_ATTEMPTS") as refused:
        await wire.call(right)
    assert 0 < int(refused.value.metadata["retry_after_ms"]) <= 900_000
    assert await wire.reason(refresh(guest)) == "OK"
    async with stored(rig) as connection:
        await connection.execute(schema.PASSWORD_ATTEMPTS.update().values(resets_at_ms=now_ms()))
    assert await wire.reason(right) == "OK"


async def test_signing_out_ends_one_device_and_everywhere_ends_all(wire):
    first, sign_in = await member(wire)
    second, third = await wire.call(sign_in), await wire.call(sign_in)
    await wire.call(pb.SignOutRequest(refresh_token=third.refresh_token))
    assert [await wire.reason(refresh(each)) for each in (second, third)] == ["OK", "SESSION_ENDED"]
    await wire.call(pb.SignOutEverywhereRequest(), bearer(first))
    for device in (first, second):
        assert await wire.reason(pb.GetPlayersRequest(), bearer(device)) == "TOKEN_REVOKED"
        assert await wire.reason(refresh(device)) == "SESSION_ENDED"
    assert await wire.reason(ME, bearer(await wire.call(sign_in))) == "OK"


async def test_a_revoked_token_buys_no_new_one_through_a_gateway_that_has_not_heard_yet(rig, wire):
    guest = await wire.guest()
    await wire.call(pb.SignOutEverywhereRequest(), bearer(guest))
    peer = Peer(rig.accounts.address, rig.services.credentials.service)
    stale = Caller(player_id=guest.account.player_id, token_generation=claims(guest)["generation"])
    with pytest.raises(Refusal, match="TOKEN_REVOKED"):
        await peer.call(
            AccountServiceStub(peer.channel).Rename, pb.RenameRequest(display_name="x"), caller=stale
        )
    await peer.close()


async def test_changing_the_password_leaves_only_this_device_signed_in(wire):
    first, sign_in = await member(wire)
    change = pb.ChangePasswordRequest(current_password="not the password", new_password="a new password")
    assert await wire.reason(change, bearer(first)) == "WRONG_CREDENTIALS"
    assert await wire.reason(change, bearer(await wire.guest())) == "NOT_REGISTERED"
    change.current_password = PASSWORD
    changed = await wire.call(change, bearer(first))
    assert [await wire.reason(refresh(each)) for each in (first, changed)] == ["SESSION_ENDED", "OK"]
    assert [await wire.reason(ME, bearer(each)) for each in (first, changed)] == ["TOKEN_REVOKED", "OK"]
    assert await wire.reason(sign_in) == "WRONG_CREDENTIALS"
    assert await wire.reason(pb.SignInRequest(username=sign_in.username, password="a new password")) == "OK"


async def test_a_session_lasts_while_it_is_used_and_a_player_has_only_so_many(rig, wire):
    (oldest, sign_in), unused, used = await member(wire), await wire.guest(), await wire.guest()
    used_at = sa.select(schema.SESSIONS.c.used_at_ms).where(
        schema.SESSIONS.c.player_id == used.account.player_id
    )
    async with stored(rig) as connection:
        for each, days in ((unused, 366), (used, 364)):
            session = schema.SESSIONS.update().filter_by(token_hash=digest(each.refresh_token))
            await connection.execute(session.values(used_at_ms=now_ms() - days * DAY_MS))
        other = {"player_id": oldest.account.player_id, "used_at_ms": now_ms()}
        others = [other | {"token_hash": f"device {n}"} for n in range(MAX_SESSIONS_PER_PLAYER - 1)]
        await connection.execute(schema.SESSIONS.insert(), others)
    newest = await wire.call(sign_in)
    reasons = [await wire.reason(refresh(each)) for each in (unused, used, oldest, newest)]
    assert reasons == ["SESSION_ENDED", "OK", "SESSION_ENDED", "OK"]
    async with stored(rig) as connection:
        assert await connection.scalar(used_at) > now_ms() - DAY_MS


async def test_others_see_a_new_name_and_the_token_carries_it(wire):
    guest, other = await wire.guest("Old"), await wire.guest("Other")
    renamed = await wire.call(pb.RenameRequest(display_name="نور'; --"), bearer(guest))
    assert claims(renamed)["name"] == "نور'; --"
    ids = [other.account.player_id, "0" * 32, "no\0id", guest.account.player_id, other.account.player_id]
    found = await wire.call(pb.GetPlayersRequest(player_ids=ids), bearer(other))
    assert [player.display_name for player in found.players] == ["Other", "نور'; --"]
    assert await wire.reason(pb.RenameRequest(), bearer(guest)) == "NAME_EMPTY"
    assert (
        await wire.reason(pb.GetPlayersRequest(player_ids=["0" * 32] * 101), bearer(other)) == "INVALID_FIELD"
    )


async def test_deleting_erases_the_names_frees_the_username_and_is_published(rig, wire):
    (guest, sign_in), other = await member(wire), await wire.guest()
    player_id = guest.account.player_id
    assert await wire.reason(pb.DeleteAccountRequest(), bearer(guest)) == "WRONG_CREDENTIALS"
    await wire.call(pb.DeleteAccountRequest(password=PASSWORD), bearer(guest))
    assert await wire.reason(pb.GetPlayersRequest(), bearer(guest)) == "TOKEN_REVOKED"
    assert [await wire.reason(each) for each in (refresh(guest), sign_in)] == [
        "SESSION_ENDED",
        "WRONG_CREDENTIALS",
    ]
    found = await wire.call(pb.GetPlayersRequest(player_ids=[player_id]), bearer(other))
    assert list(found.players) == [
        pb.Player(player_id=player_id, deleted=True, player_code=guest.account.player_code)
    ]
    await wire.call(pb.RegisterRequest(username=sign_in.username, password=PASSWORD), bearer(other))
    assert (await published(rig, "taheet.player.removed.v1", events_pb2.PlayerRemoved, player_id)).deleted


async def test_a_ban_shuts_a_player_out_until_it_is_lifted_and_both_are_recorded(rig, wire, operator):
    guest, sign_in = await member(wire)
    found = await wire.call(operator_pb2.FindPlayerRequest(player=sign_in.username.lower()), operator)
    player_id = found.account.player_id
    assert await wire.reason(operator_pb2.BanPlayerRequest(player_id=player_id), operator) == "INVALID_FIELD"
    nobody = operator_pb2.BanPlayerRequest(player_id="0" * 32, reason="x")
    assert await wire.reason(nobody, operator) == "PLAYER_NOT_FOUND"
    for _ in range(2):
        await wire.call(operator_pb2.BanPlayerRequest(player_id=player_id, reason="Collusion"), operator)
    assert await wire.reason(pb.GetPlayersRequest(), bearer(guest)) == "TOKEN_REVOKED"
    assert [await wire.reason(each) for each in (refresh(guest), sign_in)] == ["PLAYER_BANNED"] * 2

    await wire.call(operator_pb2.UnbanPlayerRequest(player_id=player_id, reason="Appeal upheld"), operator)
    assert await wire.reason(ME, bearer(await wire.call(refresh(guest)))) == "OK"
    ask = operator_pb2.ListBanRecordsRequest(player_id=player_id, page_size=1)
    first = await wire.call(ask, operator)
    ask.page_token = first.next_page_token
    last = await wire.call(ask, operator)
    records = [(each.banned, each.reason, each.operator_address) for each in (*first.records, *last.records)]
    assert records == [(False, "Appeal upheld", "127.0.0.1"), (True, "Collusion", "127.0.0.1")]
    assert not last.next_page_token
    removed = await published(rig, "taheet.player.removed.v1", events_pb2.PlayerRemoved, player_id)
    restored = await published(rig, "taheet.player.restored.v1", events_pb2.PlayerRestored, player_id)
    assert removed.banned and not removed.deleted and restored.version > removed.version


async def test_a_follower_of_the_list_of_changes_misses_none_of_many_made_at_once(rig, wire, operator):
    ids = [(await wire.guest()).account.player_id for _ in range(12)]
    peer, cursor, read = Peer(rig.accounts.address, rig.services.credentials.service), "", []
    list_changes = AccountInternalServiceStub(peer.channel).ListAccountChanges

    async def ban_and_pardon(player_id):
        for request in (operator_pb2.BanPlayerRequest, operator_pb2.UnbanPlayerRequest):
            await wire.call(request(player_id=player_id, reason="A test"), operator)

    changing, done = asyncio.gather(*map(ban_and_pardon, ids)), False
    while not done:
        done = changing.done()
        page = await peer.call(list_changes, ListAccountChangesRequest(cursor=cursor), timeout=30)
        cursor = page.cursor
        read += [(type(each), each.player_id) for each in (*page.removals, *page.restorations)]
    await changing
    for kind in (events_pb2.PlayerRemoved, events_pb2.PlayerRestored):
        assert [read.count((kind, player_id)) for player_id in ids] == [1] * len(ids)
    with refused("INVALID_FIELD"):
        await peer.call(list_changes, ListAccountChangesRequest(cursor="٣"), timeout=30)
    await peer.close()


async def test_rotating_the_key_signs_nobody_out(wire, operator):
    guest = await wire.guest()
    rotated = await wire.call(operator_pb2.RotateSigningKeyRequest(), operator)
    fresh = await wire.call(refresh(guest))
    assert jwt.get_unverified_header(fresh.access_token)["kid"] == rotated.key_id
    assert [await wire.reason(ME, bearer(each)) for each in (guest, fresh)] == ["OK", "OK"]
    never_shown = await wire.guest()
    await wire.call(operator_pb2.RotateSigningKeyRequest(revoke_old_keys=True), operator)
    assert {await wire.reason(ME, bearer(each)) for each in (guest, fresh, never_shown)} == {"TOKEN_EXPIRED"}
    assert await wire.reason(ME, bearer(await wire.call(refresh(guest)))) == "OK"


async def test_neither_the_database_nor_the_logs_hold_a_password_or_a_token(rig, wire):
    guest, _ = await member(wire)
    async with stored(rig) as connection:
        tables = [
            (await connection.execute(table.select())).all() for table in schema.METADATA.tables.values()
        ]
    kept = repr([tuple(row) for rows in tables for row in rows]) + rig.accounts.log() + rig.gateway.log()
    assert guest.account.player_id in kept and "$argon2id$" in kept
    assert not any(secret in kept for secret in (PASSWORD, guest.refresh_token, guest.access_token))


@pytest.mark.slow
async def test_tokens_outlive_a_restart_of_accounts(rig, wire):
    guest = await wire.guest()
    rig.accounts.kill()
    assert await wire.reason(ME, bearer(guest)) == "UNAVAILABLE"
    await asyncio.to_thread(rig.accounts.start)

    async def answered():
        return await wire.reason(ME, bearer(guest)) == "OK"

    await eventually(answered)
    fresh = await wire.call(refresh(guest))
    assert jwt.get_unverified_header(fresh.access_token) == jwt.get_unverified_header(guest.access_token)


async def test_a_username_is_one_name_in_every_spelling(wire, operator):
    number = f"{secrets.randbelow(10**9):09}"
    arabic_number = number.translate(str.maketrans("0123456789", "٠١٢٣٤٥٦٧٨٩"))
    spellings = [f"أسامة_مكي{number}", f"اسامه_مكى{arabic_number}", f"\u200fإسامـة_مکی{number} "]
    guests = [await wire.guest() for _ in spellings]
    requests = [pb.RegisterRequest(username=each, password="كلمتي ١٢٣٤") for each in spellings]
    reasons = await asyncio.gather(*map(wire.reason, requests, map(bearer, guests)))
    assert sorted(reasons) == ["OK", "USERNAME_TAKEN", "USERNAME_TAKEN"]
    player_id = guests[reasons.index("OK")].account.player_id
    for username, password in zip(spellings, ["كلمتي ١٢٣٤", "كلمتي 1234", "\u200fکلمتی ۱۲۳۴\n"], strict=True):
        signed_in = await wire.call(pb.SignInRequest(username=username, password=password))
        found = await wire.call(operator_pb2.FindPlayerRequest(player=username), operator)
        assert signed_in.account.player_id == found.account.player_id == player_id
    guesses = [pb.SignInRequest(username=each, password="a wrong guess") for each in spellings * 2]
    assert [await wire.reason(each) for each in guesses].count("WRONG_CREDENTIALS") == PASSWORD_ATTEMPTS
    bad = pb.RegisterRequest(username="two words", password=PASSWORD)
    assert await wire.reason(bad, bearer(await wire.guest())) == "USERNAME_INVALID"


async def test_a_rename_is_published_and_listed_in_one_numbering_with_bans(rig, wire, operator):
    guest, peer = await wire.guest("Old"), Peer(rig.accounts.address, rig.services.credentials.service)
    player_id, list_changes = (
        guest.account.player_id,
        AccountInternalServiceStub(peer.channel).ListAccountChanges,
    )
    async with stored(rig) as connection:
        head = await connection.scalar(schema.CHANGES_HEAD.select())
    for name in ("New", " New\u200f", "Newer"):
        await wire.call(pb.RenameRequest(display_name=name), bearer(guest))
    assert await wire.reason(pb.RenameRequest(display_name="x" * 25), bearer(guest)) == "NAME_TOO_LONG"
    await wire.call(operator_pb2.BanPlayerRequest(player_id=player_id, reason="A test"), operator)
    page = await peer.call(list_changes, ListAccountChangesRequest(cursor=str(head)), timeout=30)
    await peer.close()
    assert (len(page.renames), len(page.removals), len(page.restorations), int(page.cursor)) == (
        2,
        1,
        0,
        head + 3,
    )
    assert (
        await published(rig, "taheet.player.renamed.v1", events_pb2.PlayerRenamed, player_id)
        == page.renames[0]
    )
