"""A port: accepts connections, keeps the one timer that they share, and lets them go at shutdown."""

import asyncio
import logging
import os
import resource
import socket
from collections.abc import Callable
from contextlib import suppress
from email.utils import formatdate

from taheet_gateway.settings import GatewaySettings
from taheet_gateway.transports.http.connection import Connection, Site
from taheet_gateway.transports.http.requests import Request
from taheet_platform.clock import Clock
from taheet_platform.loops import LoopWatch
from taheet_platform.service import CannotStart

log = logging.getLogger(__name__)

TICK_SECONDS = 1.0
# With the heartbeats, this finds a phone that vanished; the kernel alone takes a quarter of an hour.
UNACKNOWLEDGED_MS = 30_000
CONSOLE_CONNECTIONS = 256
# For links, channels, logs and the console.
SPARE_FILES = 128 + CONSOLE_CONNECTIONS


class Listener:
    def __init__(
        self,
        settings: GatewaySettings,
        clock: Clock,
        handle: Callable[[Connection, Request], None],
        max_body_bytes: int,
        max_connections: int,
    ) -> None:
        self._clock = clock
        self._settings = settings
        self._server: asyncio.Server | None = None
        self._site = Site(
            handle,
            max_body_bytes=max_body_bytes,
            max_buffer_bytes=settings.stream_buffer_bytes,
            max_connections=max_connections,
            request_seconds=settings.request_timeout_seconds,
            idle_seconds=settings.idle_timeout_seconds,
        )

    @property
    def connections(self) -> int:
        return len(self._site.connections)

    async def open(self, host: str, port: int) -> None:
        try:
            both = host in ("*", "::") and socket.has_dualstack_ipv6()
            if host == "*":
                host = "::" if both else "0.0.0.0"
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            listening = socket.create_server((host, port), family=family, dualstack_ipv6=both)
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
            raise CannotStart(f"cannot listen on {host}:{port}: {cause}") from None
        # Accepted sockets inherit these. The default would hold megabytes for a client that stops reading.
        listening.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, self._settings.stream_buffer_bytes)
        if hasattr(socket, "TCP_USER_TIMEOUT"):
            listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, UNACKNOWLEDGED_MS)
        self._renew_date()
        loop = asyncio.get_running_loop()
        self._server = await loop.create_server(lambda: Connection(self._site), sock=listening, backlog=4096)

    async def keep_time(self, watch: LoopWatch) -> None:
        clock = asyncio.get_running_loop().time
        while True:
            await asyncio.sleep(TICK_SECONDS)
            self._renew_date()
            now = clock()
            for connection in [each for each in self._site.connections if each.due <= now]:
                connection.attend(now)
            watch.beat()

    def stop_accepting(self) -> None:
        """Every answer from now on is its connection's last."""
        self._site.draining = True
        if self._server is not None:
            self._server.close()

    async def wait_for_answers(self) -> None:
        while self._site.connections:
            for connection in list(self._site.connections):
                connection.close_if_idle()
            await asyncio.sleep(0.02)

    def _renew_date(self) -> None:
        self._site.date = f"date: {formatdate(self._clock.now_ms() / 1000, usegmt=True)}\r\n".encode()


def allow_connections(wanted: int) -> int:
    """Raise the limit on open files, which is often 1,024, and say how many connections fit."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY:
        return wanted
    needed = wanted + SPARE_FILES if hard == resource.RLIM_INFINITY else min(wanted + SPARE_FILES, hard)
    if soft < needed:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (needed, hard))
            soft = needed
    if soft - SPARE_FILES < wanted:
        log.info("the limit on open files bounds the connections", extra={"connections": soft - SPARE_FILES})
    return min(wanted, soft - SPARE_FILES)
