"""Three NATS servers with JetStream."""

import asyncio
from contextlib import suppress

import nats
from nats.errors import Error as NatsError
from tests.cluster.commands import flags
from tests.partitions.asking import json_at, until
from tests.partitions.network import SCRATCH, Network
from tests.partitions.programs import programs

from taheet_platform.bus import STREAM

SERVERS = ("nats-1", "nats-2", "nats-3")


class NatsCluster:
    def __init__(self, network: Network) -> None:
        self._network = network
        self.url = ",".join(f"nats://{network.add(server)}:4222" for server in SERVERS)

    def start(self) -> None:
        address = self._network.address
        for server in SERVERS:
            options = {
                "addr": address(server),
                "http_port": 8222,
                "server_name": server,
                "store_dir": SCRATCH / server,
                "cluster_name": "taheet",
                "cluster": f"nats://{address(server)}:6222",
                "routes": ",".join(f"nats://{address(other)}:6222" for other in SERVERS if other != server),
            }
            command = [programs().nats, "--jetstream", *flags(options)]
            self._network.start(server, command, {}, self._monitor(server, "healthz"))

    async def clients_of(self, server: str) -> list[str]:
        """Their addresses."""
        return [each["ip"] for each in (await json_at(self._monitor(server, "connz")))["connections"]]

    async def make_leader(self, server: str) -> None:
        """Of the stream. Its leaders are told to step down until this one is elected."""

        async def leads() -> bool:
            with suppress(NatsError):
                cluster = (await client.jetstream(timeout=2).stream_info(STREAM)).cluster
                if cluster and cluster.leader == server:
                    return True
                await client.request(f"$JS.API.STREAM.LEADER.STEPDOWN.{STREAM}", timeout=2)
            await asyncio.sleep(0.5)
            return False

        async with await nats.connect(self.url.split(",")) as client:
            await until(leads, f"{server} to lead the stream")

    async def until_whole(self) -> None:
        for server in SERVERS:
            await until(lambda: json_at(self._monitor(server, "healthz")), f"{server} to catch up")  # noqa: B023

    def _monitor(self, server: str, page: str) -> str:
        return f"http://{self._network.address(server)}:8222/{page}"
