"""A push service on loopback that decrypts as a browser does, written from RFC 8291 and RFC 8292 alone."""

import base64
import hmac
import json
import os
import time
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

import jwt
from aiohttp import web
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from tests.support.waiting import eventually


def encoded(data):
    return base64.urlsafe_b64encode(data).rstrip(b"=").decode()


def point(data):
    return ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), data)


def sha256_mac(key, data):
    return hmac.digest(key, data, "sha256")


@dataclass
class Browser:
    endpoint: str
    key: object = field(default_factory=lambda: ec.generate_private_key(ec.SECP256R1()))
    auth: bytes = field(default_factory=lambda: os.urandom(16))
    #: The status and headers for the next requests; 201 after them.
    answers: list = field(default_factory=list)
    #: Every request as (time, headers, VAPID key, claims), and the pushes that were taken.
    requests: list = field(default_factory=list)
    pushes: list = field(default_factory=list)

    @property
    def public(self):
        return self.key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)

    @property
    def subscription(self):
        return self.endpoint, encoded(self.public), encoded(self.auth)

    @property
    def kinds(self):
        return [push["kind"] for push in self.pushes]

    async def push(self, kind):
        return await eventually(lambda: next((p for p in self.pushes if p["kind"] == kind), None), kind)

    def decrypt(self, body):
        salt, sender, record = body[:16], body[21 : 21 + body[20]], body[21 + body[20] :]
        shared = sha256_mac(self.auth, self.key.exchange(ec.ECDH(), point(sender)))
        secret = sha256_mac(salt, sha256_mac(shared, b"WebPush: info\0" + self.public + sender + b"\1"))
        key = sha256_mac(secret, b"Content-Encoding: aes128gcm\0\1")[:16]
        nonce = sha256_mac(secret, b"Content-Encoding: nonce\0\1")[:12]
        plain = AESGCM(key).decrypt(nonce, record, None).rstrip(b"\0")
        assert plain.endswith(b"\2") and len(body) <= 4096
        return json.loads(plain[:-1])


class Receiver:
    def __init__(self, port):
        self.port, self.origin = port, f"http://127.0.0.1:{port}"
        self._browsers = {}

    def browser(self):
        name = os.urandom(8).hex()
        self._browsers[name] = Browser(f"{self.origin}/push/{name}")
        return self._browsers[name]

    @asynccontextmanager
    async def running(self):
        app = web.Application()
        app.router.add_route("*", "/push/{name}", self._take)
        await (runner := web.AppRunner(app)).setup()
        try:
            await web.TCPSite(runner, "127.0.0.1", self.port).start()
            yield self
        finally:
            await runner.cleanup()

    async def _take(self, request):
        if (browser := self._browsers.get(request.match_info["name"])) is None:
            return web.Response(status=404)
        body, vapid = await request.read(), request.headers.get("Authorization", "").removeprefix("vapid ")
        browser.requests.append([time.monotonic(), request.headers])
        parts = dict(part.strip().split("=", 1) for part in vapid.split(","))
        signer = point(base64.urlsafe_b64decode(parts["k"] + "=="))
        claims = jwt.decode(parts["t"], signer, ["ES256"], audience=self.origin)
        browser.requests[-1] += [parts["k"], claims]
        status, headers = browser.answers.pop(0) if browser.answers else (201, {})
        if status == 201:
            browser.pushes.append(browser.decrypt(body))
        return web.Response(status=status, headers=headers)
