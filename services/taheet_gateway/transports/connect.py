"""Calls in the Connect protocol, with JSON or binary messages."""

import asyncio
import base64
import re
from collections.abc import Awaitable, Callable
from http import HTTPStatus
from typing import Any, TypeAlias

from google.protobuf import json_format, message_factory
from google.rpc import error_details_pb2, status_pb2

from taheet_gateway.policy.refusals import malformed, too_large
from taheet_gateway.policy.routes import Route
from taheet_gateway.routing.dispatch import Dispatcher
from taheet_gateway.transports import grpc_frames, json_messages
from taheet_gateway.transports.grpc_frames import frame
from taheet_gateway.transports.http.connection import Connection
from taheet_gateway.transports.http.requests import Request
from taheet_gateway.transports.http_call import STREAM_HEADERS, HttpCall, route_of
from taheet_platform.refusals import Common, Refusal, Status

Work: TypeAlias = Awaitable[None]

UNARY_TYPES = (b"application/json", b"application/proto")
STREAM_TYPES = (b"application/connect+json", b"application/connect+proto")

_END_OF_STREAM = 0x02
_TIMEOUT = re.compile(rb"[0-9]{1,10}")
_HTTP_STATUS = {
    Status.CANCELLED: b"499 Client Closed Request",
    Status.INVALID_ARGUMENT: b"400 Bad Request",
    Status.DEADLINE_EXCEEDED: b"504 Gateway Timeout",
    Status.NOT_FOUND: b"404 Not Found",
    Status.ALREADY_EXISTS: b"409 Conflict",
    Status.PERMISSION_DENIED: b"403 Forbidden",
    Status.RESOURCE_EXHAUSTED: b"429 Too Many Requests",
    Status.FAILED_PRECONDITION: b"400 Bad Request",
    Status.ABORTED: b"409 Conflict",
    Status.OUT_OF_RANGE: b"400 Bad Request",
    Status.UNIMPLEMENTED: b"501 Not Implemented",
    Status.UNAVAILABLE: b"503 Service Unavailable",
    Status.UNAUTHENTICATED: b"401 Unauthorized\r\nwww-authenticate: Bearer",
}
_HEAD = b"HTTP/1.1 %b\r\ncontent-type: %b\r\nx-content-type-options: nosniff\r\n%b"


class ConnectCall(HttpCall):
    __slots__ = ("_cors_headers", "_enveloped", "_in_turn", "_json")

    def __init__(
        self,
        connection: Connection,
        route: Route | None,
        media_type: bytes,
        cors_headers: bytes,
        in_turn: Callable[[Work], None],
    ) -> None:
        HttpCall.__init__(self, connection, route, _HEAD % (b"200 OK", media_type, cors_headers))
        self._cors_headers = cors_headers
        self._in_turn = in_turn
        self._enveloped = media_type in STREAM_TYPES
        self._json = media_type.endswith(b"json")

    def decode(self, request: bytes) -> bytes:
        if not self._json or not request:
            return request
        assert self.route is not None
        message = message_factory.GetMessageClass(self.route.method.input_type)()
        json_messages.parse(request, message)
        return message.SerializeToString()

    def _parse(self, response: bytes) -> Any:
        assert self.route is not None
        return message_factory.GetMessageClass(self.route.method.output_type).FromString(response)

    def _encode(self, response: bytes) -> bytes:
        return (
            json_messages.line(json_format.MessageToDict(self._parse(response))) if self._json else response
        )

    def _write_response(self, message: bytes) -> None:
        if self._json and len(message) > json_messages.PIECE_BYTES:
            self._in_turn(self._write_long_json(message))
        else:
            self._connection.respond(self._head, self._encode(message))

    async def _write_long_json(self, message: bytes) -> None:
        if not self._connection.transport.is_closing():
            converted = await json_messages.in_pieces(self._parse(message))
            self._connection.respond(self._head, json_messages.line(converted))

    def _write_refusal(self, refusal: Refusal) -> None:
        if self._enveloped:
            self._connection.respond(self._head + b"connect-accept-encoding: identity\r\n", _end(refusal))
            return
        status = _HTTP_STATUS.get(refusal.status, b"500 Internal Server Error")
        headers = self._cors_headers + b"accept-encoding: identity\r\ncache-control: no-store\r\n"
        self._connection.respond(
            _HEAD % (status, b"application/json", headers), json_messages.line(_error(refusal))
        )

    def _write_stream_start(self) -> None:
        self._connection.start_stream(self._head + STREAM_HEADERS)

    def _write_stream_message(self, message: bytes) -> None:
        self._connection.write_stream(frame(self._encode(message)))

    def _write_stream_end(self, refusal: Refusal | None) -> None:
        self._connection.end_stream(_end(refusal))


class Connect:
    def __init__(self, dispatcher: Dispatcher, max_message_bytes: int) -> None:
        self._dispatcher = dispatcher
        self._max_bytes = max_message_bytes
        self._turn = asyncio.Lock()
        self._waiting: set[asyncio.Task[None]] = set()

    def handle(self, connection: Connection, request: Request, cors_headers: bytes) -> None:
        route, media_type = route_of(request, self._dispatcher.routes), request.media_type
        if route and media_type not in (fitting := STREAM_TYPES if route.streams else UNARY_TYPES):
            kind = "a stream, whose request has a five-byte prefix" if route.streams else "a unary call"
            text = f"This is {kind}. Its content type is {b' or '.join(fitting).decode()}."
            headers = cors_headers + b"accept-post: %b\r\n" % b", ".join(fitting)
            connection.respond_text(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, text, headers)
            return
        call = ConnectCall(connection, route, media_type, cors_headers, self._in_turn)
        try:
            if route is None:
                raise Refusal(Common.UNKNOWN_METHOD)
            message = self._read(request, enveloped=route.streams)
            self._dispatcher.start(call, message, request.headers, connection.peer, _timeout(request))
        except Refusal as refusal:
            call.refuse(refusal)

    def _in_turn(self, work: Work) -> None:
        """One long answer is converted at a time, so that however many wait, moves go between its pieces."""

        async def run() -> None:
            async with self._turn:
                await work

        self._waiting.add(task := asyncio.create_task(run()))
        task.add_done_callback(self._waiting.discard)

    def _read(self, request: Request, *, enveloped: bool) -> bytes:
        headers = request.headers
        if headers.get(b"connect-protocol-version", b"1") != b"1":
            raise malformed("connect-protocol-version must be 1")
        for name in (b"content-encoding", b"connect-content-encoding"):
            if headers.get(name, b"").lower() not in (b"", b"identity"):
                raise grpc_frames.compressed()
        if request.too_large or (not enveloped and len(request.body) > self._max_bytes):
            raise too_large(self._max_bytes)
        if enveloped:
            return grpc_frames.read_request(request.body, text=False, max_bytes=self._max_bytes)
        return request.body


def _timeout(request: Request) -> float | None:
    milliseconds = request.headers.get(b"connect-timeout-ms")
    if milliseconds is None:
        return None
    if not _TIMEOUT.fullmatch(milliseconds):
        raise malformed("connect-timeout-ms must be up to 10 digits")
    return int(milliseconds) / 1000


def _error(refusal: Refusal) -> dict[str, Any]:
    (detail,) = status_pb2.Status.FromString(refusal.encode()).details
    readable = json_format.MessageToDict(error_details_pb2.ErrorInfo.FromString(detail.value))
    value = base64.b64encode(detail.value).rstrip(b"=").decode()
    return {
        "code": "canceled" if refusal.status is Status.CANCELLED else refusal.status.name.lower(),
        "message": refusal.message,
        "details": [{"type": detail.TypeName(), "value": value, "debug": readable}],
    }


def _end(refusal: Refusal | None) -> bytes:
    return frame(json_messages.line({"error": _error(refusal)} if refusal else {}), _END_OF_STREAM)
