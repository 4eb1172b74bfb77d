"""Sorts the requests on a port: calls, sockets, CORS preflights, probes and the web client's pages."""

import asyncio
from http import HTTPStatus

from taheet_client import socket_records
from taheet_gateway.routing.dispatch import Dispatcher
from taheet_gateway.routing.readiness import Readiness
from taheet_gateway.transports import connect, sign_in_return
from taheet_gateway.transports.cors import PREFLIGHT_HEADERS, Origins
from taheet_gateway.transports.grpc_web import MEDIA_TYPES, GrpcWeb
from taheet_gateway.transports.http.connection import ALLOW, Connection
from taheet_gateway.transports.http.requests import Request
from taheet_gateway.transports.socket.sockets import Sockets
from taheet_gateway.transports.web_client import WebClient

DESCRIPTORS_PATH = b"/descriptors.binpb"

_SOCKET_PATH = socket_records.PATH.encode()
_CONNECT_TYPES = {*connect.UNARY_TYPES, *connect.STREAM_TYPES}
_HOW_TO_CALL = (
    "A call is a POST in the Connect protocol (application/json, application/proto, or for a stream "
    "application/connect+json or +proto) or in gRPC-web (application/grpc-web+proto or grpc-web-text)."
)


class Front:
    def __init__(
        self,
        dispatcher: Dispatcher,
        max_message_bytes: int,
        origins: Origins,
        readiness: Readiness,
        web_client: WebClient,
        descriptors: bytes,
        sockets: Sockets | None = None,
    ) -> None:
        self._routes = dispatcher.routes
        self._grpc_web = GrpcWeb(dispatcher, max_message_bytes)
        self._connect = connect.Connect(dispatcher, max_message_bytes)
        self._sockets = sockets
        self._origins = origins
        self._readiness = readiness
        self._web_client = web_client
        self._descriptors = descriptors
        self._probes: set[asyncio.Task[None]] = set()

    def handle(self, connection: Connection, request: Request) -> None:
        headers = request.headers
        cors_headers = self._origins.headers(headers.get(b"origin"))
        if request.method == b"POST":
            content_type = headers.get(b"content-type", b"")
            kind = MEDIA_TYPES.get(content_type) or MEDIA_TYPES.get(request.media_type)
            if not kind and request.media_type in _CONNECT_TYPES:
                self._connect.handle(connection, request, cors_headers)
            elif b"content-encoding" in headers and headers[b"content-encoding"].lower() != b"identity":
                connection.respond_text(
                    HTTPStatus.UNSUPPORTED_MEDIA_TYPE,
                    "A request's body must not be compressed.",
                    cors_headers + b"accept-encoding: identity\r\n",
                )
            elif kind:
                self._grpc_web.handle(connection, request, kind, cors_headers)
            elif sign_in_return.is_form_for_it(request):
                sign_in_return.redirect(connection, request)
            else:
                connection.respond_text(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, _HOW_TO_CALL, cors_headers)
        elif request.method == b"OPTIONS":
            self._options(connection, request, cors_headers)
        elif request.path in self._routes:
            connection.respond_text(HTTPStatus.METHOD_NOT_ALLOWED, _HOW_TO_CALL, b"allow: OPTIONS, POST\r\n")
        elif request.method in (b"GET", b"HEAD"):
            self._get(connection, request, cors_headers)
        else:
            connection.respond_text(HTTPStatus.METHOD_NOT_ALLOWED, _HOW_TO_CALL, ALLOW)

    def _options(self, connection: Connection, request: Request, cors_headers: bytes) -> None:
        if cors_headers:
            connection.respond_page(HTTPStatus.OK, cors_headers + PREFLIGHT_HEADERS)
        elif b"origin" in request.headers:
            connection.respond_text(HTTPStatus.FORBIDDEN, "This origin is not in TAHEET_CORS_ORIGINS.")
        else:
            connection.respond_page(HTTPStatus.OK, ALLOW)

    def _get(self, connection: Connection, request: Request, cors_headers: bytes) -> None:
        if request.path == b"/livez":
            connection.respond_text(HTTPStatus.OK, "ok")
        elif request.path == b"/readyz":
            probe = asyncio.create_task(self._answer_probe(connection))
            self._probes.add(probe)
            probe.add_done_callback(self._probes.discard)
        elif request.path == _SOCKET_PATH and self._sockets:
            self._sockets.open(connection, request)
        elif request.path == DESCRIPTORS_PATH:
            headers = b"content-type: application/proto\r\ncache-control: no-cache\r\n" + cors_headers
            connection.respond_page(HTTPStatus.OK, headers, self._descriptors)
        else:
            self._web_client.serve(connection, request)

    async def _answer_probe(self, connection: Connection) -> None:
        problems = await self._readiness.problems.fresh()
        status = HTTPStatus.SERVICE_UNAVAILABLE if problems else HTTPStatus.OK
        connection.respond_text(status, "\n".join(problems) or "ok")
