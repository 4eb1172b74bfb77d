"""How facts reach a service, on a real harness and NATS, and what shows when they do not."""

import asyncio
import math
from contextlib import asynccontextmanager
from dataclasses import replace

import nats
import pytest
import sqlalchemy as sa
from prometheus_client import REGISTRY
from tests.economy.results import ALI, BADR, finished, numbered
from tests.economy.rig import TOKEN, rigged
from tests.support.waiting import eventually

from taheet_economy.service import DEFINITION as ECONOMY
from taheet_launcher.ports import LOOPBACK, free_port
from taheet_platform import harness
from taheet_platform.bus import STREAM
from taheet_platform.clock import Clock
from taheet_platform.feeds import MATCH_FINISHED, follow_results
from taheet_platform.outbox import Relay
from taheet_platform.service import Service
from taheet_platform.settings import ServiceSettings
from taheet_proto.platform.v1 import parked_pb2

HOUR_MS = 3_600_000


def results(numbers, at_ms=None):
    """One an hour, unless they are given a time."""
    return [finished(numbered(n), [ALI, BADR], at_ms=at_ms or (n + 1) * HOUR_MS) for n in numbers]


class Recorder:
    """Applies a result by noting its room."""

    def __init__(self):
        self.applied = []
        self.unfit = set()

    async def apply(self, batch):
        rooms = [int(result.room_id, 16) for result in batch]
        if self.unfit.intersection(rooms):
            raise ValueError("not today")
        self.applied += rooms

    async def wire(self, service):
        follow_results(service, self.apply)


@pytest.fixture
def recorder():
    return Recorder()


@pytest.fixture
def start(recorder, tmp_path, nats_url):
    @asynccontextmanager
    async def start(**settings):
        definition, url = replace(ECONOMY, wire=recorder.wire), f"sqlite:///{tmp_path}/follower.db"
        async with rigged(definition, (parked_pb2,), url, nats_url, **settings) as rig:
            yield rig

    return start


async def test_a_fact_is_applied_once_whether_nats_repeats_it_or_loses_it(start, recorder):
    async with start(catch_up_seconds=0.05) as rig:
        await rig.publish(*results([0, 1]))
        await rig.announce(*results([1, 0, 1]))
        rig.neighbours.results += results([2])
        await eventually(lambda: 2 in recorder.applied)
        await rig.publish(*results([3]))
    assert recorder.applied == [0, 1, 2, 3]


async def test_nats_alone_makes_a_follower_read_and_a_message_that_is_not_in_the_list_is_not_applied(
    start, recorder
):
    async with start(catch_up_seconds=3600) as rig:
        await rig.announce(b"\xff\xff", *results([99]))
        await rig.publish(*results(range(450)))
    assert recorder.applied == list(range(450))


@pytest.mark.parametrize("new_ones", [3, 50, 120], ids=["cursor ahead", "cursor at the end", "cursor passed"])
async def test_after_the_publisher_is_restored_no_new_fact_is_skipped(start, recorder, new_ones):
    async with start(catch_up_seconds=3600) as rig:
        rig.neighbours.results += results(range(899))
        await rig.publish(*results([899]))
        recorder.applied.clear()
        new = range(1000, 1000 + new_ones)
        rig.neighbours.results[850:] = results(new, at_ms=1000 * HOUR_MS)
        await rig.announce(b"")
    assert recorder.applied == [*range(699, 850), *new]


async def test_a_cursor_of_the_first_release_that_is_ahead_starts_again(start, recorder):
    async with start(catch_up_seconds=3600) as rig:
        await rig.publish(*results(range(5)))
        async with rig.database.write() as connection:
            await connection.execute(sa.text("DELETE FROM feed_cursors WHERE subject LIKE '% mark'"))
        rig.neighbours.results[2:] = results([7])
        await rig.announce(b"")
    assert recorder.applied == [0, 1, 2, 3, 4, 0, 1, 7]


async def test_parked_events_are_listed_retried_and_discarded(start, recorder):
    recorder.unfit = {1, 2, 3}
    async with start() as rig:
        await rig.publish(*results(range(5)))
        parked = (await rig.call("ListParked")).events
        one, two, three = sorted(parked, key=lambda event: event.json)
        assert (one.subject, one.cause) == (MATCH_FINISHED, "ValueError: not today")
        assert numbered(1) in one.json and recorder.applied == [0, 4]

        recorder.unfit = {3}
        assert not (await rig.call("DiscardParked")).discarded
        assert list((await rig.call("DiscardParked", digests=[two.digest])).discarded) == [two]
        tried = await rig.call("RetryParked")
        assert (list(tried.applied), list(tried.still_parked)) == ([one], [three])
        assert recorder.applied == [0, 4, 1]
        assert REGISTRY.get_sample_value("taheet_events_parked", {"subject": MATCH_FINISHED}) == 1


async def test_the_stream_has_a_size_limit_also_if_an_earlier_release_made_it(start, nats_url):
    client = await nats.connect(nats_url)
    jetstream = client.jetstream(timeout=30)
    await jetstream.add_stream(name=STREAM, subjects=["taheet.>"])

    async def limited():
        return (await jetstream.stream_info(STREAM)).config.max_bytes == 2**21

    async with start(nats_max_bytes=2**21):
        await eventually(limited)
        await eventually(lambda: REGISTRY.get_sample_value("taheet_nats_connected", {"stream": STREAM}))
    await client.close()


async def test_what_cannot_be_read_does_not_read_as_healthy(tmp_path):
    async def wire(service):
        follow_results(service, Recorder().apply)
        # Economy's database has no outbox to read.
        Relay(service)

    nowhere = f"{LOOPBACK}:{free_port()}"
    settings = ServiceSettings(
        service_token=TOKEN,
        port=free_port(),
        database_url=f"sqlite:///{tmp_path}/any.db",
        nats_url=f"nats://{nowhere}",
        table_address=nowhere,
    )
    async with harness.running(replace(ECONOMY, wire=wire), settings):
        await eventually(lambda: math.isnan(REGISTRY.get_sample_value("taheet_outbox_lag_seconds")))
        assert math.isnan(REGISTRY.get_sample_value("taheet_consumer_pending", {"subject": MATCH_FINISHED}))
        assert REGISTRY.get_sample_value("taheet_nats_connected", {"stream": STREAM}) == 0


class SetClock(Clock):
    seconds = 0.0

    def monotonic(self):
        return self.seconds


async def test_a_loop_that_hangs_or_keeps_failing_is_overdue_and_one_that_works_is_not():
    clock = SetClock()
    service = Service("any", ServiceSettings(service_token=TOKEN), clock=clock)

    async def fail():
        raise ConnectionError

    works = service.every("works", 10, lambda: asyncio.sleep(0))
    service.every("hangs", 10, asyncio.Event().wait)
    service.every("fails", 10, fail).set()
    clock.seconds = 70
    works.set()

    def overdue(loop):
        return REGISTRY.get_sample_value("taheet_loop_overdue_seconds", {"loop": loop})

    await eventually(lambda: overdue("works") == 0)
    assert (overdue("hangs"), overdue("fails")) == (60, 60)
    await service.close()
