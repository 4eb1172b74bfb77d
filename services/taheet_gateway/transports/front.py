"""Sorts the requests on a port: calls, CORS preflights, probes and the web client's pages."""

import asyncio
from http import HTTPStatus

from taheet_gateway.routing.readiness import Readiness
from taheet_gateway.transports import sign_in_return
from taheet_gateway.transports.cors import PREFLIGHT_HEADERS, Origins
from taheet_gateway.transports.grpc_web import MEDIA_TYPES, GrpcWeb
from taheet_gateway.transports.http.connection import ALLOW, Connection
from taheet_gateway.transports.http.requests import Request
from taheet_gateway.transports.web_client import WebClient

_HOW_TO_CALL = (
    "Calls are gRPC-web: POST with the content type application/grpc-web+proto or application/grpc-web-text."
)


class Front:
    def __init__(self, calls: GrpcWeb, origins: Origins, readiness: Readiness, web_client: WebClient) -> None:
        self._calls = calls
        self._origins = origins
        self._readiness = readiness
        self._web_client = web_client
        self._probes: set[asyncio.Task[None]] = set()

    def handle(self, connection: Connection, request: Request) -> None:
        headers = request.headers
        cors_headers = self._origins.headers(headers.get(b"origin"))
        if request.method == b"POST":
            content_type = headers.get(b"content-type", b"")
            kind = MEDIA_TYPES.get(content_type) or MEDIA_TYPES.get(request.media_type)
            if b"content-encoding" in headers and headers[b"content-encoding"].lower() != b"identity":
                connection.respond_text(
                    HTTPStatus.UNSUPPORTED_MEDIA_TYPE,
                    "A request's body must not be compressed.",
                    cors_headers + b"accept-encoding: identity\r\n",
                )
            elif kind:
                self._calls.handle(connection, request, kind, cors_headers)
            elif sign_in_return.is_form_for_it(request):
                sign_in_return.redirect(connection, request)
            else:
                connection.respond_text(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, _HOW_TO_CALL, cors_headers)
        elif request.method == b"OPTIONS":
            self._options(connection, request, cors_headers)
        elif request.path in self._calls.routes:
            connection.respond_text(HTTPStatus.METHOD_NOT_ALLOWED, _HOW_TO_CALL, b"allow: OPTIONS, POST\r\n")
        elif request.method in (b"GET", b"HEAD"):
            self._get(connection, request)
        else:
            connection.respond_text(HTTPStatus.METHOD_NOT_ALLOWED, _HOW_TO_CALL, ALLOW)

    def _options(self, connection: Connection, request: Request, cors_headers: bytes) -> None:
        if cors_headers:
            connection.respond_page(HTTPStatus.OK, cors_headers + PREFLIGHT_HEADERS)
        elif b"origin" in request.headers:
            connection.respond_text(HTTPStatus.FORBIDDEN, "This origin is not in TAHEET_CORS_ORIGINS.")
        else:
            connection.respond_page(HTTPStatus.OK, ALLOW)

    def _get(self, connection: Connection, request: Request) -> None:
        if request.path == b"/livez":
            connection.respond_text(HTTPStatus.OK, "ok")
        elif request.path == b"/readyz":
            probe = asyncio.create_task(self._answer_probe(connection))
            self._probes.add(probe)
            probe.add_done_callback(self._probes.discard)
        else:
            self._web_client.serve(connection, request)

    async def _answer_probe(self, connection: Connection) -> None:
        problems = await self._readiness.problems.fresh()
        status = HTTPStatus.SERVICE_UNAVAILABLE if problems else HTTPStatus.OK
        connection.respond_text(status, "\n".join(problems) or "ok")
