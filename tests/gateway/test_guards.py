"""Walks every RPC in the descriptors against the whole system, so a new RPC is guarded or fails here."""

import base64
import time

import grpc
import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from google.protobuf import message_factory
from tests.gateway.forgery import resigned, signing_key
from tests.gateway.wire import Wire, bearer
from tests.support.waiting import eventually

from taheet_gateway.policy.routes import every_method, path_of
from taheet_platform.ids import new_id
from taheet_platform.peers import refusal_of
from taheet_platform.policy import policy_of
from taheet_platform.serving import CALLER_KEY, SERVICE_TOKEN_KEY, access_of
from taheet_proto.accounts.v1 import accounts_pb2
from taheet_proto.api.v1.api_pb2 import ACCESS_ANYONE, ACCESS_OPERATOR, ACCESS_PLAYER, ACCESS_UNSPECIFIED
from taheet_proto.api.v1.caller_pb2 import Caller
from taheet_proto.economy.v1 import economy_pb2, operator_pb2
from taheet_proto.matchmaking.v1 import lounge_pb2, matchmaking_pb2
from taheet_proto.table.v1 import table_pb2


def methods(access):
    found = [method for method in every_method() if access_of(method) == access]
    assert found
    return found


def request_for(method, **fields):
    kind = message_factory.GetMessageClass(method.input_type)
    return kind(**{name: value for name, value in fields.items() if name in method.input_type.fields_by_name})


async def reasons(wire, access, headers):
    """Each reason given, with the RPCs that gave it."""
    found = {}
    for method in methods(access):
        found.setdefault(await wire.reason(request_for(method), headers), []).append(method.name)
    wire.hang_up()
    return found


@pytest.fixture
async def wire(system):
    async with Wire(system.url) as wire:
        yield wire


def test_only_the_ways_in_and_out_and_what_everyone_is_told_need_no_token():
    assert {method.name for method in methods(ACCESS_ANYONE)} == {
        "CreateGuest",
        "RefreshToken",
        "SignIn",
        "SignOut",
        "GetSignInOptions",
        "StartProviderSignIn",
        "FinishProviderVisit",
        "VerifyEmail",
        "RequestPasswordReset",
        "CheckPasswordReset",
        "ResetPassword",
        "RedeemRecoveryCode",
        "ExportMyData",
        "EraseMyAccount",
        "GetAnnouncements",
        "GetMaintenance",
        "ListOperatorProviders",
        "StartOperatorSignIn",
        "FinishOperatorSignIn",
        "SignOutOperator",
    }


def test_a_service_is_wholly_internal_or_for_operators_or_for_players():
    kinds = {}
    for method in every_method():
        kind = ACCESS_PLAYER if access_of(method) == ACCESS_ANYONE else access_of(method)
        assert kinds.setdefault(method.containing_service, kind) == kind, method.full_name


async def test_every_player_rpc_fails_without_a_good_token(system, wire):
    guest, gone = await wire.guest(), await wire.guest()
    await wire.call(accounts_pb2.SignOutEverywhereRequest(), bearer(gone))
    ours, foreign = signing_key(system.data / "accounts.db"), Ed25519PrivateKey.generate()
    assert await wire.reason(accounts_pb2.GetMeRequest(), resigned(guest, ours)) == "OK"
    for headers, reason in [
        ({}, "TOKEN_MISSING"),
        ({"x-taheet-operator": system.credentials.operator}, "TOKEN_MISSING"),
        (resigned(guest, ours, exp=int(time.time()) - 1), "TOKEN_EXPIRED"),
        (resigned(guest, foreign), "TOKEN_INVALID"),
        (resigned(guest, None, algorithm="none"), "TOKEN_INVALID"),
        (resigned(guest, ours.public_key().public_bytes_raw(), algorithm="HS256"), "TOKEN_INVALID"),
        ({"authorization": f"Bearer {guest.refresh_token}"}, "TOKEN_INVALID"),
    ]:
        assert list(found := await reasons(wire, ACCESS_PLAYER, headers)) == [reason], found
    # These three let a retry through with the token that they revoked, and accounts judges it.
    judged = {"ChangePassword", "SignOutEverywhere", "DeleteAccount"}
    assert {each.name for each in every_method() if policy_of(each).accepts_revoked_token} <= judged
    found = await reasons(wire, ACCESS_PLAYER, bearer(gone))
    assert found.pop("TOKEN_REVOKED") and {name for names in found.values() for name in names} <= judged
    another_installations = resigned(guest, foreign, kid="0123456789abcdef")
    assert await wire.reason(accounts_pb2.GetMeRequest(), another_installations) == "TOKEN_INVALID"


async def test_every_operator_rpc_fails_without_the_operator_credential(system, wire):
    credentials = system.credentials
    wrong = ("", credentials.operator[:-1], credentials.service)
    for headers in [{}, bearer(await wire.guest()), *({"x-taheet-operator": each} for each in wrong)]:
        found = await reasons(wire, ACCESS_OPERATOR, headers)
        assert found.keys() == {"OPERATOR_ONLY", "UNKNOWN_METHOD"}, found


async def test_no_credential_reaches_an_internal_rpc_through_the_gateway(system, wire):
    headers = bearer(await wire.guest())
    headers |= {
        SERVICE_TOKEN_KEY: system.credentials.service,
        "x-taheet-operator": system.credentials.operator,
    }
    assert list(found := await reasons(wire, ACCESS_UNSPECIFIED, headers)) == ["UNKNOWN_METHOD"], found


async def test_every_rpc_on_a_services_own_port_needs_the_service_credential(system):
    claim = (CALLER_KEY, Caller(player_id=new_id(), operator=True).SerializeToString())
    for method in every_method():
        policy = policy_of(method)
        if policy.over_link or policy.served_by == "gateway":
            continue  # It has no port of its own.
        # History is one of those that answer the platform's own calls.
        server = "history" if policy.served_by == "platform" else policy.served_by
        address = system.address(system.names(server)[0])
        async with grpc.aio.insecure_channel(address, [("grpc.enable_http_proxy", 0)]) as channel:
            for metadata in [(claim,), (claim, (SERVICE_TOKEN_KEY, system.credentials.operator))]:
                with pytest.raises(grpc.aio.AioRpcError) as refused:
                    await channel.unary_stream(path_of(method))(b"", metadata=metadata, timeout=30).read()
                assert refusal_of(refused.value).reason == "SERVICE_ONLY", method.full_name


async def test_a_wallet_is_only_ever_the_tokens_whatever_else_is_sent(system, wire):
    for method in methods(ACCESS_PLAYER):
        if method.containing_service.name in ("EconomyService", "TableService", "AccountService"):
            assert not {"player_id", "seat"} & set(method.input_type.fields_by_name), method.full_name
    rich, stranger = await wire.guest(), await wire.guest()
    start = (await wire.call(economy_pb2.GetWalletRequest(), bearer(rich))).wallet
    grant = operator_pb2.GrantCoinsRequest(
        grant_id=new_id(), player_id=rich.account.player_id, coins=7, reason="x"
    )
    assert (await wire.call(grant, {"x-taheet-operator": system.credentials.operator})).wallet != start
    claim = base64.b64encode(Caller(player_id=rich.account.player_id).SerializeToString()).decode()
    headers = bearer(stranger) | {CALLER_KEY: claim, SERVICE_TOKEN_KEY: system.credentials.service}
    assert (await wire.call(economy_pb2.GetWalletRequest(), headers)).wallet == start
    entries = (await wire.call(economy_pb2.ListEntriesRequest(), headers)).entries
    assert grant.grant_id not in [entry.grant_id for entry in entries]


async def walk_as_stranger(wire, field, **fields):
    """What each RPC that has `field` says to a new player."""
    found = {}
    for method in methods(ACCESS_PLAYER):
        if field in method.input_type.fields_by_name:
            found[method.name] = await wire.reason(request_for(method, **fields), bearer(await wire.guest()))
    return found


async def test_every_rpc_fails_on_another_players_ticket(system, wire):
    # A load-test player, whom no other test's players can be seated with.
    owner = bearer(await wire.guest(headers={"x-taheet-operator": system.credentials.operator}))
    queues = (await wire.call(matchmaking_pb2.ListQueuesRequest(), owner)).queues
    fields = {
        "ticket_id": new_id(),
        "queue_id": max(queues, key=lambda queue: (not queue.bots_fill, queue.seats)).queue_id,
    }
    await wire.call(matchmaking_pb2.CreateTicketRequest(**fields), owner)
    found = await walk_as_stranger(wire, "ticket_id", **fields)
    ticket = (await wire.call(matchmaking_pb2.GetStatusRequest(), owner)).ticket
    await wire.call(matchmaking_pb2.CancelTicketRequest(ticket_id=fields["ticket_id"]), owner)
    assert found == {
        "CreateTicket": "ID_IN_USE",
        "WatchTicket": "TICKET_NOT_FOUND",
        "CancelTicket": "TICKET_NOT_FOUND",
    }
    assert ticket.state == matchmaking_pb2.TICKET_STATE_WAITING


async def test_every_rpc_fails_on_another_players_private_lounge_and_seat(wire):
    host = await wire.guest()
    fields = {"lounge_id": new_id(), "settings": {"name": "Ours", "seats": 3, "stages": 1}}
    await wire.call(lounge_pb2.CreateLoungeRequest(**fields), bearer(host))
    for _ in range(2):
        add_bot = lounge_pb2.AddBotRequest(
            lounge_id=fields["lounge_id"], bot_id=new_id(), level="BOT_LEVEL_EASY"
        )
        await wire.call(add_bot, bearer(host))
    bot = {"bot_id": new_id(), "level": "BOT_LEVEL_EASY", "member_id": host.account.player_id}
    look = lounge_pb2.GetLoungeRequest(lounge_id=fields["lounge_id"])
    before = await wire.call(look, bearer(host))
    title = {"kind": "REPORT_KIND_TITLE", "lounge_id": fields["lounge_id"]}
    found = await walk_as_stranger(
        wire, "lounge_id", **fields | bot | title, player_id=host.account.player_id
    )
    # Leaving a Lounge that one is not in succeeds, so that a retry does.
    apart = {"CreateLounge": "ID_IN_USE", "WatchLounge": "NOT_IN_LOUNGE", "LeaveLounge": "OK"}
    apart["Report"] = "NOTHING_TO_REPORT"
    apart["ChallengeFriend"] = "NOT_FRIENDS"
    assert found == dict.fromkeys(found, "LOUNGE_NOT_FOUND") | apart
    assert await wire.call(look, bearer(host)) == before

    await wire.call(lounge_pb2.StartLoungeRequest(lounge_id=fields["lounge_id"]), bearer(host))

    async def opened():
        return (await wire.call(matchmaking_pb2.GetStatusRequest(), bearer(host))).room_id

    room_id = await eventually(opened)
    stream = await wire.start(table_pb2.WatchRoomRequest(room_id=room_id), bearer(host))
    await stream.until(lambda message: message.HasField("snapshot"))
    move = {"turn": 1, "card": "AS", "giver": 1, "request_id": "r", "request": 1, "phrase": "PHRASE_HELLO"}
    found = await walk_as_stranger(wire, "room_id", room_id=room_id, **move, **title)
    await wire.call(table_pb2.LeaveRoomRequest(room_id=room_id), bearer(host))
    # Ratings are public, and so is a match once it is over.
    apart = {
        "GetSettlement": "NO_STAKE_IN_ROOM",
        "GetRatingChanges": "OK",
        "GetReplay": "MATCH_NOT_OVER",
        "GetReview": "MATCH_NOT_OVER",
        "Report": "NOTHING_TO_REPORT",
    }
    assert found == dict.fromkeys([*found, "PlayCard", "WatchRoom"], "NOT_SEATED") | apart
