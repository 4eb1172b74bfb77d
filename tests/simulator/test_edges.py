"""The faults do what their names say."""

import asyncio
import logging
from types import SimpleNamespace

import grpc
import pytest
import sqlalchemy as sa

from taheet_simulator.cluster import empty_stores
from taheet_simulator.core.faults import Fault, Faults
from taheet_simulator.core.process import Process, hosting_processes
from taheet_simulator.core.world import Check, World
from taheet_simulator.edges.bus import Broker, SimulatedBus
from taheet_simulator.edges.network import Channel, Listener, Network
from taheet_simulator.edges.sql.database import SimulatedDatabase
from taheet_simulator.edges.sql.server import Server
from taheet_table.storage.schema import COUNTERS


@pytest.fixture
def world():
    with hosting_processes():
        yield World("edges")


def start(process, work):
    tasks = []
    process.post(lambda: tasks.append(process.create_task(work)))
    return tasks[0]


def once(world, fault):
    """Faults that deal one of this kind, at the first place that has it."""
    faults = Faults(world, 1)
    faults.draw = lambda place, kinds, process=None: fault if faults.left and fault in kinds else None
    return faults


async def count(database, name):
    async with database.write() as connection:
        await connection.execute(COUNTERS.insert().values(name=name, value=1))


def counted(server):
    return {name for (name,) in server.stores["table"].query("SELECT name FROM counters")}


def test_a_crash_at_any_await_lets_no_finally_block_write(world):
    images, outcomes = {"table": empty_stores()["table"]}, []

    async def work(database):
        try:
            await count(database, "work")
            await asyncio.sleep(0.1)
        finally:
            if not asyncio.get_running_loop().alive:
                await count(database, "after the crash")

    for awaits in range(1, 12):
        server, process = Server(world, images), Process(world, "victim")
        process.interrupt(awaits, process.kill)
        start(process, work(SimulatedDatabase(server, Faults(world), process, "table")))
        world.run(1)
        outcomes.append((process.alive, counted(server)))
    assert (False, set()) in outcomes and (False, {"work"}) in outcomes
    assert all(names <= {"work"} for _, names in outcomes)


@pytest.mark.parametrize(("clock_stops", "monotonic", "wall_ms"), [(False, 5, 5000), (True, 1, 6000)])
def test_a_suspended_process_does_not_know_how_long_it_was_away(world, clock_stops, monotonic, wall_ms):
    process = Process(world, "sleeper")

    async def sleep():
        began_ms = process.clock.now_ms()
        await asyncio.sleep(1)
        return process.clock.monotonic(), process.clock.now_ms() - began_ms

    task = start(process, sleep())
    process.pause(5, clock_stops=clock_stops)
    world.run(10)
    assert task.result() == pytest.approx((monotonic, wall_ms), rel=0.001)


@pytest.mark.parametrize(
    ("fault", "stored"), [(Fault.COMMIT_UNANSWERED, {"work"}), (Fault.STATEMENT_LOST, set())]
)
def test_a_failed_write_may_or_may_not_be_stored(world, fault, stored):
    server, process = Server(world, {"table": empty_stores()["table"]}), Process(world, "writer")
    database = SimulatedDatabase(server, once(world, fault), process, "table", statement_seconds=10)
    task = start(process, count(database, "work"))
    world.run(30)
    assert isinstance(task.exception(), sa.exc.OperationalError | TimeoutError)
    assert counted(server) == stored


@pytest.mark.parametrize(
    ("fault", "served", "answered"),
    [
        (Fault.CALL_LOST, [b"2"], [b"2"]),
        (Fault.ANSWER_LOST, [b"1", b"2"], [b"2"]),
        (Fault.CALL_DOUBLED, [b"1", b"1", b"2"], [b"1", b"2"]),
        (Fault.CALL_REORDERED, [b"2", b"1"], [b"2"]),
    ],
)
def test_faults_on_calls(world, fault, served, answered):
    faults = once(world, fault)
    network, caller, got, answers = Network(world, faults), Process(world, "caller"), [], []

    async def echo(request, context):
        got.append(request)
        return request

    handler = grpc.unary_unary_rpc_method_handler(echo, None, bytes)
    network.listeners["there"] = Listener(
        Process(world, "server"), [SimpleNamespace(service=lambda _: handler)]
    )

    async def call_twice():
        method = Channel(network, caller, "there").unary_unary("/Echo/Echo", bytes, bytes)
        for request in (b"1", b"2"):
            try:
                answers.append(await method(request, timeout=1))
            except grpc.aio.AioRpcError as error:
                assert error.code() is grpc.StatusCode.DEADLINE_EXCEEDED
            faults.draw = lambda *_: None

    task = start(caller, call_twice())
    world.run(60)
    task.result()
    assert (sorted(got) if fault is Fault.CALL_DOUBLED else got, answers) == (served, answered)
    assert faults.struck == {fault: 1}


def test_a_late_statement_is_stored_though_its_caller_has_given_up(world):
    server, process = Server(world, {"table": empty_stores()["table"]}), Process(world, "writer")
    faults = once(world, Fault.STATEMENT_LATE)
    database = SimulatedDatabase(server, faults, process, "table", statement_seconds=0.04)

    async def write():
        async with database.autocommit() as connection:
            await connection.execute(COUNTERS.insert().values(name="late", value=1))

    task = start(process, write())
    world.run(0.045)
    assert isinstance(task.exception(), TimeoutError) and not counted(server)
    world.run(30)
    assert counted(server) == {"late"}


def test_an_error_that_no_fault_explains_is_a_violation(world):
    async def work():
        log = logging.getLogger("taheet_test")
        log.warning("the database is away")
        assert not world.violations
        log.error("this cannot happen")

    start(Process(world, "service"), work()).result()
    assert [each.check for each in world.violations] == [Check.ERROR]


def test_a_call_to_nobody_is_no_fault(world):
    faults, caller = once(world, Fault.CALL_LOST), Process(world, "caller")

    async def call():
        await Channel(Network(world, faults), caller, "nowhere").unary_unary("/Echo/Echo", bytes, bytes)(b"1")

    task = start(caller, call())
    world.run(1)
    assert task.exception().code() is grpc.StatusCode.UNAVAILABLE and not faults.struck


@pytest.mark.parametrize(
    ("fault", "heard"),
    [
        (Fault.EVENT_LOST, [b"2"]),
        (Fault.EVENT_DOUBLED, [b"1", b"1", b"2"]),
        (Fault.EVENT_REORDERED, [b"2", b"1"]),
        (Fault.EVENT_LATE, [b"2", b"1"]),
    ],
)
def test_faults_on_events(world, fault, heard):
    faults, process, got = once(world, fault), Process(world, "service"), []
    bus = SimulatedBus(Broker(world, faults), process, "service")

    async def receive(message):
        got.append(message.data)
        await message.ack()

    async def publish():
        bus.receive("news", receive)
        for payload in (b"1", b"2"):
            await bus.publish("news", payload, {"Nats-Msg-Id": payload.decode()})
            faults.draw = lambda *_: None

    start(process, publish())
    world.run(60)
    assert (sorted(got) if fault is Fault.EVENT_DOUBLED else got) == heard
    assert faults.struck == {fault: 1}
