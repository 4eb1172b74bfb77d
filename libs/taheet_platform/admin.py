"""The private port: /metrics for Prometheus, /livez and /readyz for probes.

It runs on the service's own event loop, so a stuck loop fails the liveness probe. Nothing else does: a store
or a peer that is away is no reason to restart a pod.
"""

import asyncio
from collections.abc import Awaitable, Callable

from aiohttp import web
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

IDLE_SECONDS = 10


async def start_admin(
    host: str | None, port: int, problems: Callable[[], Awaitable[list[str]]]
) -> asyncio.Server:
    """With no host it listens on every address of both families."""

    async def answer(request: web.BaseRequest) -> web.Response:
        if request.path == "/metrics":
            return web.Response(body=generate_latest(), headers={"Content-Type": CONTENT_TYPE_PLAIN_0_0_4})
        if request.path not in ("/livez", "/readyz"):
            return web.Response(status=404, text="not found\n")
        if request.path == "/readyz" and (found := await problems()):
            return web.Response(status=503, text="".join(f"{line}\n" for line in found))
        return web.Response(text="ok\n")

    server = web.Server(answer, access_log=None, keepalive_timeout=IDLE_SECONDS)
    return await asyncio.get_running_loop().create_server(server, host, port)
