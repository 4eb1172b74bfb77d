"""One connection's bytes to requests, with no I/O. llhttp parses; this adds limits and what RFC 9112 asks.

A request's answer must not depend on how its bytes were split across reads. llhttp does not say where in a
read it is, so it is given pieces that each lie within one request and within that request's limit. What it
has reported by the time of an error does depend on the reads, so a refusal is worded from the bytes alone.
"""

import re
from dataclasses import dataclass
from http import HTTPStatus
from itertools import islice
from typing import Protocol

import httptools

MAX_HEAD_BYTES = 16 * 1024
MAX_HEADERS = 100

# A comma is left out because it is what joins two Host headers here.
_HOST = re.compile(rb"(\[[\w:.%~-]+\]|[\w.~%!$&'()*+;=-]*)(:[0-9]*)?")
_ABSOLUTE_TARGET = re.compile(rb"https?://[^/?@]+(?:/(.*)|(\?.*))?", re.IGNORECASE)
_METHOD = rb"[\w!#$%&'*+.^`|~-]{1,32}"
_REQUEST_LINE = re.compile(_METHOD + rb" \S+ HTTP/1\.[01]\r\n")
_PART_OF_A_REQUEST_LINE = re.compile(_METHOD + rb"(?: .*)?")
_NOT_A_LINE_END = re.compile(rb"[^\r\n]|\Z")


class Unreadable(Exception):
    """Nothing more can be read from the connection, and this is what its client is told."""

    def __init__(self, status: HTTPStatus, text: str) -> None:
        self.status = status
        self.text = text


class _NotAlone(Exception):
    """A read that was taken for one request holds more."""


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
        # Room for a body in chunks of one byte, but not for endless trailers or chunk extensions.
        self._whole_request_limit = MAX_HEAD_BYTES + 8 * max_body_bytes
        self._parser: httptools.HttpRequestParser | None = httptools.HttpRequestParser(self)
        self._limit = MAX_HEAD_BYTES
        # The request line as it came, and whatever was in the same piece.
        self._line = b""
        self._target = b""
        self._headers: dict[bytes, bytes] = {}
        self._body_left = 0.0
        # How much of the piece lies behind the head, if that is only guessed to be the body.
        self._behind_head = 0
        self._incoming: Request | None = None
        self._checked_host = b""
        self._offer = b""

    def feed(self, data: bytes) -> bytes:
        """What a `stop` left unread. Raises `httptools.HttpParserCallbackError` if the receiver does."""
        size, found = len(data), data.find(b"\r\n\r\n")
        # Nearly every read is one request, which is parsed sooner in one piece.
        if 0 < found < size < MAX_HEAD_BYTES and not self.unfinished_bytes and data[0] > 32 and self._parser:
            self._line, self.unfinished_bytes, self._behind_head = data, size, size - found - 4
            try:
                self._parse(data)
                return b""
            except _NotAlone:
                self._start_over()
                self.unfinished_bytes = 0
        return self._feed_in_pieces(data)

    def _feed_in_pieces(self, data: bytes) -> bytes:
        start, size = 0, len(data)
        while start < size and self._parser is not None:
            had = self.unfinished_bytes
            if self._body_left > 0:
                end = start + int(self._body_left)
            elif not had and data[start] in b"\r\n":
                # An empty line between requests begins none.
                start = next(_NOT_A_LINE_END.finditer(data, start)).start()
                continue
            elif had and start < 4 and data[start] in b"\r\n":
                end = start + 1  # It may finish an empty line that the last read began.
            else:
                end = found + 4 if (found := data.find(b"\r\n\r\n", start)) >= 0 else size
            piece = data[start:end]
            if had + len(piece) > self._limit:
                piece = piece[: self._limit - had]
            if not had:
                self._line = piece
            elif b"\n" not in self._line:
                self._line += piece
            start += len(piece)
            self.unfinished_bytes = had + len(piece)
            self._parse(piece)
            if self.unfinished_bytes >= self._limit:
                self._refuse_endless()
        if len(self._headers) > MAX_HEADERS:  # One too many is enough to refuse the head once it is whole.
            self._headers = dict(islice(self._headers.items(), MAX_HEADERS + 1))
        return data[start:]

    def stop(self) -> None:
        self._parser = self._incoming = None
        self._headers, self._line = {}, b""
        self.unfinished_bytes = 0

    def give_up(self, why: Unreadable) -> None:
        if self._parser is not None:
            method = b"HEAD" if self._line.startswith(b"HEAD ") else b""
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
        name, value = name.lower(), value.rstrip(b" \t")
        headers = self._headers
        headers[name] = headers[name] + b"," + value if name in headers else value

    def on_headers_complete(self) -> None:
        parser, headers, target = self._parser, self._headers, self._target
        if parser is None:
            return
        if len(headers) > MAX_HEADERS:
            raise self._head_too_large()
        upgrading = parser.should_upgrade()
        # int() refuses a very long run of leading zeros, which the parser allows.
        length = 0 if upgrading else float(headers.get(b"content-length", 0))
        if self._behind_head > length:
            raise _NotAlone
        self._behind_head = 0
        if upgrading:
            return
        version, method = parser.get_http_version(), parser.get_method()
        modern = version == "1.1"
        if not modern and version != "1.0":
            raise Unreadable(HTTPStatus.HTTP_VERSION_NOT_SUPPORTED, "This port speaks HTTP/1.1.")
        if (host := headers.get(b"host")) != self._checked_host:
            self._check_host(host, required=modern)
        if b"transfer-encoding" in headers:
            self._check_coding(modern)
        if target[:1] != b"/":
            target = _origin_form(method, target)
        self._incoming = Request(method, target, headers, modern and parser.should_keep_alive(), modern)
        if self._offer:
            self._incoming.upgrade, self._offer = self._offer, b""
        if length > self._max_body_bytes:
            self._cut_short(self._incoming)
            return
        self._body_left, self._limit = length, self._whole_request_limit
        if b"expect" in headers and modern:
            if headers[b"expect"].lower() != b"100-continue":
                raise Unreadable(HTTPStatus.EXPECTATION_FAILED, "Only 100-continue can be expected.")
            self._receiver.invite_body()

    def on_body(self, piece: bytes) -> None:
        request = self._incoming
        if request is not None:
            request.body += piece
            self._body_left -= len(piece)
            if len(request.body) > self._max_body_bytes:
                self._cut_short(request)

    def on_message_complete(self) -> None:
        request = self._incoming
        if request is not None:
            self._incoming = None
            self._line = self._target = b""
            self._headers = {}
            self.unfinished_bytes, self._limit = 0, MAX_HEAD_BYTES
            self._receiver.accept(request)

    def _parse(self, piece: bytes) -> None:
        parser = self._parser
        assert parser is not None
        try:
            parser.feed_data(piece)
        except httptools.HttpParserUpgrade:
            pass
        except httptools.HttpParserError as error:
            self._refuse(error)
            return
        else:
            return
        # Not while the exception is being handled, or it would displace the context of a callback's error.
        self._reread_upgrade(parser)

    def _refuse(self, error: httptools.HttpParserError) -> None:
        unknown_method = isinstance(error, httptools.HttpParserInvalidMethodError)
        if isinstance(error, httptools.HttpParserCallbackError):
            if isinstance(error.__context__, _NotAlone):
                raise _NotAlone
            if not isinstance(error.__context__, Unreadable):
                raise error
            self.give_up(error.__context__)
        elif unknown_method and _REQUEST_LINE.match(self._line):
            self.give_up(Unreadable(HTTPStatus.NOT_IMPLEMENTED, "This port knows no such method."))
        elif unknown_method and _PART_OF_A_REQUEST_LINE.fullmatch(self._line):
            pass  # The rest of the line decides, and the parser fails alike on each piece of it.
        else:
            self.give_up(Unreadable(HTTPStatus.BAD_REQUEST, "This port speaks gRPC-web over HTTP/1.1."))

    def _start_over(self) -> None:
        self._target, self._headers, self._behind_head = b"", {}, 0
        self._parser = httptools.HttpRequestParser(self)

    def _check_host(self, host: bytes | None, *, required: bool) -> None:
        if host is not None and _HOST.fullmatch(host):
            self._checked_host = host
        elif host is not None or required:
            raise Unreadable(HTTPStatus.BAD_REQUEST, "A request needs exactly one valid Host header.")

    def _check_coding(self, modern: bool) -> None:
        listed = self._headers[b"transfer-encoding"].lower().split(b",")
        codings = [coding for each in listed if (coding := each.strip())]
        if modern and set(codings) - {b"chunked"}:
            raise Unreadable(HTTPStatus.NOT_IMPLEMENTED, "The only transfer coding here is chunked.")
        if not modern or len(codings) != 1:
            raise Unreadable(HTTPStatus.BAD_REQUEST, "The length of the request's body cannot be told.")

    def _head_too_large(self) -> Unreadable:
        if len(self._target) > MAX_HEAD_BYTES // 2:
            return Unreadable(HTTPStatus.REQUEST_URI_TOO_LONG, "The request's target is too long.")
        text = f"The request line and headers are over {MAX_HEAD_BYTES} bytes or {MAX_HEADERS} headers."
        return Unreadable(HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE, text)

    def _refuse_endless(self) -> None:
        if self._incoming is None:
            self.give_up(self._head_too_large())
        else:
            self._cut_short(self._incoming)

    def _cut_short(self, request: Request) -> None:
        """Have an oversized request answered without waiting for the rest of it."""
        request.too_large, request.keep_alive, request.body = True, False, b""
        self.stop()
        self._receiver.accept(request)

    def _reread_upgrade(self, parser: httptools.HttpRequestParser) -> None:
        """The parser stops at an offer, such as Java's of HTTP/2. Read the head again without it."""
        method, headers = parser.get_method(), self._headers
        if method == b"CONNECT" or (offer := headers.pop(b"upgrade", None)) is None:
            self.give_up(Unreadable(HTTPStatus.METHOD_NOT_ALLOWED, "This is not a proxy."))
        else:
            line = b"%b %b HTTP/%b\r\n" % (method, self._target, parser.get_http_version().encode())
            self._start_over()
            self._offer = offer
            self._parse(line + b"".join(b"%b: %b\r\n" % header for header in headers.items()) + b"\r\n")


def _origin_form(method: bytes, target: bytes) -> bytes:
    if absolute := _ABSOLUTE_TARGET.fullmatch(target):
        return b"/" + (absolute[1] or absolute[2] or b"")
    if (method, target) == (b"OPTIONS", b"*"):
        return target
    raise Unreadable(HTTPStatus.BAD_REQUEST, "The request's target is neither a path nor an http URL.")
