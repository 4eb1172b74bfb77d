import json
import secrets
import shutil
import signal
import sys
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from taheet_cli.command import fail, new_app
from taheet_client import Refused
from taheet_launcher.errors import LaunchError
from taheet_load.chaos.run import Plan, run_chaos
from taheet_load.chaos.schedule import DECK
from taheet_load.tables.seating import CannotRun

app = new_app()


@app.command()
def chaos(
    faults: Annotated[
        int, typer.Option(min=1, max=1000, help=f"How many; each {len(DECK)} cover every kind and target.")
    ] = len(DECK),
    seed: Annotated[int | None, typer.Option(help="Fixes the schedule. Random by default.")] = None,
    tables: Annotated[int, typer.Option(min=1, max=200, help="Ranked tables, and as many in Practice.")] = 10,
    think_ms: Annotated[int, typer.Option(min=0, max=5000, help="A player's pause before a move.")] = 100,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as one line of JSON.")] = False,
) -> None:
    """Kill, freeze and restart each service, NATS and PostgreSQL under load, then audit the stores.

    It starts a system of its own on loopback and touches no other. Exit status 1 if anything was lost.
    """
    plan = Plan(secrets.randbelow(10**6) if seed is None else seed, faults, tables, think_ms)
    data = Path(tempfile.mkdtemp(prefix="taheet-chaos-"))
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    _tell(f"Seed {plan.seed}. Logs are in {data / 'logs'}, and are kept if the run fails.")
    try:
        report = run_chaos(plan, data, _tell)
    except (CannotRun, LaunchError, Refused, TimeoutError) as error:
        fail(f"the run with seed {plan.seed} could not go on: {str(error) or 'a wait ran out'}")
    print(json.dumps(report.summary()) if as_json else report.text())
    if report.problems():
        raise typer.Exit(1)
    shutil.rmtree(data)


def _tell(line: str) -> None:
    print(line, file=sys.stderr, flush=True)
