"""`taheet loadtest tournament`."""

import json
from dataclasses import asdict
from typing import Annotated

import typer
import uvloop

from taheet_cli.command import fail
from taheet_cli.loadtest_tables import causes, operator_token, progress_bars, require_open_files
from taheet_cli.remote import Url, printable
from taheet_client import DEFAULT_URL
from taheet_load.tables.guest import Transport
from taheet_load.tables.seating import CannotRun
from taheet_load.tournament.run import Plan, Report, Run


def tournament(
    url: Url = DEFAULT_URL,
    players: Annotated[int, typer.Option(min=4, max=4096, help="How many enter.")] = 64,
    think_ms: Annotated[int, typer.Option(min=0, max=5000, help="The mean time to think.")] = 100,
    advance: Annotated[int, typer.Option(min=1, max=2, help="How many of each table go through.")] = 2,
    fee: Annotated[int, typer.Option(min=1, max=1_000_000, help="The entry fee.")] = 10,
    transport: Annotated[Transport, typer.Option(help="How players connect.")] = Transport.GRPC_WEB,
    as_json: Annotated[bool, typer.Option("--json", help="End with the result as one line of JSON.")] = False,
) -> None:
    """Schedule a four-seat knockout with an entry fee, and play it to its end with random legal cards.

    It needs TAHEET_OPERATOR_TOKEN. No real player sees the tournament. The exit status is 1 unless there is
    one champion, nobody was seated twice, and every wallet is right.
    """
    if not (token := operator_token()):
        fail("set TAHEET_OPERATOR_TOKEN: only an operator can schedule a tournament with a fee", 2)
    require_open_files(players, players * (1 if transport is Transport.SOCKET else 3))
    try:
        with progress_bars() as show:
            plan = Plan(url, players, token, think_ms, advance, fee, transport=transport)
            report = uvloop.run(_checked(Run(plan, show)))
    except (CannotRun, ValueError) as error:
        fail(printable(str(error)), 2)
    print(json.dumps(asdict(report)) if as_json else _readable(report))
    raise typer.Exit(0 if report.ok else 1)


async def _checked(run: Run) -> Report:
    await run.check()
    return await run.run()


def _readable(report: Report) -> str:
    rows = {
        "Entrants": report.entrants,
        "Played": f"{report.matches} matches in {report.rounds} rounds, in {report.seconds:g} s",
        "Champions": report.champions,
        "Seated twice": report.seated_twice,
        "First round": f"seated {report.first_round_ms:g} ms after the start",
        "Between rounds": ", ".join(f"{gap:g} ms" for gap in report.gaps_ms) or "-",
        "Prizes": f"{report.prizes} of a pool of {report.pool}",
        "Retries": causes(report.retries),
        "Errors": causes(report.error_causes),
    }
    return "\n".join(f"{name:<18}{value}" for name, value in rows.items())
