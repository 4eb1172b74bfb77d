"""The release's Ingress as a player meets it: by its name, over TLS, with the certificate checked."""

import asyncio
import ssl
from socket import AF_INET, AddressFamily

import aiohttp
from aiohttp.abc import ResolveResult


class Entrance:
    def __init__(self, host: str, address: str, certificate: str) -> None:
        self.url = f"https://{host}"
        #: The host is in no DNS, so this is dialled in its place.
        self.address = address
        self.tls = ssl.create_default_context(cadata=certificate)

    def session(self) -> aiohttp.ClientSession:
        connector = aiohttp.TCPConnector(limit=0, ssl=self.tls, resolver=_Alias(self.address))
        return aiohttp.ClientSession(connector=connector)

    def is_ready(self) -> bool:
        async def ask() -> bool:
            try:
                async with (
                    asyncio.timeout(60),
                    self.session() as http,
                    http.get(f"{self.url}/readyz") as reply,
                ):
                    return reply.status == 200
            except (aiohttp.ClientError, TimeoutError):
                return False

        return asyncio.run(ask())


class _Alias(aiohttp.ThreadedResolver):
    def __init__(self, address: str) -> None:
        super().__init__()
        self._address = address

    async def resolve(self, host: str, port: int = 0, family: AddressFamily = AF_INET) -> list[ResolveResult]:
        return await super().resolve(self._address, port, family)
