"""A service does nothing by itself until all of its parts are there."""

import asyncio

from tests.support.waiting import eventually

from taheet_launcher.ports import free_port
from taheet_platform import harness
from taheet_platform.settings import ServiceSettings


async def test_periodic_work_waits_for_the_end_of_a_slow_wiring():
    """Or matchmaking could undo an opening before its queues are wired, and leave the tickets matched."""
    parts, seen = [], []

    async def look():
        seen.append([*parts])

    async def wire(service):
        service.every("look", 60, look)
        await asyncio.sleep(0.05)
        parts.append("queues")

    settings = ServiceSettings(service_token="x" * 40, admin_port=free_port())
    async with harness.running(harness.Definition("test", ServiceSettings, wire), settings):
        await eventually(lambda: seen)
    assert seen == [["queues"]]
