"""One attempt at one call, over the socket or over gRPC-web."""

import asyncio
import functools
import time
from collections.abc import AsyncGenerator, Mapping
from contextlib import aclosing
from typing import Any, Literal, TypeAlias, TypeVar, get_args
from urllib.parse import urlsplit

import aiohttp
from google.protobuf.descriptor import Descriptor, MethodDescriptor
from google.protobuf.message import DecodeError, Message

from taheet_client import socket_records
from taheet_client.frames import CONTENT_TYPE, TRAILERS, BrokenFrame, FrameReader, frame, parse_trailers
from taheet_client.refusals import Code, Refused, refusal_in, unreachable
from taheet_client.socket import Socket
from taheet_proto.api.v1 import api_pb2

Response = TypeVar("Response", bound=Message)

#: `auto` opens a socket for the first stream, and uses gRPC-web while it has none.
TransportName: TypeAlias = Literal["auto", "socket", "grpc-web"]

VERSION = "0.2.0"
_OPEN_SECONDS = 3
_SOCKET_AGAIN_SECONDS = 60
# A longer request could be over a gateway's limit, which would close the socket and not just refuse the call.
_LONGEST_ON_SOCKET = 4096
# What a proxy answers while the gateway behind it is away.
_PROXY_FAILURES = (408, 429, 502, 503, 504)


def server_url(text: str) -> str:
    """Tidy an address as people type it: `localhost:8080/` becomes `http://localhost:8080`."""
    try:
        parts = urlsplit(text.strip() if "://" in text else f"http://{text.strip()}")
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or any(character.isspace() for character in parts.netloc):
        raise ValueError(f"{text!r} is not a server's address, such as http://localhost:8080")
    return f"{parts.scheme}://{parts.netloc}{parts.path.rstrip('/')}"


@functools.cache
def _method(request: Descriptor) -> MethodDescriptor:
    # Each RPC has a request message of its own, so the message names the RPC.
    for service in request.file.services_by_name.values():
        for method in service.methods:
            if method.input_type.full_name == request.full_name:
                return method
    raise TypeError(f"{request.full_name} is not the request of an RPC")


@functools.cache
def _path(request: Descriptor) -> str:
    method = _method(request)
    return f"/{method.containing_service.full_name}/{method.name}"


@functools.cache
def revokes_tokens(request: Descriptor) -> bool:
    options: Any = _method(request).GetOptions()
    return bool(options.Extensions[api_pb2.policy].revokes_tokens)


@functools.cache
def _needs_token(request: Descriptor) -> bool:
    options: Any = _method(request).GetOptions()
    return bool(options.Extensions[api_pb2.access] == api_pb2.ACCESS_PLAYER)


class Transport:
    def __init__(
        self,
        url: str,
        http: aiohttp.ClientSession | None,
        name: TransportName = "auto",
        version: str = VERSION,
    ) -> None:
        if name not in get_args(TransportName):
            raise ValueError(f"{name!r} is not one of the transports {', '.join(get_args(TransportName))}")
        self.url = server_url(url)
        self._name = name
        self._version = {"x-taheet-client-version": version}
        self._http = http
        self._owns_http = http is None
        self._socket: Socket | None = None
        # A socket that takes no more calls still finishes those it has.
        self._socket_tasks: set[asyncio.Task[None]] = set()
        self._opening = asyncio.Lock()
        self._no_socket_until = 0.0

    @property
    def has_socket(self) -> bool:
        return self._socket is not None and self._socket.usable

    async def close(self) -> None:
        for task in self._socket_tasks:
            task.cancel()
        await asyncio.gather(*self._socket_tasks, return_exceptions=True)
        if self._owns_http and self._http:
            await self._http.close()

    def renew(self, headers: Mapping[str, str]) -> None:
        """Give the socket a new token, so that its streams go on."""
        if self._socket and self._socket.usable:
            self._socket.set_headers({**self._version, **headers})

    async def exchange(
        self, request: Message, response_type: type[Response], headers: Mapping[str, str], silence: float
    ) -> AsyncGenerator[Response, None]:
        """Yield each response message; raise `Refused` unless the call ends with OK."""
        kind, body = request.DESCRIPTOR, request.SerializeToString()
        headers = {**self._version, **headers}
        if len(body) <= _LONGEST_ON_SOCKET and (socket := await self._socket_for(_method(kind), silence)):
            # A call that needs no token must not take it away from the streams.
            socket.set_headers(headers if _needs_token(kind) else {**socket.headers, **headers})
            replies = socket.exchange(_path(kind), body, silence)
        else:
            replies = self._post(_path(kind), body, headers, silence)
        try:
            async with aclosing(replies):
                async for reply in replies:
                    yield response_type.FromString(reply)
        except (BrokenFrame, DecodeError) as error:
            raise self._foreign(str(error)) from error

    def _session(self) -> aiohttp.ClientSession:
        if self._http is None:
            # No cap on connections: streams would use it up and starve the calls.
            self._http = aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0))
        return self._http

    async def _socket_for(self, method: MethodDescriptor, silence: float) -> Socket | None:
        if self._name == "socket" or (self._name == "auto" and method.server_streaming):
            async with self._opening:
                if not self.has_socket:
                    await self._open_socket(silence)
        return self._socket if self.has_socket else None

    async def _open_socket(self, silence: float) -> None:
        forced, old, self._socket = self._name == "socket", self._socket, None
        if old and not old.heard:  # Something on the way lets a socket open and then carries nothing.
            self._no_socket_until = time.monotonic() + _SOCKET_AGAIN_SECONDS
        if not forced and time.monotonic() < self._no_socket_until:
            return
        try:
            async with asyncio.timeout(silence if forced else _OPEN_SECONDS):
                connection = await self._session().ws_connect(
                    self.url + socket_records.PATH,
                    max_msg_size=64 << 20,
                    timeout=aiohttp.ClientWSTimeout(ws_close=0.2),
                )
        except (aiohttp.ClientError, OSError) as error:
            if forced:
                raise unreachable(f"cannot open a socket to {self.url}", sent=False) from error
            status = getattr(error, "status", None)
            if not isinstance(error, aiohttp.ClientConnectorError) and status not in _PROXY_FAILURES:
                self._no_socket_until = time.monotonic() + _SOCKET_AGAIN_SECONDS
            return
        self._socket = Socket(self.url, connection)
        self._socket_tasks.add(self._socket.task)
        self._socket.task.add_done_callback(self._socket_tasks.discard)

    async def _post(
        self, path: str, body: bytes, headers: Mapping[str, str], silence: float
    ) -> AsyncGenerator[bytes, None]:
        trailers: Mapping[str, str] | None = None
        try:
            async with self._session().post(
                self.url + path,
                data=frame(body),
                headers={"content-type": CONTENT_TYPE, "x-grpc-web": "1", **headers},
                timeout=aiohttp.ClientTimeout(sock_connect=min(silence, 5), sock_read=silence),
                allow_redirects=False,
            ) as reply:
                if "grpc-status" in reply.headers:
                    trailers = reply.headers
                elif reply.status in _PROXY_FAILURES:
                    raise unreachable(f"{self.url} answered HTTP {reply.status}")
                elif reply.status != 200 or not reply.content_type.startswith("application/grpc-web"):
                    raise self._foreign(f"it answered HTTP {reply.status} with {reply.content_type}")
                reader = FrameReader()
                async for chunk in reply.content.iter_any():
                    for flag, payload in reader.feed(chunk):
                        if flag == TRAILERS:
                            trailers = parse_trailers(payload)
                        else:
                            yield payload
        except aiohttp.ClientSSLError as error:
            raise Refused(Code.UNKNOWN, "TLS_FAILED", str(error)) from error
        except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError) as error:
            raise unreachable(f"cannot connect to {self.url}", sent=False) from error
        except aiohttp.ClientResponseError as error:
            raise self._foreign("its answer is not HTTP") from error
        except (aiohttp.ClientError, OSError) as error:
            if trailers is None:
                fault = "went silent" if isinstance(error, TimeoutError) else "broke the connection"
                raise unreachable(f"{self.url} {fault}") from error
        if trailers is None:
            raise unreachable(f"{self.url} ended its answer without a status")
        if refusal := refusal_in(trailers):
            raise refusal

    def _foreign(self, sign: str) -> Refused:
        return Refused(Code.UNKNOWN, "NOT_A_GATEWAY", f"{self.url} is not a TAHEET gateway: {sign}")
