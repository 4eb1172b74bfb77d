"""Whether players who ask for all that the limits allow are felt at other tables."""

import asyncio
import multiprocessing
import time
from collections import Counter
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import AsyncExitStack
from dataclasses import dataclass
from statistics import median

import uvloop
from google.protobuf.message import Message

from taheet_client import Client, Refused
from taheet_load.bench.rig import ENGINES, Rig, fresh_rig
from taheet_load.tables.run import Run
from taheet_proto.table.v1.history_pb2 import GetReplayRequest, GetReplayResponse
from taheet_proto.table.v1.table_pb2 import PlayCardRequest, PlayCardResponse

TABLES, THINK_MS = 10, 200
GUESTS, SEATS, STAGES = 3, 13, 9
CALLS_AT_ONCE = 40
VOLLEY_EVERY_SECONDS = 2
TARGET = 4


@dataclass(frozen=True)
class EndedMatch:
    url: str
    room_id: str
    refresh_tokens: list[str]


def beside_greedy_guests(rounds: int, seconds: float = 10) -> None:
    # The guests have a process of their own, so that reading their answers does not delay the timed players.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as guests:
        for engine in ENGINES:
            with fresh_rig(engine, TAHEET_PAUSE_SCALE="0") as rig:
                match = guests.submit(_play_longest_match, rig.system.url).result()
                quiet, disturbed, answers = [], [], Counter[str]()
                for _ in range(rounds):
                    quiet.append(uvloop.run(_worst_wait_ms(rig, seconds))[0])
                    worst, volleys = uvloop.run(_worst_wait_ms(rig, seconds, (guests, match)))
                    disturbed.append(worst)
                    answers += volleys
                lost = rig.system.metric("table", "taheet_leases_lost_total")
            print(
                f"{engine}, worst wait: {median(quiet):.0f} ms when quiet and {median(disturbed):.0f} ms "
                f"beside the guests: {median(disturbed) / median(quiet):.1f} × (target {TARGET}). "
                f"Rounds: {quiet} and {disturbed}. Leases lost: {lost:.0f}. The guests got {dict(answers)}",
                flush=True,
            )


async def _worst_wait_ms(
    rig: Rig, seconds: float, disturbance: tuple[ProcessPoolExecutor, EndedMatch] | None = None
) -> tuple[float, Counter[str]]:
    load = Run(rig.plan(TABLES, THINK_MS, seconds))
    volleys: Future[Counter[str]] | None = None
    try:
        await load.warm_up()
        if disturbance is not None:
            guests, match = disturbance
            volleys = guests.submit(_send_volleys, match, seconds)
        await load.measure()
        await load.account()
    finally:
        await load.close()
    return load.tally.report().longest_stall_ms, volleys.result() if volleys else Counter()


def _play_longest_match(url: str) -> EndedMatch:
    async def play() -> EndedMatch:
        async with AsyncExitStack() as stack:
            clients = [await stack.enter_async_context(Client(url)) for _ in range(GUESTS)]
            for client in clients:
                await client.accounts.create_guest()
            host = clients[0]
            lounge = await host.lounges.create(seats=SEATS, stages=STAGES)
            for client in clients[1:]:
                await client.lounges.join(lounge.code)
            for _ in range(SEATS - GUESTS):
                await host.lounges.add_bot(lounge, "easy")
            room_id = await host.lounges.start(lounge)
            for client in clients:
                await client.table(room_id).leave()
            async with asyncio.timeout(300), host.table(room_id) as table:
                await table.until(lambda state: state.over)
            return EndedMatch(url, room_id, [client.refresh_token for client in clients])

    return uvloop.run(play())


def _send_volleys(match: EndedMatch, seconds: float) -> Counter[str]:
    answers = Counter[str]()
    replay = GetReplayRequest(room_id=match.room_id), GetReplayResponse
    card = PlayCardRequest(room_id=match.room_id, turn=1, card="2S"), PlayCardResponse

    async def send(client: Client, request: Message, response: type[Message]) -> None:
        try:
            await client.call(request, response, retry=False)
            answers[response.__name__] += 1
        except Refused as refusal:
            answers[refusal.reason] += 1

    async def keep_sending(refresh_token: str) -> None:
        async with Client(match.url) as client:
            await client.accounts.resume(refresh_token)
            end = time.monotonic() + seconds
            while time.monotonic() < end:
                # In turn, or the replays would leave the cards nothing of the gateway's limit.
                calls = (send(client, *call) for _ in range(CALLS_AT_ONCE) for call in (card, replay))
                await asyncio.gather(asyncio.sleep(VOLLEY_EVERY_SECONDS), *calls)

    async def run() -> None:
        await asyncio.gather(*map(keep_sending, match.refresh_tokens))

    uvloop.run(run())
    return answers
