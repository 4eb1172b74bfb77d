"""The load tests and the audit, run as their own `taheet` commands: a chaos run proves what they report."""

import json
import signal
import time
from collections.abc import Sequence
from typing import Any

from taheet_launcher.child import Child
from taheet_launcher.data_folder import log_file
from taheet_launcher.errors import LaunchError
from taheet_launcher.services import taheet_command
from taheet_launcher.system import System

SETTLE_SECONDS = 240


class Command(Child):
    def __init__(self, system: System, name: str, arguments: Sequence[str]) -> None:
        super().__init__(name, [*taheet_command(), *arguments, "--json"], log_file(system.data, name))
        self.log.unlink(missing_ok=True)

    def result(self) -> dict[str, Any]:
        if not self.wait(SETTLE_SECONDS):
            self.kill()
        for line in reversed(self.log.read_text("utf-8", "replace").splitlines()):
            if line.startswith("{"):
                return dict(json.loads(line))
        raise LaunchError(f"{self.name} gave no result: {self.ending()} (log: {self.log})")


class Load(Command):
    def __init__(self, system: System, kind: str, tables: int, think_ms: int, seconds: int) -> None:
        options = [f"--url={system.url}", f"--kind={kind}", f"--tables={tables}", f"--think-ms={think_ms}"]
        # One load on each transport, so that every fault meets both.
        options.append(f"--transport={'socket' if kind == 'ranked' else 'grpc-web'}")
        super().__init__(system, f"load-{kind}", ["loadtest", "tables", *options, f"--seconds={seconds}"])

    def end_window(self) -> None:
        self.send(signal.SIGINT)


def audit(system: System, wait_seconds: float = SETTLE_SECONDS) -> dict[str, Any]:
    """The audit once nothing is in flight, or as it stands when it has a finding or the wait runs out."""
    stores = f"--database-url={system.database_url}" if system.database_url else f"--data={system.data}"
    deadline = time.monotonic() + wait_seconds
    while True:
        command = Command(system, "audit", ["audit", stores])
        command.start()
        result = command.result()
        if not (result["ok"] and result["in_flight"]) or time.monotonic() > deadline:
            return result
        time.sleep(2)
