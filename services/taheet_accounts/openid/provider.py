"""One provider, as its client sees it: the authorization code flow, with PKCE, a nonce and a state."""

import json
import logging
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlsplit

import aiohttp
from authlib.oauth2.auth import ClientAuth
from authlib.oauth2.rfc6749.parameters import prepare_grant_uri, prepare_token_request
from authlib.oauth2.rfc7636 import create_s256_code_challenge
from authlib.oidc.core import CodeIDToken
from joserfc import jwt
from joserfc.errors import JoseError
from joserfc.jwk import ECKey, KeySet
from joserfc.jws import JWSRegistry

from taheet_accounts.openid.config import ProviderConfig, is_secure
from taheet_accounts.refusals import Reason
from taheet_accounts.storage.hashes import digest
from taheet_platform.clock import Clock
from taheet_platform.refusals import Refusal

log = logging.getLogger(__name__)

REQUEST_SECONDS = 4
MAX_ANSWER_BYTES = 256 * 1024
MAX_RETURN_URL_LENGTH = 8192
CACHE_SECONDS = 3600
CLOCK_LEEWAY_SECONDS = 120
GOOGLE = "https://accounts.google.com"

# Never "none", and none that would take a public key for a shared secret.
_SIGNATURES = JWSRegistry(
    algorithms=[f"{family}{bits}" for family in ("RS", "PS", "ES") for bits in (256, 384, 512)],
    strict_check_header=False,
)
_ENDPOINTS = ("authorization_endpoint", "token_endpoint", "jwks_uri")
_CANCELLED = ("access_denied", "user_cancelled_authorize")


class Vouched(NamedTuple):
    """Whom the provider vouches for."""

    subject: str
    email: str
    email_verified: bool


@dataclass(frozen=True, slots=True)
class _Proofs:
    """They all follow from the secret that the browser keeps, so none is stored."""

    state: str
    nonce: str
    code_verifier: str

    @classmethod
    def of(cls, secret: str) -> "_Proofs":
        return cls(digest("state", secret), digest("nonce", secret), digest("verifier", secret))


class Provider:
    def __init__(self, config: ProviderConfig, public_url: str, clock: Clock) -> None:
        self.config = config
        # A path for each provider, so that one's answer cannot pass for another's.
        self._redirect_uri = f"{public_url}/account/return/{config.id}"
        self._clock = clock
        self._cache: dict[str, tuple[float, dict[str, Any]]] = {}

    async def authorization_url(self, secret: str) -> str:
        proofs, options = _Proofs.of(secret), {}
        if self.config.is_apple:
            # Apple gives an address only in a posted form, which the gateway turns into a fragment.
            options["response_mode"] = "form_post"
        elif self.config.issuer == GOOGLE:
            # Else someone with two Google accounts is never asked which.
            options["prompt"] = "select_account"
        return prepare_grant_uri(
            (await self._metadata())["authorization_endpoint"],
            self.config.client_id,
            "code",
            self._redirect_uri,
            "openid email",
            proofs.state,
            nonce=proofs.nonce,
            code_challenge=create_s256_code_challenge(proofs.code_verifier),
            code_challenge_method="S256",
            **options,
        )

    async def vouch(self, secret: str, return_url: str) -> Vouched:
        proofs = _Proofs.of(secret)
        tokens = await self._exchange(self._code_in(return_url, proofs), proofs)
        claims = await self._claims(tokens, proofs)
        subject, email = claims["sub"], claims.get("email")
        if not (isinstance(subject, str) and 0 < len(subject) <= 255 and subject.isprintable()):
            raise self._failure(Reason.PROVIDER_REFUSED, "the ID token's subject is not usable")
        # Apple sends the word.
        verified = claims.get("email_verified") in (True, "true")
        return Vouched(subject, email if isinstance(email, str) else "", verified)

    def _code_in(self, return_url: str, proofs: _Proofs) -> str:
        try:
            url = urlsplit(return_url[:MAX_RETURN_URL_LENGTH])
        except ValueError:
            raise Refusal(Reason.PROVIDER_VISIT_INVALID) from None
        answer = dict(parse_qsl(url.fragment) + parse_qsl(url.query))
        if url.path != urlsplit(self._redirect_uri).path:
            raise Refusal(Reason.PROVIDER_VISIT_INVALID)
        if answer.get("error") in _CANCELLED:
            raise Refusal(Reason.PROVIDER_CANCELLED)
        if answer.get("state") != proofs.state or answer.get("iss", self.config.issuer) != self.config.issuer:
            raise Refusal(Reason.PROVIDER_VISIT_INVALID)
        if "code" not in answer:
            raise self._failure(Reason.PROVIDER_REFUSED, f"it answered {answer.get('error', '')[:60]!r}")
        return answer["code"]

    async def _exchange(self, code: str, proofs: _Proofs) -> dict[str, Any]:
        metadata = await self._metadata()
        methods = metadata.get("token_endpoint_auth_methods_supported") or ["client_secret_basic"]
        post = self.config.is_apple or "client_secret_basic" not in methods
        client = ClientAuth(
            self.config.client_id,
            self._client_secret(),
            "client_secret_post" if post else "client_secret_basic",
        )
        form = prepare_token_request(
            "authorization_code",
            redirect_uri=self._redirect_uri,
            code=code,
            code_verifier=proofs.code_verifier,
        )
        form_type = {"Content-Type": "application/x-www-form-urlencoded"}
        url, headers, form = client.prepare("POST", metadata["token_endpoint"], form_type, form)
        status, tokens = await self._request("POST", url, headers=headers, data=form)
        if status != 200 or not isinstance(tokens.get("id_token"), str):
            raise self._failure(
                Reason.PROVIDER_REFUSED, f"no ID token: {status} {str(tokens.get('error'))[:60]!r}"
            )
        return tokens

    def _client_secret(self) -> str:
        config = self.config
        if not config.is_apple:
            return config.client_secret.get_secret_value()
        now = self._clock.now_ms() // 1000
        claims = {
            "iss": config.team_id,
            "sub": config.client_id,
            "aud": config.issuer,
            "iat": now,
            "exp": now + 300,
        }
        key = ECKey.import_key(config.private_key.get_secret_value())
        return jwt.encode({"alg": "ES256", "kid": config.key_id}, claims, key)

    async def _claims(self, tokens: dict[str, Any], proofs: _Proofs) -> dict[str, Any]:
        issuer, client_id = self.config.issuer, self.config.client_id
        # Google documents both forms.
        issuers = [issuer, issuer.removeprefix("https://")] if issuer == GOOGLE else [issuer]
        try:
            token = await self._verified(tokens["id_token"])
            claims = CodeIDToken(
                token.claims,
                token.header,
                {
                    "iss": {"essential": True, "values": issuers},
                    "aud": {"essential": True, "value": client_id},
                },
                {"client_id": client_id, "nonce": proofs.nonce, "access_token": tokens.get("access_token")},
            )
            claims.validate(self._clock.now_ms() // 1000, CLOCK_LEEWAY_SECONDS)
        except (JoseError, ValueError, KeyError) as error:
            raise self._failure(Reason.PROVIDER_REFUSED, f"the ID token failed a check: {error}") from None
        return claims

    async def _verified(self, id_token: str) -> jwt.Token:
        url = (await self._metadata())["jwks_uri"]

        async def decode() -> jwt.Token:
            keys: Any = await self._document(url)
            return jwt.decode(id_token, KeySet.import_key_set(keys), registry=_SIGNATURES)

        if url in self._cache:
            with suppress(JoseError):
                return await decode()
            # The provider may have a new key.
            self._cache.pop(url, None)
        return await decode()

    async def _metadata(self) -> dict[str, Any]:
        url = f"{self.config.issuer.rstrip('/')}/.well-known/openid-configuration"
        metadata = await self._document(url)
        if metadata.get("issuer") != self.config.issuer:
            cause = f"it calls itself {metadata.get('issuer')!r}, which is not the issuer that is set"
        elif not all(is_secure(str(metadata.get(name))) for name in _ENDPOINTS):
            cause = "its discovery document lacks an https endpoint"
        else:
            return metadata
        self._cache.pop(url, None)
        raise self._failure(Reason.PROVIDER_UNAVAILABLE, cause)

    async def _document(self, url: str) -> dict[str, Any]:
        if url not in self._cache or self._cache[url][0] <= self._clock.monotonic():
            status, document = await self._request("GET", url)
            if status != 200:
                raise self._failure(Reason.PROVIDER_UNAVAILABLE, f"{url} answered {status}")
            self._cache[url] = self._clock.monotonic() + CACHE_SECONDS, document
        return self._cache[url][1]

    async def _request(self, method: str, url: str, **options: Any) -> tuple[int, dict[str, Any]]:
        timeout, body = aiohttp.ClientTimeout(REQUEST_SECONDS), b""
        try:
            async with aiohttp.request(
                method, url, timeout=timeout, allow_redirects=False, **options
            ) as response:
                while len(body) <= MAX_ANSWER_BYTES and (piece := await response.content.readany()):
                    body += piece
            answer = json.loads(body)
        except (aiohttp.ClientError, TimeoutError, ValueError) as error:
            raise self._failure(
                Reason.PROVIDER_UNAVAILABLE, f"{url}: {type(error).__name__} {error}"
            ) from None
        if response.status >= 500 or not isinstance(answer, dict):
            raise self._failure(Reason.PROVIDER_UNAVAILABLE, f"{url} answered {response.status}")
        return response.status, answer

    def _failure(self, reason: Reason, cause: str) -> Refusal:
        """The cause is for operators, because it is nearly always the set-up's."""
        log.warning("provider failed", extra={"provider": self.config.id, "cause": cause})
        return Refusal(reason)
