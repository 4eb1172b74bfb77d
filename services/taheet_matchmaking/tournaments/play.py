"""The rules for a tournament's tables: drawing them, seating them, and what each outcome of a room means.

A rule that takes a table needs the entries of its players.
"""

from collections.abc import Callable, Collection, Sequence
from itertools import islice
from random import Random
from typing import NamedTuple

from taheet_match.kinds import RoomKind
from taheet_matchmaking.seating.room import Player, Room, RoomState
from taheet_matchmaking.tournaments import arena
from taheet_matchmaking.tournaments.draft import Draft, Tidings
from taheet_matchmaking.tournaments.entering import stand_down
from taheet_matchmaking.tournaments.knockout import shape_of
from taheet_matchmaking.tournaments.tournament import Entry, EntryState, Round, Table, TableState

#: Before a room that would not open is asked for again.
RETRY_MS = 500
TABLES_REMEMBERED = 50


class Outcome(NamedTuple):
    """Table's word on a room."""

    state: RoomState
    #: Best first, if its match was played to the end.
    order: tuple[str, ...] = ()
    at_ms: int = 0


def draw_round(draft: Draft, random: Random) -> None:
    """It needs the waiting entries, of which there must be some. Lots decide tables, seats and byes."""
    tournament, terms = draft.tournament, draft.tournament.terms
    players = draft.having(EntryState.WAITING)
    random.shuffle(players)
    shape, drawn = shape_of(len(players), terms.seats, terms.advance), iter(players)
    tournament.rounds += (Round(len(players), shape.tables, shape.byes, draft.now_ms),)
    tournament.unseated_since_ms = min(tournament.last_result_ms, draft.now_ms)
    for number, size in enumerate(shape.groups, 1):
        _add_table(draft, len(tournament.rounds), number, [*islice(drawn, size)])


def pair_arena(draft: Draft, present: Collection[str], random: Random) -> None:
    """It needs the waiting entries."""
    tournament = draft.tournament
    waiting = [
        arena.Waiting(entry.player_id, entry.points, draft.now_ms - entry.ready_at_ms)
        for entry in draft.having(EntryState.WAITING)
        if entry.player_id in present and entry.ready_at_ms <= draft.now_ms
    ]
    for player_ids in arena.arena_tables(waiting, tournament.terms.seats, random):
        tournament.arena_tables += 1
        _add_table(draft, 0, tournament.arena_tables, [draft.entries[each] for each in player_ids])


def seat_tables(draft: Draft, new_id: Callable[[], str]) -> None:
    """Ask for a room for each table that has none and needs one. It needs all the unseated tables."""
    tournament = draft.tournament
    tournament.seat_at_ms = None
    for _, table in sorted(draft.tables.items()):
        if table.state is not TableState.UNSEATED:
            continue
        for entry in _entries(draft, table):
            if entry.leaving:
                table.players = tuple(each for each in table.players if each != entry.player_id)
                stand_down(draft, entry)
        if tournament.over or (not tournament.knockout and len(table.players) < 2):
            _close(draft, table, TableState.VOIDED)
        elif tournament.knockout and len(table.players) <= _advance(draft):
            _close(draft, table, TableState.BYE)
        else:
            _ask_for_room(draft, table, new_id())


def apply_outcome(draft: Draft, table: Table, outcome: Outcome) -> None:
    """For a table that is opening or playing."""
    tournament = draft.tournament
    if outcome.state is RoomState.OPEN:
        if table.state is TableState.OPENING:
            _begin(draft, table)
        return
    tournament.tables_playing -= table.state is TableState.PLAYING
    if outcome.state is RoomState.BARRED:
        draft.note("table", "barred")
        _unseat(draft, table)
        return
    tournament.last_result_ms = max(tournament.last_result_ms, outcome.at_ms)
    if tournament.in_final:
        tournament.final_room_id = table.room_id
    draft.note("table", "finished" if outcome.order else "voided")
    if outcome.order:
        assert sorted(outcome.order) == sorted(table.players), f"room {table.room_id} had other players"
        table.players = outcome.order
        _score(draft, table)
        _close(draft, table, TableState.FINISHED)
    elif tournament.knockout and not table.replayed:
        table.replayed = True
        _unseat(draft, table)
    else:
        # The order of the seats was drawn by lot, so in a knockout it decides.
        _close(draft, table, TableState.VOIDED)


def time_seating(draft: Draft) -> None:
    tournament, since_ms = draft.tournament, draft.tournament.unseated_since_ms
    if tournament.tables_playing < tournament.tables_open:
        tournament.unseated_since_ms = since_ms or draft.now_ms
    elif since_ms:
        draft.note("seating", seconds=max(0, draft.now_ms - since_ms) / 1000)
        tournament.unseated_since_ms = None


def _entries(draft: Draft, table: Table) -> list[Entry]:
    return [draft.entries[player_id] for player_id in table.players]


def _advance(draft: Draft) -> int:
    return 1 if draft.tournament.in_final else draft.tournament.terms.advance


def _add_table(draft: Draft, round_number: int, number: int, entries: Sequence[Entry]) -> None:
    table = Table(round_number, number, tuple(entry.player_id for entry in entries))
    draft.tables[table.key] = table
    draft.tournament.tables_open += 1
    draft.tournament.seat_at_ms = draft.now_ms
    for entry in entries:
        draft.move(entry, EntryState.DRAWN)
        entry.tables = (*entry.tables, table.key)[-TABLES_REMEMBERED:]


def _ask_for_room(draft: Draft, table: Table, room_id: str) -> None:
    """It is a Lounge room with no stake, which every release of table, economy and ranking knows."""
    tournament, terms, entries = draft.tournament, draft.tournament.terms, _entries(draft, table)
    table.state, table.room_id = TableState.OPENING, room_id
    for entry in entries:
        entry.room_id = room_id
    draft.rooms.append(
        Room(
            room_id,
            RoomKind.LOUNGE,
            tuple(Player(entry.player_id, entry.name, load_test=tournament.load_test) for entry in entries),
            terms.stages,
            terms.speed,
            name=terms.title,
            spectators_allowed=True,
            author_id=tournament.host_id,
            tournament_id=tournament.tournament_id,
        )
    )


def _begin(draft: Draft, table: Table) -> None:
    tournament = draft.tournament
    table.state = TableState.PLAYING
    tournament.tables_playing += 1
    tournament.rooms_opened += 1
    if tournament.in_final:
        tournament.final_room_id = table.room_id
    for entry in _entries(draft, table):
        draft.move(entry, EntryState.PLAYING)
    draft.tell(Tidings.MATCH, _entries(draft, table))


def _unseat(draft: Draft, table: Table) -> None:
    tournament = draft.tournament
    table.state, table.room_id = TableState.UNSEATED, ""
    tournament.seat_at_ms, tournament.final_room_id = tournament.seat_at_ms or draft.now_ms + RETRY_MS, ""
    for entry in _entries(draft, table):
        draft.move(entry, EntryState.DRAWN)
        entry.room_id = ""


def _score(draft: Draft, table: Table) -> None:
    for ahead, entry in enumerate(_entries(draft, table)):
        entry.matches += 1
        entry.wins += not ahead
        if not draft.tournament.knockout:
            entry.points += len(table.players) - 1 - ahead


def _close(draft: Draft, table: Table, state: TableState) -> None:
    """The table's players are in their final order."""
    tournament, entries = draft.tournament, _entries(draft, table)
    table.state = state
    tournament.tables_open -= 1
    staying = [] if tournament.over else [entry for entry in entries if not entry.leaving]
    if tournament.in_final and not tournament.over:
        # One who withdraws during the final keeps the place that its match gives them.
        for place, entry in enumerate(entries, 1):
            entry.final_place = place
        table.through, staying = tuple(each.player_id for each in entries if not each.removed)[:1], []
    elif tournament.knockout:
        staying = staying[: _advance(draft)]
        table.through = tuple(entry.player_id for entry in staying)
    for entry in entries:
        entry.room_id = ""
        if entry not in staying:
            stand_down(draft, entry)
            continue
        draft.move(entry, EntryState.WAITING)
        entry.round += tournament.knockout
        entry.ready_at_ms = draft.now_ms + arena.BREAK_MS
