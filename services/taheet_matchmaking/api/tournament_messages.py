"""Tournaments' requests checked and read, and their answers written out."""

from collections.abc import Callable
from typing import TypeVar

import taheet_text as text
from taheet_matchmaking.api.messages import (
    CLOCKED_SPEEDS,
    LONGEST_TITLE,
    read_enum,
    read_seats,
    read_stages,
    within,
)
from taheet_matchmaking.seating.codes import show_code
from taheet_matchmaking.seating.peers import SPEEDS
from taheet_matchmaking.seating.room import Speed
from taheet_matchmaking.tournaments.knockout import rounds_from, shape_of
from taheet_matchmaking.tournaments.reader import Board, TournamentReader
from taheet_matchmaking.tournaments.standings import prizes_for
from taheet_matchmaking.tournaments.tournament import (
    FEWEST_ENTRANTS,
    MOST_ENTRANTS,
    SHOWN,
    TROPHY_PLACES,
    Entry,
    EntryState,
    Format,
    Round,
    Table,
    TableState,
    Terms,
    Tournament,
)
from taheet_platform.ids import checked_id
from taheet_platform.paging import page_size, page_token, read_page_token
from taheet_platform.refusals import invalid
from taheet_proto.matchmaking.v1 import tournament_pb2 as pb

Value = TypeVar("Value")

MOST_HOSTED_ENTRANTS = 128
MOST_COINS = 1_000_000
MOST_PRIZES = 16
FORMATS = {each: pb.TournamentFormat.Value(f"TOURNAMENT_FORMAT_{each.name}") for each in Format}
_USUAL = Terms()


def read_field(field: str, read: Callable[[str], Value], typed: str) -> Value:
    try:
        return read(typed)
    except (text.BadText, ValueError) as error:
        raise invalid(field, str(error)) from None


def read_settings(settings: pb.TournamentSettings, *, hosted: bool) -> Terms:
    def number(name: str, least: int, most: int, default: int) -> int:
        return within(f"settings.{name}", getattr(settings, name) or default, range(least, most + 1))

    def title(name: str, *, optional: bool) -> str:
        typed = getattr(settings, name)
        return read_field(
            f"settings.{name}", lambda it: text.line(it, LONGEST_TITLE, optional=optional), typed
        )

    for name in ("title_ar", "entry_fee", "added_prize") if hosted else ():
        if getattr(settings, name):
            raise invalid(f"settings.{name}", "cannot be set in a private tournament")
    seats = read_seats("settings.seats", settings.seats)
    most = MOST_HOSTED_ENTRANTS if hosted else MOST_ENTRANTS
    most = number("max_entrants", FEWEST_ENTRANTS, most, most)
    percents = tuple(settings.prize_percents) or _USUAL.prize_percents
    if (
        len(percents) > MOST_PRIZES
        or sum(percents) != 100
        or 0 in percents
        or sorted(percents) != [*percents[::-1]]
    ):
        raise invalid(
            "settings.prize_percents",
            f"must be up to {MOST_PRIZES} numbers, the largest first, that sum to 100",
        )
    return Terms(
        title("title", optional=hosted),
        title("title_ar", optional=True),
        read_enum("settings.format", settings.format, FORMATS, Format.KNOCKOUT),
        seats,
        number("advance", 1, seats // 2, seats // 2),
        read_stages("settings.stages", settings.stages),
        read_enum("settings.speed", settings.speed, CLOCKED_SPEEDS, Speed.NORMAL),
        number("arena_minutes", 1, 360, _USUAL.arena_minutes),
        number("min_entrants", FEWEST_ENTRANTS, most, FEWEST_ENTRANTS),
        most,
        number("check_in_minutes", 1, 60, _USUAL.check_in_minutes),
        number("entry_fee", 0, MOST_COINS, 0),
        number("added_prize", 0, MOST_COINS, 0),
        percents,
    )


def settings_message(terms: Terms) -> pb.TournamentSettings:
    return pb.TournamentSettings(
        title=terms.title,
        title_ar=terms.title_ar,
        format=FORMATS[terms.format],
        seats=terms.seats,
        advance=terms.advance,
        stages=terms.stages,
        speed=SPEEDS[terms.speed],
        arena_minutes=terms.arena_minutes,
        min_entrants=terms.min_entrants,
        max_entrants=terms.max_entrants,
        check_in_minutes=terms.check_in_minutes,
        entry_fee=terms.fee,
        added_prize=terms.added_prize,
        prize_percents=terms.prize_percents,
    )


def tournament_message(tournament: Tournament, board: Board | None = None, *, paused: bool) -> pb.Tournament:
    """As everyone who may see it does. `with_own` adds the reader's entry."""
    percents, why = tournament.terms.prize_percents, tournament.cancellation
    leaders = board.lines[:TROPHY_PLACES] if board else ()
    return pb.Tournament(
        tournament_id=tournament.tournament_id,
        code=tournament.code and show_code(tournament.code),
        settings=settings_message(tournament.terms),
        state=pb.TournamentState.Value(f"TOURNAMENT_STATE_{tournament.state.name}"),
        cancellation=pb.Cancellation.Value(f"CANCELLATION_{why.name if why else 'UNSPECIFIED'}"),
        host_id=tournament.host_id,
        host_name=tournament.host_name,
        check_in_at_ms=tournament.check_in_at_ms,
        starts_at_ms=tournament.starts_at_ms,
        ends_at_ms=tournament.ends_at_ms,
        entrants=tournament.entrants,
        active=tournament.active,
        pool=tournament.pool,
        prizes=prizes_for(range(1, len(percents) + 1), percents, tournament.pool) if tournament.pool else (),
        rounds=[
            pb.TournamentRound(
                round=number,
                players=each.players,
                tables=each.tables,
                byes=each.byes,
                drawn_at_ms=each.drawn_at_ms,
            )
            for number, each in enumerate((*tournament.rounds, *_rounds_to_come(tournament)), 1)
        ],
        round=len(tournament.rounds),
        tables_playing=tournament.tables_playing,
        final_room_id=tournament.final_room_id,
        paused=paused and not tournament.over,
        settled=tournament.settled,
        version=tournament.version,
        leaders=[entrant_message(entry, place) for place, entry in leaders if place],
        schedule_id=tournament.schedule_id,
        load_test=tournament.load_test,
    )


def with_own(message: pb.Tournament, entry: Entry | None, place: int = 0) -> pb.Tournament:
    if entry and entry.state in SHOWN:
        message.me.CopyFrom(entrant_message(entry, place or entry.place))
        message.me.withheld = entry.withheld
    return message


def entrant_message(entry: Entry, place: int) -> pb.Entrant:
    state = EntryState.WAITING if entry.state is EntryState.DRAWN else entry.state
    return pb.Entrant(
        player_id=entry.player_id,
        display_name=entry.name,
        state=pb.EntrantState.Value(f"ENTRANT_STATE_{state.name}"),
        place=place,
        room_id=entry.room_id if state is EntryState.PLAYING else "",
        round=entry.round,
        points=entry.points,
        matches=entry.matches,
        wins=entry.wins,
        prize=entry.prize,
        leaving=entry.leaving,
    )


def standings_page(board: Board, request: pb.ListStandingsRequest) -> pb.ListStandingsResponse:
    size = page_size(request.page_size)
    (start,) = read_page_token(request.page_token, int) or (
        board.index.get(request.around_player_id, 0) // size * size,
    )
    if start < 0:
        raise invalid("page_token", "is not one that this list gave out")
    return pb.ListStandingsResponse(
        entrants=[entrant_message(entry, place) for place, entry in board.lines[start : start + size]],
        next_page_token=page_token(start + size) if start + size < len(board.lines) else "",
        previous_page_token=page_token(max(0, start - size)) if start else "",
        total=len(board.lines),
    )


async def tables_page(
    reader: TournamentReader, tournament: Tournament, request: pb.ListTournamentTablesRequest
) -> pb.ListTournamentTablesResponse:
    size, board = page_size(request.page_size), await reader.board(tournament)
    (after,) = read_page_token(request.page_token, int) or (0,)
    if request.player_id:
        line = board.line_of(checked_id("player_id", request.player_id))
        keys = [key for key in reversed(line[1].tables if line else ()) if not after or _order(key) < after]
        found = await reader.tables_at(tournament, keys[: size + 1])
        last = _order(found[size - 1].key) if found[size:] else 0
    else:
        number = min(request.round, len(tournament.rounds) + 1) or len(tournament.rounds)
        found = await reader.round_tables(tournament, number if tournament.knockout else 0, after, size + 1)
        last = found[size - 1].number if found[size:] else 0
    return pb.ListTournamentTablesResponse(
        tables=[_table_message(table, board) for table in found[:size]],
        next_page_token=page_token(last) if last else "",
    )


def _order(key: tuple[int, int]) -> int:
    """A player has one table in a knockout's round, and an arena has no rounds."""
    return key[0] or key[1]


def _table_message(table: Table, board: Board) -> pb.TournamentTable:
    state = TableState.OPENING if table.state is TableState.UNSEATED else table.state
    scored = state is TableState.FINISHED
    decided = scored or (state is TableState.VOIDED and bool(table.through))
    return pb.TournamentTable(
        round=table.round,
        number=table.number,
        state=pb.TournamentTableState.Value(f"TOURNAMENT_TABLE_STATE_{state.name}"),
        room_id="" if state is TableState.OPENING else table.room_id,
        seats=[
            pb.TournamentSeat(
                player_id=player_id,
                display_name=board.name_of(player_id),
                place=place if decided else 0,
                through=player_id in table.through,
                points=len(table.players) - place if scored and not table.round else 0,
            )
            for place, player_id in enumerate(table.players, 1)
        ],
        replayed=table.replayed,
    )


def _rounds_to_come(tournament: Tournament) -> list[Round]:
    if tournament.over or not tournament.knockout:
        return []
    seats, advance, players = tournament.terms.seats, tournament.terms.advance, tournament.entrants
    if tournament.rounds:
        players = shape_of(tournament.rounds[-1].players, seats, advance).through
    return [Round(sum(each.groups), each.tables, each.byes) for each in rounds_from(players, seats, advance)]
