"""The operators' port, and what it keeps off the public one."""

import asyncio
from unittest.mock import Mock

import pytest
from google.protobuf import message_factory
from tests.gateway.conftest import ORIGIN
from tests.gateway.owners import Owner
from tests.gateway.wire import Wire, bearer

from taheet_gateway.auth.operators import AnyCredential
from taheet_gateway.policy import versions
from taheet_gateway.policy.routes import every_method, public_routes
from taheet_gateway.settings import GatewaySettings
from taheet_platform.refusals import Refusal
from taheet_platform.serving import CALLER_KEY
from taheet_proto.accounts.v1.operator_pb2 import ListBanRecordsRequest
from taheet_proto.api.v1.caller_pb2 import Caller
from taheet_proto.economy.v1.economy_pb2 import ListEntriesRequest
from taheet_proto.economy.v1.operator_pb2 import GetCoinChartRequest

ROUTES = public_routes(every_method())
RELEASED = {"FindPlayer", "BanPlayer", "UnbanPlayer", "ListBanRecords", "RotateSigningKey", "GrantCoins"}
FOR_THE_LOAD_TEST = {"ScheduleTournament", "StartTournament", "CancelTournament"}


@pytest.fixture
async def console(rig):
    async with Wire(rig.gateway.console_url) as wire:
        yield wire


async def known(wire, routes):
    """The RPCs that a port knows."""
    requests = {route: message_factory.GetMessageClass(route.method.input_type)() for route in routes}
    return {route for route in routes if await wire.reason(requests[route]) != "UNKNOWN_METHOD"}


async def test_each_port_serves_only_its_own_calls(wire, console):
    operators = {route for route in ROUTES if route.policy.role or "OperatorSignIn" in route.name}
    assert await known(console, ROUTES) == operators
    assert {route.method.name for route in await known(wire, operators)} == RELEASED | FOR_THE_LOAD_TEST


async def test_a_setting_takes_the_released_operator_calls_off_the_public_port(rig, wire, other_wire):
    shared = {"x-taheet-operator": rig.services.credentials.operator}
    assert await wire.reason(ListBanRecordsRequest(), shared) == "OK"
    assert await other_wire.reason(ListBanRecordsRequest(), shared) == "UNKNOWN_METHOD"


class Judge(Owner):
    async def read(self, request, context):
        self.caller = Caller.FromString(dict(context.invocation_metadata())[CALLER_KEY])
        return await super().read(request, context)


async def test_the_console_passes_a_credential_on_for_the_service_to_judge(rig, console):
    async with Judge(GetCoinChartRequest).serving(rig.services) as economy:
        assert await console.reason(GetCoinChartRequest()) == "OPERATOR_ONLY"
        assert economy.reads == 0
        await economy.reached(console, GetCoinChartRequest(), {"x-taheet-operator": "her own"})
    assert (economy.caller.operator, economy.caller.operator_credential) == (True, "her own")


async def test_no_other_site_may_call_the_console_and_the_game_is_not_on_it(wire, console):
    assert (await wire.get("/", {"origin": ORIGIN}, "OPTIONS")).status == 200
    assert (await console.get("/", {"origin": ORIGIN}, "OPTIONS")).status == 403
    assert await (await console.get("/")).piece() != await (await wire.get("/")).piece()


async def test_an_answer_as_large_as_an_export_gets_through(rig, wire):
    async with Owner(ListEntriesRequest).serving(rig.services) as economy:
        economy.answer.next_page_token = "x" * 9 * 2**20
        assert await economy.reached(wire, ListEntriesRequest(), bearer(await wire.guest())) == economy.answer


def test_only_wrong_credentials_use_up_an_addresss_guesses():
    clock = Mock(monotonic=lambda: 0)
    credentials = AnyCredential(GatewaySettings(service_token="x" * 16, operator_guess_burst=2), clock)

    def show(credential, right, address="192.0.2.1"):
        for _ in range(8):  # A page's calls, all at once.
            credentials.check(credential.encode(), address)
        credentials.judged(Caller(address=address, operator_credential=credential), right=right)

    for number in range(5):
        show(f"operator {number}", True)
    show("guess", False)
    show("guess", False)
    with pytest.raises(Refusal, match="RATE_LIMITED"):
        show("operator 5", True)
    show("operator 0", True)
    show("operator 5", True, "192.0.2.2")


async def test_guesses_made_all_at_once_are_limited_too(other_gateway):
    async with Wire(other_gateway.console_url) as console:
        guesses = [{"x-taheet-operator": f"guess {n}", "x-forwarded-for": "192.0.2.40"} for n in range(5)]
        reasons = await asyncio.gather(*(console.reason(ListBanRecordsRequest(), each) for each in guesses))
    assert sorted(reasons) == ["OPERATOR_ONLY"] * 2 + ["RATE_LIMITED"] * 3


@pytest.mark.parametrize(
    ("stated", "minimum", "reason"),
    [
        (b"nonsense", "", None),
        (None, "0.1", None),
        (None, "0.1.1", "CLIENT_TOO_OLD"),
        (b"0.10.0", "0.9.9", None),
        (b"v2-beta+7", "2.0.0.0", None),
        (b"1.9", "1.9.0.1", "CLIENT_TOO_OLD"),
        (b"nonsense", "1", "MALFORMED_REQUEST"),
    ],
)
def test_versions_are_compared_as_numbers(stated, minimum, reason):
    try:
        assert versions.check(stated, minimum) is reason
    except Refusal as refusal:
        assert refusal.reason == reason
