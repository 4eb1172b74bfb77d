"""Admitting operators' credentials, and limiting guesses at them.

A limit on guesses must refuse the right credential too, or the guesser would still learn it. So an address
that has guessed too often is not listened to, unless an operator has lately worked from it.
"""

import hashlib
import hmac
import math
from abc import ABC, abstractmethod
from collections import OrderedDict
from typing import ClassVar

from taheet_gateway.auth.addresses import household
from taheet_gateway.auth.limits import Limit
from taheet_gateway.settings import GatewaySettings
from taheet_platform.clock import Clock
from taheet_platform.refusals import Common, Refusal
from taheet_proto.api.v1.caller_pb2 import Caller

KNOWN_FOR_SECONDS = 24 * 3600
MAX_KNOWN = 1000
MAX_CREDENTIAL_LENGTH = 512


class Operators(ABC):
    #: Whether a credential counts on a call that does not ask for one.
    ON_ANY_CALL: ClassVar[bool]

    def __init__(self, settings: GatewaySettings, clock: Clock) -> None:
        self._limited = settings.rate_limits == "on"
        self._guesses = Limit(
            "operator_guesses",
            settings.operator_guesses_per_hour / 3600,
            settings.operator_guess_burst,
            clock,
        )

    @abstractmethod
    def check(self, shown: bytes | None, address: str) -> None:
        """Refuse a call that must not be passed on."""

    def judged(self, caller: Caller, *, right: bool) -> None:  # noqa: B027
        """A service has said what it thinks of the caller's credential."""


class SharedToken(Operators):
    """The public port knows the shared token alone."""

    # A load test with a wrong credential must not make real players.
    ON_ANY_CALL = True

    def __init__(self, settings: GatewaySettings, clock: Clock) -> None:
        super().__init__(settings, clock)
        self._token = settings.operator_token.get_secret_value().strip().encode()
        self._clock = clock
        # When each address last showed the right credential, oldest first.
        self._known: OrderedDict[str, float] = OrderedDict()

    def check(self, shown: bytes | None, address: str) -> None:
        key, now = household(address), self._clock.monotonic()
        right = bool(self._token) and hmac.compare_digest((shown or b"").strip(), self._token)
        known = now - self._known.get(key, -math.inf) < KNOWN_FOR_SECONDS
        if self._limited and shown and not (right and known):
            self._guesses.take(key)
        if not right:
            raise _not_an_operator()
        self._known[key] = now
        self._known.move_to_end(key)
        if len(self._known) > MAX_KNOWN:
            self._known.popitem(last=False)


class AnyCredential(Operators):
    """The console's port leaves the judging to accounts.

    A credential that is new at its address counts as a guess before it is passed on, so guesses made all at
    once are limited too. The guess is given back if it proves right.
    """

    ON_ANY_CALL = False

    def __init__(self, settings: GatewaySettings, clock: Clock) -> None:
        super().__init__(settings, clock)
        # Whether each has proved right, least lately used first.
        self._shown: OrderedDict[tuple[str, bytes], bool] = OrderedDict()

    def check(self, shown: bytes | None, address: str) -> None:
        credential = credential_in(shown or b"")
        if not 0 < len(credential) <= MAX_CREDENTIAL_LENGTH:
            raise _not_an_operator()
        key = _key(address, credential)
        if self._limited and key not in self._shown:
            self._guesses.take(key[0])
        self._shown[key] = self._shown.pop(key, False)
        if len(self._shown) > MAX_KNOWN:
            self._shown.popitem(last=False)

    def judged(self, caller: Caller, *, right: bool) -> None:
        key = _key(caller.address, caller.operator_credential)
        if not right:
            self._shown.pop(key, None)
        elif self._shown.get(key) is False:
            self._shown[key] = True
            self._guesses.give_back(key[0])


def credential_in(header: bytes) -> str:
    return header.strip().decode(errors="replace")


def _key(address: str, credential: str) -> tuple[str, bytes]:
    return household(address), hashlib.sha256(credential.encode()).digest()


def _not_an_operator() -> Refusal:
    return Refusal(Common.OPERATOR_ONLY, "The operator credential is missing or wrong.")
