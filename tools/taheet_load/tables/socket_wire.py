"""All of a player's calls on one WebSocket, with as little work as it can take."""

import asyncio
import itertools
import socket
import time
from collections.abc import Callable

from picows import WSError, WSFrame, WSListener, WSMsgType, WSTransport, ws_connect

from taheet_client import socket_records as records
from taheet_client.refusals import refusal_from, unreachable
from taheet_load.tables.wire import CONNECT_SECONDS, Server


class SocketWire:
    """Like `Wire`, but with any number of calls at a time."""

    def __init__(self, server: Server) -> None:
        self._server = server
        self._socket: _Socket | None = None
        self._connecting = asyncio.Lock()

    async def call(
        self, path: bytes, headers: bytes, request: bytes, on_message: Callable[[bytes], object]
    ) -> None:
        opened = self._socket
        if opened is None or not opened.usable:
            opened = await self._connect()
        await opened.call(path, headers, request, on_message)

    def close(self) -> None:
        if self._socket is not None:
            self._socket.close()

    def close_if_silent_since(self, moment: float) -> None:
        if self._socket is not None and self._socket.calls and self._socket.heard_at < moment:
            self.close()

    async def _connect(self) -> "_Socket":
        server = self._server
        async with self._connecting:
            if self._socket is None or not self._socket.usable:
                opened = _Socket()
                try:
                    async with asyncio.timeout(CONNECT_SECONDS):
                        await ws_connect(
                            lambda: opened,
                            server.socket_url,
                            ssl_context=server.tls,
                            websocket_handshake_timeout=CONNECT_SECONDS,
                            max_frame_size=64 << 20,
                            read_buffer_init_size=4096,
                            socket_factory=self._dial,
                            use_aiofastnet=False,
                        )
                except (OSError, WSError) as error:
                    raise unreachable(f"cannot open {server.socket_url}: {error!r}") from None
                if not opened.usable:
                    raise unreachable("the connection was closed at once")
                self._socket = opened
            return self._socket

    async def _dial(self, _: object) -> socket.socket:
        """The server's address may not be the URL's host."""
        return await asyncio.to_thread(
            socket.create_connection, (self._server.host, self._server.port), CONNECT_SECONDS
        )


class _Socket(WSListener):
    def __init__(self) -> None:
        self.usable = False
        self.heard_at = 0.0
        self.calls: dict[int, tuple[Callable[[bytes], object], asyncio.Future[None]]] = {}
        self._ids = itertools.count(1)
        self._headers = b""

    async def call(
        self, path: bytes, headers: bytes, request: bytes, on_message: Callable[[bytes], object]
    ) -> None:
        message = records.call(call_id := next(self._ids), path, request)
        if headers != self._headers:
            self._headers = headers
            message = records.record(records.HEADERS, next(self._ids), headers) + message
        if not self.calls:
            self.heard_at = time.monotonic()
        self.calls[call_id] = on_message, (ended := asyncio.get_running_loop().create_future())
        self._transport.send(WSMsgType.BINARY, message)
        try:
            await ended
        finally:
            if self.calls.pop(call_id, None) and not self._transport.underlying_transport.is_closing():
                self._transport.send(WSMsgType.BINARY, records.record(records.CANCEL, call_id))

    def close(self) -> None:
        self.usable = False
        self._transport.disconnect(graceful=False)

    def on_ws_connected(self, transport: WSTransport) -> None:
        self._transport, self.usable = transport, True

    def on_ws_disconnected(self, transport: WSTransport) -> None:
        self.usable = False
        for call_id in list(self.calls):
            self._end(call_id, unreachable("the connection was lost"))

    def on_ws_frame(self, transport: WSTransport, frame: WSFrame) -> None:
        self.heard_at = time.monotonic()
        if frame.msg_type == WSMsgType.CLOSE:
            self.close()
        elif frame.msg_type == WSMsgType.BINARY:
            for kind, call_id, payload in records.read(frame.get_payload_as_bytes()):
                self._hear(kind, call_id, payload)

    def _hear(self, kind: int, call_id: int, payload: bytes) -> None:
        if kind == records.GOODBYE:
            self.usable = False
        elif kind == records.END:
            self._end(call_id, refusal_from(payload))
        elif call := self.calls.get(call_id):
            try:
                call[0](payload)
            except Exception as error:
                self._end(call_id, error)
            if kind == records.ANSWER:
                self._end(call_id, None)

    def _end(self, call_id: int, error: Exception | None) -> None:
        if (call := self.calls.pop(call_id, None)) and not call[1].done():
            call[1].set_exception(error) if error else call[1].set_result(None)
