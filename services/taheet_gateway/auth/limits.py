"""Rate limits. Each gateway counts by itself, so with several a client may get that many times the rate."""

from collections.abc import Hashable

from taheet_gateway import metrics
from taheet_gateway.auth.addresses import household
from taheet_gateway.settings import GatewaySettings
from taheet_platform.buckets import Buckets
from taheet_platform.clock import Clock
from taheet_platform.policy import Policy
from taheet_platform.refusals import Refusal
from taheet_proto.api.v1.api_pb2 import ADDRESS_LIMIT_MAIL, ADDRESS_LIMIT_PASSWORDS, ADDRESS_LIMIT_SIGN_UPS


class Limit:
    """Buckets whose refusals bear its name and are counted under it."""

    def __init__(self, name: str, per_second: float, burst: int, clock: Clock) -> None:
        self._name = name
        self._buckets = Buckets(per_second, burst, clock=clock)
        self._refused = metrics.LIMITED.labels(name)

    def take(self, key: Hashable, cost: int = 1) -> None:
        try:
            self._buckets.take(key, cost=cost)
        except Refusal as refusal:
            self._refused.inc()
            refusal.metadata["limit"] = self._name
            raise

    def give_back(self, key: Hashable) -> None:
        self._buckets.take(key, cost=-1)


class Limits:
    def __init__(self, settings: GatewaySettings, clock: Clock) -> None:
        self.bad_tokens = Limit(
            "bad_tokens", settings.bad_tokens_per_minute / 60, settings.bad_token_burst, clock
        )
        self._requests = Limit("requests", settings.requests_per_second, settings.request_burst, clock)
        self._by_address = {
            ADDRESS_LIMIT_SIGN_UPS: Limit(
                "sign_ups", settings.sign_ups_per_hour / 3600, settings.sign_up_burst, clock
            ),
            ADDRESS_LIMIT_PASSWORDS: Limit(
                "passwords", settings.password_calls_per_minute / 60, settings.password_call_burst, clock
            ),
            ADDRESS_LIMIT_MAIL: Limit(
                "mail", settings.mail_calls_per_hour / 3600, settings.mail_call_burst, clock
            ),
        }

    def count(self, policy: Policy, player_id: str, address: str) -> None:
        self._requests.take(player_id or household(address), policy.cost)
        if policy.address_limit:
            self._by_address[policy.address_limit].take(household(address))
