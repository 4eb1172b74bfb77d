"""Calls that come as gRPC-web, or as the `application/grpc` that Envoy's filter turns gRPC-web into."""

import asyncio
from binascii import b2a_base64
from collections.abc import Iterable
from urllib.parse import unquote_to_bytes

from taheet_gateway.policy.refusals import too_large
from taheet_gateway.policy.routes import Route
from taheet_gateway.routing.call import Call
from taheet_gateway.routing.dispatch import Dispatcher
from taheet_gateway.transports import grpc_frames
from taheet_gateway.transports.grpc_frames import OK_TRAILERS, frame
from taheet_gateway.transports.http.connection import Connection
from taheet_gateway.transports.http.requests import Request
from taheet_platform.refusals import Common, Refusal

# Long enough for a near peer's reset to come back.
PROBE_AGAIN_SECONDS = 0.05

_OK = b"HTTP/1.1 200 OK\r\ncontent-type: application/%b\r\n"
# Asks proxies, nginx by name, to pass each frame on as it comes.
_STREAM_HEADERS = b"cache-control: no-store, no-transform\r\nx-accel-buffering: no\r\n"
_ENCODINGS = b"grpc-accept-encoding: identity\r\n"


class BinaryCall(Call):
    """Answered in gRPC-web, whose status is the body's last frame."""

    __slots__ = ("_connection", "_head")
    HEAD = _OK % b"grpc-web+proto"

    def __init__(self, connection: Connection, route: Route | None, cors_headers: bytes) -> None:
        Call.__init__(self, route, connection.clock)
        self._connection = connection
        self._head = self.HEAD + cors_headers
        connection.exchange = self

    def probe(self) -> None:
        # Only writing shows whether the client still reads: if not, one write is reset and the next fails.
        if self._forget_stream:
            self.heartbeat_seconds = min(self.heartbeat_seconds, 0.5)
            self.send(b"")
            self.attend(self._clock())
            asyncio.get_running_loop().call_later(PROBE_AGAIN_SECONDS, self.send, b"")

    def _write_response(self, message: bytes) -> None:
        self._connection.respond(self._head, frame(message) + OK_TRAILERS)

    def _write_refusal(self, refusal: Refusal) -> None:
        self._connection.respond(self._head + _ENCODINGS, grpc_frames.trailers(refusal))

    def _write_stream_start(self) -> None:
        self._connection.start_stream(self._head + _STREAM_HEADERS)

    def _write_stream_message(self, message: bytes) -> None:
        self._connection.write_stream(frame(message))

    def _write_stream_end(self, refusal: Refusal | None) -> None:
        self._connection.end_stream(grpc_frames.trailers(refusal))

    def _attend_at(self, due: float) -> None:
        self._connection.due = due


class TextCall(BinaryCall):
    """The same in base64."""

    __slots__ = ()
    HEAD = _OK % b"grpc-web-text+proto"

    def _write_response(self, message: bytes) -> None:
        self._connection.respond(self._head, _base64(frame(message) + OK_TRAILERS))

    def _write_refusal(self, refusal: Refusal) -> None:
        self._connection.respond(self._head + _ENCODINGS, _base64(grpc_frames.trailers(refusal)))

    def _write_stream_message(self, message: bytes) -> None:
        self._connection.write_stream(_base64(frame(message)))

    def _write_stream_end(self, refusal: Refusal | None) -> None:
        self._connection.end_stream(_base64(grpc_frames.trailers(refusal)))


class GrpcCall(BinaryCall):
    """Answered as gRPC: the status is in HTTP trailers."""

    __slots__ = ()
    HEAD = _OK % b"grpc+proto"
    _ANNOUNCEMENT = b"trailer: grpc-status, grpc-message, grpc-status-details-bin\r\n"

    def _write_response(self, message: bytes) -> None:
        self._connection.start_stream(self._head + self._ANNOUNCEMENT)
        self._connection.end_stream(frame(message), grpc_frames.status_lines(None))

    def _write_refusal(self, refusal: Refusal) -> None:
        # In the headers for a proxy that drops trailers, and with no length for one that adds a frame.
        status = grpc_frames.status_lines(refusal)
        self._connection.start_stream(self._head + _ENCODINGS + status)
        self._connection.end_stream(b"", status)

    def _write_stream_start(self) -> None:
        self._connection.start_stream(self._head + self._ANNOUNCEMENT + _STREAM_HEADERS)

    def _write_stream_end(self, refusal: Refusal | None) -> None:
        self._connection.end_stream(b"", grpc_frames.status_lines(refusal))


#: How a request of each media type is answered, unless its other headers say otherwise.
MEDIA_TYPES = {
    b"application/%b%b" % (name, suffix): kind
    for name, kind in {b"grpc-web": BinaryCall, b"grpc-web-text": TextCall, b"grpc": GrpcCall}.items()
    for suffix in (b"", b"+proto")
}


class GrpcWeb:
    def __init__(self, routes: Iterable[Route], dispatcher: Dispatcher, max_message_bytes: int) -> None:
        self.routes = {route.path.encode(): route for route in routes}
        self._dispatcher = dispatcher
        self._max_bytes = max_message_bytes

    def handle(
        self, connection: Connection, request: Request, kind: type[BinaryCall], cors_headers: bytes
    ) -> None:
        headers = request.headers
        route = self.routes.get(request.target) or self.routes.get(unquote_to_bytes(request.path))
        text = kind is TextCall
        if b"grpc-web-text" in headers.get(b"accept", b"").lower():
            # Envoy does the base64 itself, and only of messages, so it needs the status in trailers.
            kind = GrpcCall if kind is GrpcCall else TextCall
        elif kind is GrpcCall and b"x-grpc-web" in headers and b"grpc-accept-encoding" in headers:
            # The client's mark and the one that Envoy's filter adds. Envoy drops HTTP/1.1 trailers unless
            # told otherwise, but passes a gRPC-web answer on as it is.
            kind = BinaryCall
        call = kind(connection, route, cors_headers)
        try:
            if route is None:
                raise Refusal(Common.UNKNOWN_METHOD)
            if request.too_large:
                raise too_large(self._max_bytes)
            message = grpc_frames.read_request(request.body, text=text, max_bytes=self._max_bytes)
            timeout = headers.get(b"grpc-timeout")
            seconds = None if timeout is None else grpc_frames.read_timeout(timeout)
            self._dispatcher.start(call, message, headers, connection.peer, seconds)
        except Refusal as refusal:
            call.refuse(refusal)


def _base64(frames: bytes) -> bytes:
    return b2a_base64(frames, newline=False)
