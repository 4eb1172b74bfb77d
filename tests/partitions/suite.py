"""One run, inside the suite's namespaces: the system and its load, each scenario in turn, and the verdict."""

import asyncio
import json
import os
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tests.cluster.commands import Failure, expect, say
from tests.partitions import judge
from tests.partitions.asking import until
from tests.partitions.deployment import Deployment
from tests.partitions.players import Players
from tests.partitions.scenarios import LOSSY, SCENARIOS, Scenario, Scene, asynchronous_standby
from tests.partitions.witness import Witness

from taheet_client import Refused


class Suite:
    def __init__(self, logs: Path, names: Sequence[str]) -> None:
        self._system = Deployment(logs)
        self._names = names
        #: A scenario that was not reached stays false.
        self.report: dict[str, Any] = {"ok": False, "scenarios": dict.fromkeys(names, False), "figures": {}}

    async def run(self) -> None:
        say("Starting etcd, Patroni, NATS and the services")
        await self._system.start()
        if lossless := [name for name in self._names if name != LOSSY]:
            scene = await self._under_load()
            for name in lossless:
                began_at = time.monotonic()
                passed = await self._strike(name, scene, SCENARIOS[name])
                await self._judge(scene.witness, began_at - 1)
                self.report["scenarios"][name] = passed
            await self._judge_all(scene)
        if LOSSY in self._names:
            scene = await self._under_load()
            self.report["scenarios"][LOSSY] = await self._strike(LOSSY, scene, asynchronous_standby)
        self.report["ok"] = all(self.report["scenarios"].values())

    async def _under_load(self) -> Scene:
        await self._system.until_whole()
        players = Players(self._system.url, self._system.credentials.operator, witness := Witness())
        players.start()
        return Scene(self._system, players, witness)

    async def _strike(self, name: str, scene: Scene, scenario: Scenario) -> bool:
        """Whether it went as it must. If not, the others are still worth running."""
        await self._system.until_whole()
        await until(lambda: scene.witness.under_full_load() or scene.witness.errors, "the tables to fill")
        say(f"{name} ...")
        try:
            figures = {what: round(value, 2) for what, value in (await scenario(scene)).items()}
        except (Failure, AssertionError) as failure:
            say(f"{name} FAILED: {failure}")
            return False
        say(f"{name}: {', '.join(f'{what} {value:g}' for what, value in figures.items())}")
        self.report["figures"][name] = figures
        return True

    async def _judge(self, witness: Witness, since: float = 0) -> dict[str, int]:
        self._system.check_running()
        checked, lost = await judge.compare(witness, self._system.postgres.url, since)
        self.report["lost"] = lost
        expect(not lost, f"the players saw things that the stores lack: {dict(lost)}")
        expect(not witness.errors, f"the players met errors that no retry mended: {dict(witness.errors)}")
        expect(not witness.seated_twice(), "a player was in two matches at once")
        return checked

    async def _judge_all(self, scene: Scene) -> None:
        async def settled_audit() -> dict[str, Any] | None:
            audit = await judge.audit(self._system.postgres.url, self._system.nats.url)
            return audit if audit["findings"] or not audit["in_flight"] else None

        say("Playing the last matches out, then judging the whole run")
        await scene.players.finish()
        self.report["checked"] = checked = await self._judge(scene.witness)
        self.report["audit"] = audit = await until(settled_audit, "the work in flight to end")
        expect(
            all(checked.values()) and audit["announced_results"] and audit["tournaments"],
            f"too little was checked: {checked}",
        )
        expect(audit["ok"], f"the audit has findings: {audit['findings']}")
        expect(
            not audit["voided_matches"] and not audit["parked_events"],
            "a match was voided, or an event parked",
        )


async def main(logs: Path, names: Sequence[str]) -> None:
    started_at, suite = time.monotonic(), Suite(logs, names)
    try:
        await suite.run()
    except (Failure, AssertionError, Refused, TimeoutError) as failure:
        say(f"FAILED: {failure!r}")
        suite.report["failure"] = repr(failure)
    print(json.dumps(suite.report | {"seconds": round(time.monotonic() - started_at)}), flush=True)
    # The end of this process is the end of the namespaces, and of every process in them.
    os._exit(not suite.report["ok"])


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]), sys.argv[2:]))
