"""One client's HTTP/1.1 connection: its requests are answered in order, within bounds of size and time.

A connection has no task and no timer of its own. It keeps in `due` the time at which it next needs attention,
and the listener's one timer calls `attend` after that.
"""

import asyncio
import logging
import socket
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Protocol, cast

import httptools

from taheet_gateway import metrics
from taheet_gateway.transports.http.requests import Request, RequestReader, Unreadable

log = logging.getLogger(__name__)

MAX_PIPELINED = 16
MAX_PIPELINED_BYTES = 16 * 1024
# A body longer than this is never copied, and the kernel is given about this much of it ahead of the client.
LONG_BODY_BYTES = 16 * 1024
# Closing with unread input would reset the connection and could destroy the answer on its way.
LINGER_SECONDS = 2.0
ALLOW = b"allow: GET, HEAD, OPTIONS, POST\r\n"
_PLAIN_TEXT = b"content-type: text/plain; charset=utf-8\r\ncache-control: no-store\r\n"
_CLOSE = b"connection: close\r\n"


class Exchange(Protocol):
    """An answer that is still being given."""

    def attend(self, now: float) -> None:
        """The connection's `due` time has passed."""

    def probe(self) -> None:
        """The client has stopped sending. It may have gone, or may still be reading."""

    def abandon(self) -> None:
        """The client has gone."""


class Attended(Protocol):
    """A connection as the listener sees it, whatever it speaks by now."""

    due: float

    def attend(self, now: float) -> None: ...

    def close_if_idle(self) -> None:
        """The gateway is stopping."""


@dataclass(slots=True)
class Site:
    """What all connections share."""

    handle: Callable[["Connection", Request], None]
    max_body_bytes: int
    max_buffer_bytes: int
    max_connections: int
    request_seconds: float
    idle_seconds: float
    #: The whole `date` header line, which the listener's timer renews.
    date: bytes = b""
    connections: set[Attended] = field(default_factory=set)
    draining: bool = False


class Connection(asyncio.Protocol):
    transport: asyncio.Transport

    def __init__(self, site: Site) -> None:
        self.clock = asyncio.get_running_loop().time
        self.due = self.clock() + site.request_seconds
        self.exchange: Exchange | None = None
        self.peer = ""
        self._site = site
        self._reader = RequestReader(self, site.max_body_bytes)
        self._current: Request | None = None
        self._waiting: deque[Request] | None = None
        self._congested = False
        self._paced = False
        self._half_closed = False
        self._closing = False

    # The transport calls these.

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        # Pipelined requests wait for the answers before them to leave, so those cannot pile up.
        self.transport.set_write_buffer_limits(LONG_BODY_BYTES)
        self.peer = (transport.get_extra_info("peername") or ("",))[0]
        if len(self._site.connections) >= self._site.max_connections:
            self._drop("full")
        else:
            self._site.connections.add(self)

    def data_received(self, data: bytes) -> None:
        reader = self._reader
        try:
            rest = reader.feed(data)
        except httptools.HttpParserCallbackError:
            log.exception("A request could not be handled")
            self._drop("fault")
            return
        if rest and isinstance(successor := self.transport.get_protocol(), asyncio.BufferedProtocol):
            pass_on(rest, successor)
        elif 0 < reader.unfinished_bytes <= len(data) and self._current is None:
            self._await_request()

    def eof_received(self) -> bool:
        """Whether to stay open: a client that has sent all it means to still gets its answers."""
        if self._closing:
            return False
        self._half_closed = True
        if self._reader.unfinished_bytes:
            self._reader.give_up(Unreadable(HTTPStatus.BAD_REQUEST, "The request ended before it was whole."))
        elif self._current is None and not self._waiting:
            self._close()
        if self.exchange is not None:
            self.exchange.probe()
        return True

    def pause_writing(self) -> None:
        self._congested = True

    def resume_writing(self) -> None:
        self._congested = False
        if self._waiting and self._current is None and not self._closing:
            self._serve(self._waiting.popleft())

    def connection_lost(self, exc: Exception | None) -> None:
        self._site.connections.discard(self)
        self._stop_reading()
        if self.exchange is not None:
            self.exchange.abandon()
            self.exchange = None

    # The reader calls these.

    def accept(self, request: Request) -> None:
        if self._current is None and not self._congested and not self._waiting:
            self._serve(request)
        elif not self._waiting:
            self._waiting = deque([request])
        else:
            self._waiting.append(request)
            if len(self._waiting) > MAX_PIPELINED or sum(map(_weight, self._waiting)) > MAX_PIPELINED_BYTES:
                self._drop("slow_reader")

    def invite_body(self) -> None:
        if self._current is None and not self._waiting:
            self.transport.write(b"HTTP/1.1 100 Continue\r\n\r\n")

    # The handler calls these. A `head` is a status line and header lines.

    def respond(self, head: bytes, body: bytes, length: int | None = None) -> None:
        request, site = self._current, self._site
        if request is None or self._closing:
            return
        last = not request.keep_alive or site.draining
        long = len(body) > LONG_BODY_BYTES
        self.transport.write(
            b"%b%bcontent-length: %d\r\n%b\r\n%b"
            % (head, site.date, length or len(body), _CLOSE if last else b"", b"" if long else body)
        )
        if long:
            # uvloop keeps a reference to what it cannot yet send, so all who fetch a file share its bytes.
            self._pace(True)
            self.transport.write(body)
        self._answered(last)

    def respond_page(self, status: HTTPStatus, headers: bytes, body: bytes = b"") -> None:
        """An answer that is not a call's."""
        bodiless = status is HTTPStatus.NOT_MODIFIED or (self._current and self._current.method == b"HEAD")
        line = f"HTTP/1.1 {status.value} {status.phrase}\r\nx-content-type-options: nosniff\r\n"
        self.respond(line.encode() + headers, b"" if bodiless else body, len(body))

    def respond_text(self, status: HTTPStatus, text: str, headers: bytes = b"") -> None:
        self.respond_page(status, _PLAIN_TEXT + headers, text.encode() + b"\n")

    def start_stream(self, head: bytes) -> None:
        request = self._current
        if request is not None and not self._closing:
            self._pace(False)
            framing = b"transfer-encoding: chunked\r\n" if request.takes_chunks else b""
            ending = b"" if request.keep_alive else _CLOSE
            self.transport.write(b"%b%b%b%b\r\n" % (head, self._site.date, framing, ending))
            if self._half_closed and self.exchange is not None:
                asyncio.get_running_loop().call_soon(self.exchange.probe)

    def write_stream(self, data: bytes) -> None:
        if self._current is not None and not self._closing:
            self.transport.write(b"%x\r\n%b\r\n" % (len(data), data) if self._current.takes_chunks else data)
            if self._congested and self.transport.get_write_buffer_size() > self._site.max_buffer_bytes:
                self._drop("slow_reader")

    def end_stream(self, data: bytes, trailer_lines: bytes = b"") -> None:
        request = self._current
        if request is not None and not self._closing:
            if request.takes_chunks:
                last_chunk = b"%x\r\n%b\r\n" % (len(data), data) if data else b""
                data = b"%b0\r\n%b\r\n" % (last_chunk, trailer_lines)
            self.transport.write(data)
            self._answered(not request.keep_alive or self._site.draining)

    @property
    def has_read_ahead(self) -> bool:
        """Whether bytes behind the request that is being answered have already been taken for HTTP."""
        return bool(self._waiting or self._reader.unfinished_bytes)

    def hand_over(self) -> Site | None:
        """Stop speaking HTTP, unless the client has gone. Whoever takes the transport joins the site."""
        if self._half_closed or self.transport.is_closing():
            self._close()
            return None
        self._pace(False)
        self._stop_reading()
        self._site.connections.discard(self)
        self._current = None  # uvloop keeps this object for as long as the transport lives.
        return self._site

    # The listener calls these.

    def attend(self, now: float) -> None:
        if self._closing:
            self.transport.abort()
        elif self.exchange is not None:
            self.exchange.attend(now)
        elif self.transport.get_write_buffer_size():
            self._drop("slow_reader")
        elif self._reader.unfinished_bytes:
            self._reader.give_up(
                Unreadable(HTTPStatus.REQUEST_TIMEOUT, "The request took too long to arrive.")
            )
        else:
            self._close()

    def close_if_idle(self) -> None:
        if self._current is None and not self._reader.unfinished_bytes and not self._closing:
            self._close()

    def _serve(self, request: Request) -> None:
        self._current = request
        self.due = self.clock() + self._site.idle_seconds
        if (why := request.unreadable) is None:
            self._site.handle(self, request)
            return
        slow = why.status is HTTPStatus.REQUEST_TIMEOUT
        metrics.DROPPED_CONNECTIONS.labels("slow_request" if slow else "malformed").inc()
        self.respond_text(why.status, why.text, ALLOW if why.status is HTTPStatus.METHOD_NOT_ALLOWED else b"")

    def _answered(self, last: bool) -> None:
        self._current = self.exchange = None
        if self._half_closed and (last or not self._waiting):
            self._close()
        elif last:
            self._stop_reading()
            if not self.transport.is_closing():
                self.transport.write_eof()
        else:
            self._await_request()
            if self._waiting:
                # Later, because whoever finished this answer may not expect a new call from under it.
                asyncio.get_running_loop().call_soon(self._serve_next)

    def _await_request(self) -> None:
        """A client that is still fetching a long answer is not hurried."""
        begun = self._reader.unfinished_bytes and not self._congested
        self.due = self.clock() + (self._site.request_seconds if begun else self._site.idle_seconds)

    def _serve_next(self) -> None:
        if not self._congested:
            self.resume_writing()

    def _pace(self, on: bool) -> None:
        """The kernel's buffer is the gateway's memory too. A stream may fill it; a long body need not."""
        if on != self._paced and hasattr(socket, "TCP_NOTSENT_LOWAT"):
            self._paced = on
            with suppress(OSError):
                self.transport.get_extra_info("socket").setsockopt(
                    socket.IPPROTO_TCP, socket.TCP_NOTSENT_LOWAT, LONG_BODY_BYTES // 2 if on else 0
                )

    def _stop_reading(self) -> None:
        self._closing = True
        self._waiting = None
        self._reader.stop()
        unsent = self._paced or self.transport.get_write_buffer_size() > LONG_BODY_BYTES
        self.due = self.clock() + (self._site.idle_seconds if unsent else LINGER_SECONDS)

    def _close(self) -> None:
        self._stop_reading()
        self.transport.close()

    def _drop(self, cause: str) -> None:
        if not self._closing:
            metrics.DROPPED_CONNECTIONS.labels(cause).inc()
        self._stop_reading()
        self.transport.abort()


def pass_on(data: bytes, protocol: asyncio.BufferedProtocol) -> None:
    """As if it had been read, in pieces so small that the protocol need not grow its buffer for them."""
    unread = memoryview(data)
    while unread:
        buffer = memoryview(protocol.get_buffer(len(unread)))
        size = min(len(buffer), len(unread), 1024)
        buffer[:size], unread = unread[:size], unread[size:]
        protocol.buffer_updated(size)


def _weight(request: Request) -> int:
    """About the memory that a request takes, where each header costs two objects and a slot."""
    headers = sum(len(name) + len(value) + 100 for name, value in request.headers.items())
    return len(request.target) + len(request.body) + headers
