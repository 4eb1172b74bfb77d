"""Reading tournaments for those who look at them: lists, standings, the bracket and trophies."""

import asyncio
from collections import OrderedDict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import sqlalchemy as sa

from taheet_matchmaking.storage.schema import ENTRIES, TOURNAMENT_TABLES, TOURNAMENTS
from taheet_matchmaking.storage.store import Store
from taheet_matchmaking.storage.walk import Position
from taheet_matchmaking.tournaments.rows import (
    ENTRIES_BY_STATE,
    ITS_TABLES,
    TournamentRows,
    read_entry,
    read_table,
    read_tournament,
)
from taheet_matchmaking.tournaments.standings import ranked
from taheet_matchmaking.tournaments.tournament import SHOWN, Entry, State, Table, TableKey, Tournament
from taheet_platform.paging import in_order
from taheet_platform.statements import among_keys

#: A rename makes no new version, so it shows after this at most.
BOARD_MS = 5_000
#: Entries kept in memory, over all boards.
ENTRIES_KEPT = 20_000

_BY_CODE = sa.select(TOURNAMENTS.c.tournament_id).where(TOURNAMENTS.c.code == sa.bindparam("code"))
_OWN = sa.select(*ENTRIES.c["tournament_id", "name", "document"]).where(
    among_keys(ENTRIES.c.tournament_id), ENTRIES.c.player_id == sa.bindparam("player_id")
)
_DOCUMENT, _HOST = (
    sa.select(column).where(TOURNAMENTS.c.tournament_id == ENTRIES.c.tournament_id).scalar_subquery()
    for column in TOURNAMENTS.c["document", "host_id"]
)
_WITH_TOURNAMENT = sa.select(*ENTRIES.c["name", "document"], _DOCUMENT.label("tournament"))


@dataclass(frozen=True, slots=True)
class Board:
    """The standings at one version, which all of a replica's readers share."""

    version: int
    read_at_ms: int
    #: Best first, each with its place.
    lines: Sequence[tuple[int, Entry]]
    #: Where each player is in `lines`.
    index: dict[str, int]

    def line_of(self, player_id: str) -> tuple[int, Entry] | None:
        return self.lines[self.index[player_id]] if player_id in self.index else None

    def name_of(self, player_id: str) -> str:
        return line[1].name if (line := self.line_of(player_id)) else ""


class TournamentReader:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._boards: OrderedDict[str, Board] = OrderedDict()
        self._reading = asyncio.Lock()

    async def id_of(self, code: str) -> str:
        return next((row.tournament_id for row in await self._store.read(_BY_CODE, code=code)), "")

    async def board(self, tournament: Tournament) -> Board:
        """At the tournament's version or a later one."""
        if board := self._kept(tournament):
            return board
        async with self._reading:
            return self._kept(tournament) or await self._read_board(tournament)

    async def listed(
        self, where: sa.ColumnElement[bool], after: Position | None, most: int, *, latest_first: bool
    ) -> list[tuple[Position, Tournament]]:
        order = TOURNAMENTS.c["starts_at_ms", "tournament_id"]
        query = sa.select(TOURNAMENTS.c.document, *order).where(where)
        rows = await self._store.read(in_order(query, [*order], after, descending=latest_first).limit(most))
        return [((row.starts_at_ms, row.tournament_id), TournamentRows.read(row)) for row in rows]

    async def own_entries(self, player_id: str, tournament_ids: Collection[str]) -> dict[str, Entry]:
        rows = await self._store.read(_OWN, player_id=player_id, keys=[*tournament_ids])
        return {row.tournament_id: read_entry(row) for row in rows}

    async def entered_by(
        self,
        player_id: str,
        after: Position | None,
        most: int,
        *,
        trophies: bool = False,
        hosted_too: bool = True,
    ) -> list[tuple[Position, Tournament, Entry]]:
        """Latest first, those that were taken back included."""
        at_ms = ENTRIES.c.trophy_at_ms if trophies else ENTRIES.c.entered_at_ms
        query = _WITH_TOURNAMENT.add_columns(at_ms.label("at_ms"), ENTRIES.c.tournament_id).where(
            ENTRIES.c.player_id == player_id, at_ms.is_not(None)
        )
        if not hosted_too:
            query = query.where(_HOST.is_(None))
        rows = await self._store.read(in_order(query, [at_ms, ENTRIES.c.tournament_id], after).limit(most))
        return [
            ((row.at_ms, row.tournament_id), read_tournament(row.tournament), read_entry(row)) for row in rows
        ]

    async def round_tables(self, tournament: Tournament, number: int, after: int, most: int) -> list[Table]:
        """A knockout's from the first, and an arena's from the last."""
        column = TOURNAMENT_TABLES.c.number
        query = ITS_TABLES.where(TOURNAMENT_TABLES.c.round == number)
        page = in_order(query, [column], (after,) if after else None, descending=not tournament.knockout)
        return [*map(read_table, await self._store.read(page.limit(most), id=tournament.tournament_id))]

    async def tables_at(self, tournament: Tournament, keys: Sequence[TableKey]) -> list[Table]:
        """In the order asked."""
        if not keys:
            return []
        columns = TOURNAMENT_TABLES.c
        query = ITS_TABLES.where(
            columns.round.in_({key[0] for key in keys}), columns.number.in_({key[1] for key in keys})
        )
        found = {
            each.key: each
            for each in map(read_table, await self._store.read(query, id=tournament.tournament_id))
        }
        return [found[key] for key in keys if key in found]

    def _kept(self, tournament: Tournament) -> Board | None:
        board = self._boards.get(tournament.tournament_id)
        fresh = board and self._store.clock.now_ms() - board.read_at_ms < BOARD_MS
        return board if board and fresh and board.version >= tournament.version else None

    async def _read_board(self, tournament: Tournament) -> Board:
        key = tournament.tournament_id
        rows = await self._store.read(ENTRIES_BY_STATE, id=key, keys=[each.value for each in SHOWN])
        lines = ranked(map(read_entry, rows))
        if tournament.state is State.CANCELLED:
            lines = [(0, entry) for _, entry in lines]
        index = {entry.player_id: number for number, (_, entry) in enumerate(lines)}
        board = self._boards[key] = Board(tournament.version, self._store.clock.now_ms(), lines, index)
        self._boards.move_to_end(key)
        while sum(len(each.lines) + 1 for each in self._boards.values()) > ENTRIES_KEPT:
            self._boards.popitem(last=False)
        return board
