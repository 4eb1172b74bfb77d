"""`<data>/state.json`: what a running `taheet up` has started, for the tools that work beside it."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

import psutil

from taheet_launcher.data_folder import write_private
from taheet_launcher.probes import is_alive

FILE = "state.json"


@dataclass(frozen=True)
class ChildState:
    service: str
    pid: int | None  # None between its end and its next start
    port: int  # gRPC; the public port for the gateway, the client port for NATS
    admin_port: int
    log: str
    starts: int


@dataclass(frozen=True)
class State:
    pid: int
    url: str
    ready: bool  # whether start-up has finished; ask `/readyz` for the present health
    database_url: str | None = field(repr=False)  # None on SQLite
    nats_url: str = field(repr=False)
    children: dict[str, ChildState]
    console_url: str = ""  # empty if release 0.1.0 runs the system


def write_state(data: Path, state: State) -> None:
    write_private(data / FILE, json.dumps(asdict(state), indent=2) + "\n")


def remove_state(data: Path) -> None:
    (data / FILE).unlink(missing_ok=True)


def read_state(data: Path) -> State | None:
    """None unless a launcher is running on this folder: one that was killed leaves its file behind."""
    try:
        stored = json.loads((data / FILE).read_bytes())
        children = {name: ChildState(**child) for name, child in stored.pop("children").items()}
        state = State(**stored, children=children)
        return state if is_alive(psutil.Process(state.pid)) else None
    except (OSError, ValueError, KeyError, TypeError, psutil.Error):
        return None
