"""When a real worker evicts another before its lease has run out, and when it must not."""

import asyncio
from contextlib import asynccontextmanager
from unittest import mock

import grpc
import pytest
from tests.gateway.workers import ScriptedWorker
from tests.support.relay import relay_to
from tests.support.waiting import eventually
from tests.table.gateway import TOKEN

from taheet_platform.refusals import Common, Refusal
from taheet_proto.table.v1 import internal_pb2 as pb
from taheet_table.cluster import leases as leases_module
from taheet_table.cluster import lookout
from taheet_table.cluster.leases import Leases
from taheet_table.storage.schema import WORKERS

on_one_engine = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
HOUR_MS = 3_600_000


class Other(ScriptedWorker):
    """It only says who it is. With no name it is of a release that cannot."""

    def __init__(self, name):
        super().__init__([""])
        self.name, self.asked = name, 0

    async def presence(self, request, caller):
        self.asked += 1
        if not self.name:
            raise Refusal(Common.UNKNOWN_METHOD)
        yield pb.PresenceResponse(worker_id=self.name)
        await asyncio.Event().wait()

    async def rebalance(self, request, caller):
        return pb.RebalanceResponse()


async def look(gateway):
    await gateway.peer.call(gateway.stub.Rebalance, pb.RebalanceRequest(), timeout=30)


async def is_member(gateway):
    return "other" in [member.worker_id for member in await Leases(gateway.database, 0).members()]


async def until_evicted(gateway):
    async def evicted():
        return not await is_member(gateway)

    await eventually(evicted, "the eviction", 20)


@asynccontextmanager
async def beside(gateway, name="other"):
    """A worker with an hour of lease, behind a relay."""
    other, heard, read = await Other(name).start(TOKEN), [], grpc.aio._call.UnaryStreamCall.read

    async def noting(stream):
        heard.append(message := await read(stream))
        return message

    async with relay_to(int(other.address.rpartition(":")[2])) as relay:
        await gateway.dealt()
        # A stream that breaks before its first message has been read is evidence of nothing.
        with mock.patch.object(grpc.aio._call.UnaryStreamCall, "read", noting):
            await Leases(gateway.database, HOUR_MS).take("other", f"127.0.0.1:{relay.port}", 1)
            await look(gateway)
            await eventually(lambda: heard if name else other.asked, "the stream to be opened")
        try:
            yield other, relay
        finally:
            await other.server.stop(None)


async def test_a_worker_whose_stream_breaks_and_whose_port_refuses_is_evicted_at_once(worker):
    async with worker() as gateway, beside(gateway) as (_, relay):
        assert await is_member(gateway)
        relay.stop_listening()
        relay.break_connections()
        await until_evicted(gateway)


@pytest.mark.slow
@on_one_engine
class TestOnOneEngine:
    async def test_so_is_one_at_whose_address_another_process_answers(self, worker):
        async with worker() as gateway, beside(gateway, name="its successor"):
            await until_evicted(gateway)

    async def test_one_whose_address_vanishes_is_evicted_once_it_has_missed_a_renewal(
        self, worker, monkeypatch
    ):
        # It is taken for missing only while the next stream is awaited.
        monkeypatch.setattr(lookout, "ANSWER_SECONDS", 15)
        async with worker() as gateway, beside(gateway) as (_, relay):
            relay.stop_answering()
            relay.break_connections()
            await asyncio.sleep(0.2)
            await look(gateway)
            assert await is_member(gateway)
            async with gateway.database.write() as connection:
                late = WORKERS.update().values(expires_at_ms=gateway.database.now_ms + 29_000)
                await connection.execute(late.where(WORKERS.c.worker_id == "other"))
            await look(gateway)
            await until_evicted(gateway)

    async def test_a_broken_stream_alone_evicts_nobody(self, worker):
        async with worker() as gateway, beside(gateway) as (other, relay):
            relay.break_connections()
            await eventually(lambda: other.asked == 2, "a new stream")
            await look(gateway)
            assert await is_member(gateway)

    async def test_nor_does_a_refusal_from_a_worker_that_never_held_a_stream(self, worker):
        async with worker() as gateway, beside(gateway, name="") as (_, relay):
            relay.stop_listening()
            relay.break_connections()
            await asyncio.sleep(0.8)
            await look(gateway)
            assert await is_member(gateway)

    async def test_a_worker_taken_for_dead_shows_no_stale_room(self, worker):
        async with worker() as gateway:
            room_id, _, _ = await gateway.dealt()
            async with gateway.database.write() as connection:
                await connection.execute(WORKERS.delete())
            watch = await gateway.send(0, watch={"room_id": room_id, "after_event": 0})
            await eventually(lambda: gateway.reader.done() or gateway.updates[watch])
            assert not gateway.updates[watch]

    async def test_a_worker_that_a_gateway_cannot_reach_has_no_partitions_until_the_reports_end(
        self, worker, monkeypatch
    ):
        monkeypatch.setattr(leases_module, "UNREACHABLE_MS", HOUR_MS)
        async with worker(lease_seconds=3) as reached, worker(lease_seconds=3) as cut_off:
            here, there = (f"127.0.0.1:{each.service.settings.port}" for each in (reached, cut_off))

            async def report(address, to=reached):
                request = pb.ReportUnreachableRequest(address=address)
                return (await to.peer.call(to.stub.ReportUnreachable, request, timeout=30)).has_lease

            async def owners_are(*addresses):
                return set(await reached.routes()) == set(addresses)

            async def set_aside():
                # Two gateways that each reach one worker must not leave the rooms with none.
                return await report(there) and await report(here, to=cut_off) and await owners_are(here)

            await eventually(lambda: owners_are(here, there), "the partitions to be shared")
            await eventually(set_aside, "the partitions to move")
            async with reached.database.write() as connection:
                an_hour_on = WORKERS.c.unreachable_until_ms - HOUR_MS
                await connection.execute(WORKERS.update().values(unreachable_until_ms=an_hour_on))
            await eventually(lambda: owners_are(here, there), "the partitions to come back")
            assert not await report("127.0.0.1:1")
