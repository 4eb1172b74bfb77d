"""A gRPC-web client with no retries and no manners, so that tests see exactly what the gateway sends."""

import asyncio
import base64
import re
import struct
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from google.protobuf import message_factory

from taheet_gateway.policy.routes import every_method, path_of
from taheet_platform.refusals import Refusal
from taheet_proto.accounts.v1 import accounts_pb2

METHODS = {method.input_type: method for method in every_method()}
PATIENCE = 30


def framed(message):
    return struct.pack(">BI", 0, len(message)) + message


def post(path, body, headers=None, *, version="1.1"):
    headers = {"host": "test", "content-type": "application/grpc-web+proto", "content-length": len(body)} | (
        headers or {}
    )
    lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items() if value is not None)
    return f"POST {path} HTTP/{version}\r\n{lines}\r\n".encode() + body


def post_message(request, headers=None, **options):
    return post(path_of(METHODS[request.DESCRIPTOR]), framed(request.SerializeToString()), headers, **options)


def bearer(signed_in):
    return {"authorization": f"Bearer {signed_in.access_token}"}


@dataclass
class Answer:
    """An HTTP response whose body is read on demand."""

    reader: asyncio.StreamReader
    status: int
    headers: dict
    response_type: type | None = None
    trailers: dict | None = None
    http_trailers: dict = field(default_factory=dict)
    unread: bytes = field(default=b"", repr=False)

    async def piece(self):
        async with asyncio.timeout(PATIENCE):
            if "content-length" in self.headers:
                return await self.reader.readexactly(int(self.headers["content-length"]))
            if "transfer-encoding" not in self.headers:
                return await self.reader.read(65536) or await self.reader.readexactly(1)
            if size := int(await self.reader.readline(), 16):
                return (await self.reader.readexactly(size + 2))[:-2]
            while line := (await self.reader.readline()).decode().strip():
                name, _, value = line.partition(": ")
                self.http_trailers[name] = value
            return b""

    async def next(self):
        """The next message, or None at the trailers."""
        while len(self.unread) < 5 or len(self.unread) < 5 + struct.unpack_from(">I", self.unread, 1)[0]:
            piece = await self.piece()
            assert piece, "the body ended without a frame of trailers"
            if "-text" in self.headers["content-type"]:
                piece = b"".join(map(base64.b64decode, re.findall(rb"[^=]+=*", piece)))
            self.unread += piece
        flags, length = struct.unpack_from(">BI", self.unread)
        payload, self.unread = self.unread[5 : 5 + length], self.unread[5 + length :]
        if flags != 0x80:
            return self.response_type.FromString(payload) if self.response_type else payload
        self.trailers = dict(line.split(":", 1) for line in payload.decode().splitlines())
        if "transfer-encoding" in self.headers:
            assert await self.piece() == b""
        return None

    async def until(self, wanted):
        async with asyncio.timeout(PATIENCE):
            while (message := await self.next()) is not None:
                if wanted(message):
                    return message
        raise AssertionError(f"the stream ended with {self.trailers}")

    async def rest(self):
        messages = []
        async with asyncio.timeout(PATIENCE):
            while self.trailers is None:
                if (message := await self.next()) is not None:
                    messages.append(message)
        return messages

    async def refusal(self):
        await self.rest()
        if self.trailers["grpc-status"] == "0":
            return None
        refusal = Refusal.decode(base64.b64decode(self.trailers["grpc-status-details-bin"] + "=="))
        assert str(refusal.status.value[0]) == self.trailers["grpc-status"]
        return refusal

    async def reason(self):
        refusal = await self.refusal()
        return refusal.reason if refusal else "OK"


class Socket:
    def __init__(self, reader, writer):
        self.reader, self.writer = reader, writer

    def send(self, data):
        self.writer.write(data)

    async def answer(self, response_type=None):
        async with asyncio.timeout(PATIENCE):
            status, *lines = (await self.reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
        headers = dict(line.split(": ", 1) for line in lines)
        return Answer(self.reader, int(status.split()[1]), headers, response_type)

    async def closed(self):
        """Whatever still came before the gateway closed the connection."""
        async with asyncio.timeout(PATIENCE):
            try:
                return await self.reader.read()
            except ConnectionError:
                return b""


class Wire:
    """Each call has a connection of its own; all are closed when the block ends."""

    def __init__(self, url):
        self.address = urlsplit(url).hostname, urlsplit(url).port
        self.sockets = []

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        self.hang_up()

    def hang_up(self):
        while self.sockets:
            self.sockets.pop().writer.transport.abort()

    async def connect(self):
        self.sockets.append(Socket(*await asyncio.open_connection(*self.address)))
        return self.sockets[-1]

    async def raw(self, data, response_type=None):
        socket = await self.connect()
        socket.send(data)
        return await socket.answer(response_type)

    async def get(self, path, headers=None, method="GET"):
        lines = "".join(f"{name}: {value}\r\n" for name, value in (headers or {}).items())
        return await self.raw(f"{method} {path} HTTP/1.1\r\nhost: test\r\n{lines}\r\n".encode())

    async def start(self, request, headers=None):
        response_type = message_factory.GetMessageClass(METHODS[request.DESCRIPTOR].output_type)
        return await self.raw(post_message(request, headers), response_type)

    async def reason(self, request, headers=None):
        return await (await self.start(request, headers)).reason()

    async def call(self, request, headers=None):
        answer = await self.start(request, headers)
        messages = await answer.rest()
        if refusal := await answer.refusal():
            raise refusal
        (response,) = messages
        return response

    async def guest(self, name="", headers=None):
        return await self.call(accounts_pb2.CreateGuestRequest(display_name=name), headers)
