"""Playing an archived match again without holding up the event loop."""

import asyncio
from collections.abc import AsyncIterator

from taheet_match import journal
from taheet_match.events import Event
from taheet_match.match import Match

EVENTS_PER_SLICE = 50
#: A real pause, and not just a turn of the loop, so that the database's and gRPC's threads run too.
PAUSE_SECONDS = 0.001


async def replay(match: Match, archived_journal: bytes) -> AsyncIterator[tuple[int, Event]]:
    """Brings a match just opened to its end, and gives each event on the way with its number."""
    for number, event in enumerate(journal.run(match, journal.unpack(archived_journal)), 1):
        yield number, event
        if number % EVENTS_PER_SLICE == 0:
            await asyncio.sleep(PAUSE_SECONDS)
    if match.result is None:
        raise ValueError("the archived journal stops before the match's end")
