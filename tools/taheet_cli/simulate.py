import json
import os
import secrets
import sys
from pathlib import Path
from typing import Annotated

import typer

from taheet_cli.command import fail, new_app
from taheet_cli.loading import load

app = new_app()


@app.command()
def simulate(
    faults: Annotated[int, typer.Option(min=0, max=10_000_000, help="How many must strike.")] = 1000,
    seed: Annotated[int | None, typer.Option(min=0, help="Fixes the whole run. Random by default.")] = None,
    only_round: Annotated[
        int | None, typer.Option("--round", min=1, help="Play only this round of the run, as a failure says.")
    ] = None,
    plant: Annotated[
        list[str] | None,
        typer.Option(help="Plant this bug in the real code, for this run; `list` names them."),
    ] = None,
    trace: Annotated[Path | None, typer.Option(dir_okay=False, help="Write the whole trace here.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as one line of JSON.")] = False,
) -> None:
    """Run the real services on virtual time, with simulated players and faults, and check the promises.

    It starts no server. The same seed gives the same run. Exit status 1 on a violation.
    """
    _fix_string_hashes()
    load("taheet_simulator.run")
    from taheet_simulator import run
    from taheet_simulator.plants import PLANTS, StalePlant

    if plant == ["list"]:
        print("\n".join(f"{name:<28}{each.summary}" for name, each in PLANTS.items()))
        return
    for name in plant or ():
        if name not in PLANTS:
            fail(f"there is no planted bug {name!r}; `--plant list` names them", 2)
    seed = secrets.randbelow(10**6) if seed is None else seed
    plan = run.Plan(seed, faults, only_round, tuple(dict.fromkeys(plant or ())), trace)
    if not plan.rounds:
        fail(f"a run of {faults} faults has no round {only_round}: a round has {run.ROUND_FAULTS}", 2)
    _tell(f"Seed {seed}.")
    try:
        report = run.simulate(plan, _tell)
    except StalePlant as error:
        fail(f"a bug cannot be planted: {error}", 2)
    except OSError as error:
        fail(f"cannot write {error.filename or 'a file'}: {error.strerror}", 2)
    _tell(f"It took {report.wall_seconds:.1f} s, and {report.cpu_seconds:.1f} s of CPU.")
    if report.violations:
        _tell(report.failure())
    print(json.dumps(report.summary()) if as_json else report.text())
    if report.violations:
        raise typer.Exit(1)


def _fix_string_hashes() -> None:
    """The order of a set of strings follows their hashes, which Python salts once, as it starts."""
    if sys.flags.hash_randomization:
        command = [sys.executable, "-P", "-m", "taheet_cli", *sys.argv[1:]]
        os.execve(sys.executable, command, os.environ | {"PYTHONHASHSEED": "0"})


def _tell(line: str) -> None:
    print(line, file=sys.stderr, flush=True)
