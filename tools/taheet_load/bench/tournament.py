"""A large knockout while processes are killed in turn, with no regard to where its rounds begin and end."""

import asyncio
from collections import Counter
from itertools import cycle

import uvloop

from taheet_launcher.probes import wait_until
from taheet_launcher.system import System
from taheet_load.bench.rig import fresh_rig
from taheet_load.chaos.commands import audit
from taheet_load.tournament.run import Plan, Report, Run

THINK_MS = 100
TARGET_GAP_MS = 5000
#: From one process being ready again until the next is killed.
CALM_SECONDS = 4
#: Those that a tournament needs come first, so that a short run meets them too.
VICTIMS = (
    "matchmaking-1",
    "table-1",
    "economy",
    "gateway",
    "matchmaking-2",
    "nats",
    "table-2",
    "accounts",
    "ranking",
    "history",
    "social",
)


def with_kills(engine: str, players: int) -> bool:
    """Whether every target was met."""
    killed: Counter[str] = Counter()
    with fresh_rig(engine, matchmaking_replicas=2) as rig:
        report = uvloop.run(_play(rig.system, players, killed))
        rig.system.wait_ready()
        audited = audit(rig.system)
    print(
        f"{engine}, {report.entrants} entrants: {report.matches} matches in {report.rounds} rounds, "
        f"{report.moves} moves, {report.seconds:g} s",
        f"Killed: {', '.join(f'{name} {count}' for name, count in killed.items())}",
        f"The first round was seated in {report.first_round_ms:g} ms, the others in {report.gaps_ms} ms",
        f"{report.champions} champions, {report.seated_twice} seated twice, errors {report.error_causes}",
        f"Prizes {report.prizes} of a pool of {report.pool}",
        "Audit: {real_matches} matches, {voided_matches} voided, {tournaments} tournaments, "
        "{in_flight} in flight, findings {findings}".format(**audited),
        sep="\n",
    )
    clean = audited["ok"] and not audited["in_flight"] and audited["tournaments"] == 1
    return bool(report.ok and clean and killed and report.longest_gap_ms <= TARGET_GAP_MS)


async def _play(system: System, players: int, killed: Counter[str]) -> Report:
    run = Run(Plan(system.url, players, system.credentials.operator, THINK_MS))
    playing = asyncio.create_task(run.run())
    for name in cycle(VICTIMS):
        if (await asyncio.wait([playing], timeout=CALM_SECONDS))[0]:
            break
        await asyncio.to_thread(_kill, system, name)
        killed[name] += 1
    return await playing


def _kill(system: System, name: str) -> None:
    system.kill(name)
    wait_until(lambda: system.is_ready(name), f"{name} to be ready")
