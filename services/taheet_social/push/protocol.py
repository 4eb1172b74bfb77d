"""Web Push on the wire: RFC 8030, with RFC 8291's encryption and RFC 8292's VAPID by the `webpush` library.

Its imports are slow, so the module is loaded only once a player asks about push.
"""

import base64
import hashlib
from datetime import UTC
from email.utils import parsedate_to_datetime
from types import SimpleNamespace
from typing import Literal, NamedTuple, cast

import aiohttp
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec
from pydantic import AnyHttpUrl
from webpush import WebPush
from webpush.types import WebPushSubscription
from webpush.vapid import VAPID
from yarl import URL

from taheet_platform.clock import Clock
from taheet_platform.refusals import invalid

TIMEOUT_SECONDS = 10
#: Apple asks that a token be renewed no more often than hourly. One is good for twelve hours.
TOKEN_MS = 2 * 3_600_000


class Answer(NamedTuple):
    #: "gone" says that the subscription has ended.
    outcome: Literal["sent", "gone", "deferred", "refused"]
    cause: str = ""
    #: From `Retry-After`.
    wait_ms: int = 0


def new_private_key() -> str:
    return VAPID.generate_keys()[0].decode()


def _decoded(text: str) -> bytes:
    bare = text.strip().rstrip("=")
    try:
        return base64.b64decode(bare + "=" * (-len(bare) % 4), b"-_", validate=True)
    except ValueError:
        return b""


class PushClient:
    def __init__(self, private_key: str, contact: str, clock: Clock) -> None:
        """Raises ValueError."""
        try:
            key = serialization.load_pem_private_key(private_key.encode(), None)
        except (ValueError, TypeError, UnsupportedAlgorithm):
            key = None
        if not (isinstance(key, ec.EllipticCurvePrivateKey) and isinstance(key.curve, ec.SECP256R1)):
            raise ValueError("it is not an unencrypted P-256 private key in PEM")
        public = key.public_key().public_bytes(
            serialization.Encoding.PEM, serialization.PublicFormat.SubjectPublicKeyInfo
        )
        self.public_key = VAPID.get_application_server_key(key.public_key())
        self._library = WebPush(private_key.encode(), public, subscriber=contact)
        self._clock = clock
        self._tokens: dict[tuple[str, str, int], str] = {}
        self._http: aiohttp.ClientSession | None = None

    @staticmethod
    def checked_keys(p256dh: str, auth: str) -> tuple[str, str]:
        """A subscription's keys in base64url, whichever base64 they came in."""
        point, secret = _decoded(p256dh), _decoded(auth)
        try:
            ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point if len(point) == 65 else b"")
        except ValueError:
            raise invalid("p256dh", "must be an uncompressed P-256 point in base64url") from None
        if len(secret) != 16:
            raise invalid("auth", "must be 16 bytes in base64url")
        return base64.urlsafe_b64encode(point).decode(), base64.urlsafe_b64encode(secret).decode()

    async def send(
        self, endpoint: str, p256dh: str, auth: str, payload: bytes, *, tag: str, ttl: int, urgent: bool
    ) -> Answer:
        try:
            url = URL(endpoint, encoded=True)
            keys = {"p256dh": p256dh, "auth": auth}
            subscription = WebPushSubscription.model_validate({"endpoint": endpoint, "keys": keys})
        except ValueError:
            return Answer("gone", "not a URL")
        message = self._library.get(payload, subscription)
        headers = {
            "Authorization": self._token_for(url),
            "Content-Encoding": message.headers["content-encoding"],
            "Content-Type": "application/octet-stream",
            "TTL": str(ttl),
            "Urgency": "high" if urgent else "normal",
            # A push service keeps only the last of a topic for a device that is away. It can read topics.
            "Topic": hashlib.sha256(f"{auth} {tag}".encode()).hexdigest()[:32],
        }
        self._http = self._http or aiohttp.ClientSession(
            timeout=aiohttp.ClientTimeout(TIMEOUT_SECONDS), cookie_jar=aiohttp.DummyCookieJar()
        )
        try:
            async with self._http.post(
                url, data=message.encrypted, headers=headers, allow_redirects=False
            ) as response:
                return self._answer(response.status, response.headers.get("Retry-After", ""))
        except (aiohttp.ClientError, TimeoutError) as error:
            # Its text may hold the endpoint, which is a secret.
            return Answer("deferred", type(error).__name__)

    async def close(self) -> None:
        if self._http:
            await self._http.close()

    def _token_for(self, url: URL) -> str:
        scheme, host = url.scheme.lower(), str(url.host_port_subcomponent).lower()
        key = scheme, host, self._clock.now_ms() // TOKEN_MS
        if key not in self._tokens:
            # The audience is the whole origin, and the library would leave a port out of it.
            origin, library = cast(AnyHttpUrl, SimpleNamespace(scheme=scheme, host=host)), self._library
            token = library.vapid.get_authorization_header(origin, library.subscriber, library.expiration)
            self._tokens = dict([*[*self._tokens.items()][-100:], (key, token)])
        return self._tokens[key]

    def _answer(self, status: int, retry_after: str) -> Answer:
        if 200 <= status < 300:
            return Answer("sent")
        if status in (404, 410):
            return Answer("gone")
        if status in (408, 429) or status >= 500:
            return Answer("deferred", f"HTTP {status}", wait_ms(retry_after, self._clock.now_ms()))
        return Answer("refused", f"HTTP {status}")


def wait_ms(retry_after: str, now_ms: int) -> int:
    """`Retry-After` is seconds or a date. A wait is at most a day, and 0 if it cannot be read."""
    try:
        if retry_after.strip().isdigit():
            wait = int(retry_after) * 1000
        else:
            date = parsedate_to_datetime(retry_after)
            wait = round(date.replace(tzinfo=date.tzinfo or UTC).timestamp() * 1000) - now_ms
    except (ValueError, OverflowError):
        return 0
    return max(0, min(wait, 86_400_000))
