"""Two PostgreSQL servers under Patroni, each on a small disk of its own, and the etcd that they vote in."""

import asyncio
import json
import secrets
import shutil
import time
from contextlib import suppress
from pathlib import Path

import aiohttp
import asyncpg
from tests.cluster.commands import expect, flags, run
from tests.partitions.asking import json_at, until
from tests.partitions.network import SCRATCH, Network
from tests.partitions.programs import programs

NODES = ("postgres-1", "postgres-2")
DISK_MIB = 256
# Patroni's defaults are 30, 10 and 10 s. These only make the wait for a promotion shorter.
TIMES = {"ttl": 8, "loop_wait": 1, "retry_timeout": 3}
PARAMETERS = {
    "max_connections": 200,
    "shared_buffers": "32MB",
    "unix_socket_directories": "",
    "max_wal_size": "48MB",
    "min_wal_size": "2MB",
    "wal_keep_size": "48MB",
    "wal_retrieve_retry_interval": "500ms",
}


class Patroni:
    def __init__(self, network: Network) -> None:
        self._network = network
        self._password = secrets.token_hex(16)
        self._etcd = network.add("etcd")
        self.url = self._url(*(network.add(node) for node in NODES))

    async def start(self) -> None:
        """Returns once there is a primary."""
        clients, peers = f"http://{self._etcd}:2379", "http://127.0.0.1:2380"
        options = {
            "data-dir": SCRATCH / "etcd",
            "listen-client-urls": clients,
            "advertise-client-urls": clients,
        }
        options |= {"listen-peer-urls": peers, "election-timeout": 500}
        self._network.start("etcd", [programs().etcd, *flags(options)], {}, f"{clients}/health")
        await until(lambda: json_at(f"{clients}/health"), "etcd")
        for node in NODES:
            self.disk(node).mkdir()
            run("mount", "-t", "tmpfs", "-o", f"size={DISK_MIB}m", node, self.disk(node))
            (home := SCRATCH / node).mkdir()
            (home / "patroni.yml").write_text(json.dumps(self._settings(node)))
            for path in (home, self.disk(node)):
                shutil.chown(path, "nobody")
            nobody = (
                "setpriv",
                "--reuid=nobody",
                "--regid=nogroup",
                "--clear-groups",
                "env",
                f"--chdir={home}",
            )
            command = [*nobody, *programs().patroni, home / "patroni.yml"]
            self._network.start(node, command, programs().variables, f"{self._api(node)}/health")
        await self.primary()

    def disk(self, node: str) -> Path:
        return SCRATCH / f"{node}-disk"

    async def primary(self) -> str:
        async def look() -> str | None:
            return next(iter([node for node in NODES if await json_at(f"{self._api(node)}/primary")]), None)

        return str(await until(look, "a primary"))

    async def pair(self, mode: str = "sync") -> tuple[str, str]:
        """The primary and the standby, once both PostgreSQL and Patroni count on that one in this mode."""

        async def look() -> tuple[str, str] | None:
            primary = await self.primary()
            [standby] = set(NODES) - {primary}
            streams = (await json_at(f"{self._api(primary)}/primary")).get("replication", [])
            streaming = [(each["state"], each["sync_state"]) for each in streams] == [("streaming", mode)]
            return (primary, standby) if streaming and await json_at(f"{self._api(standby)}/{mode}") else None

        primary, standby = await until(look, f"a standby in {mode} mode")
        return primary, standby

    async def promotion_of(self, node: str) -> float:
        """The last moment at which it was seen not to be a primary, so that no delay of ours flatters."""
        before = time.monotonic()

        async def is_primary() -> bool:
            nonlocal before
            asked_at = time.monotonic()
            if promoted := not await connection.fetchval("SELECT pg_is_in_recovery()"):
                return promoted
            before = asked_at
            return False

        connection = await asyncpg.connect(self._url(self._network.address(node)))
        try:
            await until(is_primary, f"{node} to be promoted")
        finally:
            connection.terminate()
        return before

    async def set_synchronous(self, synchronous: bool) -> None:
        address = f"{self._api(await self.primary())}/config"
        async with aiohttp.ClientSession() as http:
            reply = await http.patch(address, json={"synchronous_mode": synchronous})
            expect(reply.ok, f"Patroni refused the change: {await reply.text()}")

    async def keep_full(self, node: str) -> None:
        """Until it is cancelled, it also takes whatever PostgreSQL frees."""
        ballast = self.disk(node) / "ballast"
        try:
            with ballast.open("wb", buffering=0) as file:
                while True:
                    with suppress(OSError):
                        while file.write(bytes(2**20)):
                            pass
                    await asyncio.sleep(0.05)
        finally:
            ballast.unlink()

    def _url(self, *addresses: str) -> str:
        """As an operator would write it, with no option."""
        return f"postgresql://taheet:{self._password}@{','.join(addresses)}/postgres"

    def _api(self, node: str) -> str:
        return f"http://{self._network.address(node)}:8008"

    def _settings(self, node: str) -> dict[str, object]:
        address, user = self._network.address(node), {"username": "taheet", "password": self._password}
        rules = [f"host {database} all 10.77.0.0/16 scram-sha-256" for database in ("all", "replication")]
        shared = {"use_pg_rewind": True, "remove_data_directory_on_rewind_failure": True, "pg_hba": rules}
        return {
            "scope": "taheet",
            "name": node,
            "etcd3": {"host": f"{self._etcd}:2379"},
            "restapi": {"listen": f"{address}:8008", "connect_address": f"{address}:8008"},
            "watchdog": {"mode": "off"},
            "bootstrap": {
                "dcs": TIMES | {"synchronous_mode": True, "postgresql": shared | {"parameters": PARAMETERS}},
                # With small segments the log soon needs another, so a full disk is soon felt.
                "initdb": ["no-sync", {"encoding": "UTF8"}, {"wal-segsize": "1"}],
            },
            "postgresql": {
                "listen": f"{address}:5432",
                "connect_address": f"{address}:5432",
                "bin_dir": str(programs().postgres),
                "data_dir": str(self.disk(node) / "data"),
                "pgpass": str(SCRATCH / node / "pgpass"),
                "authentication": {"superuser": user, "replication": user | {"username": "replicator"}},
                "basebackup": [{"checkpoint": "fast"}],
            },
        }
