"""A call that has an HTTP connection to itself, whatever its protocol."""

import asyncio
from collections.abc import Mapping
from urllib.parse import unquote_to_bytes

from taheet_gateway.policy.routes import Route
from taheet_gateway.routing.call import Call
from taheet_gateway.transports.http.connection import Connection
from taheet_gateway.transports.http.requests import Request

# Long enough for a near peer's reset to come back.
PROBE_AGAIN_SECONDS = 0.05
# Asks proxies, nginx by name, to pass each frame on as it comes.
STREAM_HEADERS = b"cache-control: no-store, no-transform\r\nx-accel-buffering: no\r\n"


def route_of(request: Request, routes: Mapping[bytes, Route]) -> Route | None:
    return routes.get(request.target) or routes.get(unquote_to_bytes(request.path))


class HttpCall(Call):
    __slots__ = ("_connection", "_head")

    def __init__(self, connection: Connection, route: Route | None, head: bytes) -> None:
        Call.__init__(self, route, connection.clock)
        self._connection = connection
        self._head = head
        connection.exchange = self

    def probe(self) -> None:
        # Only writing shows whether the client still reads: if not, one write is reset and the next fails.
        if self._forget_stream:
            self.heartbeat_seconds = min(self.heartbeat_seconds, 0.5)
            self.send(b"")
            self.attend(self._clock())
            asyncio.get_running_loop().call_later(PROBE_AGAIN_SECONDS, self.send, b"")

    def _attend_at(self, due: float) -> None:
        self._connection.due = due
