"""What follows from an RPC's declared policy, and what happens when that cannot be served."""

from dataclasses import replace

import pytest
from google.protobuf import descriptor_pb2, descriptor_pool

from taheet_gateway import service as wiring
from taheet_gateway.auth.limits import Limits
from taheet_gateway.policy.overload import Overload
from taheet_gateway.policy.routes import every_method, public_routes
from taheet_gateway.settings import GatewaySettings
from taheet_platform.clock import SYSTEM_CLOCK
from taheet_platform.refusals import Refusal
from taheet_platform.service import CannotStart, Service
from taheet_proto.api.v1 import api_pb2

ROUTES = public_routes(every_method())


def rpc(name, *, access=api_pb2.ACCESS_PLAYER, client_streaming=False, **route):
    file = descriptor_pb2.FileDescriptorProto(
        name=f"{name}.proto", package=f"taheet.{name}.v1", message_type=[{"name": "Ask"}], syntax="proto3"
    )
    service = file.service.add(name="NewService")
    service.options.Extensions[api_pb2.route].CopyFrom(api_pb2.Route(**route))
    method = service.method.add(
        name="Do", input_type="Ask", output_type="Ask", client_streaming=client_streaming
    )
    method.options.Extensions[api_pb2.access] = access
    return descriptor_pool.DescriptorPool().Add(file).services_by_name["NewService"].methods[0]


@pytest.mark.parametrize(
    ("method", "complaint"),
    [
        (rpc("economy", access=api_pb2.ACCESS_UNSPECIFIED), "needs one of the options"),
        (rpc("nowhere"), "has no address setting"),
        (rpc("table", over_link=True), "needs a field of type Ask in Command"),
        (rpc("gateway"), "needs a handler"),
        (rpc("economy", client_streaming=True), "streams its requests"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_an_rpc_that_cannot_be_served_stops_the_gateway_at_start(method, complaint, monkeypatch, rig):
    monkeypatch.setattr(wiring, "every_method", lambda: [method])
    peers = ("accounts", "matchmaking", "table", "economy", "ranking")
    addresses = {f"{name}_address": rig.services.address(name) for name in peers}
    settings = GatewaySettings(service_token="x" * 16, port=0, nats_url=rig.services.nats_url, **addresses)
    service = Service("gateway", settings)
    with pytest.raises(CannotStart, match=f"NewService.Do.*{complaint}"):
        await wiring.wire(service)
    await service.close()


@pytest.mark.parametrize(("name", "number"), api_pb2.AddressLimit.items()[1:])
def test_every_address_limit_runs_out_under_its_own_name(name, number):
    limits = Limits(GatewaySettings(service_token="x" * 16), SYSTEM_CLOCK)
    policy = replace(ROUTES[0].policy, cost=1, address_limit=number)
    with pytest.raises(Refusal) as refused:
        for _ in range(100):
            limits.count(policy, "", "192.0.2.1")
    assert refused.value.metadata["limit"] == name.removeprefix("ADDRESS_LIMIT_").lower()


def test_the_calls_that_lead_to_a_new_match_say_so():
    assert {route.method.name for route in ROUTES if route.policy.starts_match} >= {
        "StartPractice",
        "CreateTicket",
        "CreateLounge",
        "StartLounge",
        "Rematch",
    }


def after(*, moves, slow, later=0):
    """The gateway's view `later` seconds after a second with so many moves."""
    overload = Overload(0.15, lambda: 101 + later)
    for number in range(moves + 1):
        overload.move_took(0.2 if number < slow else 0.03, 100 + number / moves)
    return overload


def test_while_most_moves_are_slow_new_matches_are_refused():
    with pytest.raises(Refusal, match="OVERLOADED") as refused:
        after(moves=1000, slow=600).check()
    assert refused.value.retryable


@pytest.mark.parametrize(
    "load",
    [{"moves": 1000, "slow": 400}, {"moves": 20, "slow": 20}, {"moves": 1000, "slow": 1000, "later": 3}],
    ids=["some rooms are slow", "a few slow moves", "the load has gone"],
)
def test_otherwise_nothing_is_refused(load):
    assert after(**load).check() is None
