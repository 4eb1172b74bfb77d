"""Checking the operator credential, and limiting guesses at it.

A limit on guesses must refuse the right credential too, or the guesser would still learn it. So an address
that has guessed too often is not listened to, unless an operator has lately worked from it.
"""

import hmac
import math
from collections import OrderedDict

from taheet_gateway.auth.addresses import household
from taheet_gateway.auth.limits import Limit
from taheet_gateway.settings import GatewaySettings
from taheet_platform.clock import Clock
from taheet_platform.refusals import Common, Refusal

KNOWN_FOR_SECONDS = 24 * 3600
MAX_KNOWN_ADDRESSES = 1000


class Operators:
    def __init__(self, settings: GatewaySettings, clock: Clock) -> None:
        self.credential = settings.operator_token.get_secret_value().strip()
        self._clock = clock
        self._limited = settings.rate_limits == "on"
        self._guesses = Limit(
            "operator_guesses",
            settings.operator_guesses_per_hour / 3600,
            settings.operator_guess_burst,
            clock,
        )
        # When each address last showed the right credential, oldest first.
        self._known: OrderedDict[str, float] = OrderedDict()

    def check(self, shown: bytes | None, address: str) -> None:
        key, now = household(address), self._clock.monotonic()
        right = bool(self.credential) and hmac.compare_digest(
            (shown or b"").strip(), self.credential.encode()
        )
        known = now - self._known.get(key, -math.inf) < KNOWN_FOR_SECONDS
        if self._limited and shown and not (right and known):
            self._guesses.take(key)
        if not right:
            raise Refusal(Common.OPERATOR_ONLY, "The operator credential is missing or wrong.")
        self._known[key] = now
        self._known.move_to_end(key)
        if len(self._known) > MAX_KNOWN_ADDRESSES:
            self._known.popitem(last=False)
