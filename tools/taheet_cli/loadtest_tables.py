"""`taheet loadtest tables`."""

import asyncio
import json
import os
import resource
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Annotated

import typer
import uvloop
from rich.console import Console
from rich.progress import Progress, TaskID

from taheet_cli.command import fail
from taheet_cli.remote import Url, printable
from taheet_client import DEFAULT_URL
from taheet_launcher.open_files import raise_open_file_limit
from taheet_load.tables.guest import Transport
from taheet_load.tables.run import Kind, Plan, Run
from taheet_load.tables.seating import CannotRun
from taheet_load.tables.tally import Report


def tables(
    url: Url = DEFAULT_URL,
    tables: Annotated[int, typer.Option(min=1, max=100_000, help="Tables to keep playing.")] = 50,
    seats: Annotated[int, typer.Option(min=2, max=13)] = 4,
    think_ms: Annotated[int, typer.Option(min=0, max=600_000, help="The mean time to think.")] = 500,
    seconds: Annotated[float, typer.Option(min=0.1, max=86_400, help="How long to measure.")] = 20,
    kind: Annotated[Kind, typer.Option(help="The kind of room.")] = Kind.LOUNGE,
    stages: Annotated[int | None, typer.Option(min=1, max=9, help="Default: 9 in a Lounge, else 1.")] = None,
    transport: Annotated[Transport, typer.Option(help="How players connect.")] = Transport.GRPC_WEB,
    drops: Annotated[float, typer.Option(min=0, max=10_000, help="Streams to cut each second.")] = 0,
    settle_seconds: Annotated[
        float, typer.Option(min=0, help="How long to wait afterwards for unfinished matches' records.")
    ] = 20,
    as_json: Annotated[bool, typer.Option("--json", help="End with the result as one line of JSON.")] = False,
) -> None:
    """Keep tables playing random legal cards, and check that no acknowledged move is lost.

    With TAHEET_OPERATOR_TOKEN set, its players pass the rate limits, meet only each other and stay off the
    boards. The first Ctrl-C ends the measurement early. The exit status is 1 after any error or lost move.
    """
    token = operator_token()
    if kind is Kind.RANKED and stages not in (None, 1):
        fail("--stages cannot be set for Ranked matches, which have one stage here", 2)
    stages = stages or (9 if kind is Kind.LOUNGE else 1)
    plan = Plan(
        url, tables, seconds, seats, think_ms, kind, stages, drops, settle_seconds, token, transport=transport
    )
    require_open_files(plan.players, plan.players * (1 if transport is Transport.SOCKET else 2))
    try:
        report = uvloop.run(_run(plan))
    except (CannotRun, ValueError) as error:
        fail(printable(str(error)), 2)
    print(json.dumps(asdict(report)) if as_json else _readable(report, plan))
    if report.generator_limited:
        typer.echo(
            f"The generator was itself a limit ({report.generator_cpu_share:.0%} of a core, up to "
            f"{report.generator_lag_p99_ms:.0f} ms late), so its latencies overstate the server's.",
            err=True,
        )
    raise typer.Exit(1 if report.errors or report.lost_moves else 0)


def operator_token() -> str:
    token = os.environ.get("TAHEET_OPERATOR_TOKEN", "").strip()
    if not (token.isascii() and token.isprintable()):
        fail("TAHEET_OPERATOR_TOKEN holds a character that no credential has", 2)
    return token


def require_open_files(players: int, connections: int) -> None:
    raise_open_file_limit()
    files = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    if 0 <= files < connections + 50:
        fail(f"{players} players need {connections} connections, but only {files} files may be open", 2)


@contextmanager
def progress_bars() -> Iterator[Callable[[str, float, float], None]]:
    """Gives a function of a phase, how much of it is done, and its size."""
    phases: dict[str, TaskID] = {}
    with Progress(console=Console(stderr=True), refresh_per_second=2) as bars:

        def show(phase: str, done: float, size: float) -> None:
            if phase not in phases:
                phases[phase] = bars.add_task(phase, total=size)
            bars.update(phases[phase], completed=done)

        yield show


def causes(counts: dict[str, int]) -> str:
    return printable(", ".join(f"{cause} × {count}" for cause, count in counts.items())) or "none"


async def _run(plan: Plan) -> Report:
    with progress_bars() as show:
        run, loop = Run(plan, show), asyncio.get_running_loop()

        def interrupted() -> None:
            run.enough.set()
            loop.remove_signal_handler(signal.SIGINT)

        loop.add_signal_handler(signal.SIGINT, interrupted)
        return await run.run()


def _readable(report: Report, plan: Plan) -> str:
    rows = {
        "Players seated": f"{report.players_seated} of {plan.players}",
        "Moves": f"{report.moves} ({report.moves_per_second:g} a second)",
        "Matches finished": report.matches_finished,
        "Move shown after": f"p50 {report.move_p50_ms:g} ms, p99 {report.move_p99_ms:g} ms, "
        f"longest {report.longest_stall_ms:g} ms",
        "Lost moves": f"{report.lost_moves} ({report.moves_checked_in_records} checked in final records, "
        f"{report.moves_checked_in_snapshots} in running rooms)",
        "Retries": causes(report.retries),
        "Errors": causes(report.error_causes),
    }
    return "\n".join(f"{name:<18}{value}" for name, value in rows.items())
