"""The gRPC-web framing, with no I/O and only the standard library.

A body is a run of frames: one flag byte, a big-endian 32-bit length, and that many bytes. A response's last
frame is flagged `TRAILERS` and holds the status as HTTP header lines.

>>> FrameReader().feed(frame(b"hi"))
[(0, b'hi')]
"""

import struct

CONTENT_TYPE = "application/grpc-web+proto"
MESSAGE = 0x00
TRAILERS = 0x80

_HEADER = struct.Struct(">BI")


class BrokenFrame(ValueError):
    """The bytes are not gRPC-web."""


def frame(payload: bytes, flag: int = MESSAGE) -> bytes:
    return _HEADER.pack(flag, len(payload)) + payload


class FrameReader:
    """Cuts one response body into frames, however the network splits it."""

    __slots__ = ("_buffer", "_limit")

    def __init__(self, limit: int = 32 << 20) -> None:
        self._buffer = bytearray()
        self._limit = limit

    def feed(self, data: bytes) -> list[tuple[int, bytes]]:
        """Return the `(flag, payload)` of each frame that `data` completes."""
        buffer = self._buffer
        buffer += data
        frames = []
        start = 0
        while len(buffer) - start >= _HEADER.size:
            flag, length = _HEADER.unpack_from(buffer, start)
            if flag not in (MESSAGE, TRAILERS):
                raise BrokenFrame(f"a frame has the unknown flag {flag:#04x}")
            if length > self._limit:
                raise BrokenFrame(f"a frame of {length} bytes is over the limit of {self._limit}")
            end = start + _HEADER.size + length
            if end > len(buffer):
                break
            frames.append((flag, bytes(buffer[start + _HEADER.size : end])))
            start = end
        del buffer[:start]
        return frames


def parse_trailers(payload: bytes) -> dict[str, str]:
    """Read a trailers frame, with its names in lower case."""
    lines = (line.partition(b":") for line in payload.splitlines())
    return {
        name.strip().lower().decode("latin-1"): value.strip().decode("utf-8", "replace")
        for name, colon, value in lines
        if colon
    }
