"""`taheet loadtest matchmaking`."""

import json
import os
import resource
from contextlib import suppress
from dataclasses import asdict
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TaskID, TextColumn, TimeElapsedColumn

from taheet_cli.command import fail
from taheet_cli.remote import Url, printable, with_client
from taheet_client import DEFAULT_URL, Client
from taheet_load.matchmaking import Report, run
from taheet_load.tables.seating import CannotRun

MOST_TICKETS = 200_000


def matchmaking(
    url: Url = DEFAULT_URL,
    rate: Annotated[float, typer.Option(help="Tickets a second.")] = 20,
    seconds: Annotated[float, typer.Option(help="How long to offer them.")] = 10,
    queue: Annotated[
        str, typer.Option(help="A four-seat queue; by default the one with the lowest stake.")
    ] = "",
    as_json: Annotated[bool, typer.Option("--json", help="End with the result as one line of JSON.")] = False,
) -> None:
    """Offer four-seat Ranked tickets at a fixed rate, and measure the wait for a seat.

    With TAHEET_OPERATOR_TOKEN set, its players pass the rate limits, meet only each other and stay off the
    boards. The exit status is 1 unless every ticket was seated once.
    """
    if not (rate > 0 and 1 <= rate * seconds <= MOST_TICKETS):
        fail(f"--rate and --seconds must be above 0, and make 1 to {MOST_TICKETS:,} tickets", 2)
    token = os.environ.get("TAHEET_OPERATOR_TOKEN", "").strip() or None
    if token and not (token.isascii() and token.isprintable()):
        fail("TAHEET_OPERATOR_TOKEN holds a character that no credential has", 2)
    # Each waiting ticket holds a connection.
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))

    async def load(client: Client) -> Report:
        columns = (
            TextColumn("{task.description:<17}"),
            BarColumn(),
            MofNCompleteColumn(),
            TimeElapsedColumn(),
        )
        phases: dict[str, TaskID] = {}
        with Progress(*columns, console=Console(stderr=True), refresh_per_second=2) as bars:

            def show(phase: str, done: int, size: int) -> None:
                if phase not in phases:
                    phases[phase] = bars.add_task(phase, total=size)
                bars.update(phases[phase], completed=done)

            return await run(client.url, rate, seconds, show, queue_id=queue, operator_token=token)

    try:
        report = with_client(url, load, status=2)
    except CannotRun as problem:
        fail(printable(str(problem)), 2)
    print(json.dumps(asdict(report)) if as_json else _in_words(report, rate))
    raise typer.Exit(0 if report.ok else 1)


def _in_words(report: Report, rate: float) -> str:
    reasons = ", ".join(f"{count:,} {reason}" for reason, count in report.error_reasons.items())
    waits = "nobody was seated"
    if report.seated:
        waits = f"p50 {report.wait_p50_ms:,.0f} ms, p99 {report.wait_p99_ms:,.0f} ms"
        waits += f", longest {report.wait_max_ms:,.0f} ms"
    lines = [
        f"Tickets       {report.tickets:,}, {rate:g} a second, in the queue {report.queue}",
        f"Seated        {report.seated:,} in {report.rooms:,} rooms",
        f"Seated twice  {report.seated_twice:,}",
        f"Wait          {waits}",
        f"Errors        {reasons or 'none'}",
        f"Generator     {report.generator_cpu:.0%} of a core; sent 99 % of tickets within "
        f"{report.offer_lag_p99_ms:,.0f} ms of their time",
    ]
    if report.generator_limited:
        lines.append("The generator could not keep up, so these waits are partly its own.")
    return "\n".join(map(printable, lines))
