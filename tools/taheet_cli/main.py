"""The `taheet` command.

A subcommand is the Typer `app` of its own module, imported only when it is called, so that a service
process loads no other service and `taheet replay` loads none at all.
"""

import os
import signal
import sys
from importlib.metadata import version

from taheet_cli.loading import load

COMMANDS = {
    "up": "Start NATS and every service on this machine.",
    "play": "Play in the terminal.",
    "replay": "Run stage records through the rules.",
    "export": "Write a finished match as stage records.",
    "verify": "Check a match's deals against the hashes shown before play.",
    "arena": "Measure bots against each other, with no servers.",
    "serve": "Run one service, set up by TAHEET_* variables.",
    "migrate": "Bring a service's database up to date.",
    "audit": "Check the stores against each other.",
    "parked": "List, retry and discard the events that a service could not apply.",
    "admin": "Operate a running system: players, reports, rooms, settings and operators.",
    "loadtest": "Put a running system under load.",
    "chaos": "Kill, freeze and restart the parts of a local system under load, then audit it.",
    "simulate": "Run the services on virtual time under seeded faults, with no servers.",
}


def usage() -> str:
    commands = "\n".join(f"  {name:<10}{summary}" for name, summary in COMMANDS.items())
    return f"Usage: taheet COMMAND [OPTIONS]\n\n{commands}\n\nRun `taheet COMMAND --help` for its options."


def main() -> None:
    if os.getpid() == 1:
        # The kernel drops a signal for which a container's first process has no handler, so a pod that
        # is still starting would outlast its grace period. A running service sets its own handler.
        signal.signal(signal.SIGTERM, lambda number, _: os._exit(128 + number))
    name, *arguments = sys.argv[1:] or ["--help"]
    if name in ("--help", "-h", "help"):
        print(usage())
    elif name == "--version":
        print(f"taheet {version('taheet')}")
    elif name in COMMANDS:
        load(f"taheet_cli.{name}").app(arguments, prog_name=f"taheet {name}")
    else:
        print(f"taheet: there is no command {name!r}.\n\n{usage()}", file=sys.stderr)
        sys.exit(2)
