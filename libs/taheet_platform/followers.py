"""The one path by which a fact is applied: read from its publisher's numbered list, behind a cursor.

A NATS message says that the list has grown, and the follower reads it at once. NATS can lose what it has
acknowledged, so the follower also reads on a timer.

A publisher that is restored from a backup gives its numbers out again. So each read starts one fact early,
and if that fact is not the one last applied, the follower goes back to facts from well before it.
"""

import asyncio
import json
import logging
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any, NamedTuple

from taheet_platform import metrics
from taheet_platform.consumers import Subscription
from taheet_platform.event_tables import FEED_CURSORS, table_of
from taheet_platform.parking import Applier
from taheet_platform.service import Service
from taheet_platform.settings import ServiceSettings

log = logging.getLogger(__name__)

#: A publisher gives at least this many facts at once if it has them, so a shorter page is the last.
FULL_PAGE = 100
FIRST_STEP_BACK = 200
#: Facts are numbered nearly in the order of their times. This covers the rest, and clocks that differ.
OVERLAP_MS = 10 * 60 * 1000


class Listed(NamedTuple):
    subject: str
    #: What the fact is about. With the subject and the time, it tells one fact from another.
    key: str
    at_ms: int
    payload: bytes

    @property
    def name(self) -> str:
        return f"{self.subject} {self.key} {self.at_ms}"


class Page(NamedTuple):
    #: Those of one subject are in the list's order.
    facts: Sequence[Listed]
    #: The number of the last, or the number that was asked for if there is none.
    end: int


class Position(NamedTuple):
    number: int
    #: The name of the last fact of each subject in the last page; one of them has `number`.
    names: Sequence[str] = ()
    at_ms: int = 0


class Follower:
    def __init__(
        self,
        service: Service[ServiceSettings],
        name: str,
        seconds: float,
        read_after: Callable[[int], Awaitable[Page]],
        appliers: Mapping[str, Applier[Any]],
        *,
        woken: bool = True,
    ) -> None:
        self._database = service.database
        self._name = name
        # A row of its own, because release 0.1.0 sends the cursor's row to the publisher as it is.
        self._mark = f"{name} mark"
        cursors = table_of(service.name, FEED_CURSORS)
        self._cursors = cursors.select().where(cursors.c.subject.in_([name, self._mark]))
        adding = service.database.insert(cursors)
        self._put_cursor = adding.on_conflict_do_update(
            index_elements=["subject"], set_={"cursor": adding.excluded.cursor}
        )
        self._read_after = read_after
        self._appliers = appliers
        self._reading = asyncio.Lock()
        self._rewinds = metrics.FEED_REWINDS.labels(name)
        for subject in appliers if woken else ():
            Subscription(service, subject, lambda _: self._read_on("nats"))
        service.every(f"catch up on {name}", seconds, lambda: self._read_on("catch_up"))

    async def _read_on(self, source: str) -> None:
        async with self._reading:
            position = await self._load()
            while True:
                start = max(0, position.number - 1)
                page = await self._read_after(start)
                if not _continues(position, start, page):
                    position = await self._go_back(position)
                    await self._save(position)
                    continue
                if page.end == position.number:
                    return
                for subject, applier in self._appliers.items():
                    fresh = (f for f in page.facts if f.subject == subject and f.name not in position.names)
                    await applier.handle([fact.payload for fact in fresh], source)
                last = {fact.subject: fact.name for fact in page.facts}
                at_ms = max((fact.at_ms for fact in page.facts), default=position.at_ms)
                position = Position(page.end, list(last.values()), at_ms)
                await self._save(position)
                if page.end - start < FULL_PAGE:
                    return

    async def _go_back(self, lost: Position) -> Position:
        number, step = lost.number, FIRST_STEP_BACK
        while number := max(0, number - step):
            facts = (await self._read_after(number)).facts
            if any(fact.at_ms < lost.at_ms - OVERLAP_MS for fact in facts):
                break
            step *= 2
        self._rewinds.inc()
        log.warning(
            "the publisher's list has changed, as after a restore, and is read again",
            extra={"subject": self._name, "was_at": lost.number, "from": number},
        )
        return Position(number)

    async def _load(self) -> Position:
        async with self._database.read() as connection:
            stored = {row.subject: row.cursor for row in await connection.execute(self._cursors)}
        number = int(stored.get(self._name) or 0)
        marked = Position(*json.loads(stored.get(self._mark, "[0]")))
        return marked if marked.number == number else Position(number)

    async def _save(self, position: Position) -> None:
        rows = {self._name: str(position.number), self._mark: json.dumps(position)}
        async with self._database.write() as connection:
            await connection.execute(
                self._put_cursor, [{"subject": subject, "cursor": cursor} for subject, cursor in rows.items()]
            )


def _continues(position: Position, start: int, page: Page) -> bool:
    """Whether a page read from one fact before the position is of the same list as the position."""
    if page.end < position.number:
        return False
    # The fact last read may be of a kind that a later release added, and so be missing from both.
    has_unknown_kinds = len(page.facts) < page.end - start
    return not position.names or has_unknown_kinds or any(fact.name in position.names for fact in page.facts)
