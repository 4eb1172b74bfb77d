"""One open WebSocket, and the calls that share it."""

import asyncio
import itertools
from collections.abc import AsyncGenerator, Mapping
from contextlib import suppress
from typing import TypeAlias

import aiohttp
from google.protobuf.message import DecodeError

from taheet_client import socket_records as records
from taheet_client.refusals import Refused, refusal_from, unreachable

# One slow reader must not hold up the other calls. Its stream is ended instead, and resumes.
_UNREAD_LIMIT = 4096

#: A call's messages, then how it ended: None is OK.
_Inbox: TypeAlias = asyncio.Queue[bytes | Refused | None]


class Socket:
    def __init__(self, url: str, connection: aiohttp.ClientWebSocketResponse) -> None:
        #: Whether new calls may start here.
        self.usable = True
        #: How many messages have come.
        self.heard = 0
        self.headers: Mapping[str, str] = {}
        self._url = url
        self._connection = connection
        self._ids = itertools.count(1)
        self._calls: dict[int, _Inbox] = {}
        self._outbox: asyncio.Queue[bytes] = asyncio.Queue()
        #: Ends when the socket has closed. Cancel it to close the socket.
        self.task = asyncio.create_task(self._run())

    def set_headers(self, headers: Mapping[str, str]) -> None:
        """For the calls from now on. A new token also keeps the open streams alive."""
        if headers != self.headers:
            self.headers = headers
            lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
            self._outbox.put_nowait(records.record(records.HEADERS, next(self._ids), lines.encode()))

    async def exchange(self, path: str, request: bytes, silence: float) -> AsyncGenerator[bytes, None]:
        call_id = next(self._ids)
        self._calls[call_id] = inbox = _Inbox()
        self._outbox.put_nowait(records.call(call_id, path.encode(), request))
        try:
            while isinstance(item := await self._next(inbox, silence), bytes):
                yield item
            if item:
                raise item
        finally:
            self._cancel(call_id)

    async def _next(self, inbox: _Inbox, silence: float) -> bytes | Refused | None:
        heard = self.heard
        try:
            async with asyncio.timeout(silence):
                return await inbox.get()
        except TimeoutError:
            if self.heard == heard:
                self.usable = False
                self.task.cancel()
            return unreachable(f"{self._url} went silent")

    def _cancel(self, call_id: int) -> None:
        if self._calls.pop(call_id, None):
            self._outbox.put_nowait(records.record(records.CANCEL, call_id))

    async def _run(self) -> None:
        writer = asyncio.create_task(self._write())
        in_order = False
        try:
            with suppress(records.BrokenRecord, DecodeError):
                while (message := await self._connection.receive()).type is aiohttp.WSMsgType.BINARY:
                    self.heard += 1
                    for record in records.read(message.data):
                        self._hear(*record)
                # Before it closes so, the gateway answers every call that it has started.
                in_order = not self.usable and message.data == aiohttp.WSCloseCode.GOING_AWAY
        finally:
            self.usable = False
            writer.cancel()
            while self._calls:
                refusal = unreachable(f"{self._url} broke the connection", sent=not in_order)
                self._calls.popitem()[1].put_nowait(refusal)
            await self._connection.close()

    async def _write(self) -> None:
        with suppress(aiohttp.ClientError, OSError):
            while True:
                await self._connection.send_bytes(await self._outbox.get())

    def _hear(self, kind: int, call_id: int, payload: bytes) -> None:
        if kind == records.GOODBYE:
            self.usable = False
        elif inbox := self._calls.get(call_id):
            if kind in (records.MESSAGE, records.ANSWER):
                inbox.put_nowait(payload)
            if kind in (records.ANSWER, records.END):
                inbox.put_nowait(refusal_from(payload) if kind == records.END else None)
                del self._calls[call_id]
            elif inbox.qsize() > _UNREAD_LIMIT:
                self._cancel(call_id)
                inbox.put_nowait(unreachable("the stream was not read fast enough"))
