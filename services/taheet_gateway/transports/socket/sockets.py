"""A port's sockets: opening them, writing to each once a turn of the loop, and knowing whose they are."""

import asyncio
from collections.abc import Callable, Iterable

from taheet_gateway.auth.tokens import Identity
from taheet_gateway.routing.dispatch import Dispatcher
from taheet_gateway.transports.cors import Origins
from taheet_gateway.transports.http.connection import Connection
from taheet_gateway.transports.http.requests import Request
from taheet_gateway.transports.socket import handshake
from taheet_gateway.transports.socket.connection import MAX_HEADERS_BYTES, Socket
from taheet_platform.refusals import Common, Refusal

# For the prefixes and the path of a call that is sent together with new headers.
_FRAMING_BYTES = 1024


class Sockets:
    def __init__(self, dispatcher: Dispatcher, origins: Origins, max_request_bytes: int) -> None:
        self.routes = dispatcher.routes
        self.dispatcher = dispatcher
        self.max_request_bytes = max_request_bytes
        self.max_message_bytes = max_request_bytes + MAX_HEADERS_BYTES + _FRAMING_BYTES
        self._origins = origins
        self._call_soon = asyncio.get_running_loop().call_soon
        self._by_player: dict[str, set[Socket]] = {}
        self._unflushed: list[Socket] = []

    def open(self, connection: Connection, request: Request) -> None:
        if handshake.admit(connection, request, self._origins) and (site := connection.hand_over()):
            socket = Socket(self, site, connection.peer, request.headers.get(b"x-forwarded-for"))
            handshake.switch(connection.transport, request, socket, self.max_message_bytes)

    def flush_soon(self, socket: Socket) -> None:
        """A worker's batch is handled in one turn, so a move's answer and its event share a write."""
        if not self._unflushed:
            self._call_soon(self._flush)
        self._unflushed.append(socket)

    def assign(self, socket: Socket, identity: Identity | None) -> None:
        if old := socket.identity:
            self._by_player[old.player_id].remove(socket)
            if not self._by_player[old.player_id]:
                del self._by_player[old.player_id]
        socket.identity = identity
        if identity:
            self._by_player.setdefault(identity.player_id, set()).add(socket)

    def close_revoked(self, player_ids: Iterable[str] | None, is_revoked: Callable[[Identity], bool]) -> None:
        """Of these players, or of all."""
        for player_id in list(self._by_player if player_ids is None else player_ids):
            for socket in list(self._by_player.get(player_id, ())):
                if socket.identity and is_revoked(socket.identity):
                    socket.leave(Refusal(Common.TOKEN_REVOKED))

    def _flush(self) -> None:
        sockets, self._unflushed = self._unflushed, []
        for socket in sockets:
            socket.flush()
