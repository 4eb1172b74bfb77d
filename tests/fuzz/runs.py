"""Running a target in a process of its own, and the totals of its runs over one corpus."""

import json
import os
import re
import resource
import signal
import sys
import time
from dataclasses import asdict, astuple, dataclass
from pathlib import Path

import psutil

ROOT = Path(__file__).parents[2]
#: Until libFuzzer has started, the signal that asks it to stop would kill it.
STARTING_SECONDS = 5
#: For an input that is stuck outside Python, where `Target.judge` cannot interrupt it.
STUCK_SECONDS = 60


@dataclass(frozen=True)
class Totals:
    runs: int = 0
    cpu_seconds: float = 0
    inputs: int = 0

    @staticmethod
    def of(folder):
        file = folder / "totals.json"
        return Totals(**json.loads(file.read_text())) if file.exists() else Totals()

    def add_to(self, folder):
        both = Totals(*map(sum, zip(astuple(self), astuple(Totals.of(folder)), strict=True)))
        (folder / "totals.json").write_text(json.dumps(asdict(both)))


def fuzz(name, folder, cpu_seconds, *flags, engine="tests.fuzz.engine"):
    """None if nothing was found, else the end of the log, which names the file that holds the input."""
    folder.mkdir(parents=True, exist_ok=True)
    cpu_before = _childrens_cpu()
    with (folder / "log").open("w") as log:
        process = psutil.Popen(
            [sys.executable, "-m", engine, name, folder, *flags],
            cwd=ROOT,
            env=os.environ | {"PYTHONHASHSEED": "0"},
            stdout=log,
            stderr=log,
        )
    try:
        status = _wait(process, cpu_seconds)
    finally:
        if process.poll() is None:
            process.terminate()
            process.wait()
        said = (folder / "log").read_text(errors="replace")
        inputs = sum(map(int, re.findall(r"stat::number_of_executed_units: (\d+)", said)))
        Totals(1, _childrens_cpu() - cpu_before, inputs).add_to(folder)
    if status:
        return re.split(r"(?m)^(?:#\d+\t|INFO: seed corpus).*\n", said)[-1] or f"It ended with {status}."
    return None


def _wait(process, cpu_seconds):
    """libFuzzer's own limits are by the clock, and so mean less the busier the machine is."""
    while process.poll() is None:
        spent = sum(process.cpu_times()[:2])
        if spent > max(cpu_seconds, STARTING_SECONDS) + STUCK_SECONDS:
            process.send_signal(signal.SIGABRT)  # libFuzzer saves the input that it is in.
        elif spent > max(cpu_seconds, STARTING_SECONDS):
            process.send_signal(signal.SIGUSR1)  # It stops after that input.
        time.sleep(0.1)
    return process.returncode


def _childrens_cpu():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
