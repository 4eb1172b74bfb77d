from ipaddress import ip_network
from unittest.mock import Mock

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from pydantic import ValidationError
from tests.gateway.forgery import resigned, signing_key
from tests.gateway.wire import bearer

from taheet_gateway.auth.addresses import Proxies, household
from taheet_gateway.auth.limits import Limits
from taheet_gateway.policy.routes import every_method, public_routes
from taheet_gateway.settings import GatewaySettings
from taheet_platform.refusals import Refusal
from taheet_proto.accounts.v1 import accounts_pb2 as pb
from taheet_proto.accounts.v1.operator_pb2 import BanPlayerRequest, ListBanRecordsRequest
from taheet_proto.gateway.v1.player_events_pb2 import WatchPlayerEventsRequest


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


async def test_a_strangers_guesses_at_an_address_do_not_stop_a_player_who_is_signed_in(other_wire):
    cafe = at("192.0.2.10")
    owner = bearer(await other_wire.guest(headers=cafe)) | cafe
    guess = pb.SignInRequest(username="someone", password="a guess")
    assert [await other_wire.reason(guess, cafe) for _ in range(2)][-1] == "RATE_LIMITED"
    register = pb.RegisterRequest(username="cafe.owner", password="a long enough password")
    assert await other_wire.reason(register, owner) == "OK"


def test_by_default_thirty_people_at_one_address_can_each_register_at_the_fifth_try_and_sign_in():
    clock = Mock()
    limits = Limits(GatewaySettings(service_token="x" * 16), clock)
    policies = {route.method.name: route.policy for route in public_routes(every_method())}
    for person in range(30):
        clock.monotonic.return_value = person / 3
        limits.count(policies["CreateGuest"], "", "192.0.2.1")
        for _ in range(5):
            limits.count(policies["Register"], f"player {person}", "192.0.2.1")
        for name in ("SignIn", "RequestPasswordReset"):
            limits.count(policies[name], "", "192.0.2.1")
    with pytest.raises(Refusal, match="RATE_LIMITED"):
        for _ in range(100):
            limits.count(policies["SignIn"], "", "192.0.2.1")


async def test_a_call_counts_as_its_cost(other_wire):
    player = bearer(await other_wire.guest(headers=at("192.0.2.11")))
    await other_wire.start(WatchPlayerEventsRequest(), player)
    reasons = [await other_wire.reason(pb.GetMeRequest(), player) for _ in range(3)]
    assert reasons == ["OK", "OK", "RATE_LIMITED"]


async def test_bad_tokens_run_out_and_lock_out_no_good_one(rig, other_wire):
    cafe, key = at("192.0.2.12"), signing_key(rig.services.folder / "accounts.db")
    guest = await other_wire.guest(headers=cafe)

    async def reasons(*tokens):
        return [await other_wire.reason(pb.GetMeRequest(), token | cafe) for token in tokens]

    forged, foreign = resigned(guest, Ed25519PrivateKey.generate()), resigned(guest, key, kid="0123")
    assert await reasons({}, forged, foreign) == ["TOKEN_MISSING", "TOKEN_INVALID", "TOKEN_INVALID"]
    assert await reasons({}, forged, foreign) == ["RATE_LIMITED"] * 3
    assert await reasons(bearer(guest)) == ["OK"]
    assert await reasons(*[resigned(guest, key, exp=1)] * 4) == ["TOKEN_EXPIRED"] * 3 + ["RATE_LIMITED"]
    assert await other_wire.reason(pb.RefreshTokenRequest(refresh_token=guest.refresh_token), cafe) == "OK"


@pytest.mark.parametrize(
    ("address", "worked_there", "right_one"),
    [("192.0.2.13", False, "RATE_LIMITED"), ("192.0.2.14", True, "OK")],
)
async def test_guesses_at_the_operator_credential_run_out(rig, other_wire, address, worked_there, right_one):
    async def show(credential):
        return await other_wire.reason(
            pb.CreateGuestRequest(), at(address) | {"x-taheet-operator": credential}
        )

    if worked_there:
        assert await show(rig.services.credentials.operator) == "OK"
    assert [await show(f"guess {n}") for n in range(3)][-2:] == [
        "RATE_LIMITED" if worked_there else "OPERATOR_ONLY",
        "RATE_LIMITED",
    ]
    assert await show(rig.services.credentials.operator) == right_one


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


def test_a_trusted_proxy_may_be_written_as_an_ipv4_mapped_address():
    networks = GatewaySettings(service_token="x" * 16, trusted_proxies="::ffff:10.0.0.0/104").proxy_networks
    assert Proxies(networks).client_address("::ffff:10.0.0.1", b"::ffff:198.51.100.1") == "198.51.100.1"


def test_an_ipv6_subscriber_is_one_household():
    assert household("2001:db8::1") == household("2001:db8::ffff:2") != household("2001:db8:0:1::1")


@pytest.mark.parametrize(
    "wrong",
    [{"cors_origins": "example.com"}, {"trusted_proxies": "10.0.0.0/33"}, {"operator_token": "short"}],
)
def test_a_wrong_setting_is_named_at_start(wrong):
    with pytest.raises(ValidationError, match=next(iter(wrong))):
        GatewaySettings(service_token="x" * 16, **wrong)
