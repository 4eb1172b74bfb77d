"""One attempt at one call, over HTTP."""

import functools
from collections.abc import AsyncGenerator, Mapping
from typing import Any, TypeVar
from urllib.parse import urlsplit

import aiohttp
from google.protobuf.descriptor import Descriptor, MethodDescriptor
from google.protobuf.message import DecodeError, Message

from taheet_client.frames import CONTENT_TYPE, TRAILERS, BrokenFrame, FrameReader, frame, parse_trailers
from taheet_client.refusals import Code, Refused, refusal_in, unreachable
from taheet_proto.api.v1 import api_pb2

Response = TypeVar("Response", bound=Message)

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


class Transport:
    def __init__(self, url: str, http: aiohttp.ClientSession | None) -> None:
        self.url = server_url(url)
        self._http = http
        self._owns_http = http is None

    async def close(self) -> None:
        if self._owns_http and self._http:
            await self._http.close()

    async def exchange(
        self, request: Message, response_type: type[Response], headers: Mapping[str, str], silence: float
    ) -> AsyncGenerator[Response, None]:
        """Yield each response message; raise `Refused` unless the call ends with OK."""
        if self._http is None:
            # No cap on connections: streams would use it up and starve the calls.
            self._http = aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0))
        trailers: Mapping[str, str] | None = None
        try:
            async with self._http.post(
                self.url + _path(request.DESCRIPTOR),
                data=frame(request.SerializeToString()),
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
                            yield response_type.FromString(payload)
        except (BrokenFrame, DecodeError) as error:
            raise self._foreign(str(error)) from error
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
