"""A service and several NATS servers. `make partitions` has them as one cluster, with its links cut."""

import asyncio

import nats
import pytest
from tests.support.waiting import eventually

from taheet_launcher.nats import LocalNats
from taheet_platform.bus import STREAM, Bus
from taheet_platform.settings import ServiceSettings


@pytest.mark.slow
async def test_a_server_that_describes_the_stream_but_takes_no_event_is_left_for_another(tmp_path):
    async def is_taken():
        try:
            await bus.publish("taheet.test", b"", {})
        except ConnectionError:
            return False
        return True

    sound, ready = LocalNats(tmp_path / "sound"), asyncio.Event()
    with LocalNats(tmp_path / "deaf") as deaf:
        async with await nats.connect(deaf.url) as client:
            await client.jetstream().add_stream(name=STREAM, subjects=["taheet.>"], no_ack=True)
        bus = Bus(ServiceSettings(service_token="t" * 32, nats_url=f"{deaf.url},{sound.url}"), "test")
        bus.on_ready.append(ready.set)
        running = asyncio.create_task(bus.run())
        try:
            await eventually(ready.is_set, "the first server")
            with sound:
                assert not await is_taken()
                await eventually(is_taken, "the other server", 90)
        finally:
            running.cancel()
            await asyncio.wait([running])
