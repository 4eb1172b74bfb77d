"""The public /readyz: can a match be played?

The private probe asks less, because a gateway that is taken out of service when another service is away would
end the running matches, which do not need that service.
"""

import asyncio
from collections.abc import Awaitable, Callable

from grpc_health.v1.health_pb2 import HealthCheckResponse

from taheet_gateway.lookup import SharedLookup
from taheet_gateway.routing.tables import Tables
from taheet_gateway.settings import GatewaySettings
from taheet_platform.refusals import Refusal
from taheet_platform.service import Service

HEALTH_CHECK = "/grpc.health.v1.Health/Check"
NEEDED_ALWAYS = ("accounts", "matchmaking")
# Practice goes on without these, so they hold back only the first "ready".
NEEDED_AT_START = ("economy", "ranking", "history")


class Readiness:
    def __init__(self, service: Service[GatewaySettings], tables: Tables) -> None:
        self.problems = SharedLookup(self._find_problems, gap=0.1)
        self._service = service
        self._tables = tables
        self._was_ready = False

    async def _find_problems(self) -> list[str]:
        if own := await self._service.problems():
            return own
        names = NEEDED_ALWAYS if self._was_ready else NEEDED_ALWAYS + NEEDED_AT_START
        checks = {f"{name} is not ready": self._serving(name) for name in names}
        # A worker is named in the routes only while it renews its lease, which it cannot without writing.
        checks["some tables have no worker"] = self._tables.routes.fresh
        passed = await asyncio.gather(*map(_passes, checks.values()))
        self._was_ready |= all(passed)
        return [problem for problem, ok in zip(checks, passed, strict=True) if not ok]

    def _serving(self, name: str) -> Callable[[], Awaitable[bool]]:
        async def check() -> bool:
            peer = self._service.peer(name)
            answer: bytes = await peer.call(peer.channel.unary_unary(HEALTH_CHECK), b"", timeout=1)
            return bool(HealthCheckResponse.FromString(answer).status == HealthCheckResponse.SERVING)

        return check


async def _passes(check: Callable[[], Awaitable[bool]]) -> bool:
    try:
        return await check()
    except Refusal:
        return False
