"""One tournament as a transaction changes it: the parts that were read, and what follows from the change.

There is no I/O here. `TournamentRows` reads what a rule says that it needs, and writes what has changed.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from taheet_matchmaking.seating.places import Place, Places
from taheet_matchmaking.seating.room import Room
from taheet_matchmaking.tournaments.tournament import ACTIVE, Entry, EntryState, Table, TableKey, Tournament


class Tidings(StrEnum):
    """What a player's inbox is told."""

    STARTING = "starting"
    MATCH = "match"
    CANCELLED = "cancelled"
    RESULT = "result"


class Refund(NamedTuple):
    fee_id: str
    tournament_id: str
    player_id: str


class Happening(NamedTuple):
    """For the metrics, once it is committed."""

    #: "tournament", "entry" or "table"; or "seating", with the seconds that it took.
    subject: str
    event: str = ""
    seconds: float = 0


@dataclass
class Draft:
    tournament: Tournament
    places: Places
    now_ms: int
    entries: dict[str, Entry] = field(default_factory=dict)
    tables: dict[TableKey, Table] = field(default_factory=dict)
    rooms: list[Room] = field(default_factory=list)
    refunds: list[Refund] = field(default_factory=list)
    told: dict[Tidings, list[Entry]] = field(default_factory=dict)
    happenings: list[Happening] = field(default_factory=list)

    def having(self, *states: EntryState) -> list[Entry]:
        """In an order that does not depend on how they were read."""
        return [entry for _, entry in sorted(self.entries.items()) if entry.state in states]

    def move(self, entry: Entry, state: EntryState) -> None:
        """The one way that an entry changes state. For a player who is elsewhere, it only raises."""
        tournament = self.tournament
        was_active, is_active = entry.state in ACTIVE, state in ACTIVE
        if is_active and not was_active:
            self.places.take(entry.player_id, Place(tournament_id=tournament.tournament_id))
        elif was_active and not is_active:
            self.places.free(entry.player_id)
        tournament.active += is_active - was_active
        tournament.paying += (state is EntryState.PAYING) - (entry.state is EntryState.PAYING)
        tournament.entrants -= entry.counted
        entry.state = state
        tournament.entrants += entry.counted

    def give_back(self, entry: Entry, state: EntryState) -> None:
        """End an entry that took no part, and refund its fee."""
        assert not entry.took_part
        self.move(entry, state)
        if entry.fee_id:
            self.refunds.append(Refund(entry.fee_id, self.tournament.tournament_id, entry.player_id))
            entry.fee_id, entry.given_back_at_ms = "", self.now_ms

    def tell(self, tidings: Tidings, entries: Iterable[Entry]) -> None:
        self.told.setdefault(tidings, []).extend(entry for entry in entries if not entry.removed)

    def note(self, subject: str, event: str = "", seconds: float = 0) -> None:
        self.happenings.append(Happening(subject, event, seconds))
