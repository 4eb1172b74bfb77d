"""Whether the system stays whole over a long run, and under more than it can serve."""

import asyncio
import time
from dataclasses import replace

import uvloop

from taheet_load.bench.rig import Rig, fresh_rig
from taheet_load.tables.run import Run
from taheet_load.tables.tally import Report

#: What must be back at its idle level once the players have gone.
LEFTOVERS = ("taheet_rooms", "taheet_room_watches", "taheet_gateway_streams", "taheet_asyncio_tasks")


def soak(engine: str, minutes: int) -> None:
    """One-stage matches start and end all the time, and streams are cut at random."""
    with fresh_rig(engine) as rig:
        idle = _leftovers(rig)

        async def run() -> Report:
            load = asyncio.create_task(Run(rig.plan(100, 200, minutes * 60, stages=1, drops=5)).run())
            for minute in range(1, minutes + 1):
                await asyncio.wait([load], timeout=60)
                parts = (f"{part} {size / 2**20:.1f}" for part, size in rig.resident_bytes().items())
                print(f"minute {minute}, MiB: {', '.join(parts)}", flush=True)
            return await load

        report = uvloop.run(run())
        print(f"{report.matches_finished} matches, retries {report.retries}, {_outcome(report)}")
        time.sleep(10)
        for name, count in _leftovers(rig).items():
            print(f"{name}: {idle[name]:.0f} before, {count:.0f} after")


def overload(engine: str) -> None:
    """Finds what the machine can serve, offers three times that, and then lets the load fall."""
    with fresh_rig(engine) as rig:
        capacity = rig.measure(rig.plan(500, 0, 10)).report.moves_per_second
    think_ms = 100
    tables = round(3 * capacity * think_ms / 1000)
    print(
        f"{engine} serves {capacity:.0f} moves/s flat out; offering {tables} tables at {think_ms} ms",
        flush=True,
    )
    with fresh_rig(engine) as rig:
        for name, plan in (
            ("overloaded", replace(rig.plan(tables, think_ms, 45, stages=1), settle_seconds=60)),
            ("afterwards", rig.plan(100, 500, 10, stages=1)),
        ):
            report = uvloop.run(Run(plan).run())
            refused = report.retries.get("OVERLOADED", 0)
            leases_lost = rig.system.metric("table", "taheet_leases_lost_total")
            evicted = rig.system.metric("table", "taheet_takeovers_total")
            print(
                f"{name}: {report.players_seated // 4} tables seated, {refused} refusals, "
                f"{leases_lost:.0f} leases lost, {evicted:.0f} workers evicted, {_outcome(report)}",
                flush=True,
            )


def _leftovers(rig: Rig) -> dict[str, float]:
    services = {child.service for child in rig.system.state.children.values()} - {"nats"}
    return {name: sum(rig.system.metric(service, name) for service in services) for name in LEFTOVERS}


def _outcome(report: Report) -> str:
    return (
        f"{report.moves_per_second:.0f} moves/s, p50 {report.move_p50_ms} ms, p99 {report.move_p99_ms} ms, "
        f"{report.lost_moves} lost, {report.errors} errors {report.error_causes or ''}"
    )
