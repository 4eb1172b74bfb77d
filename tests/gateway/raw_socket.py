"""A WebSocket client written from the RFC and docs/socket.md, which shares no code with either end."""

import asyncio
import itertools
import struct

from google.protobuf import message_factory
from tests.gateway.wire import METHODS, PATIENCE

from taheet_gateway.policy.routes import path_of
from taheet_platform.refusals import Refusal

CALL, CANCEL, HEADERS, MESSAGE, ANSWER, END, GOODBYE = 1, 2, 3, 0x81, 0x82, 0x83, 0x84
# With the RFC's sample key, and the Connection header as Firefox sends it.
OPENING = {
    "upgrade": "WebSocket",
    "connection": "keep-alive, Upgrade",
    "sec-websocket-version": "13",
    "sec-websocket-key": "dGhlIHNhbXBsZSBub25jZQ==",
}


def record(kind, call_id, payload=b""):
    return struct.pack(">BII", kind, call_id, len(payload)) + payload


def records_in(message):
    found = []
    while message:
        kind, call_id, length = struct.unpack_from(">BII", message)
        assert len(message) >= 9 + length
        found.append((kind, call_id, message[9 : 9 + length]))
        message = message[9 + length :]
    return found


def client_frame(payload, first_byte=0x82):
    """Masked with zeros."""
    size = len(payload)
    length = bytes([0x80 | size]) if size < 126 else b"\xfe" + struct.pack(">H", size)
    return bytes([first_byte]) + length + bytes(4) + payload


def first_frame(data):
    """Its opcode, its payload unmasked, and what follows it; None if it is not whole."""
    if len(data) < 2:
        return None
    mask_at = {126: 4, 127: 10}.get(data[1] & 0x7F, 2)
    start = mask_at + (4 if data[1] & 0x80 else 0)
    end = start + (int.from_bytes(data[2:mask_at]) or data[1] & 0x7F)
    if len(data) < end:
        return None
    mask, payload = data[mask_at:start], bytes(data[start:end])
    if mask:
        payload = bytes(map(int.__xor__, payload, itertools.cycle(mask)))
    return data[0] & 0x0F, payload, data[end:]


class RawSocket:
    def __init__(self, socket):
        self.send = socket.send
        self.closed = socket.closed
        self.reader = socket.reader
        self._ids = itertools.count(1)
        self._types = {}
        self._unread = []
        self._received = bytearray()

    @classmethod
    async def open(cls, wire, headers=None, opening=None):
        answer = await wire.get("/socket", OPENING | (opening or {}))
        assert (answer.status, answer.headers["Sec-WebSocket-Accept"]) == (
            101,
            "s3pPLMBiTxaQ9kYGzzhZRbK+xOo=",
        )
        socket = cls(wire.sockets[-1])
        if headers:
            assert await socket.reason(socket.set_headers(headers)) == "OK"
        return socket

    def set_headers(self, headers):
        lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        self.send(client_frame(record(HEADERS, call_id := next(self._ids), lines.encode())))
        return call_id

    def call_record(self, request):
        method, call_id = METHODS[request.DESCRIPTOR], next(self._ids)
        self._types[call_id] = message_factory.GetMessageClass(method.output_type)
        return call_id, record(CALL, call_id, f"{path_of(method)}\n".encode() + request.SerializeToString())

    def start(self, request):
        call_id, data = self.call_record(request)
        self.send(client_frame(data))
        return call_id

    async def frame(self):
        async with asyncio.timeout(PATIENCE):
            while not (whole := first_frame(self._received)):
                self._received += await self.reader.read(2**20) or await self.reader.readexactly(1)
        opcode, payload, self._received = whole
        return opcode, payload

    async def next(self, call_id):
        """The kind and payload of this call's next record."""
        while not (mine := next((each for each in self._unread if each[1] == call_id), None)):
            opcode, payload = await self.frame()
            assert opcode == 2, (opcode, payload)
            self._unread += records_in(payload)
        self._unread.remove(mine)
        return mine[0], mine[2]

    async def message(self, call_id):
        kind, payload = await self.next(call_id)
        assert kind in (MESSAGE, ANSWER), Refusal.decode(payload)
        return self._types[call_id].FromString(payload)

    async def reason(self, call_id):
        """How a call ends, or with 0 why the socket does."""
        kind, payload = await self.next(call_id)
        while kind == MESSAGE:
            kind, payload = await self.next(call_id)
        return Refusal.decode(payload).reason if kind != ANSWER and payload else "OK"

    async def close_code(self):
        while (frame := await self.frame())[0] != 8:
            pass
        return int.from_bytes(frame[1][:2])
