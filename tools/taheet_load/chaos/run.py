"""One chaos run, on a system and a PostgreSQL of its own."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack, aclosing
from dataclasses import dataclass
from pathlib import Path

from taheet_client import Client, Patience
from taheet_launcher.postgres import LocalPostgres
from taheet_launcher.probes import wait_until
from taheet_launcher.system import System
from taheet_load.chaos.commands import Load, audit
from taheet_load.chaos.faults import Saboteur
from taheet_load.chaos.report import Report
from taheet_load.chaos.schedule import REPLICAS, Fault, Kind, schedule
from taheet_load.chaos.takeover import Stopwatch
from taheet_load.chaos.tournaments import playing_tournaments
from taheet_load.chaos.workers import Workers

SETTINGS = {"TAHEET_RATE_LIMITS": "off", "TAHEET_STARTING_COINS": "1000000"}
# The load is ended with the last fault. This only bounds it, should this process hang.
LOAD_SECONDS_PER_FAULT = 60


@dataclass(frozen=True)
class Plan:
    seed: int
    faults: int
    tables: int  # of each kind
    think_ms: int


def run_chaos(plan: Plan, data: Path, tell: Callable[[str], None]) -> Report:
    report = Report(plan.seed, faults=schedule(plan.seed, plan.faults))
    with ExitStack() as running:
        tell("Starting PostgreSQL, the system and the load ...")
        postgres = running.enter_context(LocalPostgres(data))
        system = System(
            data,
            database_url=postgres.new_database(),
            table_workers=REPLICAS["table"],
            matchmaking_replicas=REPLICAS["matchmaking"],
            settings=SETTINGS,
        )
        running.enter_context(system)
        seconds = LOAD_SECONDS_PER_FAULT * (plan.faults + 1)
        loads = {
            kind: Load(system, kind, plan.tables, plan.think_ms, seconds) for kind in ("ranked", "practice")
        }
        for load in loads.values():
            load.start()
            running.callback(load.kill)
        wait_until(lambda: _is_busy(system, plan, list(loads.values())), "the load to start")

        async def inflict_on_tournaments() -> None:
            # Quicker than the other tables, so that more faults meet an entry, a draw or a payout.
            async with playing_tournaments(system, plan.think_ms / 5) as report.tournaments:
                started_at = time.monotonic()
                await _inflict(report, system, Saboteur(system, postgres), tell)
                report.seconds = time.monotonic() - started_at

        asyncio.run(inflict_on_tournaments())

        tell("Checking every acknowledged move, then auditing ...")
        for load in loads.values():
            load.end_window()
        report.loads = {kind: load.result() for kind, load in loads.items()}
        report.audit = audit(system)
        ended = Counter(fault.process for fault in report.faults if fault.kind is not Kind.FREEZE)
        report.crashes = {
            name: child.starts - 1 - ended[name] for name, child in system.state.children.items()
        }
    return report


def _is_busy(system: System, plan: Plan, loads: list[Load]) -> bool:
    running = all(load.is_ready() for load in loads)
    return running and system.metric("table", "taheet_moves_total") >= 40 * plan.tables


async def _inflict(report: Report, system: System, saboteur: Saboteur, tell: Callable[[str], None]) -> None:
    async with (
        aclosing(Workers(system)) as workers,
        Client(system.url, patience=Patience(call=120)) as client,
    ):
        await client.accounts.create_guest("Stopwatch")
        stopwatch = Stopwatch(client, workers)
        for number, fault in enumerate(report.faults, 1):
            takeover = await _strike(fault, saboteur, stopwatch)
            line = f"{number:>4}/{len(report.faults)}  {fault.kind} {fault.process}"
            if takeover is not None:
                report.takeovers.setdefault(fault.kind, []).append(takeover)
                line += f": its rooms went on after {takeover:.2f} s"
            tell(line)
            await asyncio.sleep(fault.calm_seconds)
    await asyncio.to_thread(saboteur.wait_for_all)


async def _strike(fault: Fault, saboteur: Saboteur, stopwatch: Stopwatch) -> float | None:
    """The takeover time, if the target is a table worker."""
    await asyncio.to_thread(saboteur.wait_for, fault)
    takeover = None
    if fault.target == "table":
        await stopwatch.sit_at(fault.process)
        takeover = await stopwatch.time(asyncio.to_thread(saboteur.begin, fault))
    else:
        await asyncio.to_thread(saboteur.begin, fault)
    await asyncio.sleep(fault.seconds - (takeover or 0))
    await asyncio.to_thread(saboteur.end, fault)
    return takeover
