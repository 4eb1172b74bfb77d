"""gRPC-web on one keep-alive connection, with as little work as it can take.

The generator shares its cores with the system under test, and a general HTTP client spends more on a move
than the servers do.
"""

import asyncio
import ssl
import time
from collections.abc import Callable
from typing import cast
from urllib.parse import urlsplit

import httptools

from taheet_client.frames import CONTENT_TYPE, TRAILERS, BrokenFrame, FrameReader, frame, parse_trailers
from taheet_client.refusals import refusal_in, unreachable
from taheet_client.socket_records import PATH

CONNECT_SECONDS = 10


class Server:
    """`address` is dialled in place of the URL's host, and `tls` replaces the machine's own trust."""

    def __init__(self, url: str, address: str = "", tls: ssl.SSLContext | None = None) -> None:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname or not url.isascii():
            raise ValueError("the URL must look like http://HOST:PORT or https://HOST")
        self.host = address or parts.hostname
        self.port = parts.port or (443 if parts.scheme == "https" else 80)
        self.tls = (tls or ssl.create_default_context()) if parts.scheme == "https" else None
        self.tls_name = parts.hostname if self.tls else None
        self.socket_url = (
            f"{parts.scheme.replace('http', 'ws')}://{parts.netloc}{parts.path.rstrip('/')}{PATH}"
        )
        self.prefix = parts.path.rstrip("/").encode()
        self.headers = f"host: {parts.netloc}\r\ncontent-type: {CONTENT_TYPE}\r\n".encode()


class Wire(asyncio.Protocol):
    """One call at a time. It connects when first used, and again after any failure."""

    def __init__(self, server: Server) -> None:
        self._server = server
        self._transport: asyncio.Transport | None = None
        self._ended: asyncio.Future[None] | None = None
        self._heard_at = 0.0

    async def call(
        self, path: bytes, headers: bytes, request: bytes, on_message: Callable[[bytes], object]
    ) -> None:
        """Returns when the call ends with OK, and raises Refused otherwise."""
        loop, server = asyncio.get_running_loop(), self._server
        if self._transport is None:
            try:
                async with asyncio.timeout(CONNECT_SECONDS):
                    await loop.create_connection(
                        lambda: self,
                        server.host,
                        server.port,
                        ssl=server.tls,
                        server_hostname=server.tls_name,
                    )
            except OSError as error:
                raise unreachable(f"cannot connect to {server.host}:{server.port}: {error!r}") from None
        if self._transport is None:
            raise unreachable("the connection was closed at once")
        self._on_message, self._status = on_message, b""
        self._ended, self._heard_at = loop.create_future(), time.monotonic()
        body = frame(request)
        self._transport.write(
            b"POST %b%b HTTP/1.1\r\n%b%bcontent-length: %d\r\n\r\n%b"
            % (server.prefix, path, server.headers, headers, len(body), body)
        )
        try:
            await self._ended
        except asyncio.CancelledError:
            self.close()
            raise
        finally:
            self._ended = None

    def close(self) -> None:
        if self._transport is not None:
            self._transport.abort()

    def close_if_silent_since(self, moment: float) -> None:
        if self._ended is not None and self._heard_at < moment:
            self.close()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._parser = httptools.HttpResponseParser(self)
        self._frames = FrameReader()

    def connection_lost(self, exc: Exception | None) -> None:
        self._transport = None
        self._end(unreachable("the connection was lost"))

    def data_received(self, data: bytes) -> None:
        self._heard_at = time.monotonic()
        try:
            self._parser.feed_data(data)
        except httptools.HttpParserError as error:
            cause = error.__context__
            ours = isinstance(cause, Exception) and not isinstance(cause, BrokenFrame)
            self._end(cast(Exception, cause) if ours else unreachable("the answer is not gRPC-web"))
            self.close()

    def on_body(self, body: bytes) -> None:
        for flag, payload in self._frames.feed(body):
            if flag == TRAILERS:
                self._status = payload
            elif self._ended is not None:
                self._on_message(payload)

    def on_message_complete(self) -> None:
        if self._status == b"grpc-status:0\r\n":
            self._end(None)
        elif self._status:
            self._end(refusal_in(parse_trailers(self._status)))
        else:
            self._end(unreachable(f"HTTP status {self._parser.get_status_code()} with no gRPC status"))

    def _end(self, error: Exception | None) -> None:
        if self._ended is None or self._ended.done():
            return
        if error is None:
            self._ended.set_result(None)
        else:
            self._ended.set_exception(error)
