"""Load on the Ranked queue: tickets at a fixed rate, each from a player of its own.

A wait counts from when the ticket was due, not from when it was sent, so a system or a generator that falls
behind cannot hide it. Whether anyone was seated twice is read from the wallets, not from matchmaking.
"""

import asyncio
import gc
import math
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, field

from taheet_client import Refused
from taheet_load.tables import tally as calls
from taheet_load.tables.guest import Guest
from taheet_load.tables.seating import CannotRun, wait_in_queue
from taheet_load.tables.wire import Server
from taheet_proto.economy.v1 import economy_pb2
from taheet_proto.matchmaking.v1 import matchmaking_pb2 as pb
from taheet_proto.matchmaking.v1.matchmaking_pb2 import Queue

SEATS = 4
CALLS_AT_ONCE = 64
# Beyond the queue's own wait for bots, after which even a lone ticket is seated.
SEAT_PATIENCE_SECONDS = 30
PATIENCE_SECONDS = 15
LATE_MS = 100

#: Told the name of a phase, how much of it is done, and its size.
Progress = Callable[[str, int, int], None]


@dataclass(frozen=True)
class Report:
    queue: str
    started_at: float
    ended_at: float
    tickets: int
    seated: int
    seated_twice: int
    rooms: int
    wait_p50_ms: float | None
    wait_p99_ms: float | None
    wait_max_ms: float | None
    errors: int
    error_reasons: dict[str, int]
    #: How late the generator sent its tickets, and its share of one core meanwhile.
    offer_lag_p99_ms: float
    generator_cpu: float
    generator_limited: bool

    @property
    def ok(self) -> bool:
        return self.seated == self.tickets and not self.seated_twice and not self.errors


@dataclass
class Tally:
    rooms: dict[Guest, str] = field(default_factory=dict)
    waits_ms: list[float] = field(default_factory=list)
    lags_ms: list[float] = field(default_factory=list)
    errors: Counter[str] = field(default_factory=Counter)
    seated_twice: int = 0


async def run(
    url: str, rate: float, seconds: float, progress: Progress, *, queue_id: str, operator_token: str | None
) -> Report:
    count, tally = round(rate * seconds), Tally()
    server, retries, token = Server(url), calls.Tally(), operator_token or ""
    players = [
        Guest(server, retries, token, PATIENCE_SECONDS, waits_out_limits=False, calls_while_following=False)
        for _ in range(count)
    ]
    await _sign_up(players[0])
    queue = await _choose_queue(players[0], queue_id)
    await _for_each("Signing up", players[1:], _sign_up, progress)
    gc.freeze()
    started_at, cpu_before = time.time(), time.process_time()
    await _offer(players, queue, rate, tally, progress)
    ended_at = time.time()
    cpu = (time.process_time() - cpu_before) / (ended_at - started_at)
    await _for_each("Checking wallets", players, lambda player: _check(player, tally), progress)
    lag = percentile(tally.lags_ms, 99) or 0
    return Report(
        queue=queue.queue_id,
        started_at=started_at,
        ended_at=ended_at,
        tickets=count,
        seated=len(tally.rooms),
        seated_twice=tally.seated_twice,
        rooms=len(set(tally.rooms.values())),
        wait_p50_ms=percentile(tally.waits_ms, 50),
        wait_p99_ms=percentile(tally.waits_ms, 99),
        wait_max_ms=percentile(tally.waits_ms, 100),
        errors=tally.errors.total(),
        error_reasons=dict(tally.errors),
        offer_lag_p99_ms=lag,
        generator_cpu=round(cpu, 2),
        generator_limited=lag > LATE_MS or cpu > 0.9,
    )


def percentile(values: Sequence[float], rank: int) -> float | None:
    return round(sorted(values)[math.ceil(len(values) * rank / 100) - 1], 1) if values else None


def staked_rooms(entries: Iterable[economy_pb2.Entry]) -> set[str]:
    """The rooms for which a wallet paid a stake that did not come straight back."""
    rooms: dict[int, set[str]] = {economy_pb2.CAUSE_HOLD: set(), economy_pb2.CAUSE_REFUND: set()}
    for entry in entries:
        rooms.get(entry.cause, set()).add(entry.room_id)
    return rooms[economy_pb2.CAUSE_HOLD] - rooms[economy_pb2.CAUSE_REFUND]


async def _sign_up(player: Guest) -> None:
    try:
        await player.sign_up()
    except Refused as refusal:
        if refusal.reason != "RATE_LIMITED":
            raise
        raise CannotRun(
            "the server limits sign-ups: set TAHEET_OPERATOR_TOKEN here, or TAHEET_RATE_LIMITS=off there"
        ) from None


async def _choose_queue(player: Guest, queue_id: str) -> Queue:
    listed = await player.call(pb.ListQueuesRequest(page_size=100), pb.ListQueuesResponse)
    offered = [queue for queue in listed.queues if queue.seats == SEATS]
    for queue in offered:
        if queue_id in ("", queue.queue_id):
            return queue
    if offered:
        raise CannotRun(f"--queue must be one of: {', '.join(queue.queue_id for queue in offered)}")
    raise CannotRun("the server offers no four-seat queue (see TAHEET_QUEUES)")


async def _for_each(
    phase: str, players: Sequence[Guest], work: Callable[[Guest], Awaitable[None]], progress: Progress
) -> None:
    remaining, done = iter(players), 0

    async def worker() -> None:
        nonlocal done
        for player in remaining:
            with closing(player):
                await work(player)
            done += 1
            progress(phase, done, len(players))

    try:
        async with asyncio.TaskGroup() as workers:
            for _ in range(CALLS_AT_ONCE):
                workers.create_task(worker())
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None


async def _offer(
    players: Sequence[Guest], queue: Queue, rate: float, tally: Tally, progress: Progress
) -> None:
    async def wait_for_seat(player: Guest, due: float) -> None:
        tally.lags_ms.append(max(time.monotonic() - due, 0) * 1000)
        try:
            async with asyncio.timeout(queue.bots_after_ms / 1000 + SEAT_PATIENCE_SECONDS):
                with closing(player):
                    ticket = await wait_in_queue(player, queue.queue_id)
            if ticket.state == pb.TICKET_STATE_SEATED:
                tally.rooms[player] = ticket.room_id
                tally.waits_ms.append(max(time.monotonic() - due, 0) * 1000)
            else:
                tally.errors[pb.TicketState.Name(ticket.state)] += 1
        except Refused as refusal:
            tally.errors[refusal.reason] += 1
        except TimeoutError:
            tally.errors["NOT_SEATED_IN_TIME"] += 1
        progress("Seating", len(tally.rooms) + tally.errors.total(), len(players))

    start = time.monotonic()
    async with asyncio.TaskGroup() as tickets:
        for number, player in enumerate(players):
            due = start + number / rate
            if (early := due - time.monotonic()) > 0:
                await asyncio.sleep(early)
            tickets.create_task(wait_for_seat(player, due))


async def _check(player: Guest, tally: Tally) -> None:
    try:
        request = economy_pb2.ListEntriesRequest(page_size=100)
        staked = staked_rooms((await player.call(request, economy_pb2.ListEntriesResponse)).entries)
    except Refused as refusal:
        tally.errors[refusal.reason] += 1
        return
    room_id = tally.rooms.get(player)
    if room_id and room_id not in staked:
        tally.errors["SEATED_WITHOUT_STAKE"] += 1
    tally.seated_twice += len(staked) > 1
