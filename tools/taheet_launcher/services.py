"""The services as child processes: each is `taheet serve SERVICE` with the variables that place it."""

import os
import shlex
import shutil
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from taheet_launcher.child import Child
from taheet_launcher.credentials import Credentials
from taheet_launcher.ports import LOOPBACK, free_port

SERVICES = ("gateway", "accounts", "matchmaking", "table", "history", "economy", "ranking", "social")


def package_of(service: str) -> str:
    """The package that holds a service's `service` and `settings` modules."""
    return "taheet_table.history" if service == "history" else f"taheet_{service}"


def taheet_command() -> list[str]:
    """The `taheet` of this very installation, whatever is on PATH."""
    script = Path(sys.executable).with_name("taheet")
    return [sys.executable, str(script)] if script.exists() else [sys.executable, "-m", "taheet_cli"]


def command_to_type() -> str:
    """How someone in this folder would call that `taheet`."""
    script = Path(sys.executable).with_name("taheet")
    if not script.exists() or shutil.which("taheet") == str(script):
        return "taheet"
    return shlex.quote(
        str(script.relative_to(Path.cwd()) if script.parent.is_relative_to(Path.cwd() / ".venv") else script)
    )


@dataclass(frozen=True)
class Place:
    """Where one process of a service listens."""

    service: str
    port: int = field(default_factory=free_port)
    admin_port: int = field(default_factory=free_port)

    @property
    def address(self) -> str:
        return f"{LOOPBACK}:{self.port}"

    @property
    def admin_url(self) -> str:
        return f"http://{LOOPBACK}:{self.admin_port}"

    def variables(self) -> dict[str, str]:
        return {
            "TAHEET_HOST": LOOPBACK,
            "TAHEET_PORT": str(self.port),
            "TAHEET_ADMIN_PORT": str(self.admin_port),
        }


def shared_variables(places: Sequence[Place], nats_url: str, credentials: Credentials) -> dict[str, str]:
    """What every service is told: where the others are, and how to be let in."""
    addresses = {
        f"TAHEET_{service.upper()}_ADDRESS": ",".join(p.address for p in places if p.service == service)
        for service in {place.service for place in places} - {"gateway"}
    }
    return addresses | {
        "TAHEET_NATS_URL": nats_url,
        "TAHEET_SERVICE_TOKEN": credentials.service,
        "TAHEET_OPERATOR_TOKEN": credentials.operator,
    }


class ServiceProcess(Child):
    def __init__(self, name: str, place: Place, log: Path, variables: Mapping[str, str]) -> None:
        self.place = place
        super().__init__(
            name,
            [*taheet_command(), "serve", place.service],
            log,
            environment={**os.environ, **place.variables(), **variables},
            ready_url=f"{place.admin_url}/readyz",
        )
