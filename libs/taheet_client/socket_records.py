"""The framing of the WebSocket, with no I/O and only the standard library.

A binary message holds whole records: a kind of one byte, the call's id and the payload's length as big-endian
32-bit numbers, and the payload. docs/socket.md says what each kind means.

>>> list(read(record(CANCEL, 7)))
[(2, 7, b'')]
"""

import struct
from collections.abc import Iterator

PATH = "/socket"

# From the client.
CALL, CANCEL, HEADERS = 0x01, 0x02, 0x03
# From the gateway.
MESSAGE, ANSWER, END, GOODBYE = 0x81, 0x82, 0x83, 0x84

PREFIX = struct.Struct(">BII")


class BrokenRecord(ValueError):
    """The bytes are not whole records."""


def record(kind: int, call_id: int, payload: bytes = b"") -> bytes:
    return PREFIX.pack(kind, call_id, len(payload)) + payload


def call(call_id: int, path: bytes, request: bytes) -> bytes:
    return record(CALL, call_id, b"%b\n%b" % (path, request))


def read(message: bytes) -> Iterator[tuple[int, int, bytes]]:
    """The kind, id and payload of each record."""
    end, size = 0, len(message)
    while end < size:
        start = end + PREFIX.size
        if start > size:
            raise BrokenRecord("a message ends inside a record's nine-byte prefix")
        kind, call_id, length = PREFIX.unpack_from(message, end)
        end = start + length
        if end > size:
            raise BrokenRecord("a record is longer than its message")
        yield kind, call_id, message[start:end]
