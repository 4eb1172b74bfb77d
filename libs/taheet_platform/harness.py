"""Runs a service as a process: start-up, probes, signals and the drain.

A service's `service.py` holds `DEFINITION = Definition("economy", EconomySettings, wire, migrations=FOLDER)`.
"""

import asyncio
import gc
import logging
import signal
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any, Generic, TypeVar

import grpc
import uvloop
from grpc_health.v1 import health_pb2, health_pb2_grpc
from pydantic import ValidationError

from taheet_platform import logs, metrics, migrations, serving, trace_export, tracing
from taheet_platform.admin import start_admin
from taheet_platform.bundles import BundleHandlers
from taheet_platform.clock import SYSTEM_CLOCK, Clock
from taheet_platform.database import Database, UnusableDatabase
from taheet_platform.service import CannotStart, Service
from taheet_platform.settings import DatabaseSettings, ServiceSettings
from taheet_proto.platform.v1 import bundle_pb2

log = logging.getLogger(__name__)

Settings = TypeVar("Settings", bound=ServiceSettings)
AnySettings = TypeVar("AnySettings", bound=DatabaseSettings)

LAG_SAMPLE_SECONDS = 0.5
STALLED_SESSIONS_SECONDS = 30


@dataclass(frozen=True)
class Definition(Generic[Settings]):
    name: str
    settings: type[Settings]
    #: Builds the service's parts, and registers its RPCs, tasks, checks and drains.
    wire: Callable[[Service[Settings]], Awaitable[None]]
    #: The folder of its Alembic revisions; None for a service that stores nothing.
    migrations: Path | None = None
    idle_transaction_ms: int = 10_000
    #: The service whose database it uses, if that is not its own.
    database_of: str = ""

    def open_database(self, settings: DatabaseSettings) -> Database:
        return Database(
            settings.database_url.get_secret_value(),
            self.database_of or self.name,
            password=settings.database_password.get_secret_value(),
            pool_size=settings.database_pool_size,
            idle_transaction_ms=self.idle_transaction_ms,
            statement_seconds=settings.database_statement_seconds,
        )


def read_settings(kind: type[AnySettings]) -> AnySettings:
    try:
        return kind()
    except ValidationError as error:
        faults = (
            f"TAHEET_{'.'.join(map(str, each['loc'])).upper()}: {each['msg']}" for each in error.errors()
        )
        raise CannotStart("; ".join(faults)) from None
    except ValueError as error:
        raise CannotStart(f"a TAHEET_* variable cannot be read: {error}") from None


def run(definition: Definition[Any]) -> int:
    """Serve until SIGTERM or SIGINT, and return the exit status. A failure to start is logged last."""
    logs.start(definition.name, "info")
    try:
        settings = read_settings(definition.settings)
        logs.start(definition.name, settings.log_level)
        ratio = settings.trace_sample_ratio
        if "trace_sample_ratio" not in settings.model_fields_set:
            ratio = trace_export.sample_ratio(ratio)
        tracing.start(definition.name, settings.otlp_endpoint, ratio)
        return uvloop.run(_serve_until_signal(definition, settings))
    except (CannotStart, UnusableDatabase, trace_export.BadVariable) as error:
        log.critical("cannot start: %s", error)
        return 2
    finally:
        tracing.stop()


async def _serve_until_signal(definition: Definition[Settings], settings: Settings) -> int:
    async with running(definition, settings) as service:
        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, service.stopping.set)
        # What exists now lives for ever, and a move's garbage is freed by reference counts.
        gc.freeze()
        gc.set_threshold(20_000, 20, 20)
        await service.stopping.wait()
        if not service.failed:
            await asyncio.sleep(settings.drain_delay_seconds)
    return int(service.failed)


@asynccontextmanager
async def running(
    definition: Definition[Settings],
    settings: Settings,
    *,
    clock: Clock = SYSTEM_CLOCK,
    random: Random | None = None,
) -> AsyncIterator[Service[Settings]]:
    """The service, started in the current event loop, and drained when the block ends."""
    database = definition.open_database(settings) if definition.migrations else None
    service = Service(definition.name, settings, database, clock=clock, random=random)
    started = False

    async def problems() -> list[str]:
        return await service.problems() if started else ["starting"]

    async with AsyncExitStack() as stack:
        stack.push_async_callback(service.close)
        try:
            admin = await start_admin(settings.bind_host, settings.admin_port, problems)
        except OSError as error:
            raise CannotStart(
                f"cannot listen on admin port {settings.admin_port}: {error.strerror}"
            ) from None
        stack.callback(admin.close)
        if database and definition.migrations:
            await _prepare_database(service, definition.migrations)
        await service.build(definition.wire)
        if service.rpc_handlers:
            service.serve(bundle_pb2.DESCRIPTOR.services_by_name["BundleService"], BundleHandlers(service))
            stack.push_async_callback((await _start_grpc(service)).stop, 2)
        stack.push_async_callback(_drain, service)
        service.spawn("loop lag", _watch_loop(service))
        started = True
        log.info("started", extra={"port": settings.port, "admin_port": admin.sockets[0].getsockname()[1]})
        yield service
    log.info("stopped")


async def _prepare_database(service: Service[ServiceSettings], folder: Path) -> None:
    settings = service.settings
    await migrations.prepare(
        service.database, folder, apply=settings.migrate_on_start, wait_seconds=settings.database_wait_seconds
    )

    async def answers() -> bool:
        await service.database.ping()
        return True

    service.ready_when("the database does not answer", answers)
    if service.database.is_postgres:
        service.every("stalled sessions", STALLED_SESSIONS_SECONDS, service.database.end_stalled_sessions)


async def _start_grpc(service: Service[ServiceSettings]) -> grpc.aio.Server:
    server = serving.new_server()
    server.add_generic_rpc_handlers(service.rpc_handlers)
    health_pb2_grpc.add_HealthServicer_to_server(_Health(service), server)
    # gRPC's `::` takes IPv4 too, also on a machine with no IPv6.
    host, port = service.settings.bind_host or "::", service.settings.port
    address = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    try:
        if service.tls:
            server.add_secure_port(address, service.tls.server_credentials())
        else:
            server.add_insecure_port(address)
    except RuntimeError:
        raise CannotStart(f"cannot listen on {address}; is the port in use?") from None
    await server.start()
    return server


class _Health(health_pb2_grpc.HealthServicer):
    """The standard gRPC health check, which says the same as /readyz."""

    def __init__(self, service: Service[ServiceSettings]) -> None:
        self._service = service

    async def Check(self, request: object, context: object) -> health_pb2.HealthCheckResponse:
        return health_pb2.HealthCheckResponse(
            status="NOT_SERVING" if await self._service.problems() else "SERVING"
        )


async def _drain(service: Service[ServiceSettings]) -> None:
    service.stopping.set()
    try:
        async with asyncio.timeout(service.settings.drain_seconds):
            await service.drain()
    except Exception as error:
        log.warning("the drain did not finish", extra={"cause": logs.brief(error)})


async def _watch_loop(service: Service[ServiceSettings]) -> None:
    loop = asyncio.get_running_loop()
    metrics.TASKS.set_function(lambda: len(asyncio.all_tasks(loop)))
    while True:
        due = service.clock.monotonic() + LAG_SAMPLE_SECONDS
        await asyncio.sleep(LAG_SAMPLE_SECONDS)
        lag = max(0.0, service.clock.monotonic() - due)
        metrics.LOOP_LAG.observe(lag)
        # One long pause is not overload, so a sample counts for a bounded amount.
        service.loop_lag += (min(lag, 0.5) - service.loop_lag) / 8
