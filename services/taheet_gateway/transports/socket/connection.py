"""One client's WebSocket: records in, calls started, and what they answer written together.

Every call is admitted as it would be over HTTP, with the socket's headers as its own. Like an HTTP
connection, a socket has no task or timer, and keeps in `due` when the listener should attend to it.
"""

import asyncio
import logging
import math
from collections.abc import Callable
from typing import Protocol

from picows import WSCloseCode, WSFrame, WSListener, WSMsgType, WSTransport

from taheet_client import socket_records as records
from taheet_client.socket_records import ANSWER, CALL, CANCEL, END, GOODBYE, HEADERS, MESSAGE, BrokenRecord
from taheet_gateway import metrics
from taheet_gateway.auth.tokens import Identity
from taheet_gateway.policy import versions
from taheet_gateway.policy.refusals import malformed, too_large
from taheet_gateway.policy.routes import Route
from taheet_gateway.routing.call import Call
from taheet_gateway.routing.dispatch import Dispatcher
from taheet_gateway.routing.streams import stopping
from taheet_gateway.transports.http.connection import LINGER_SECONDS, Site
from taheet_platform.refusals import Common, Refusal

log = logging.getLogger(__name__)

MAX_OPEN_CALLS = 64
#: Frames and records together. A refused call costs CPU too, so this holds whatever the other limits say.
MAX_HEARD_PER_SECOND = 2000
MAX_HEADERS_BYTES = 4096

_FORWARDED_FOR = b"x-forwarded-for"
_CLIENTS_HEADERS = (b"authorization", b"x-taheet-operator", versions.HEADER)
_BINARY, _CLOSE = WSMsgType.BINARY, WSMsgType.CLOSE
_prefix = records.PREFIX.pack


class Shared(Protocol):
    """What all sockets have in common."""

    routes: dict[bytes, Route]
    dispatcher: Dispatcher
    max_request_bytes: int
    max_message_bytes: int

    def flush_soon(self, socket: "Socket") -> None: ...

    def assign(self, socket: "Socket", identity: Identity | None) -> None: ...


class SocketCall(Call):
    __slots__ = ("_id", "_socket", "due")

    def __init__(self, socket: "Socket", call_id: int, route: Route | None) -> None:
        Call.__init__(self, route, socket.clock)
        self._socket = socket
        self._id = call_id
        self.due = math.inf
        socket.calls[call_id] = self

    def _write_response(self, message: bytes) -> None:
        self._socket.finish(ANSWER, self._id, message)

    def _write_refusal(self, refusal: Refusal) -> None:
        self._socket.finish(END, self._id, refusal.encode())

    def _write_stream_start(self) -> None:
        pass

    def _write_stream_message(self, message: bytes) -> None:
        self._socket.put(MESSAGE, self._id, message)

    def _write_stream_end(self, refusal: Refusal | None) -> None:
        self._socket.finish(END, self._id, refusal.encode() if refusal else b"")

    def _attend_at(self, due: float) -> None:
        self.due = due
        if due < self._socket.due:
            self._socket.due = due


class HeadersCall(SocketCall):
    UNROUTED_NAME = "Socket/Headers"
    __slots__ = ()


class Socket(WSListener):
    _transport: WSTransport

    def __init__(self, shared: Shared, site: Site, peer: str, forwarded_for: bytes | None) -> None:
        self.clock: Callable[[], float] = asyncio.get_running_loop().time
        self.calls: dict[int, SocketCall] = {}
        #: The last good token's.
        self.identity: Identity | None = None
        self.due = self.clock() + site.idle_seconds
        self._shared = shared
        self._site = site
        self._peer = peer
        self._headers = {_FORWARDED_FOR: forwarded_for} if forwarded_for else {}
        self._unsent: list[bytes] = []
        self._fragments: bytes | None = None
        self._allowance, self._allowance_at = MAX_HEARD_PER_SECOND, self.clock()
        # An answer may be longer than the bound on what is unsent, and is let through whole.
        self._longest_answer = 0
        self._congested = self._used = self._leaving = self._closed = False

    # picows calls these.

    def on_ws_connected(self, transport: WSTransport) -> None:
        self._transport = transport
        # picows would keep the handshake's headers for the socket's life, at a kilobyte each way.
        transport.request.headers.clear()
        transport.response.headers.clear()
        self._site.connections.add(self)
        metrics.SOCKETS.inc()

    def on_ws_frame(self, transport: WSTransport, frame: WSFrame) -> None:
        try:
            if frame.msg_type == _CLOSE:
                self._close(WSCloseCode.OK)
                transport.disconnect()
            elif not transport.is_close_frame_sent:
                self._hear_frame(frame)
        except BrokenRecord as error:
            self._fail(WSCloseCode.PROTOCOL_ERROR, str(error))
        except Exception:
            log.exception("A record could not be handled")
            self._drop("fault")

    def on_ws_disconnected(self, transport: WSTransport) -> None:
        self._stop()
        self._site.connections.discard(self)
        metrics.SOCKETS.dec()

    def pause_writing(self) -> None:
        self._congested = True

    def resume_writing(self) -> None:
        self._congested = False

    # Its calls use these.

    def put(self, kind: int, call_id: int, payload: bytes) -> None:
        if not self._unsent:
            self._shared.flush_soon(self)
        self._unsent += _prefix(kind, call_id, len(payload)), payload

    def finish(self, kind: int, call_id: int, payload: bytes) -> None:
        del self.calls[call_id]
        self._used = True
        if len(payload) > self._longest_answer:
            self._longest_answer = len(payload)
        self.put(kind, call_id, payload)

    # The listener and the register of sockets call these.

    def flush(self) -> None:
        unsent, self._unsent = self._unsent, []
        if self._closed:
            return
        self._transport.send(_BINARY, b"".join(unsent))
        if self._congested:
            self._bound_backlog()
        else:
            self._longest_answer = 0
        if self._leaving and not self.calls:
            self._close(WSCloseCode.GOING_AWAY)

    def attend(self, now: float) -> None:
        if self._closed:
            self._transport.disconnect(graceful=False)
            return
        for call in [call for call in self.calls.values() if call.due <= now]:
            call.attend(now)
        if self.calls or self._used:
            self._used = False
            self.due = min([now + self._site.idle_seconds, *(call.due for call in self.calls.values())])
        else:
            self.leave(Refusal(Common.UNAVAILABLE, "The socket was not being used."))

    def close_if_idle(self) -> None:
        self.leave(stopping())

    def leave(self, why: Refusal) -> None:
        """Start no more calls, end the streams, and close once the unary calls have been answered."""
        if not self._leaving:
            self._leaving = True
            self.put(GOODBYE, 0, why.encode())
            for call in [call for call in self.calls.values() if call.route and call.route.streams]:
                call.refuse(why)

    def _hear_frame(self, frame: WSFrame) -> None:
        kind, payload = frame.msg_type, frame.get_payload_as_bytes()
        if self._is_flooded():
            return
        if frame.rsv1 or frame.rsv2 or frame.rsv3:
            raise BrokenRecord("no extension was agreed on")
        if kind == _BINARY and frame.fin and self._fragments is None:
            self._hear_message(payload)
        elif kind == WSMsgType.PING:
            self._transport.send_pong(payload)
            self._bound_backlog()
        elif kind == WSMsgType.TEXT:
            self._fail(WSCloseCode.UNSUPPORTED_DATA, "messages here are binary")
        elif kind != WSMsgType.PONG:
            self._hear_fragment(payload, first=kind == _BINARY, last=frame.fin)

    def _hear_fragment(self, payload: bytes, *, first: bool, last: bool) -> None:
        if first != (self._fragments is None):
            raise BrokenRecord("a fragment is out of place")
        message = (self._fragments or b"") + payload
        self._fragments = None if last else message
        if len(message) > self._shared.max_message_bytes:
            self._fail(WSCloseCode.MESSAGE_TOO_BIG, f"over {self._shared.max_message_bytes} bytes")
        elif last:
            self._hear_message(message)

    def _hear_message(self, message: bytes) -> None:
        for kind, call_id, payload in records.read(message):
            if self._is_flooded():
                return
            if kind == CANCEL:
                if call := self.calls.pop(call_id, None):
                    self._used = True
                    call.abandon()
                    if self._leaving and not self.calls and not self._unsent:
                        self._close(WSCloseCode.GOING_AWAY)
            elif call_id in self.calls:
                raise BrokenRecord(f"call {call_id} is still open")
            elif kind not in (CALL, HEADERS):
                raise BrokenRecord(f"a client sends no record of kind {kind}")
            elif self._leaving:
                pass
            elif kind == CALL:
                self._start(call_id, payload)
            else:
                self._set_headers(call_id, payload)

    def _start(self, call_id: int, payload: bytes) -> None:
        shared = self._shared
        path, _, request = payload.partition(b"\n")
        call = SocketCall(self, call_id, shared.routes.get(path))
        try:
            if call.route is None:
                raise Refusal(Common.UNKNOWN_METHOD)
            if len(request) > shared.max_request_bytes:
                raise too_large(shared.max_request_bytes)
            if len(self.calls) > MAX_OPEN_CALLS:
                raise _too_many_calls()
            shared.dispatcher.start(call, request, self._headers, self._peer, None)
        except Refusal as refusal:
            call.refuse(refusal)

    def _set_headers(self, call_id: int, lines: bytes) -> None:
        """They hold even if the token is refused, so that the calls sent behind them are refused alike."""
        call = HeadersCall(self, call_id, None)
        fits = len(lines) <= MAX_HEADERS_BYTES
        pairs = (line.partition(b":") for line in (lines.splitlines() if fits else ()))
        said = {name.lower(): value.strip() for name, _, value in pairs}
        kept = {name: value for name, value in self._headers.items() if name == _FORWARDED_FOR}
        self._headers = kept | {name: said[name] for name in _CLIENTS_HEADERS if name in said}
        try:
            if not fits:
                raise malformed(f"the headers are over {MAX_HEADERS_BYTES} bytes")
            if len(self.calls) > MAX_OPEN_CALLS:
                raise _too_many_calls()
            self._shared.dispatcher.authenticate(call, self._headers, self._peer, self._renew)
        except Refusal as refusal:
            call.refuse(refusal)

    def _renew(self, identity: Identity, seconds: float) -> None:
        self._shared.assign(self, identity)
        for call in self.calls.values():
            call.renew(identity, seconds)

    def _is_flooded(self) -> bool:
        self._allowance -= 1
        if self._allowance < 0:
            if self.clock() < self._allowance_at + 1:
                self._fail(WSCloseCode.POLICY_VIOLATION, "too many records a second", "flood")
                return True
            self._allowance, self._allowance_at = MAX_HEARD_PER_SECOND, self.clock()
        return False

    def _bound_backlog(self) -> None:
        backlog = self._transport.underlying_transport.get_write_buffer_size()
        if backlog > self._site.max_buffer_bytes + self._longest_answer:
            self._drop("slow_reader")

    def _fail(self, code: WSCloseCode, text: str, cause: str = "malformed") -> None:
        if not self._closed:
            metrics.DROPPED_CONNECTIONS.labels(cause).inc()
            self._close(code, text)
            self._transport.underlying_transport.pause_reading()

    def _close(self, code: WSCloseCode, text: str = "") -> None:
        """The client has a while to read what is left and to close in turn."""
        if self._unsent:  # Answers to what came in the same read as the cause.
            self._transport.send(_BINARY, b"".join(self._unsent))
            self._unsent = []
        self._transport.send_close(code, text.encode())
        self._stop()

    def _drop(self, cause: str) -> None:
        metrics.DROPPED_CONNECTIONS.labels(cause).inc()
        self._stop()
        self._transport.disconnect(graceful=False)

    def _stop(self) -> None:
        self._leaving = self._closed = True
        self._shared.assign(self, None)
        while self.calls:
            self.calls.popitem()[1].abandon()
        self.due = self.clock() + (self._site.idle_seconds if self._congested else LINGER_SECONDS)


def _too_many_calls() -> Refusal:
    metrics.LIMITED.labels("socket_calls").inc()
    return Refusal(Common.RATE_LIMITED, limit="socket_calls", retry_after_ms=100)
