"""A tournament, its entries and its tables, as they are stored. `Draft` changes them."""

from dataclasses import dataclass, field
from enum import StrEnum

from taheet_matchmaking.seating.room import Speed

MINUTE_MS = 60_000
FEWEST_ENTRANTS = 4
MOST_ENTRANTS = 4096
TROPHY_PLACES = 3


class Format(StrEnum):
    KNOCKOUT = "knockout"
    ARENA = "arena"


@dataclass(frozen=True, slots=True)
class Terms:
    title: str = ""
    title_ar: str = ""
    format: Format = Format.KNOCKOUT
    seats: int = 4
    advance: int = 2
    stages: int = 1
    speed: Speed = Speed.NORMAL
    arena_minutes: int = 30
    min_entrants: int = FEWEST_ENTRANTS
    max_entrants: int = MOST_ENTRANTS
    check_in_minutes: int = 10
    fee: int = 0
    added_prize: int = 0
    prize_percents: tuple[int, ...] = (50, 30, 20)


class State(StrEnum):
    SCHEDULED = "scheduled"
    CHECK_IN = "check_in"
    RUNNING = "running"
    FINISHED = "finished"
    CANCELLED = "cancelled"


class Cancellation(StrEnum):
    TOO_FEW = "too_few"
    BY_STAFF = "by_staff"
    BY_HOST = "by_host"
    NOT_STARTED = "not_started"


@dataclass(frozen=True, slots=True)
class Round:
    players: int
    tables: int
    byes: int
    drawn_at_ms: int = 0


@dataclass(slots=True)
class Tournament:
    tournament_id: str
    terms: Terms
    check_in_at_ms: int
    #: 0 while it waits to be started by hand, which must happen by `ends_at_ms`.
    starts_at_ms: int
    ends_at_ms: int = 0
    state: State = State.SCHEDULED
    cancellation: Cancellation | None = None
    load_test: bool = False
    schedule_id: str = ""
    #: The last operator's action on it.
    action_id: str = ""
    code: str = ""
    host_id: str = ""
    host_name: str = ""
    #: Which of its host's few places for unfinished tournaments it has.
    host_slot: int = 0
    # Counts of its entries, kept by `Draft.move` so that no change needs to read them all.
    entrants: int = 0
    active: int = 0
    paying: int = 0
    rounds: tuple[Round, ...] = ()
    arena_tables: int = 0
    #: Tables that are drawn and not decided, and those of them whose match is running.
    tables_open: int = 0
    tables_playing: int = 0
    #: How many of its rooms have opened.
    rooms_opened: int = 0
    #: While some table has no room: when to ask for one.
    seat_at_ms: int | None = None
    #: While some table's match has not begun: since when its players could have been seated.
    unseated_since_ms: int | None = None
    last_result_ms: int = 0
    final_room_id: str = ""
    settled: bool = False
    version: int = 0
    #: When any replica looks at it next. A change of this alone is no new version.
    due_at_ms: int | None = field(default=None, compare=False)

    @property
    def knockout(self) -> bool:
        return self.terms.format is Format.KNOCKOUT

    @property
    def upcoming(self) -> bool:
        return self.state in (State.SCHEDULED, State.CHECK_IN)

    @property
    def over(self) -> bool:
        return self.state in (State.FINISHED, State.CANCELLED)

    @property
    def in_final(self) -> bool:
        return bool(self.rounds) and self.rounds[-1].players <= self.terms.seats

    @property
    def has_coins(self) -> bool:
        return bool(self.terms.fee or self.terms.added_prize)

    @property
    def pool(self) -> int:
        return self.terms.fee * self.entrants + self.terms.added_prize

    def takes_latecomers(self, now_ms: int) -> bool:
        return self.state is State.RUNNING and not self.knockout and now_ms < self.ends_at_ms


class EntryState(StrEnum):
    #: Economy has yet to say that the fee is held.
    PAYING = "paying"
    ENTERED = "entered"
    WAITING = "waiting"
    #: At a table whose room has not opened.
    DRAWN = "drawn"
    PLAYING = "playing"
    RESTING = "resting"
    DONE = "done"
    MISSED = "missed"
    REMOVED = "removed"
    WITHDRAWN = "withdrawn"


AT_TABLE = (EntryState.DRAWN, EntryState.PLAYING)
#: In these, and only these, the tournament is the player's place.
ACTIVE = (EntryState.WAITING, *AT_TABLE)
SHOWN = tuple(each for each in EntryState if each not in (EntryState.PAYING, EntryState.WITHDRAWN))

#: A round, which is 0 in an arena, and a number in it.
TableKey = tuple[int, int]


@dataclass(slots=True)
class Entry:
    player_id: str
    entered_at_ms: int
    name: str = ""
    state: EntryState = EntryState.WITHDRAWN
    request_id: str = ""
    fee_id: str = ""
    #: When its fee became due for a refund, which the audit allows some time.
    given_back_at_ms: int = 0
    room_id: str = ""
    #: Arena: when they may next be seated.
    ready_at_ms: int = 0
    #: The latest that they have sat at.
    tables: tuple[TableKey, ...] = ()
    #: Knockout: the furthest that they have reached.
    round: int = 0
    final_place: int = 0
    points: int = 0
    matches: int = 0
    wins: int = 0
    leaving: bool = False
    removed: bool = False
    # These are set when the tournament finishes.
    place: int = 0
    prize: int = 0
    withheld: int = 0

    @property
    def took_part(self) -> bool:
        """If so, the fee stays in the pool."""
        return bool(self.round or self.matches)

    @property
    def counted(self) -> bool:
        return self.took_part or self.state in (
            EntryState.ENTERED,
            EntryState.RESTING,
            EntryState.DONE,
            *ACTIVE,
        )


class TableState(StrEnum):
    #: It has no room: it was just drawn, or its room was barred or voided.
    UNSEATED = "unseated"
    OPENING = "opening"
    PLAYING = "playing"
    FINISHED = "finished"
    BYE = "bye"
    VOIDED = "voided"


@dataclass(slots=True)
class Table:
    round: int
    number: int
    #: By seat, and best first once it is decided.
    players: tuple[str, ...]
    state: TableState = TableState.UNSEATED
    room_id: str = ""
    through: tuple[str, ...] = ()
    replayed: bool = False

    @property
    def key(self) -> TableKey:
        return self.round, self.number
