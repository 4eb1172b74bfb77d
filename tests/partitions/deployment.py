"""The whole system, one process to a host, with the default timings."""

import json
from contextlib import suppress
from pathlib import Path

from tests.cluster.commands import expect
from tests.partitions.asking import text_at, until
from tests.partitions.nats_cluster import NatsCluster
from tests.partitions.network import Network
from tests.partitions.patroni import Patroni

from taheet_launcher.credentials import Credentials
from taheet_launcher.services import SERVICES, taheet_command
from taheet_launcher.system import total
from taheet_platform.peers import Peer
from taheet_platform.refusals import Refusal
from taheet_proto.table.v1.internal_pb2 import GetRoutesRequest
from taheet_proto.table.v1.internal_pb2_grpc import TableInternalServiceStub

WORKERS = ("table-1", "table-2")
#: Each host, and the service that it runs.
HOSTS = {service: service for service in SERVICES if service != "table"} | dict.fromkeys(WORKERS, "table")
PORT, ADMIN_PORT = 8080, 9090
SETTINGS = {
    "TAHEET_RATE_LIMITS": "off",
    "TAHEET_QUEUES": json.dumps([{"id": f"for-{n}", "seats": n, "stake": 50} for n in (2, 4)]),
    "TAHEET_STARTING_COINS": "1000000",
    "TAHEET_DAILY_WINNINGS_LIMIT": "1000000",
    "TAHEET_BOTS_AFTER_SECONDS": "600",
    # No pause of the game's own may look like a stall, and a crowded machine may turn no match away.
    "TAHEET_PAUSE_SCALE": "0",
    "TAHEET_OVERLOAD_LAG_SECONDS": "60",
    "TAHEET_NATS_REPLICAS": "3",
    "TAHEET_NATS_MAX_BYTES": str(32 * 2**20),
}


class Deployment:
    def __init__(self, logs: Path) -> None:
        self.network = Network(logs)
        self.postgres = Patroni(self.network)
        self.nats = NatsCluster(self.network)
        self.credentials = Credentials()
        self._host_at = {f"{self.network.add(host)}:{PORT}": host for host in HOSTS}
        self.url = f"http://{self.network.address('gateway')}:{PORT}"

    async def start(self) -> None:
        self.nats.start()
        await self.postgres.start()
        shared = SETTINGS | {
            "TAHEET_PORT": str(PORT),
            "TAHEET_ADMIN_PORT": str(ADMIN_PORT),
            "TAHEET_DATABASE_URL": self.postgres.url,
            "TAHEET_NATS_URL": self.nats.url,
            "TAHEET_SERVICE_TOKEN": self.credentials.service,
            "TAHEET_OPERATOR_TOKEN": self.credentials.operator,
        }
        shared |= {f"TAHEET_{service.upper()}_ADDRESS": self._addresses(service) for service in SERVICES}
        for host, service in HOSTS.items():
            variables = shared | {"TAHEET_HOST": self.network.address(host)}
            self.network.start(
                host, [*taheet_command(), "serve", service], variables, self._admin(host, "readyz")
            )
        self._table = Peer(self._addresses("table"), self.credentials.service)

    async def until_whole(self) -> None:
        async def shared_evenly() -> bool:
            self.check_running()
            owners = await self.owners()
            return bool(owners) and all(2 * owners.count(worker) == len(owners) for worker in WORKERS)

        await until(shared_evenly, "the workers to share the partitions")
        await until(lambda: text_at(f"{self.url}/readyz"), "the gateway to be ready")
        await self.postgres.pair()
        await self.nats.until_whole()

    def check_running(self) -> None:
        for host, process in self.network.processes.items():
            expect(process.pid, f"{host} has ended though no fault ended it: {process.ending()}")

    async def owners(self) -> list[str]:
        """By partition. Nothing if no worker can say."""
        with suppress(Refusal):
            get_routes = TableInternalServiceStub(self._table.channel).GetRoutes
            routes = await self._table.call(get_routes, GetRoutesRequest(), timeout=0.5, attempts=4)
            return [self._host_at.get(address, "") for address in routes.addresses]
        return []

    async def metric(self, host: str, sample: str, **labels: str) -> float:
        text = await until(lambda: text_at(self._admin(host, "metrics")), f"the metrics of {host}")
        return total(
            "\n".join(line for line in text.splitlines() if line.startswith(sample)), sample, **labels
        )

    def _addresses(self, service: str) -> str:
        return ",".join(address for address, host in self._host_at.items() if HOSTS[host] == service)

    def _admin(self, host: str, page: str) -> str:
        return f"http://{self.network.address(host)}:{ADMIN_PORT}/{page}"
