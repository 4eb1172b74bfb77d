import asyncio
import importlib
import pkgutil
import time
from pathlib import Path
from typing import get_args

import pytest
from aiohttp import web
from tests.client.scripted_gateway import BREAK, HANG, OK, refusal

import taheet_client
import taheet_proto
from taheet_client import Client, Code, Patience, Refused, Unreachable, choices
from taheet_client.transport import server_url
from taheet_proto.accounts.v1 import accounts_pb2 as accounts
from taheet_proto.api.v1 import api_pb2
from taheet_proto.economy.v1 import economy_pb2 as economy
from taheet_proto.matchmaking.v1 import matchmaking_pb2 as matchmaking
from taheet_proto.table.v1 import room_pb2

HOUR = 3_600_000
WALLET = economy.GetWalletResponse(wallet=economy.Wallet(available=7))
RENEWED = accounts.RefreshTokenResponse(access_token="new", expires_in_ms=HOUR)


async def sign_in(gateway, client, expires_in_ms=HOUR):
    guest = accounts.CreateGuestResponse(access_token="old", refresh_token="key", expires_in_ms=expires_in_ms)
    gateway.answer("CreateGuest", guest, OK)
    await client.accounts.create_guest()


async def test_a_refusal_carries_its_code_reason_and_metadata_and_is_not_retried(gateway, client):
    gateway.answer("Rename", refusal(Code.INVALID_ARGUMENT, "NAME_TOO_LONG", max_length="24"))
    with pytest.raises(Refused) as caught:
        await client.accounts.rename("x" * 99)
    refused = caught.value
    assert (refused.code, refused.reason, refused.message) == (
        Code.INVALID_ARGUMENT,
        "NAME_TOO_LONG",
        "not now",
    )
    assert refused.metadata == {"max_length": "24"}
    assert len(gateway.calls["Rename"]) == 1


async def test_a_status_in_the_headers_is_read_too(gateway, client):
    gateway.answer("GetWallet", web.Response(headers={"Grpc-Status": "7"}))
    with pytest.raises(Refused, match="PERMISSION_DENIED"):
        await client.wallet.get()


async def test_every_retry_sends_the_same_id(gateway):
    done = matchmaking.StartPracticeResponse(room_id="ab")
    for failure in (refusal(Code.UNAVAILABLE, "UNAVAILABLE"), BREAK, web.Response(status=502), HANG, done):
        gateway.answer("StartPractice", failure)  # The last has no status, so it cannot be trusted.
    for _ in range(5):
        gateway.answer("StartPractice", done, OK)
    async with Client(gateway.url, patience=Patience(attempt=0.3)) as client:
        assert await client.matchmaking.practice() == "ab"
    sent = [call.body for call in gateway.calls["StartPractice"]]
    assert len(sent) >= 6 and len(set(sent)) == 1
    assert matchmaking.StartPracticeRequest.FromString(sent[0]).request_id


async def test_a_call_that_would_act_twice_is_not_sent_again(gateway, client):
    gateway.answer("RotateSigningKey", BREAK)
    with pytest.raises(Unreachable):
        await client.operator.rotate_signing_key()
    assert len(gateway.calls["RotateSigningKey"]) == 1


async def test_a_rate_limit_is_waited_out_unless_that_takes_too_long(gateway, client):
    gateway.answer("GetWallet", refusal(Code.RESOURCE_EXHAUSTED, "RATE_LIMITED", retry_after_ms="200"))
    gateway.answer("GetWallet", WALLET, OK)
    gateway.answer("GetWallet", refusal(Code.RESOURCE_EXHAUSTED, "RATE_LIMITED", retry_after_ms=str(HOUR)))
    began = time.monotonic()
    assert (await client.wallet.coins()).available == 7
    assert time.monotonic() - began >= 0.2
    with pytest.raises(Refused) as caught:
        await client.wallet.coins()
    assert caught.value.retry_after == 3600


async def test_calls_that_meet_an_expired_token_share_one_refresh(gateway, client):
    await sign_in(gateway, client)
    gateway.answer("RefreshToken", RENEWED, OK)
    for method, reply in (("GetWallet", WALLET), ("GetMe", accounts.GetMeResponse())):
        gateway.answer(method, refusal(Code.UNAUTHENTICATED, "TOKEN_EXPIRED"))
        gateway.answer(method, reply, OK)
    await asyncio.gather(client.wallet.get(), client.accounts.me())
    assert len(gateway.calls["RefreshToken"]) == 1
    assert [call.token for call in gateway.calls["GetMe"]] == ["old", "new"]


async def test_a_token_is_refreshed_before_it_expires(gateway, client):
    await sign_in(gateway, client, expires_in_ms=0)
    gateway.answer("RefreshToken", RENEWED, OK)
    gateway.answer("GetWallet", WALLET, OK)
    await client.wallet.get()
    assert [call.token for call in gateway.calls["GetWallet"]] == ["new"]


async def test_a_good_token_is_used_on_while_it_cannot_be_refreshed(gateway, client):
    await sign_in(gateway, client, expires_in_ms=0)
    gateway.answer("RefreshToken", refusal(Code.UNAVAILABLE, "UNAVAILABLE"))
    for _ in range(2):
        gateway.answer("GetWallet", WALLET, OK)
        await client.wallet.get()
    assert [call.token for call in gateway.calls["GetWallet"]] == ["old", "old"]
    assert len(gateway.calls["RefreshToken"]) == 1


async def test_a_refresh_that_is_refused_is_final(gateway, client):
    await sign_in(gateway, client)
    gateway.answer("GetWallet", refusal(Code.UNAUTHENTICATED, "TOKEN_REVOKED"))
    gateway.answer("RefreshToken", refusal(Code.PERMISSION_DENIED, "PLAYER_BANNED"))
    with pytest.raises(Refused, match="PLAYER_BANNED"):
        await client.wallet.get()


async def test_a_list_fetches_a_page_only_when_it_is_reached(gateway, client):
    for numbers, token in (([3, 2], "more"), ([1], "")):
        entries = [economy.Entry(number=number) for number in numbers]
        gateway.answer("ListEntries", economy.ListEntriesResponse(entries=entries, next_page_token=token), OK)
    seen = [(entry.number, len(gateway.calls["ListEntries"])) async for entry in client.wallet.entries()]
    assert seen == [(3, 1), (2, 1), (1, 2)]
    assert economy.ListEntriesRequest.FromString(gateway.calls["ListEntries"][1].body).page_token == "more"


async def test_a_ticket_is_followed_through_a_break_to_its_refusal(gateway, client):
    def news(**fields):
        return matchmaking.WatchTicketResponse(ticket=matchmaking.Ticket(**fields))

    gateway.answer("CreateTicket", matchmaking.CreateTicketResponse(), OK)
    gateway.answer("WatchTicket", news(state="TICKET_STATE_WAITING"), matchmaking.WatchTicketResponse(), OK)
    gateway.answer("WatchTicket", news(state="TICKET_STATE_REFUSED", refusal="REASON_CANNOT_COVER_STAKE"), OK)
    with pytest.raises(Refused, match="CANNOT_COVER_STAKE"):
        await client.matchmaking.ranked()


async def test_another_web_server_is_named_as_such_at_once(gateway, client):
    gateway.answer("GetMe", web.Response(text="<html>", content_type="text/html"))
    with pytest.raises(Refused, match="NOT_A_GATEWAY"):
        await client.accounts.me()


def test_addresses_are_read_as_people_type_them():
    assert server_url(" localhost:8080/ ") == "http://localhost:8080"
    assert server_url("https://example.org/taheet/#/home") == "https://example.org/taheet"
    for wrong in ("", "ftp://example.org", "http://", "localhost:port", "local host", "http://[::1"):
        with pytest.raises(ValueError, match="not a server's address"):
            server_url(wrong)


def test_every_rpc_of_a_players_has_a_method():
    source = "".join(path.read_text() for path in Path(taheet_client.__file__).parent.glob("*.py"))
    requests = [
        method.input_type.name
        for module in pkgutil.walk_packages(taheet_proto.__path__, "taheet_proto.")
        if module.name.endswith("_pb2")
        for service in importlib.import_module(module.name).DESCRIPTOR.services_by_name.values()
        for method in service.methods
        if method.GetOptions().Extensions[api_pb2.access] in (api_pb2.ACCESS_ANYONE, api_pb2.ACCESS_PLAYER)
        # The console's calls all go through `operator.call`.
        and not service.name.startswith("Operator")
    ]
    assert len(requests) > 50
    assert [name for name in requests if f".{name}(" not in source] == []


def test_every_phrase_has_a_word():
    values = [choices.phrase_value(phrase) for phrase in get_args(choices.Phrase)]
    assert [0, *values] == room_pb2.Phrase.values()
