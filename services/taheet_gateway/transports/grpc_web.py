"""Calls that come as gRPC-web, or as the `application/grpc` that Envoy's filter turns gRPC-web into."""

from binascii import b2a_base64

from taheet_gateway.policy.refusals import too_large
from taheet_gateway.policy.routes import Route
from taheet_gateway.routing.dispatch import Dispatcher
from taheet_gateway.transports import grpc_frames
from taheet_gateway.transports.grpc_frames import OK_TRAILERS, frame
from taheet_gateway.transports.http.connection import Connection
from taheet_gateway.transports.http.requests import Request
from taheet_gateway.transports.http_call import STREAM_HEADERS, HttpCall, route_of
from taheet_platform.refusals import Common, Refusal

_OK = b"HTTP/1.1 200 OK\r\ncontent-type: application/%b\r\n"
_ENCODINGS = b"grpc-accept-encoding: identity\r\n"


class BinaryCall(HttpCall):
    """Answered in gRPC-web, whose status is the body's last frame."""

    __slots__ = ()
    HEAD = _OK % b"grpc-web+proto"

    def __init__(self, connection: Connection, route: Route | None, cors_headers: bytes) -> None:
        HttpCall.__init__(self, connection, route, self.HEAD + cors_headers)

    def _write_response(self, message: bytes) -> None:
        self._connection.respond(self._head, frame(message) + OK_TRAILERS)

    def _write_refusal(self, refusal: Refusal) -> None:
        self._connection.respond(self._head + _ENCODINGS, grpc_frames.trailers(refusal))

    def _write_stream_start(self) -> None:
        self._connection.start_stream(self._head + STREAM_HEADERS)

    def _write_stream_message(self, message: bytes) -> None:
        self._connection.write_stream(frame(message))

    def _write_stream_end(self, refusal: Refusal | None) -> None:
        self._connection.end_stream(grpc_frames.trailers(refusal))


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
        self._connection.start_stream(self._head + self._ANNOUNCEMENT + STREAM_HEADERS)

    def _write_stream_end(self, refusal: Refusal | None) -> None:
        self._connection.end_stream(b"", grpc_frames.status_lines(refusal))


#: How a request of each media type is answered, unless its other headers say otherwise.
MEDIA_TYPES = {
    b"application/%b%b" % (name, suffix): kind
    for name, kind in {b"grpc-web": BinaryCall, b"grpc-web-text": TextCall, b"grpc": GrpcCall}.items()
    for suffix in (b"", b"+proto")
}


class GrpcWeb:
    def __init__(self, dispatcher: Dispatcher, max_message_bytes: int) -> None:
        self._dispatcher = dispatcher
        self._max_bytes = max_message_bytes

    def handle(
        self, connection: Connection, request: Request, kind: type[BinaryCall], cors_headers: bytes
    ) -> None:
        headers = request.headers
        route = route_of(request, self._dispatcher.routes)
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
