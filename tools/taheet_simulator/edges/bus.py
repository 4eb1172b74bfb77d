"""NATS JetStream: one stream, and a durable consumer that each service's replicas share."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from taheet_platform.bus import Bus
from taheet_simulator.core.faults import Fault, Faults, Overtaking
from taheet_simulator.core.process import Process
from taheet_simulator.core.trace import Mark, gist
from taheet_simulator.core.world import World

Receiver = Callable[[Any], Awaitable[None]]

NATS = "nats"
ACK_WAIT_SECONDS = 10
DUPLICATE_WINDOW_SECONDS = 120
PUBLISH_SECONDS = 3
_ON_EVENTS = (Fault.EVENT_LOST, Fault.EVENT_LATE, Fault.EVENT_DOUBLED, Fault.EVENT_REORDERED)


@dataclass(eq=False)
class _Pending:
    """A message that one consumer has yet to acknowledge."""

    service: str
    subject: str
    data: bytes
    headers: dict[str, str]
    acknowledged: bool = False
    deliveries: int = 0


class Broker:
    def __init__(self, world: World, faults: Faults) -> None:
        self.world = world
        self.faults = faults
        #: By subject and service. A consumer outlives its replicas.
        self.consumers: dict[str, dict[str, dict[Process, Receiver]]] = {}
        self._seen_at: dict[str, float] = {}
        self._overtaking = Overtaking(world, faults, Fault.EVENT_REORDERED, Fault.EVENT_LATE)

    def store(self, subject: str, payload: bytes, headers: dict[str, str]) -> None:
        key, now = headers["Nats-Msg-Id"], self.world.now
        if key in self._seen_at and now - self._seen_at[key] < DUPLICATE_WINDOW_SECONDS:
            return
        self._seen_at[key] = now
        for service in self.consumers.get(subject, ()):
            self._offer(_Pending(service, subject, payload, headers))

    def _offer(self, pending: _Pending) -> None:
        world, faults, route = self.world, self.faults, f"{pending.subject} {pending.service}"
        what = f"{pending.subject} for {pending.service} {gist(pending.data)}"
        fault = faults.draw(f"event {route}", _ON_EVENTS)
        if fault is Fault.EVENT_LOST and faults.strike(fault, NATS, what):
            return
        if fault is Fault.EVENT_REORDERED:
            self._overtaking.hold(route, NATS, what, partial(self.deliver, pending))
        elif fault is Fault.EVENT_LATE:
            world.after(faults.delay(fault, NATS, what, most=30), self.deliver, pending)
        elif self.deliver(pending):
            world.after(0.01, self._overtaking.passed, route)
        if fault is Fault.EVENT_DOUBLED:
            world.after(world.some_seconds(0.001, 30), self._deliver_again, pending, what)

    def _deliver_again(self, pending: _Pending, what: str) -> None:
        if self._replicas(pending) and self.faults.strike(Fault.EVENT_DOUBLED, NATS, what):
            self.deliver(_Pending(pending.service, pending.subject, pending.data, pending.headers))

    def _replicas(self, pending: _Pending) -> list[tuple[Process, Receiver]]:
        return [each for each in self.consumers[pending.subject][pending.service].items() if each[0].alive]

    def deliver(self, pending: _Pending, only_after: int | None = None) -> bool:
        if pending.acknowledged or only_after not in (None, pending.deliveries):
            return False
        pending.deliveries += 1
        self.world.after(ACK_WAIT_SECONDS, self.deliver, pending, pending.deliveries)
        if not (replicas := self._replicas(pending)):
            return False
        process, receiver = self.world.random.choice(replicas)
        self.world.note(Mark.STEP, NATS, f"delivers {pending.subject} to {process.name} {gist(pending.data)}")
        message = _Message(self, process, pending)
        self.world.at(
            self.world.arrival(NATS, process.name),
            process.post,
            lambda: process.create_task(receiver(message)),
        )
        return True


class _Message:
    def __init__(self, broker: Broker, process: Process, pending: _Pending) -> None:
        self.data, self.headers = pending.data, pending.headers
        self._broker, self._process, self._pending = broker, process, pending

    async def ack(self) -> None:
        self._pending.acknowledged |= self._process.alive

    async def nak(self, delay: float = 0) -> None:
        if self._process.alive:
            self._broker.world.after(delay, self._broker.deliver, self._pending, self._pending.deliveries)


class SimulatedBus(Bus):
    def __init__(self, broker: Broker, process: Process, service: str) -> None:
        self.on_ready = []
        self._broker, self._process, self._service = broker, process, service

    @property
    def connected(self) -> bool:
        return True

    def receive(self, subject: str, receiver: Receiver) -> None:
        replicas = self._broker.consumers.setdefault(subject, {}).setdefault(self._service, {})
        replicas[self._process] = receiver

    async def publish(self, subject: str, payload: bytes, headers: dict[str, str]) -> None:
        world, faults, process = self._broker.world, self._broker.faults, self._process
        stored = asyncio.Event()
        if process.alive:
            what = f"{subject} {gist(payload)}"
            world.note(Mark.STEP, process.name, f"publishes {what}")
            arrives = world.arrival(process.name, NATS)
            fault = faults.draw(f"publish {subject}", (Fault.CALL_LOST, Fault.ANSWER_LOST), process)
            if fault and not faults.strike(fault, process.name, what):
                fault = None
            if fault is not Fault.CALL_LOST:
                world.at(arrives, self._broker.store, subject, payload, headers)
            if fault is None:
                world.at(arrives + 0.001, process.post, stored.set)
        try:
            async with asyncio.timeout(PUBLISH_SECONDS):
                await stored.wait()
        except TimeoutError:
            raise ConnectionError("NATS did not take the event") from None

    async def broadcast(self, subject: str, payload: bytes) -> bool:
        """Notices are hints that may be lost. Here all are, and the players ask instead."""
        return True
