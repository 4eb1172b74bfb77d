"""How long a killed worker's matches stand still, with the default settings and other tables playing."""

import asyncio
import statistics
from contextlib import aclosing

import uvloop

from taheet_client import Client, Patience
from taheet_load.bench.rig import ENGINES, Rig, fresh_rig
from taheet_load.chaos.takeover import Stopwatch
from taheet_load.chaos.workers import Workers
from taheet_load.tables.run import Run
from taheet_load.tables.tally import Report

TABLES, THINK_MS = 100, 500


def after_kills(kills: int) -> None:
    for engine in ENGINES:
        with fresh_rig(engine) as rig:
            times, report = uvloop.run(_kill_in_turn(rig, kills))
        print(
            f"{engine}, {kills} kills beside {TABLES} tables: median {statistics.median(times):.2f} s, "
            f"worst {max(times):.2f} s; the longest wait of any move {report.longest_stall_ms / 1000:.2f} s, "
            f"{report.lost_moves} lost, {report.errors} errors",
            flush=True,
        )


async def _kill_in_turn(rig: Rig, kills: int) -> tuple[list[float], Report]:
    system, load, times = rig.system, Run(rig.plan(TABLES, THINK_MS, 3600)), []
    client = Client(system.url, patience=Patience(call=120), operator_token=system.credentials.operator)
    async with aclosing(Workers(system)) as workers, client:
        await client.accounts.create_guest("Stopwatch")
        stopwatch = Stopwatch(client, workers)
        try:
            await load.warm_up()
            measuring = asyncio.create_task(load.measure())
            for number in range(kills):
                await stopwatch.sit_at(victim := f"table-{number % 2 + 1}")
                times.append(await stopwatch.time(asyncio.to_thread(system.kill, victim)))
                await asyncio.to_thread(system.wait_ready)
            load.enough.set()
            await measuring
            await load.account()
        finally:
            await load.close()
    return times, load.tally.report()
