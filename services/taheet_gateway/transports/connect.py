"""Calls in the Connect protocol, with JSON or binary messages."""

import base64
import json
import re
from http import HTTPStatus
from typing import Any

from google.protobuf import json_format, message_factory
from google.rpc import error_details_pb2, status_pb2

from taheet_gateway.policy.refusals import malformed, too_large
from taheet_gateway.policy.routes import Route
from taheet_gateway.routing.dispatch import Dispatcher
from taheet_gateway.transports import grpc_frames
from taheet_gateway.transports.grpc_frames import frame
from taheet_gateway.transports.http.connection import Connection
from taheet_gateway.transports.http.requests import Request
from taheet_gateway.transports.http_call import STREAM_HEADERS, HttpCall, route_of
from taheet_platform.refusals import Common, Refusal, Status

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
    __slots__ = ("_cors_headers", "_enveloped", "_json")

    def __init__(
        self, connection: Connection, route: Route | None, media_type: bytes, cors_headers: bytes
    ) -> None:
        HttpCall.__init__(self, connection, route, _HEAD % (b"200 OK", media_type, cors_headers))
        self._cors_headers = cors_headers
        self._enveloped = media_type in STREAM_TYPES
        self._json = media_type.endswith(b"json")

    def decode(self, request: bytes) -> bytes:
        if not self._json or not request:
            return request
        assert self.route is not None
        message = message_factory.GetMessageClass(self.route.method.input_type)()
        if not request.lstrip().startswith(b"{"):
            raise malformed("it is not a JSON object")
        try:
            # As in other Connect servers, so that a client may be newer than this one.
            json_format.Parse(request.decode(), message, ignore_unknown_fields=True)
        except (json_format.ParseError, ValueError, RecursionError) as error:
            cause = str(error).partition("\n")[0][:200].rstrip(".")
            raise malformed(cause.encode(errors="replace").decode()) from None
        return message.SerializeToString()

    def _encode(self, response: bytes) -> bytes:
        if not self._json:
            return response
        assert self.route is not None
        message = message_factory.GetMessageClass(self.route.method.output_type).FromString(response)
        return _json_line(json_format.MessageToDict(message))

    def _write_response(self, message: bytes) -> None:
        self._connection.respond(self._head, self._encode(message))

    def _write_refusal(self, refusal: Refusal) -> None:
        if self._enveloped:
            self._connection.respond(self._head + b"connect-accept-encoding: identity\r\n", _end(refusal))
            return
        status = _HTTP_STATUS.get(refusal.status, b"500 Internal Server Error")
        headers = self._cors_headers + b"accept-encoding: identity\r\ncache-control: no-store\r\n"
        self._connection.respond(_HEAD % (status, b"application/json", headers), _json_line(_error(refusal)))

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

    def handle(self, connection: Connection, request: Request, cors_headers: bytes) -> None:
        route, media_type = route_of(request, self._dispatcher.routes), request.media_type
        if route and media_type not in (fitting := STREAM_TYPES if route.streams else UNARY_TYPES):
            kind = "a stream, whose request has a five-byte prefix" if route.streams else "a unary call"
            text = f"This is {kind}. Its content type is {b' or '.join(fitting).decode()}."
            headers = cors_headers + b"accept-post: %b\r\n" % b", ".join(fitting)
            connection.respond_text(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, text, headers)
            return
        call = ConnectCall(connection, route, media_type, cors_headers)
        try:
            if route is None:
                raise Refusal(Common.UNKNOWN_METHOD)
            message = self._read(request, enveloped=route.streams)
            self._dispatcher.start(call, message, request.headers, connection.peer, _timeout(request))
        except Refusal as refusal:
            call.refuse(refusal)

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
    return frame(_json_line({"error": _error(refusal)} if refusal else {}), _END_OF_STREAM)


def _json_line(value: object) -> bytes:
    """The newline means nothing in JSON, and lets a shell read a stream by lines."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode() + b"\n"
