"""One connection's bytes to requests, with no I/O. llhttp parses; this adds limits and what RFC 9112 asks."""

import re
from dataclasses import dataclass
from http import HTTPStatus
from typing import Protocol

import httptools

MAX_HEAD_BYTES = 16 * 1024
MAX_HEADERS = 100

# A comma is left out because it is what joins two Host headers here.
_HOST = re.compile(rb"(\[[\w:.%~-]+\]|[\w.~%!$&'()*+;=-]*)(:[0-9]*)?")
_ABSOLUTE_TARGET = re.compile(rb"https?://[^/?@]+(?:/(.*)|(\?.*))?", re.IGNORECASE)
_REQUEST_LINE = re.compile(rb"[\w!#$%&'*+.^`|~-]{1,32} \S+ HTTP/1\.[01]\r\n")


class Unreadable(Exception):
    """Nothing more can be read from the connection, and this is what its client is told."""

    def __init__(self, status: HTTPStatus, text: str) -> None:
        self.status = status
        self.text = text


@dataclass(slots=True)
class Request:
    method: bytes
    #: The path and query, also if the client sent a whole URL.
    target: bytes
    #: By lower-case name. Repeated ones are joined with commas.
    headers: dict[bytes, bytes]
    keep_alive: bool
    #: False for HTTP/1.0, which nginx speaks to its upstreams unless told otherwise.
    takes_chunks: bool
    body: bytes = b""
    #: The protocols that the client offers to switch to.
    upgrade: bytes = b""
    too_large: bool = False
    unreadable: Unreadable | None = None

    @property
    def path(self) -> bytes:
        return self.target.partition(b"?")[0]

    @property
    def media_type(self) -> bytes:
        return self.headers.get(b"content-type", b"").partition(b";")[0].strip().lower()


class Receiver(Protocol):
    def accept(self, request: Request) -> None:
        """A whole request, or the last that can be read, if it is `too_large` or `unreadable`."""

    def invite_body(self) -> None:
        """The client waits for `100 Continue`."""


class RequestReader:
    def __init__(self, receiver: Receiver, max_body_bytes: int) -> None:
        #: How much has come of a request that is not yet whole; 0 between requests.
        self.unfinished_bytes = 0
        self._receiver = receiver
        self._max_body_bytes = max_body_bytes
        self._parser: httptools.HttpRequestParser | None = httptools.HttpRequestParser(self)
        self._target = b""
        self._headers: dict[bytes, bytes] = {}
        self._head_bytes = 0
        self._incoming: Request | None = None
        self._checked_host = b""
        self._rereading = False
        self._offer = b""

    def feed(self, data: bytes) -> None:
        """Raises `httptools.HttpParserCallbackError` if the receiver does."""
        if self._parser is None:
            return
        self.unfinished_bytes += len(data)
        try:
            self._parser.feed_data(data)
        except httptools.HttpParserUpgrade as upgrade:
            self._reread_upgrade(data[upgrade.args[0] :])
        except httptools.HttpParserCallbackError as error:
            if not isinstance(error.__context__, Unreadable):
                raise
            self.give_up(error.__context__)
        except httptools.HttpParserError as error:
            self.give_up(self._explain(error, data))
        else:
            if self._target or self.unfinished_bytes:
                self._bound_unfinished(data)

    def stop(self) -> None:
        self._parser = self._incoming = None
        self._headers = {}
        self.unfinished_bytes = 0

    def give_up(self, why: Unreadable) -> None:
        if self._parser is not None:
            method = self._parser.get_method() if self._target else b""
            self.stop()
            # A new exception, so that no traceback keeps the bytes alive while it waits for its turn.
            unreadable = Unreadable(why.status, why.text)
            self._receiver.accept(Request(method, b"", {}, False, False, unreadable=unreadable))

    # The parser calls these.

    def on_url(self, piece: bytes) -> None:
        self._target += piece

    def on_header(self, name: bytes, value: bytes) -> None:
        if self._incoming is not None:
            return  # A trailer, which a proxy in front has not vetted.
        self._head_bytes += len(name) + len(value)
        name, value = name.lower(), value.rstrip(b" \t")
        headers = self._headers
        headers[name] = headers[name] + b"," + value if name in headers else value

    def on_headers_complete(self) -> None:
        parser, headers, target = self._parser, self._headers, self._target
        if parser is None or parser.should_upgrade():
            return
        if self._head_bytes + len(target) > MAX_HEAD_BYTES or len(headers) > MAX_HEADERS:
            raise self._head_too_large()
        version, method = parser.get_http_version(), parser.get_method()
        modern = version == "1.1"
        if not modern and version != "1.0":
            raise Unreadable(HTTPStatus.HTTP_VERSION_NOT_SUPPORTED, "This port speaks HTTP/1.1.")
        if (host := headers.get(b"host")) != self._checked_host:
            self._check_host(host, required=modern)
        if b"transfer-encoding" in headers and (fault := self._coding_fault(modern)):
            raise fault
        if target[:1] != b"/":
            target = _origin_form(method, target)
        self._incoming = Request(method, target, headers, modern and parser.should_keep_alive(), modern)
        if self._offer:
            self._incoming.upgrade, self._offer = self._offer, b""
        # int() refuses a very long run of leading zeros, which the parser allows.
        if float(headers.get(b"content-length", b"0")) > self._max_body_bytes:
            self._cut_short(self._incoming)
        elif b"expect" in headers and modern:
            if headers[b"expect"].lower() != b"100-continue":
                raise Unreadable(HTTPStatus.EXPECTATION_FAILED, "Only 100-continue can be expected.")
            self._receiver.invite_body()

    def on_body(self, piece: bytes) -> None:
        request = self._incoming
        if request is not None:
            request.body += piece
            if len(request.body) > self._max_body_bytes:
                self._cut_short(request)

    def on_message_complete(self) -> None:
        request = self._incoming
        if request is not None:
            self._forget_request()
            self._receiver.accept(request)

    def _forget_request(self) -> None:
        self._incoming = None
        self._target = b""
        self._headers = {}
        self._head_bytes = self.unfinished_bytes = 0

    def _check_host(self, host: bytes | None, *, required: bool) -> None:
        if host is not None and _HOST.fullmatch(host):
            self._checked_host = host
        elif host is not None or required:
            raise Unreadable(HTTPStatus.BAD_REQUEST, "A request needs exactly one valid Host header.")

    def _coding_fault(self, modern: bool) -> Unreadable | None:
        listed = self._headers[b"transfer-encoding"].lower().split(b",")
        codings = [coding for each in listed if (coding := each.strip())]
        if modern and set(codings) - {b"chunked"}:
            return Unreadable(HTTPStatus.NOT_IMPLEMENTED, "The only transfer coding here is chunked.")
        if not modern or len(codings) != 1:
            return Unreadable(HTTPStatus.BAD_REQUEST, "The length of the request's body cannot be told.")
        return None

    def _explain(self, error: httptools.HttpParserError, data: bytes) -> Unreadable:
        if isinstance(error, httptools.HttpParserInvalidMethodError) and _REQUEST_LINE.match(data):
            return Unreadable(HTTPStatus.NOT_IMPLEMENTED, "This port knows no such method.")
        if b"transfer-encoding" in self._headers and (fault := self._coding_fault(modern=True)):
            return fault
        return Unreadable(HTTPStatus.BAD_REQUEST, "This port speaks gRPC-web over HTTP/1.1.")

    def _head_too_large(self) -> Unreadable:
        if len(self._target) > MAX_HEAD_BYTES // 2:
            return Unreadable(HTTPStatus.REQUEST_URI_TOO_LONG, "The request's target is too long.")
        text = f"The request line and headers are over {MAX_HEAD_BYTES} bytes or {MAX_HEADERS} headers."
        return Unreadable(HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE, text)

    def _bound_unfinished(self, data: bytes) -> None:
        if self._parser is None:
            return
        if not self._target and self.unfinished_bytes == len(data) and not data.strip(b"\r\n"):
            self.unfinished_bytes = 0  # An empty line between requests begins none.
            return
        # It may have begun in the same read in which the one before it ended.
        self.unfinished_bytes = self.unfinished_bytes or 1
        if self._incoming is None:
            if self.unfinished_bytes > MAX_HEAD_BYTES or len(self._headers) > MAX_HEADERS:
                self.give_up(self._head_too_large())
        elif self.unfinished_bytes > MAX_HEAD_BYTES + 8 * self._max_body_bytes:
            self._cut_short(self._incoming)  # Endless trailers or chunk extensions.

    def _cut_short(self, request: Request) -> None:
        """Have an oversized request answered without waiting for the rest of it."""
        request.too_large, request.keep_alive, request.body = True, False, b""
        self.stop()
        self._receiver.accept(request)

    def _reread_upgrade(self, rest: bytes) -> None:
        """The parser stops at an offer, such as Java's of HTTP/2. Read it again as a plain request."""
        if self._parser is None:
            return
        method, headers = self._parser.get_method(), self._headers
        if method == b"CONNECT" or (offer := headers.pop(b"upgrade", None)) is None:
            self.give_up(Unreadable(HTTPStatus.METHOD_NOT_ALLOWED, "This is not a proxy."))
        elif self._rereading:  # Offers piled up in one read would each nest a call deeper.
            self.give_up(Unreadable(HTTPStatus.BAD_REQUEST, "An upgrade cannot be pipelined."))
        else:
            line = b"%b %b HTTP/%b\r\n" % (method, self._target, self._parser.get_http_version().encode())
            self._forget_request()
            self._parser = httptools.HttpRequestParser(self)
            self._rereading, self._offer = True, offer
            self.feed(line + b"".join(b"%b: %b\r\n" % header for header in headers.items()) + b"\r\n" + rest)
            self._rereading = False


def _origin_form(method: bytes, target: bytes) -> bytes:
    if absolute := _ABSOLUTE_TARGET.fullmatch(target):
        return b"/" + (absolute[1] or absolute[2] or b"")
    if (method, target) == (b"OPTIONS", b"*"):
        return target
    raise Unreadable(HTTPStatus.BAD_REQUEST, "The request's target is neither a path nor an http URL.")
