"""The matching pass: group a snapshot of the queues, claim the tickets that still wait, open their rooms.

Every replica runs it. Two that group the same tickets meet at the tickets' row locks, and the second finds
them gone.
"""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Sequence

from taheet_matchmaking import metrics
from taheet_matchmaking.queues import apart
from taheet_matchmaking.queues.grouping import Waiting, Window, group
from taheet_matchmaking.queues.line import WaitingLine
from taheet_matchmaking.queues.rows import TicketRows, read_queue
from taheet_matchmaking.queues.ticket import TicketState, ranked_room
from taheet_matchmaking.seating.claims import Claims
from taheet_matchmaking.seating.room import Room
from taheet_matchmaking.seating.seating import Seating
from taheet_matchmaking.settings import MatchmakingSettings, Queue
from taheet_matchmaking.storage.transaction import Row, Transaction
from taheet_platform import tracing
from taheet_platform.batching import Pacer
from taheet_platform.refusals import Refusal
from taheet_platform.service import Service

#: A queue, and whether the tickets are a load test's: only tickets that agree on both may meet.
Pool = tuple[Queue, bool]

ROOMS_PER_PASS = 200
# Between passes that nothing asked for: windows widen and bots fall due while anyone waits.
BUSY_SECONDS = 0.5
IDLE_SECONDS = 5
LONGEST_BACKOFF_SECONDS = 4
DEPTH_FRESH_SECONDS = 30


class Matcher:
    def __init__(self, service: Service[MatchmakingSettings], seating: Seating) -> None:
        settings = self._settings = service.settings
        self.window = Window(settings.rating_window, settings.rating_window_growth)
        #: The players waiting in each pool after the last pass.
        self.depths: Counter[Pool] = Counter()
        self._service = service
        self._seating = seating
        self._live = seating.live
        self._apart = apart.PairsApart(service.peer("history"))
        service.every("pairs apart", apart.REFRESH_SECONDS, self._apart.refresh)
        self._line = WaitingLine(seating.store)
        # Those behind the front of the line, as counted by the last whole lap and by this one so far.
        self._behind: Counter[Pool] = Counter()
        self._lap: Counter[Pool] = Counter()
        self._gauges: dict[str, metrics.Reading] = {}
        self._pacer = Pacer(longest=0.3, step=0.1, clock=service.clock)
        self._backoff = self._pause = 0.0
        self._timer: asyncio.TimerHandle | None = None
        self._wanted = service.every("matching", IDLE_SECONDS, self._run)
        self._follow_queues()
        self._live.on_change.append(lambda _: self._follow_queues())

    def wake(self) -> None:
        self._wanted.set()

    def waiting_in(self, queue: Queue, *, load_test: bool) -> int:
        return self.depths[queue, load_test]

    async def _run(self) -> None:
        if self._timer:
            self._timer.cancel()
        await asyncio.sleep(self._pause or self._pacer.delay())
        self._wanted.clear()
        self._pause = 0
        try:
            self._pacer.flushed(await self._match() or 1)
        except Exception:
            self._pause = self._backoff = min(self._backoff * 2 or BUSY_SECONDS, LONGEST_BACKOFF_SECONDS)
            self.wake()
            raise
        if self.depths.total():
            self._timer = asyncio.get_running_loop().call_later(BUSY_SECONDS, self.wake)

    async def _match(self) -> int:
        """One pass. Gives the number of rooms that it claimed."""
        began, opener = self._service.clock.monotonic(), self._seating.opener
        tables = await self._group()
        if not tables:
            return 0
        if self._backoff:
            await opener.probe()
            # Each room that fails costs its players a hold and a refund in their history.
            tables = tables[:1]
        rooms = await self._seating.store.transact(lambda transaction: self._claim(transaction, tables))
        self.wake()
        with tracing.span("open rooms", [trace for room in rooms for trace in room.traces], rooms=len(rooms)):
            for outcome in await opener.open(rooms):
                if isinstance(outcome, Refusal):
                    raise outcome
        self._backoff = 0
        metrics.PASS_SECONDS.observe(self._service.clock.monotonic() - began)
        return len(rooms)

    async def _group(self) -> list[list[Waiting]]:
        settings, now_ms = self._settings, self._service.clock.now_ms()
        # A player who has missed a few ticks keeps their place, but is not seated until they are back.
        seen_since_ms = now_ms - round(4000 * settings.ticket_tick_seconds)
        look = await self._line.look()
        pools = _present(look.front, seen_since_ms)
        self._lap += _sizes(_present(look.behind, seen_since_ms))
        if look.lap_done:
            self._behind, self._lap = self._lap, Counter()
        self.depths = _sizes(pools) + (self._behind | self._lap)
        live, tables = self._live, []
        for queue in live.queues:
            self._gauges[queue.id].set(self.depths[queue, False] + self.depths[queue, True])
        for (queue, _), pool in () if live.maintenance else pools.items():
            waiting = (
                pool
                if queue in live.queues
                else [it for it in pool if not live.withdrawn(queue, it.since_ms)]
            )
            tables += group(
                waiting, queue.seats, self.window, now_ms, live.bots_after_ms(queue), self._apart.partners
            )
        return sorted(tables, key=lambda table: table[0].since_ms)[:ROOMS_PER_PASS]

    def _follow_queues(self) -> None:
        offered = {queue.id for queue in self._live.queues}
        for queue_id in self._gauges.keys() - offered:
            del self._gauges[queue_id]
            metrics.QUEUE_DEPTH.remove(queue_id)
        for queue_id in offered - self._gauges.keys():
            gauge = metrics.QUEUE_DEPTH.labels(queue_id)
            self._gauges[queue_id] = metrics.Reading(gauge, self._service.clock, DEPTH_FRESH_SECONDS)
        self.wake()

    async def _claim(self, transaction: Transaction, tables: list[list[Waiting]]) -> list[Room]:
        rows, rooms = transaction.part(TicketRows), []
        await rows.lock([each.ticket_id for table in tables for each in table])
        for table in tables:
            tickets = [rows[each.ticket_id] for each in table]
            if all(ticket.state is TicketState.WAITING for ticket in tickets):
                rooms.append(room := ranked_room(self._service.new_id(), tickets, self._service.random))
                transaction.part(Claims).add(room)
                for ticket in tickets:
                    rows.put(ticket.matched(room.room_id))
        return rooms


def _present(rows: Sequence[Row], seen_since_ms: int) -> dict[Pool, list[Waiting]]:
    pools: dict[Pool, list[Waiting]] = defaultdict(list)
    for queue, load_test, *ticket, seen_at_ms in rows:
        if seen_at_ms >= seen_since_ms:
            pools[read_queue(queue), load_test].append(Waiting(*ticket))
    return pools


def _sizes(pools: dict[Pool, list[Waiting]]) -> Counter[Pool]:
    return Counter({pool: len(waiting) for pool, waiting in pools.items()})
