"""Establishing who makes a call, from its metadata, and counting it against their limits."""

from collections.abc import Mapping
from typing import TypeAlias

from taheet_gateway.auth.addresses import Proxies, household
from taheet_gateway.auth.limits import Limits
from taheet_gateway.auth.operators import Operators, credential_in
from taheet_gateway.auth.tokens import Identity, Tokens, UnknownKey
from taheet_gateway.settings import GatewaySettings
from taheet_platform.clock import Clock
from taheet_platform.policy import Policy
from taheet_platform.refusals import Common, Refusal
from taheet_proto.api.v1.api_pb2 import ACCESS_OPERATOR, ACCESS_PLAYER
from taheet_proto.api.v1.caller_pb2 import Caller

#: What a client says beside its message, by lower-case name: over HTTP, its headers.
Metadata: TypeAlias = Mapping[bytes, bytes]

_OPERATOR = b"x-taheet-operator"
_ONCE_GOOD = (Common.TOKEN_EXPIRED.name, Common.TOKEN_REVOKED.name)


class Callers:
    def __init__(self, settings: GatewaySettings, clock: Clock, tokens: Tokens, operators: Operators) -> None:
        self.operators = operators
        self._tokens = tokens
        self._limits = Limits(settings, clock) if settings.rate_limits == "on" else None
        self._proxies = Proxies(settings.proxy_networks)

    def admit(
        self, policy: Policy, metadata: Metadata, peer: str, *, keys_are_fresh: bool
    ) -> Identity | None:
        """The player, if the call needs one. Raises a Refusal, or UnknownKey unless `keys_are_fresh`."""
        operator = self._is_operators(policy, metadata)
        if operator:
            self.operators.check(metadata.get(_OPERATOR), self._address(metadata, peer))
        identity = None
        if policy.access == ACCESS_PLAYER:
            identity = self._identify(metadata, peer, keys_are_fresh)
            if self._tokens.is_revoked(identity):
                revoked = self._counted(Refusal(Common.TOKEN_REVOKED), metadata, peer)
                if not policy.accepts_revoked_token:
                    raise revoked
                return identity  # Its holder must not be able to spend the player's own allowance.
        if self._limits and not operator and not (identity and identity.load_test):
            # A move has no use for the address, so it is spared the parsing.
            address = "" if identity and not policy.address_limit else self._address(metadata, peer)
            self._limits.count(policy, identity.player_id if identity else "", address)
        return identity

    def authenticate(self, metadata: Metadata, peer: str, *, keys_are_fresh: bool) -> Identity:
        """The holder of a socket's new token. It raises as `admit` does."""
        identity = self._identify(metadata, peer, keys_are_fresh)
        if self._tokens.is_revoked(identity):
            raise self._counted(Refusal(Common.TOKEN_REVOKED), metadata, peer)
        return identity

    def describe(self, policy: Policy, identity: Identity | None, metadata: Metadata, peer: str) -> Caller:
        """What services are told of a caller whom `admit` has let in."""
        caller = Caller(address=self._address(metadata, peer))
        if self._is_operators(policy, metadata):
            caller.operator, caller.operator_credential = True, credential_in(metadata[_OPERATOR])
        if identity:
            caller.player_id = identity.player_id
            caller.display_name = identity.display_name
            caller.registered = identity.registered
            caller.load_test = identity.load_test
            caller.token_generation = identity.generation
            caller.session_id = identity.session_id
        return caller

    def _identify(self, metadata: Metadata, peer: str, keys_are_fresh: bool) -> Identity:
        try:
            return self._tokens.identify(metadata.get(b"authorization"))
        except UnknownKey:
            if not keys_are_fresh:
                raise
            raise self._counted(Refusal(Common.TOKEN_INVALID), metadata, peer) from None
        except Refusal as refusal:
            raise self._counted(refusal, metadata, peer) from None

    def _is_operators(self, policy: Policy, metadata: Metadata) -> bool:
        return policy.access == ACCESS_OPERATOR or (_OPERATOR in metadata and self.operators.ON_ANY_CALL)

    def _address(self, metadata: Metadata, peer: str) -> str:
        return self._proxies.client_address(peer, metadata.get(b"x-forwarded-for"))

    def _counted(self, refusal: Refusal, metadata: Metadata, peer: str) -> Refusal:
        """Count a bad token. One that was once good counts by itself and not by address, because its holder
        must hear that it needs refreshing, whatever their neighbours send.
        """
        if self._limits and refusal.reason in _ONCE_GOOD:
            self._limits.bad_tokens.take(hash(metadata[b"authorization"]))
        elif self._limits:
            self._limits.bad_tokens.take(household(self._address(metadata, peer)))
        return refusal
