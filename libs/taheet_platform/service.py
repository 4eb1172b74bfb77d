"""What a service's wiring is given: its settings, its stores, its peers, and a place for its tasks."""

import asyncio
import logging
import ssl
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from random import Random, SystemRandom
from typing import Any, Generic, Self, TypeVar, cast

from google.protobuf.descriptor import ServiceDescriptor

from taheet_platform import serving
from taheet_platform.bus import Bus
from taheet_platform.channels import MutualTls, is_name
from taheet_platform.clock import SYSTEM_CLOCK, Clock
from taheet_platform.database import Database, is_outage
from taheet_platform.logs import brief
from taheet_platform.loops import LoopWatch
from taheet_platform.notices import Notices
from taheet_platform.operators import OperatorGate
from taheet_platform.peers import Peer, RemoteOperatorLog
from taheet_platform.policy import NoPolicy, access_of
from taheet_platform.settings import ServiceSettings
from taheet_proto.api.v1.api_pb2 import ACCESS_OPERATOR

log = logging.getLogger(__name__)

Settings = TypeVar("Settings", bound=ServiceSettings, covariant=True)

Part = TypeVar("Part")

RENEW_PEERS_SECONDS = 2
#: Periodic work that has failed is tried again after this, however long its period.
RETRY_SECONDS = 10
CANCEL_TIMES = 6
CANCEL_EVERY_SECONDS = 0.5


class CannotStart(Exception):
    """Ends the process with this one line and no traceback."""


def _warn(message: str, error: Exception, **fields: str) -> None:
    """With a traceback only if the fault is in the code."""
    log.warning(
        message, extra={**fields, "cause": brief(error)}, exc_info=None if is_outage(error) else error
    )


class Service(Generic[Settings]):
    def __init__(
        self,
        name: str,
        settings: Settings,
        database: Database | None = None,
        *,
        clock: Clock = SYSTEM_CLOCK,
        random: Random | None = None,
    ) -> None:
        self.name = name
        self.settings = settings
        self.clock = clock
        #: Fit for secrets, unless a test or a simulator has seeded it.
        self.random = random or SystemRandom()
        self._database = database
        #: Set when SIGTERM's delay is over. Streams then end with UNAVAILABLE, so callers go elsewhere.
        self.draining = asyncio.Event()
        #: Set to stop the process.
        self.stopping = asyncio.Event()
        self.failed = False
        #: How late timers have lately fired, in seconds: the measure of a process that has too much to do.
        self.loop_lag = 0.0
        self.rpc_handlers: list[Any] = []
        self._separate_databases: list[Database] = []
        self._parts: dict[object, Any] = {}
        self._peers: dict[str, Peer] = {}
        self._tasks: set[asyncio.Task[Any]] = set()
        self._checks: dict[str, Callable[[], Awaitable[bool]]] = {}
        self._drains: list[Callable[[], Awaitable[None]]] = []
        self._whole = asyncio.Event()
        self._whole.set()

    @property
    def database(self) -> Database:
        assert self._database is not None, "only a service with migrations has a database"
        return self._database

    @cached_property
    def bus(self) -> Bus:
        """NATS. It connects in the background, so a service starts and serves without it."""
        bus = Bus(self.settings, self.name)
        self.spawn("nats", bus.run())
        return bus

    @cached_property
    def notices(self) -> Notices:
        """`service.notices.send(player_ids, TOPIC_WALLET)`, after the commit."""
        notices = Notices(self.bus)
        self.spawn("notices", notices.run())
        return notices

    @cached_property
    def operator_gate(self) -> OperatorGate:
        """It asks accounts. Accounts itself assigns one over its own log, before it serves operators."""
        return OperatorGate(RemoteOperatorLog(self.peer("accounts")), self.new_id)

    async def build(self, wire: Callable[[Self], Awaitable[None]]) -> None:
        """Run the wiring. Periodic work waits for its end, or it could act with half of the parts missing."""
        self._whole.clear()
        await wire(self)
        self._whole.set()

    def new_id(self) -> str:
        return self.random.randbytes(16).hex()

    def separate_database(self, pool_size: int) -> Database:
        """The same database through a pool of its own, for work that must never wait behind other work."""
        self._separate_databases.append(separate := self.database.separate(pool_size))
        return separate

    def part(self, make: Callable[["Service[Settings]"], Part]) -> Part:
        """What `make(service)` gives, made once."""
        if make not in self._parts:
            self._parts[make] = make(self)
        return cast(Part, self._parts[make])

    @cached_property
    def tls(self) -> MutualTls | None:
        settings = self.settings
        files = settings.tls_cert_file, settings.tls_key_file, settings.tls_ca_file
        if not any(files):
            return None
        names = "TAHEET_TLS_CERT_FILE, TAHEET_TLS_KEY_FILE and TAHEET_TLS_CA_FILE"
        if not all(files):
            raise CannotStart(f"set all of {names}, or none")
        certificate, key, authority = map(Path, files)
        try:
            # gRPC would only fail every handshake.
            ssl.create_default_context(cafile=authority).load_cert_chain(certificate, key, password="")
        except OSError as error:
            raise CannotStart(f"{names} cannot be used: {error}") from None
        return MutualTls(certificate, key, authority, settings.tls_server_name)

    def dial(self, address: str, silence_seconds: float | None = None) -> Peer:
        """A peer at this address, for the caller to close."""
        return Peer(address, self.settings.service_token.get_secret_value(), self.tls, silence_seconds)

    def peer(self, name: str) -> Peer:
        if name == "history" and not self.settings.history_address:
            name = "table"
        if name not in self._peers:
            address = getattr(self.settings, f"{name}_address")
            if not address:
                raise CannotStart(f"TAHEET_{name.upper()}_ADDRESS is not set")
            self._peers[name] = peer = self.dial(address)
            if is_name(address) or self.tls:
                self.every(f"find {name}", RENEW_PEERS_SECONDS, peer.renew)
        return self._peers[name]

    def serve(self, descriptor: ServiceDescriptor, handlers: object) -> None:
        """`service.serve(economy_pb2.DESCRIPTOR.services_by_name["EconomyService"], Handlers(...))`."""
        settings = self.settings
        for_operators = any(access_of(method) == ACCESS_OPERATOR for method in descriptor.methods)
        try:
            self.rpc_handlers.append(
                serving.handlers_for(
                    descriptor,
                    handlers,
                    settings.service_token.get_secret_value(),
                    service_token_also=settings.service_token_also.get_secret_value(),
                    operator_token=settings.operator_token.get_secret_value().strip(),
                    gate=self.operator_gate if for_operators else None,
                )
            )
        except (NoPolicy, serving.NoHandler) as error:
            raise CannotStart(str(error)) from None

    def spawn(self, name: str, work: Coroutine[Any, Any, object]) -> None:
        """Run `work` until it returns or the service stops. If it raises, the process logs that and exits."""
        task = asyncio.create_task(work, name=name)
        self._tasks.add(task)
        task.add_done_callback(self._reap)

    def watch_loop(self, name: str, seconds: float) -> LoopWatch:
        """For a loop that `every` does not run, and that should finish a round within `seconds`."""
        return LoopWatch(name, seconds, self.clock)

    def every(self, name: str, seconds: float, work: Callable[[], Awaitable[object]]) -> asyncio.Event:
        """Run `work` now and `seconds` after each run, logging failures. Set the event to run it sooner."""
        wanted, watch = asyncio.Event(), self.watch_loop(name, seconds)

        async def repeat() -> None:
            await self._whole.wait()
            while True:
                wanted.clear()
                pause = seconds
                try:
                    await work()
                    watch.beat()
                except Exception as error:
                    _warn("task failed", error, task=name)
                    pause = min(seconds, RETRY_SECONDS)
                    await asyncio.sleep(min(seconds, 0.5))
                with suppress(TimeoutError):
                    async with asyncio.timeout(pause):
                        await wanted.wait()

        self.spawn(name, repeat())
        return wanted

    def ready_when(self, problem: str, check: Callable[[], Awaitable[bool]]) -> None:
        """While `check` is false, raises or hangs, /readyz answers 503 with `problem`."""
        self._checks[problem] = check

    def on_drain(self, drain: Callable[[], Awaitable[None]]) -> None:
        """Run at shutdown, in the order given, while RPCs are still served and tasks still run.

        One that fails is logged, and the rest still run.
        """
        self._drains.append(drain)

    async def problems(self) -> list[str]:
        """Why the service is not ready; nothing if it is."""
        if self.stopping.is_set():
            return ["stopping"]
        found = []
        for problem, check in list(self._checks.items()):
            ready = False
            with suppress(Exception):
                async with asyncio.timeout(2):
                    ready = await check()
            if not ready:
                found.append(problem)
        return found

    async def drain(self) -> None:
        self.draining.set()
        for drain in self._drains:
            try:
                await drain()
            except Exception as error:
                _warn("a step of the drain failed", error)

    async def close(self) -> None:
        """Stop the tasks and close the channels and the database."""
        # nats-py swallows a cancellation that arrives while it connects, so one is not always enough.
        for _ in range(CANCEL_TIMES):
            if not self._tasks:
                break
            for task in self._tasks:
                task.cancel()
            await asyncio.wait(self._tasks, timeout=CANCEL_EVERY_SECONDS)
        for peer in self._peers.values():
            await peer.close()
        if self._database is not None:
            with suppress(Exception):
                async with asyncio.timeout(3):
                    for database in (*self._separate_databases, self._database):
                        await database.close()

    def _reap(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and task.exception() is not None:
            log.critical("task died", extra={"task": task.get_name()}, exc_info=task.exception())
            self.failed = True
            self.stopping.set()
