"""`taheet audit`."""

import asyncio
import json
import os
from pathlib import Path
from typing import Annotated

import typer
from sqlalchemy.exc import SQLAlchemyError

from taheet_audit.announcements import check_announcements
from taheet_audit.audit import GRACE_SECONDS, audit
from taheet_audit.report import Report
from taheet_cli.command import fail, new_app
from taheet_launcher import data_folder
from taheet_launcher.state import read_state
from taheet_platform.database import UnusableDatabase
from taheet_platform.logs import brief

app = new_app()

CANNOT_AUDIT = 2
_NEEDED_FOR = {
    "accounts": "operators' changes",
    "matchmaking": "operators' changes and tournaments",
    "social": "friends",
}


@app.command()
def main(
    data: Annotated[
        Path | None,
        typer.Option(help="The data folder of `taheet up`.", show_default=str(data_folder.DEFAULT_DATA)),
    ] = None,
    database_url: Annotated[
        str | None,
        typer.Option(
            help="A postgresql:// URL whose user can read every schema. "
            "With neither option, TAHEET_DATABASE_URL."
        ),
    ] = None,
    nats_url: Annotated[
        str | None,
        typer.Option(help="Also look for each result that NATS holds, which finds what a failover has lost."),
    ] = None,
    grace_seconds: Annotated[
        float, typer.Option(min=0, help="Unfinished work younger than this is in flight, not a finding.")
    ] = GRACE_SECONDS,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as one line of JSON.")] = False,
) -> None:
    """Check the stores against each other. It only reads, and is safe while the system runs.

    The exit status is 0 if all is well, 1 on any finding, and 2 if a store cannot be read.
    """
    folder = data or data_folder.DEFAULT_DATA
    shared = database_url or (None if data else os.environ.get("TAHEET_DATABASE_URL"))
    if not shared and (running := read_state(folder)):
        shared = running.database_url
    if shared and not shared.startswith("postgres"):
        fail("the database URL must start with postgresql://; for SQLite, give --data", CANNOT_AUDIT)

    def url_of(service: str) -> str:
        return data_folder.database_url(folder, service, shared)

    password = os.environ.get("TAHEET_DATABASE_PASSWORD", "")
    try:
        report = asyncio.run(audit(url_of, grace_seconds=grace_seconds, password=password))
        if nats_url:
            asyncio.run(check_announcements(nats_url, url_of("table"), password, report))
    except UnusableDatabase as error:
        fail(f"{error}{'' if shared or data else '. Give --data or --database-url'}", CANNOT_AUDIT)
    except (SQLAlchemyError, OSError) as error:
        fail(f"a store could not be read to the end: {brief(error)}", CANNOT_AUDIT)
    print(json.dumps(report.as_json()) if as_json else _describe(report))
    raise typer.Exit(0 if report.ok else 1)


def _describe(report: Report) -> str:
    lines = [
        f"Real matches      {report.real_matches:,} ({report.settled_matches:,} settled)",
        f"Ranked matches    {report.ranked_matches:,} ({report.rated_matches:,} rated)",
        f"Practice matches  {report.practice_matches:,}",
        f"Voided matches    {report.voided_matches:,}",
        f"Tournaments       {report.tournaments:,}",
        f"Open rooms        {report.open_rooms:,}",
        f"Parked events     {report.parked_events:,}",
        f"Operator actions  {report.operator_actions:,}",
        *([f"Announced results {report.announced_results:,}"] if report.announced_results else []),
        *(f"Not checked       {_NEEDED_FOR[name]}: {cause}" for name, cause in report.unread.items()),
        f"In flight         {report.in_flight:,} (unfinished, and younger than {report.grace_seconds:g} s)",
        "",
    ]
    # A damaged row can hold anything, control characters included.
    lines += [ascii(f"{each.check} {each.subject}: {each.detail}")[1:-1] for each in report.findings]
    total = sum(report.finding_counts.values())
    unlisted = f", of which {len(report.findings):,} are listed" if total > len(report.findings) else ""
    lines.append("No findings." if report.ok else f"{total:,} finding{'s' * (total > 1)}{unlisted}.")
    return "\n".join(lines)
