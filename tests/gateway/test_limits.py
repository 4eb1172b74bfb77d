from ipaddress import ip_network

import pytest
from pydantic import ValidationError
from tests.gateway.wire import bearer

from taheet_gateway.addresses import Proxies, household
from taheet_gateway.limits import BY_ADDRESS
from taheet_gateway.proxy import CHANGES_TOKEN_RULES
from taheet_gateway.routes import public_routes
from taheet_gateway.settings import GatewaySettings
from taheet_proto.accounts.v1 import accounts_pb2 as pb
from taheet_proto.accounts.v1.operator_pb2 import BanPlayerRequest, ListBanRecordsRequest


def at(address):
    return {"x-forwarded-for": address}


async def test_sign_ups_are_counted_by_the_address_that_the_proxy_saw(other_wire):
    claimed = [at(f"198.51.100.{n}, 192.0.2.1") for n in range(3)]
    assert [await other_wire.reason(pb.CreateGuestRequest(), each) for each in claimed] == [
        "OK",
        "OK",
        "RATE_LIMITED",
    ]
    assert await other_wire.reason(pb.CreateGuestRequest(), at("192.0.2.2")) == "OK"


async def test_requests_are_counted_by_player_and_the_refusal_says_when_to_return(other_wire, other_gateway):
    eager, other = [await other_wire.guest(headers=at("192.0.2.3")) for _ in range(2)]
    assert [await other_wire.reason(pb.GetMeRequest(), bearer(eager)) for _ in range(5)] == ["OK"] * 5
    refusal = await (await other_wire.start(pb.GetMeRequest(), bearer(eager) | at("192.0.2.4"))).refusal()
    assert (refusal.reason, refusal.metadata["limit"]) == ("RATE_LIMITED", "requests")
    assert int(refusal.metadata["retry_after_ms"]) > 0
    assert await other_wire.reason(pb.GetMeRequest(), bearer(other)) == "OK"
    assert other_gateway.metric("taheet_gateway_limited_total", limit="requests") >= 1


async def test_passwords_are_counted_by_address_whatever_the_username(other_wire):
    guesses = [pb.SignInRequest(username=f"user{n}", password="a guess") for n in range(2)]
    assert [await other_wire.reason(each, at("192.0.2.5")) for each in guesses] == [
        "WRONG_CREDENTIALS",
        "RATE_LIMITED",
    ]


async def test_an_operator_and_their_load_test_players_pass_the_rate_limits(rig, other_wire):
    operator = {"x-taheet-operator": rig.services.credentials.operator}
    players = [await other_wire.guest(headers=operator) for _ in range(7)]
    assert {await other_wire.reason(pb.GetMeRequest(), bearer(players[0])) for _ in range(7)} == {"OK"}


async def test_a_forwarded_address_is_ignored_unless_proxies_are_configured(rig, wire):
    operator = {"x-taheet-operator": rig.services.credentials.operator}
    player_id = (await wire.guest()).account.player_id
    await wire.call(BanPlayerRequest(player_id=player_id, reason="test"), operator | at("192.0.2.6"))
    (record,) = (await wire.call(ListBanRecordsRequest(player_id=player_id), operator)).records
    assert record.operator_address == "127.0.0.1"


def test_lifting_the_limits_is_warned_of(rig, other_gateway):
    assert "rate limits are off" in rig.gateway.log() and "rate limits are off" not in other_gateway.log()


def test_the_calls_that_the_gateway_treats_apart_exist():
    assert BY_ADDRESS.keys() | CHANGES_TOKEN_RULES <= {route.name for route in public_routes().values()}


@pytest.mark.parametrize(
    ("peer", "forwarded", "client"),
    [
        ("192.0.2.1", b"198.51.100.1", "192.0.2.1"),
        ("10.0.0.1", None, "10.0.0.1"),
        ("10.0.0.1", b"203.0.113.9, 198.51.100.1, 10.0.0.2", "198.51.100.1"),
        ("::ffff:10.0.0.1", b"198.51.100.1:4711", "198.51.100.1"),
        ("10.0.0.1", b"[2001:db8::1]:443", "2001:db8::1"),
        ("10.0.0.1", b"198.51.100.1, <script>\xff", "10.0.0.1"),
    ],
)
def test_the_client_is_the_nearest_address_that_is_not_a_trusted_proxy(peer, forwarded, client):
    assert Proxies([ip_network("10.0.0.0/8")]).client_address(peer, forwarded) == client


def test_an_ipv6_subscriber_is_one_household():
    assert household("2001:db8::1") == household("2001:db8::ffff:2") != household("2001:db8:0:1::1")


@pytest.mark.parametrize(
    "wrong",
    [{"cors_origins": "example.com"}, {"trusted_proxies": "10.0.0.0/33"}, {"operator_token": "short"}],
)
def test_a_wrong_setting_is_named_at_start(wrong):
    with pytest.raises(ValidationError, match=next(iter(wrong))):
        GatewaySettings(service_token="x" * 16, **wrong)
