"""Checking access tokens without asking accounts, from the keys and revocations that it last gave."""

from collections import OrderedDict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache

import jwt
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from jwt.types import Options

from taheet_gateway.lookup import SharedLookup
from taheet_platform.clock import Clock
from taheet_platform.peers import Peer
from taheet_platform.refusals import Common, Refusal
from taheet_proto.accounts.v1.internal_pb2 import GetTokenRulesRequest
from taheet_proto.accounts.v1.internal_pb2_grpc import AccountInternalServiceStub

ISSUER = "taheet"
POLL_SECONDS = 2
MAX_CACHED = 50_000
# PyJWT would read the machine's clock; `check` reads the service's.
_NO_TIMES: Options = {"verify_exp": False, "verify_iat": False}


@dataclass(frozen=True, slots=True)
class Identity:
    """What a token with a good signature says."""

    player_id: str
    display_name: str
    registered: bool
    load_test: bool
    generation: int
    session_id: str
    expires_at_ms: float
    key_id: str


class UnknownKey(Exception):
    """The token may be from a key that was made since the last poll."""


@lru_cache(maxsize=16)
def _key_id_in(header: bytes) -> str:
    """All the tokens of one key have the same header."""
    key_id: str = jwt.get_unverified_header(header + b"..")["kid"]
    return key_id


class Tokens:
    def __init__(
        self, accounts: Peer, clock: Clock, on_change: Callable[[Iterable[str] | None], None]
    ) -> None:
        """`on_change` gets the players whose tokens may have become bad, or None if anyone's may have."""
        self.rules = SharedLookup(self._poll, gap=0.1)
        self._accounts = accounts
        self._now_ms = clock.now_ms
        self._get_rules = AccountInternalServiceStub(accounts.channel).GetTokenRules
        self._on_change = on_change
        self._cursor = 0
        self._keys: dict[str, Ed25519PublicKey] = {}
        self._withdrawn_keys: set[str] = set()
        # By player, oldest first: the lowest good generation, and when to forget that.
        self._revocations: OrderedDict[str, tuple[int, int]] = OrderedDict()
        # When to forget each signed-out device, oldest first.
        self._ended_sessions: OrderedDict[str, int] = OrderedDict()
        # A signature costs more to check than all the rest of a move, so it is checked once.
        self._verified: OrderedDict[bytes, Identity] = OrderedDict()

    @property
    def loaded(self) -> bool:
        return bool(self._keys)

    def identify(self, authorization: bytes | None) -> Identity:
        """The holder of a token that is well signed and has not expired. It may have been revoked."""
        if not authorization:
            raise Refusal(Common.TOKEN_MISSING)
        identity = self._verified.get(authorization) or self._verify(authorization)
        self._refuse_if_expired(identity)
        return identity

    def is_revoked(self, identity: Identity) -> bool:
        revocation = self._revocations.get(identity.player_id)
        if revocation and identity.generation < revocation[0]:
            return True
        return identity.session_id in self._ended_sessions

    def check(self, identity: Identity) -> None:
        """Refuse a token that was once good and no longer is."""
        self._refuse_if_expired(identity)
        if self.is_revoked(identity):
            raise Refusal(Common.TOKEN_REVOKED)

    def _refuse_if_expired(self, identity: Identity) -> None:
        if identity.expires_at_ms <= self._now_ms() or identity.key_id not in self._keys:
            raise Refusal(Common.TOKEN_EXPIRED)

    def _verify(self, authorization: bytes) -> Identity:
        scheme, _, token = authorization.strip().partition(b" ")
        if scheme.lower() != b"bearer":
            raise Refusal(Common.TOKEN_INVALID, "The authorization header must be `Bearer TOKEN`.")
        try:
            key_id = _key_id_in(token.strip().partition(b".")[0])
            if key_id in self._withdrawn_keys:
                raise Refusal(Common.TOKEN_EXPIRED)
            if key_id not in self._keys:
                raise UnknownKey
            claims = jwt.decode(
                token.strip(), self._keys[key_id], ["EdDSA"], issuer=ISSUER, options=_NO_TIMES
            )
            identity = Identity(
                claims["sub"],
                claims["name"],
                claims["registered"],
                claims["load_test"],
                claims["generation"],
                claims.get("sid", ""),
                claims["exp"] * 1000,
                key_id,
            )
        except (jwt.PyJWTError, KeyError, RecursionError):
            raise Refusal(Common.TOKEN_INVALID) from None
        self._verified[authorization] = identity
        if len(self._verified) > MAX_CACHED:
            self._verified.popitem(last=False)
        return identity

    async def _poll(self) -> None:
        rules = await self._accounts.call(self._get_rules, GetTokenRulesRequest(cursor=self._cursor))
        self._cursor = rules.cursor
        keys = {key.key_id: Ed25519PublicKey.from_public_bytes(key.ed25519) for key in rules.keys}
        lost_a_key = not self._keys.keys() <= keys.keys()
        self._keys, self._withdrawn_keys = keys, set(rules.withdrawn_key_ids)
        for revocation in rules.revocations:
            self._revocations[revocation.player_id] = revocation.generation, revocation.forget_at_ms
            self._revocations.move_to_end(revocation.player_id)
        for ended in rules.session_revocations:
            self._ended_sessions[ended.session_id] = ended.forget_at_ms
        players = {each.player_id for each in rules.revocations}
        players.update(each.player_id for each in rules.session_revocations)
        self._on_change(None if lost_a_key else players)
        self._forget_old()

    def _forget_old(self) -> None:
        now = self._now_ms()
        while self._revocations and next(iter(self._revocations.values()))[1] < now:
            self._revocations.popitem(last=False)
        while self._ended_sessions and next(iter(self._ended_sessions.values())) < now:
            self._ended_sessions.popitem(last=False)
        while self._verified and next(iter(self._verified.values())).expires_at_ms < now:
            self._verified.popitem(last=False)
