"""The simulated installation: its processes, which start again when they die, and their faults."""

import asyncio
import tempfile
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from sqlite3 import connect
from typing import Any

from pydantic import SecretStr

from taheet_economy.service import DEFINITION as ECONOMY
from taheet_matchmaking.service import DEFINITION as MATCHMAKING
from taheet_matchmaking.settings import Queue
from taheet_platform.database import Database
from taheet_platform.harness import Definition
from taheet_platform.migrations import migrate
from taheet_platform.settings import ServiceSettings
from taheet_ranking.service import DEFINITION as RANKING
from taheet_simulator.core.faults import Fault, Faults
from taheet_simulator.core.process import Process
from taheet_simulator.core.trace import Mark
from taheet_simulator.core.world import World
from taheet_simulator.edges.bus import Broker
from taheet_simulator.edges.network import Network
from taheet_simulator.edges.service import SERVICE_TOKEN, Edges, SimulatedService
from taheet_simulator.edges.sql.server import DATABASE, Server
from taheet_simulator.stand_ins import ACCOUNTS, GATEWAY
from taheet_table.history.service import DEFINITION as HISTORY
from taheet_table.service import DEFINITION as TABLE

#: Each with the fewest and the most replicas that a round has.
SERVICES: tuple[tuple[Definition[Any], int, int], ...] = (
    (ACCOUNTS, 1, 1),
    (TABLE, 2, 4),
    (HISTORY, 1, 1),
    (ECONOMY, 1, 2),
    (RANKING, 1, 2),
    (MATCHMAKING, 2, 2),
    (GATEWAY, 1, 2),
)
QUEUES = (Queue(id="duel", seats=2, stake=50, speed="fast"), Queue(id="trio", seats=3, stake=50))
#: Players' clocks are short and purses deep, so that much happens. Leases and time-outs keep their defaults.
SETTINGS: Mapping[str, Any] = {
    "service_token": SecretStr(SERVICE_TOKEN),
    "bot_processes": 0,
    "fast_turn_seconds": 2,
    "normal_turn_seconds": 3,
    "relaxed_turn_seconds": 4,
    "request_seconds": 2,
    "gather_seconds": 3,
    "practice_idle_seconds": 12,
    "pause_scale": 0.15,
    "queues": QUEUES,
    "bots_after_seconds": 3,
    "ticket_expiry_seconds": 12,
    "lounge_absence_seconds": 15,
    "lounge_link_seconds": 15,
    "rematch_seconds": 20,
    "rematch_seats_seconds": 3,
    "starting_coins": 100_000,
    "daily_winnings_limit": 100_000,
}
#: How far any clock is from true time, either way.
MOST_SKEW_SECONDS = 10
#: A fault that is aimed at a step strikes within this many awaits of it.
MOST_AWAITS = 40


@cache
def empty_stores() -> dict[str, bytes]:
    """Each service's database as its real migrations leave it."""

    async def build(definition: Definition[Any], folder: str) -> bytes:
        assert definition.migrations
        path = Path(folder, f"{definition.name}.db")
        database = Database(f"sqlite:///{path}", definition.name)
        await migrate(database, definition.migrations)
        await database.close()
        return image_of(path)

    with tempfile.TemporaryDirectory(prefix="taheet-simulate-") as folder:
        return {
            each.name: asyncio.run(build(each, folder)) for each in (TABLE, MATCHMAKING, ECONOMY, RANKING)
        }


def image_of(path: Path) -> bytes:
    with closing(connect(path)) as sqlite:
        sqlite.execute("PRAGMA journal_mode = DELETE")
        return sqlite.serialize()


@dataclass(eq=False)
class Replica:
    """One place in the installation, which a process fills at a time."""

    name: str
    address: str
    definition: Definition[Any]
    settings: ServiceSettings
    pool_size: int
    clock_ahead_ms: int = 0
    service: SimulatedService | None = None


class Cluster:
    def __init__(self, world: World, faults: Faults) -> None:
        self.edges = Edges(Network(world, faults), Broker(world, faults), Server(world, empty_stores()))
        self.replicas: dict[str, Replica] = {}
        #: By service, as `TAHEET_*_ADDRESS` has them. They are only names: nothing is ever dialled.
        self.addresses: dict[str, str] = {}
        self.on_restore: list[Callable[[], None]] = []
        self._world, self._faults = world, faults
        self._down_until = 0.0
        self._backup: tuple[float, dict[str, bytes]] | None = None
        faults.strike_process = self._aim
        hosts = (f"192.0.2.{number}" for number in range(1, 255))
        places = {each: [next(hosts) for _ in range(world.random.randint(*some))] for each, *some in SERVICES}
        self.addresses = {each.name: ",".join(f"{host}:1" for host in places[each]) for each in places}
        values: dict[str, object] = {f"{name}_address": address for name, address in self.addresses.items()}
        values |= {**SETTINGS, "hold_check_seconds": world.random.choice((3, 10, 30)), "port": 1}
        for definition, its_hosts in places.items():
            for number, host in enumerate(its_hosts, 1):
                # Not read from the environment, which must have no say in a run.
                known = {key: values[key] for key in definition.settings.model_fields if key in values}
                settings = definition.settings.model_construct(host=host, **known)
                name, pool_size = f"{definition.name}-{number}", _pool_size(definition)
                self.replicas[name] = replica = Replica(name, f"{host}:1", definition, settings, pool_size)
                world.after(world.random.random() / 2, self._start, replica)

    def step_a_clock(self) -> None:
        """The database's, or one machine's. It stays wrong until the next step."""
        world = self._world
        name = world.random.choice([DATABASE, DATABASE, *self.replicas])
        ahead_ms = round(world.some_seconds(0.05, MOST_SKEW_SECONDS) * world.random.choice((-1000, 1000)))
        service = None if name == DATABASE else self.replicas[name].service
        running = service.process.alive if service else name == DATABASE
        if running and self._faults.strike(Fault.CLOCK_STEP, name, f"now {ahead_ms:+} ms from true time"):
            if service:
                self.replicas[name].clock_ahead_ms = service.process.clock.ahead_ms = ahead_ms
            else:
                self.edges.database.ahead_ms = ahead_ms

    def restart_database(self) -> None:
        seconds, server = self._world.some_seconds(0.05, 5), self.edges.database
        if server.sessions and self._faults.strike(Fault.DATABASE_RESTART, DATABASE, f"{seconds:.2f} s"):
            server.restart(seconds)

    def back_up_and_restore(self) -> None:
        """As docs/backups.md says: one moment of every store, loaded while every service is stopped."""
        if self._backup is None and self._world.now >= self._down_until:
            self._backup = self._world.now, self.edges.database.backup()
            self._world.note(Mark.LOG, DATABASE, "a backup is taken")
            self._world.after(self._world.some_seconds(1, 20), self._restore)

    def _restore(self) -> None:
        assert self._backup
        (taken_at, images), self._backup = self._backup, None
        if not self._faults.strike(Fault.RESTORE, DATABASE, f"back to {taken_at:.2f} s; every service stops"):
            return
        self._down_until = self._world.now + self._world.some_seconds(1, 20)
        for replica in self.replicas.values():
            if replica.service:
                self._exit(replica, replica.service.process)
        self.edges.database.restore(images)
        for listener in self.on_restore:
            listener()

    def _start(self, replica: Replica) -> None:
        if self._world.now < self._down_until:
            self._world.at(self._down_until + self._world.random.random(), self._start, replica)
            return
        process = Process(self._world, replica.name)
        process.clock.ahead_ms = replica.clock_ahead_ms
        service = SimulatedService(
            replica.definition, replica.settings, replica.pool_size, self.edges, process
        )
        replica.service = service

        async def main() -> None:
            await service.run(replica.address)
            if process.alive:
                self._world.after(0, self._exit, replica, process)

        process.post(lambda: process.create_task(main()))

    def _exit(self, replica: Replica, process: Process, silent_seconds: float = 0) -> None:
        if process.alive:
            process.kill(silent_seconds)
            self._world.note(Mark.LOG, process.name, "is gone")
            self._world.after(silent_seconds or self._world.some_seconds(0.1, 5), self._start, replica)

    def stop(self) -> None:
        for replica in self.replicas.values():
            if replica.service:
                replica.service.process.kill()

    def _aim(self, fault: Fault, process: Process) -> None:
        awaits = round(self._world.some_seconds(1, MOST_AWAITS))
        process.interrupt(awaits, partial(self._strike, fault, process))

    def _strike(self, fault: Fault, process: Process) -> None:
        replica, seconds = self.replicas[process.name], self._world.some_seconds
        lease = TABLE.settings.model_fields["lease_seconds"].default
        length = seconds(lease * 1.05, lease * 4)
        if fault is Fault.PAUSE_PAST_LEASE and replica.definition is not TABLE:
            # Only a worker has a lease. The others' longest patience is half a minute.
            fault, length = Fault.PAUSE, seconds(lease, 40)
        elif fault in (Fault.PAUSE, Fault.CONNECTIONS_REFUSED):
            length = seconds(0.1, lease)
        listener, service = self.edges.network.listeners.get(replica.address), replica.service
        if service is None or (fault is Fault.RESTART and service.stopping.is_set()):
            return
        if fault is Fault.CONNECTIONS_REFUSED and not (listener and listener.accepts and listener.serving):
            return
        what = {Fault.CRASH: "SIGKILL", Fault.RESTART: "SIGTERM"}.get(fault, f"{length:.2f} s")
        if not self._faults.strike(fault, process.name, what):
            return
        if fault in (Fault.CRASH, Fault.POWER_LOSS):
            self._exit(replica, process, length if fault is Fault.POWER_LOSS else 0)
        elif fault is Fault.RESTART:
            process.call_soon(service.stopping.set)
        elif fault is Fault.CONNECTIONS_REFUSED and listener:
            listener.refuse(length)
        else:
            process.pause(length, clock_stops=fault is Fault.SUSPEND)


@cache
def _pool_size(definition: Definition[Any]) -> int:
    """What the real service would open. An engine connects only when it is used, so no file is made."""
    settings = definition.settings.model_construct(database_url=SecretStr("sqlite:///unused"))
    pool: Any = definition.open_database(settings).engine.pool
    return int(pool.size())
