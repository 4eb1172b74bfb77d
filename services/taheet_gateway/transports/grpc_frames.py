"""The gRPC-web wire format, with no I/O.

A body is a run of frames: one flag byte, a four-byte length, the payload. A request has exactly one frame. A
response has its messages and then a frame flagged 0x80 that holds the trailers. The text variant is the same
in base64, where each piece may carry its own padding.
"""

import base64
import binascii
import re
import struct
from urllib.parse import quote

from taheet_gateway.policy.refusals import malformed, too_large
from taheet_platform.refusals import Refusal, Status

_PREFIX = struct.Struct(">BI")
_COMPRESSED = 0x01
_TRAILERS = 0x80
_BASE64_PIECE = re.compile(rb"[^=]+=*|=+")
_TIMEOUT = re.compile(rb"([0-9]{1,8})([HMSmun])")
_UNIT_SECONDS = {b"H": 3600.0, b"M": 60.0, b"S": 1.0, b"m": 1e-3, b"u": 1e-6, b"n": 1e-9}
_UNESCAPED = "".join(chr(code) for code in range(0x20, 0x7F) if chr(code) != "%")


def frame(message: bytes, flags: int = 0) -> bytes:
    return _PREFIX.pack(flags, len(message)) + message


def status_lines(refusal: Refusal | None, gap: bytes = b" ") -> bytes:
    """How a call ended, as HTTP header lines."""
    if refusal is None:
        return b"grpc-status:%b0\r\n" % gap
    fields = {
        b"grpc-status": b"%d" % refusal.status.value[0],
        b"grpc-message": quote(refusal.message.strip(), _UNESCAPED).encode(),
        b"grpc-status-details-bin": base64.b64encode(refusal.encode()).rstrip(b"="),
    }
    return b"".join(b"%b:%b%b\r\n" % (name, gap, value) for name, value in fields.items())


def trailers(refusal: Refusal | None) -> bytes:
    """A response's last frame."""
    return frame(status_lines(refusal, gap=b""), _TRAILERS)


OK_TRAILERS = trailers(None)


def read_request(body: bytes, *, text: bool, max_bytes: int) -> bytes:
    """The one message in a request's body."""
    if text:
        body = _from_base64(body)
    if len(body) < _PREFIX.size:
        raise malformed("the body is shorter than a frame's five-byte prefix")
    flags, length = _PREFIX.unpack_from(body)
    if flags == _COMPRESSED:
        raise compressed()
    if flags:
        raise malformed(f"a request's frame cannot have the flags {flags:#04x}")
    if length > max_bytes:
        raise too_large(max_bytes)
    present = len(body) - _PREFIX.size
    if present < length:
        raise malformed(f"the frame declares {length} bytes but has {present}")
    if present > length:
        raise malformed("the body goes on after its first frame")
    return body[_PREFIX.size :]


def compressed() -> Refusal:
    refusal = malformed("compressed messages are not accepted; the only encoding is identity")
    refusal.status = Status.UNIMPLEMENTED
    return refusal


def largest_body(max_bytes: int) -> int:
    """The longest body for a message within the limit: base64, with prefix and message padded apart."""
    return 8 + 4 * ((max_bytes + 2) // 3)


def read_timeout(header: bytes) -> float:
    """The seconds in a `grpc-timeout` header."""
    match = _TIMEOUT.fullmatch(header)
    if match is None:
        raise malformed("grpc-timeout must be up to 8 digits and one of the units H, M, S, m, u, n")
    return int(match[1]) * _UNIT_SECONDS[match[2]]


def _from_base64(body: bytes) -> bytes:
    try:
        return b"".join(binascii.a2b_base64(piece, strict_mode=True) for piece in _BASE64_PIECE.findall(body))
    except binascii.Error as error:
        raise malformed(f"the body is not base64: {error}") from None
