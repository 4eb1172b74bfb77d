"""The harness's `Service` with its ways out replaced, and a main that runs one as `taheet serve` does."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, cast

import grpc

from taheet_platform.bus import Bus
from taheet_platform.database import is_outage
from taheet_platform.harness import Definition
from taheet_platform.peers import Peer
from taheet_platform.service import Service
from taheet_platform.serving import SERVICE_TOKEN_KEY
from taheet_platform.settings import ServiceSettings
from taheet_simulator.core.process import Process
from taheet_simulator.core.trace import Mark
from taheet_simulator.edges.bus import Broker, SimulatedBus
from taheet_simulator.edges.network import Channel, Listener, Network
from taheet_simulator.edges.sql.database import SimulatedDatabase
from taheet_simulator.edges.sql.server import Server

SERVICE_TOKEN = "simulated-service-token"


@dataclass(frozen=True)
class Edges:
    network: Network
    broker: Broker
    database: Server


class SimulatedPeer(Peer):
    def __init__(self, channel: Channel) -> None:
        self.channel = cast(grpc.aio.Channel, channel)
        self.renew = channel.renew
        self._credential = (SERVICE_TOKEN_KEY, SERVICE_TOKEN)


class SimulatedService(Service[Any]):
    def __init__(
        self,
        definition: Definition[Any],
        settings: ServiceSettings,
        pool_size: int,
        edges: Edges,
        process: Process,
    ) -> None:
        database = SimulatedDatabase(
            edges.database,
            edges.network.faults,
            process,
            definition.database_of or definition.name,
            pool_size=pool_size,
            idle_transaction_ms=definition.idle_transaction_ms,
            statement_seconds=settings.database_statement_seconds,
        )
        random = process.world.new_random()
        super().__init__(
            definition.name,
            settings,
            database if definition.migrations else None,
            clock=process.clock,
            random=random,
        )
        self.process = process
        self._definition = definition
        self._edges = edges

    @cached_property
    def bus(self) -> Bus:
        return SimulatedBus(self._edges.broker, self.process, self.name)

    def dial(self, address: str, silence_seconds: float | None = None) -> Peer:
        return SimulatedPeer(Channel(self._edges.network, self.process, address, silence_seconds))

    async def run(self, address: str) -> None:
        """Returns when the process would exit."""
        process = self.process
        try:
            await self.build(self._definition.wire)
        except Exception as error:
            if not is_outage(error):
                process.report("cannot start", error)
            return
        handlers: Sequence[Any] = self.rpc_handlers
        self._edges.network.listeners[address] = Listener(process, handlers)
        process.world.note(Mark.LOG, process.name, "started")
        await self.stopping.wait()
        with suppress(TimeoutError):
            async with asyncio.timeout(self.settings.drain_seconds):
                await self.drain()
