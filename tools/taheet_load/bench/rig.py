"""A fresh system with default settings, and what all of its processes use."""

import asyncio
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
import uvloop

from taheet_launcher.postgres import LocalPostgres
from taheet_launcher.system import System
from taheet_load.tables.guest import Transport
from taheet_load.tables.run import Plan, Run
from taheet_load.tables.tally import Report

ENGINES = ("SQLite", "PostgreSQL")


@dataclass(frozen=True)
class Measured:
    report: Report
    cpu_seconds: dict[str, float]
    """By part, within the report's window."""
    added_bytes: Counter[str]
    """By part, resident memory at the window's end, above the idle system's."""

    @property
    def us_per_move(self) -> float:
        return sum(self.cpu_seconds.values()) * 1e6 / self.report.moves


class Rig:
    def __init__(self, system: System, postgres: LocalPostgres | None) -> None:
        self.system = system
        self._postgres = postgres

    def plan(
        self,
        tables: int,
        think_ms: float,
        seconds: float,
        stages: int = 9,
        drops: float = 0,
        transport: Transport = Transport.GRPC_WEB,
    ) -> Plan:
        # The operator credential lets the players sign up with the rate limits left on.
        token = self.system.credentials.operator
        url = self.system.url
        return Plan(
            url,
            tables,
            seconds,
            think_ms=think_ms,
            stages=stages,
            drops_per_second=drops,
            operator_token=token,
            transport=transport,
        )

    def measure(self, plan: Plan, settle_seconds: float = 3) -> Measured:
        async def run() -> Measured:
            idle_bytes, load = self.resident_bytes(), Run(plan)
            try:
                await load.warm_up()
                await asyncio.sleep(settle_seconds)
                before = self.cpu_seconds()
                await load.measure()
                used = self.cpu_seconds() - before
                added = self.resident_bytes()
                added.subtract(idle_bytes)
                return Measured(load.tally.report(), dict(used), added)
            finally:
                await load.close()

        return uvloop.run(run())

    def idle_share(self, seconds: float) -> dict[str, float]:
        before = self.cpu_seconds()
        time.sleep(seconds)
        return {part: used / seconds for part, used in (self.cpu_seconds() - before).items()}

    def cpu_seconds(self) -> Counter[str]:
        used: Counter[str] = Counter()
        for part, process in self._processes():
            with suppress(psutil.NoSuchProcess):
                # With the children that have ended, such as PostgreSQL's backends and vacuum workers.
                used[part] += sum(process.cpu_times()[:4])  # type: ignore[assignment]
        return used

    def resident_bytes(self) -> Counter[str]:
        resident: Counter[str] = Counter()
        for part, process in self._processes():
            with suppress(psutil.NoSuchProcess):
                # Shared pages count once, or PostgreSQL's buffers would count for each of its processes.
                resident[part] += process.memory_full_info().pss
        return resident

    def _processes(self) -> list[tuple[str, psutil.Process]]:
        state = self.system.state
        roots = [("launcher", state.pid), *((child.service, child.pid) for child in state.children.values())]
        roots += [("PostgreSQL", self._postgres.pid)] if self._postgres else []
        found: dict[int, tuple[str, psutil.Process]] = {}
        for part, pid in roots:
            if pid is not None:
                root = psutil.Process(pid)
                found |= {process.pid: (part, process) for process in (root, *root.children(recursive=True))}
        return list(found.values())


@contextmanager
def fresh_rig(engine: str, *, matchmaking_replicas: int = 1, **settings: str) -> Iterator[Rig]:
    with ExitStack() as stack:
        # Under /var/tmp, which is a disk: on a memory file system a commit would cost too little.
        folder = Path(
            stack.enter_context(tempfile.TemporaryDirectory(prefix="taheet-bench-", dir="/var/tmp"))
        )
        postgres = stack.enter_context(LocalPostgres(folder / "postgres")) if engine == "PostgreSQL" else None
        url = postgres.new_database() if postgres else None
        system = System(
            folder / "data", database_url=url, matchmaking_replicas=matchmaking_replicas, settings=settings
        )
        yield Rig(stack.enter_context(system), postgres)
