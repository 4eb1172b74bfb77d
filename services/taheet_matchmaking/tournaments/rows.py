"""Tournaments in the database. The lock on a tournament's row is also that of its entries and tables."""

from collections.abc import Collection, Iterable, Mapping
from copy import copy
from typing import NamedTuple

import sqlalchemy as sa
from pydantic import TypeAdapter

from taheet_matchmaking.seating.claims import Claims
from taheet_matchmaking.seating.places import Places
from taheet_matchmaking.storage.schema import ENTRIES, FEE_REFUNDS, TOURNAMENT_TABLES, TOURNAMENTS
from taheet_matchmaking.storage.transaction import LockedRows, Row, Transaction
from taheet_matchmaking.tournaments import life
from taheet_matchmaking.tournaments.draft import Draft
from taheet_matchmaking.tournaments.news import add_news
from taheet_matchmaking.tournaments.tournament import (
    TROPHY_PLACES,
    Entry,
    EntryState,
    State,
    Table,
    TableKey,
    Tournament,
)
from taheet_platform.statements import among_keys, write_rows

_TOURNAMENT, _ENTRY, _TABLE = TypeAdapter(Tournament), TypeAdapter(Entry), TypeAdapter(Table)
_ITS_ENTRIES = sa.select(*ENTRIES.c["name", "document"]).where(ENTRIES.c.tournament_id == sa.bindparam("id"))
ENTRIES_BY_PLAYER = _ITS_ENTRIES.where(among_keys(ENTRIES.c.player_id))
ENTRIES_BY_STATE = _ITS_ENTRIES.where(among_keys(ENTRIES.c.state))
ITS_TABLES = sa.select(TOURNAMENT_TABLES.c.document).where(
    TOURNAMENT_TABLES.c.tournament_id == sa.bindparam("id")
)
_TABLES_BY_STATE = ITS_TABLES.where(TOURNAMENT_TABLES.c.state == sa.bindparam("state"))
_TABLES_BY_ROOM = sa.select(TOURNAMENT_TABLES.c.document).where(among_keys(TOURNAMENT_TABLES.c.room_id))
# A name is written once here, and after that only by a rename, which takes no tournament's lock.
_ENTRY_CHANGES = tuple(each.name for each in ENTRIES.c if not each.primary_key and each.name != "name")


class Owing(NamedTuple):
    """Announced after a commit that leaves coins to be moved."""


def read_tournament(document: str) -> Tournament:
    return _TOURNAMENT.validate_json(document)


def read_entry(row: Row) -> Entry:
    entry = _ENTRY.validate_json(row.document)
    entry.name = row.name
    return entry


def read_table(row: Row) -> Table:
    return _TABLE.validate_json(row.document)


def list_name(*, load_test: bool, finished: bool) -> str:
    return ("load_test" if load_test else "public") + (" finished" if finished else "")


class TournamentRows(LockedRows[Tournament]):
    table = TOURNAMENTS

    def __init__(self, transaction: Transaction) -> None:
        super().__init__(transaction)
        self.drafts: dict[str, Draft] = {}
        self._places, self._claims = transaction.part(Places), transaction.part(Claims)
        self._entries: dict[tuple[str, str], Entry] = {}
        self._tables: dict[tuple[str, TableKey], Table] = {}

    @staticmethod
    def read(row: Row) -> Tournament:
        return read_tournament(row.document)

    def fixed_columns(self, value: Tournament) -> dict[str, object]:
        return {"tournament_id": value.tournament_id, "code": value.code or None}

    def changing_columns(self, value: Tournament) -> dict[str, object]:
        listed = not value.host_id and value.state is not State.CANCELLED
        hosting = value.host_id and not value.over
        return {
            "list": list_name(load_test=value.load_test, finished=value.over) if listed else None,
            "ended": value.over,
            "starts_at_ms": value.starts_at_ms or value.check_in_at_ms,
            "due_at_ms": value.due_at_ms,
            "unsettled_since_ms": value.ends_at_ms if value.over and not value.settled else None,
            "host_id": value.host_id or None,
            "host_slot": f"{value.host_id}:{value.host_slot}" if hosting else None,
            "action_id": value.action_id,
            "version": value.version,
            "document": _TOURNAMENT.dump_json(value).decode(),
        }

    async def lock(self, keys: Collection[str]) -> None:
        await super().lock(keys)
        for key, stored in self._stored.items():
            if key not in self.drafts:
                self.add(copy(stored))

    def add(self, tournament: Tournament) -> Draft:
        draft = self.drafts[tournament.tournament_id] = Draft(tournament, self._places, self.now_ms)
        return draft

    async def read_players(self, draft: Draft, player_ids: Iterable[str]) -> None:
        if wanted := [each for each in player_ids if each not in draft.entries]:
            await self._read_entries(draft, ENTRIES_BY_PLAYER, wanted)

    async def read_entries(self, draft: Draft, *states: EntryState) -> None:
        """In these states; with none given, all but those that were taken back."""
        wanted = states or (each for each in EntryState if each is not EntryState.WITHDRAWN)
        await self._read_entries(draft, ENTRIES_BY_STATE, [each.value for each in wanted])

    async def read_rooms(self, draft: Draft, room_ids: Collection[str]) -> list[Table]:
        """The tables that have these rooms, with their players' entries."""
        return await self._read_tables(draft, _TABLES_BY_ROOM, {"keys": [*room_ids]}) if room_ids else []

    async def read_unseated(self, draft: Draft) -> None:
        """With their players' entries."""
        values = {"id": draft.tournament.tournament_id, "state": "unseated"}
        await self._read_tables(draft, _TABLES_BY_STATE, values)

    async def flush(self) -> None:
        entries: list[dict[str, object]] = []
        tables: list[dict[str, object]] = []
        for key, draft in sorted(self.drafts.items()):
            written = len(entries) + len(tables)
            entries += [
                _entry_columns(draft.tournament, entry)
                for player_id, entry in sorted(draft.entries.items())
                if entry != self._entries.get((key, player_id))
            ]
            tables += [
                _table_columns(key, table)
                for table_key, table in sorted(draft.tables.items())
                if table != self._tables.get((key, table_key))
            ]
            self._put(draft, parts_changed=len(entries) + len(tables) > written)
        await super().flush()
        connection, drafts = self.transaction.connection, [*self.drafts.values()]
        await write_rows(connection, ENTRIES, entries, or_update=_ENTRY_CHANGES)
        await self.transaction.upsert(TOURNAMENT_TABLES, tables)
        refunds = [each._asdict() | {"since_ms": self.now_ms} for it in drafts for each in it.refunds]
        await write_rows(connection, FEE_REFUNDS, refunds)
        await add_news(self.transaction, drafts)

    def _put(self, draft: Draft, *, parts_changed: bool) -> None:
        tournament, changes = draft.tournament, self.transaction.changes
        stored = self._stored.get(tournament.tournament_id)
        times = (tournament.due_at_ms, life.due_at_ms(tournament, self.now_ms))
        tournament.due_at_ms = min((each for each in times if each is not None), default=None)
        if parts_changed or tournament != stored:
            tournament.version += 1
            changes += [tournament, *draft.happenings]
            changes += [Owing()] if draft.refunds or (tournament.over and not tournament.settled) else []
        elif stored and tournament.due_at_ms == stored.due_at_ms:
            return
        self._values[tournament.tournament_id] = tournament
        for room in draft.rooms:
            self._claims.add(room)

    async def _read_entries(self, draft: Draft, query: sa.Executable, keys: list[str]) -> None:
        tournament_id = draft.tournament.tournament_id
        for row in await self.transaction.connection.execute(query, {"id": tournament_id, "keys": keys}):
            if (entry := read_entry(row)).player_id not in draft.entries:
                draft.entries[entry.player_id] = entry
                self._entries[tournament_id, entry.player_id] = copy(entry)

    async def _read_tables(
        self, draft: Draft, query: sa.Executable, values: Mapping[str, object]
    ) -> list[Table]:
        found = []
        for table in map(read_table, await self.transaction.connection.execute(query, values)):
            self._tables.setdefault((draft.tournament.tournament_id, table.key), copy(table))
            found.append(draft.tables.setdefault(table.key, table))
        await self.read_players(draft, (player_id for table in found for player_id in table.players))
        return sorted(found, key=lambda table: table.key)


def _entry_columns(tournament: Tournament, entry: Entry) -> dict[str, object]:
    return {
        "tournament_id": tournament.tournament_id,
        "player_id": entry.player_id,
        "name": entry.name,
        "state": entry.state.value,
        "room_id": entry.room_id or None,
        "entered_at_ms": entry.entered_at_ms,
        "trophy_at_ms": tournament.ends_at_ms if 0 < entry.place <= TROPHY_PLACES else None,
        "document": _ENTRY.dump_json(entry, exclude={"name"}, exclude_defaults=True).decode(),
    }


def _table_columns(tournament_id: str, table: Table) -> dict[str, object]:
    return {
        "tournament_id": tournament_id,
        "round": table.round,
        "number": table.number,
        "state": table.state.value,
        "room_id": table.room_id or None,
        "document": _TABLE.dump_json(table).decode(),
    }
