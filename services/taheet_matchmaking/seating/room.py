"""A room as matchmaking asks for it, and what became of it."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum

from taheet_match.kinds import RoomKind


class Speed(StrEnum):
    RELAXED = "relaxed"
    NORMAL = "normal"
    FAST = "fast"
    INSTANT = "instant"


class BotLevel(StrEnum):
    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"


class StakeRefusal(StrEnum):
    """Why a player's stake cannot be held. Each is named as the refusal that reports it."""

    CANNOT_COVER_STAKE = "cannot_cover_stake"
    DAILY_WINNINGS_REACHED = "daily_winnings_reached"
    ACCOUNT_REQUIRED = "account_required"
    PLAYER_REMOVED = "player_removed"


@dataclass(frozen=True, slots=True)
class Funds:
    """What economy says that a player could stake."""

    available: int
    winnings_reached: bool


@dataclass(frozen=True, slots=True)
class Player:
    player_id: str
    name: str
    registered: bool = False
    load_test: bool = False


@dataclass(frozen=True, slots=True)
class Room:
    room_id: str
    kind: RoomKind
    seats: tuple[Player | BotLevel, ...]
    stages: int
    speed: Speed
    stake: int = 0
    name: str = ""
    spectators_allowed: bool = False
    practice_clock: bool = False
    lounge_id: str | None = None
    ticket_ids: tuple[str, ...] = ()
    # The trace context of each sampled call that led here.
    traces: tuple[str, ...] = ()
    # By seat, for the bots that do not go by their seat's name.
    bot_numbers: Mapping[int, int] = field(default_factory=dict)
    # Who wrote `name`, or whose name it is.
    author_id: str = ""
    tournament_id: str | None = None

    @property
    def people(self) -> list[Player]:
        return [seat for seat in self.seats if isinstance(seat, Player)]

    def without_names(self, only: Container[str] | None = None) -> "Room":
        """With no name or title of any player, or `only` of some."""

        def goes(player_id: str) -> bool:
            return only is None or player_id in only

        seats = tuple(
            replace(seat, name="") if isinstance(seat, Player) and goes(seat.player_id) else seat
            for seat in self.seats
        )
        return replace(self, name="" if goes(self.author_id) else self.name, seats=seats)


class RoomState(StrEnum):
    """What the table database, which alone decides it, says of a room."""

    OPEN = "open"
    ENDED = "ended"
    BARRED = "barred"


@dataclass(frozen=True, slots=True)
class RoomStatus:
    state: RoomState
    # By player id, for a room that was barred because some stakes could not be held.
    refusals: Mapping[str, StakeRefusal] = field(default_factory=dict)
