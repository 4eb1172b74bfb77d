"""Commands for tournaments and their schedules."""

from typing import Annotated, Any, Literal

import typer

import taheet_text as text
from taheet_cli.admin.arguments import LIMIT, Limit, Reason, chosen, future
from taheet_cli.admin.output import Rows, Said, moment, shown
from taheet_cli.admin.session import Session, command, group
from taheet_cli.command import fail, new_app
from taheet_cli.remote import room_id_in
from taheet_client import new_id
from taheet_proto.game.v1 import game_pb2
from taheet_proto.matchmaking.v1 import tournament_operator_pb2 as pb
from taheet_proto.matchmaking.v1 import tournament_pb2

app = new_app()
tournaments = group(app, "tournaments", "Knockouts and arenas, once or repeating.")

_DAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_LARGEST = 2**31 - 1


def _id(typed: str) -> str:
    if not (found := room_id_in(typed)):
        raise typer.BadParameter("give an id, or a link that ends in one")
    return found


def _number(meaning: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(min=0, max=_LARGEST, help=meaning)
    return option


Tournament = Annotated[str, typer.Argument(parser=_id, metavar="TOURNAMENT", help="From `tournaments list`.")]


@command(tournaments, "list")
async def list_tournaments(
    session: Session,
    over: Annotated[bool, typer.Option("--over", help="Those that are finished or cancelled.")] = False,
    limit: Limit = LIMIT,
) -> Rows:
    """List the tournaments that are running or to come."""
    request = pb.ListAllTournamentsRequest(over=over)
    listed = await session.pages(request, pb.ListAllTournamentsResponse, "tournaments", limit)
    columns = "tournament_id starts_at_ms state settings.format entrants active pool settings.title host_name"
    return Rows(listed, "tournaments", columns)


@command(tournaments, "add")
async def add(
    session: Session,
    title: Annotated[str, typer.Argument(help="Up to 40 characters.")],
    reason: Reason,
    start: Annotated[int | None, future("When it starts, in UTC")] = None,
    at: Annotated[
        str,
        typer.Option(
            help="Or in --zone: '2027-03-20 20:30' for once, 20:30 to repeat. With no time, `start` it."
        ),
    ] = "",
    zone: Annotated[str, typer.Option(help="A time zone, such as Asia/Riyadh.")] = "",
    days: Annotated[str, typer.Option(help="To repeat on some days only: fri,sat.")] = "",
    arabic: Annotated[str, typer.Option(help="The title in Arabic.")] = "",
    format: Annotated[Literal["knockout", "arena"], typer.Option(help="How it is played.")] = "knockout",
    seats: Annotated[int, _number("At a full table, from 2 to 13.")] = 4,
    advance: Annotated[int, _number("How many of each table go through; 0 for half.")] = 0,
    stages: Annotated[int, _number("In each match, from 1 to 9.")] = 1,
    speed: Annotated[Literal["relaxed", "normal", "fast"], typer.Option(help="The turn clock.")] = "normal",
    minutes: Annotated[int, _number("How long an arena lasts.")] = 30,
    fewest: Annotated[int, _number("With fewer checked in, it is cancelled.")] = 4,
    most: Annotated[int, _number("The most entrants.")] = 4096,
    check_in: Annotated[int, _number("Minutes before the start at which check-in opens.")] = 10,
    fee: Annotated[int, _number("The entry fee.")] = 0,
    added: Annotated[int, _number("Coins that the house adds to the pool.")] = 0,
    prizes: Annotated[str, typer.Option(help="The percent of the pool for each place.")] = "50,30,20",
) -> Said:
    """Schedule a public tournament, once or repeating."""
    if not all(each.isascii() and each.isdigit() and len(each) < 4 for each in _listed(prizes)):
        fail("--prizes must be percents with commas, such as 50,30,20", 2)
    if not all(each[:3] in _DAYS for each in _listed(days)):
        fail(f"--days must be some of {','.join(_DAYS)}", 2)
    repeats = bool(at) and not {"-", "/"} & set(at)
    if (start and at) or (days and not repeats) or bool(at) != bool(zone):
        fail("give --start, or --at with --zone; --days needs an --at that has no date", 2)
    settings = tournament_pb2.TournamentSettings(
        title=title,
        title_ar=arabic,
        format=chosen(tournament_pb2.TournamentFormat, format),
        seats=seats,
        advance=advance,
        stages=stages,
        speed=chosen(game_pb2.Speed, speed),
        arena_minutes=minutes,
        min_entrants=fewest,
        max_entrants=most,
        check_in_minutes=check_in,
        entry_fee=fee,
        added_prize=added,
        prize_percents=map(int, _listed(prizes)),
    )
    if repeats:
        weekdays = [_DAYS.index(each[:3]) + 1 for each in _listed(days)]
        return await _repeat(
            session, settings, pb.Recurrence(local_time=at, time_zone=zone, weekdays=weekdays), reason
        )
    request = pb.ScheduleTournamentRequest(
        tournament_id=new_id(),
        settings=settings,
        starts_at_ms=start or 0,
        local_start=at,
        time_zone=zone,
        reason=reason,
    )
    made = await session.call(request, pb.ScheduleTournamentResponse)
    when = (
        f"at {moment(made.tournament.starts_at_ms)}" if made.tournament.starts_at_ms else "when it is told to"
    )
    return Said(made, f"Tournament {request.tournament_id} takes entries, and starts {when}.")


@command(tournaments, "show")
async def show(session: Session, tournament: Tournament) -> Said:
    """Show a tournament's terms, rounds and leaders."""
    request = pb.InspectTournamentRequest(tournament_id=tournament, page_size=1)
    return Said((await session.call(request, pb.InspectTournamentResponse)).tournament)


@command(tournaments, "standings")
async def standings(session: Session, tournament: Tournament, limit: Limit = LIMIT) -> Rows:
    """List a tournament's entrants, best first."""
    whole = tournament_pb2.ListStandingsResponse()
    await _gather(session, pb.InspectTournamentRequest(tournament_id=tournament), "standings", whole, limit)
    return Rows(whole, "entrants", "place player_id state round points matches wins prize display_name")


@command(tournaments, "tables")
async def tables(
    session: Session,
    tournament: Tournament,
    round: Annotated[int, _number("A knockout's round; 0 for the current one.")] = 0,
    limit: Limit = LIMIT,
) -> Rows:
    """List a round's tables, with their rooms."""
    whole = tournament_pb2.ListTournamentTablesResponse()
    await _gather(
        session, pb.InspectTournamentRequest(tournament_id=tournament, round=round), "tables", whole, limit
    )
    return Rows(whole, "tables", "round number state room_id SEATS=seats.display_name")


@command(tournaments, "start")
async def start(session: Session, tournament: Tournament, reason: Reason) -> Said:
    """Start a tournament now, with those who have checked in."""
    request = pb.StartTournamentRequest(tournament_id=tournament, reason=reason)
    started = await session.call(request, pb.StartTournamentResponse)
    return Said(
        started, f"It is {shown(started, 'tournament.state')}, with {started.tournament.entrants} entrants."
    )


@command(tournaments, "cancel")
async def cancel(session: Session, tournament: Tournament, reason: Reason) -> Said:
    """Cancel a tournament, and refund every fee."""
    request = pb.CancelTournamentRequest(tournament_id=tournament, reason=reason)
    return Said(
        await session.call(request, pb.CancelTournamentResponse), "It is cancelled, and its fees go back."
    )


@command(tournaments, "schedules")
async def schedules(session: Session) -> Rows:
    """List the tournaments that repeat."""
    listed = await session.call(pb.ListTournamentSchedulesRequest(), pb.ListTournamentSchedulesResponse)
    when = "recurrence.local_time recurrence.time_zone recurrence.weekdays next_starts_at_ms"
    return Rows(listed, "schedules", f"schedule_id {when} settings.entry_fee settings.title")


@command(tournaments, "stop")
async def stop(
    session: Session,
    schedule: Annotated[
        str, typer.Argument(parser=_id, metavar="SCHEDULE", help="From `tournaments schedules`.")
    ],
    reason: Reason,
) -> Said:
    """End a schedule. The tournament that it has announced is still played."""
    request = pb.StopTournamentScheduleRequest(schedule_id=schedule, reason=reason)
    stopped = await session.call(request, pb.StopTournamentScheduleResponse)
    return Said(stopped, f"It has ended. Its last tournament is {stopped.schedule.next_tournament_id}.")


async def _repeat(
    session: Session, settings: tournament_pb2.TournamentSettings, recurrence: pb.Recurrence, reason: str
) -> Said:
    request = pb.CreateTournamentScheduleRequest(
        schedule_id=new_id(), settings=settings, recurrence=recurrence, reason=reason
    )
    made = await session.call(request, pb.CreateTournamentScheduleResponse)
    return Said(made, f"Schedule {request.schedule_id} begins at {moment(made.schedule.next_starts_at_ms)}.")


async def _gather(
    session: Session, request: pb.InspectTournamentRequest, part: str, whole: Any, limit: int
) -> None:
    """One part of the answer, page after page."""
    items = whole.entrants if part == "standings" else whole.tables
    while True:
        request.page_size = min(limit - len(items), 100) if limit else 100
        page = getattr(await session.call(request, pb.InspectTournamentResponse), part)
        whole.MergeFrom(page)
        whole.next_page_token = page.next_page_token
        if not page.next_page_token or 0 < limit <= len(items):
            return
        setattr(request, f"{part}_page_token", page.next_page_token)


def _listed(typed: str) -> list[str]:
    return text.key(typed).replace(",", " ").replace("،", " ").split()
