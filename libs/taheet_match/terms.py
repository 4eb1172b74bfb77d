"""What is fixed when a room opens. With its journal, this is all that it takes to rebuild the match.

Workers of two releases share rooms during an upgrade. A field at its default is not stored, so a new setting
keeps only the rooms that use it from older workers. A room's format says which workers can read it.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum

from pydantic import ConfigDict, TypeAdapter, ValidationError, with_config

from taheet_bots import Level
from taheet_match.kinds import RoomKind

#: The fields of `Terms` that came with each format. Release 0.1.0 reads format 1. List a new field under
#: a format that no release has had yet.
FIELDS_BY_FORMAT = {
    1: "room_id kind seats seeds speed timings opened_at_ms stake name spectators_allowed load_test",
}
NEWEST_FORMAT = max(FIELDS_BY_FORMAT)

_SIGNS_OF_A_NEWER_FORMAT = ("unexpected_keyword_argument", "enum")
_NAME = re.compile(r'"name"\s*:\s*"(?:[^"\\]|\\.)*"?')


class TooNew(Exception):
    """A later release wrote this room. It is not damaged, and a worker of that release can run it."""


class Speed(StrEnum):
    RELAXED = "relaxed"
    NORMAL = "normal"
    FAST = "fast"
    INSTANT = "instant"


@dataclass(frozen=True, slots=True)
class Seat:
    # These three have no defaults, because release 0.1.0 needs each to be stored. It ignores any other.
    player_id: str
    name: str
    bot: Level | None
    bot_number: int = 0

    @staticmethod
    def of_person(player_id: str, name: str = "") -> "Seat":
        return Seat(player_id, name, None)

    @staticmethod
    def of_bot(level: Level, number: int = 0) -> "Seat":
        return Seat("", "", level, number)


@dataclass(frozen=True, slots=True)
class Timings:
    turn_ms: int
    """0 for no clock."""
    request_ms: int
    bot_pause_ms: int
    stage_pause_ms: int
    gather_ms: int
    idle_ms: int


@with_config(ConfigDict(extra="forbid", ser_json_bytes="hex", val_json_bytes="hex"))
@dataclass(frozen=True, slots=True, repr=False)
class Terms:
    room_id: str
    kind: RoomKind
    seats: tuple[Seat, ...]
    seeds: tuple[bytes, ...]
    """One for each stage. They are secret until the match is over, so Terms has no repr."""
    speed: Speed
    timings: Timings
    opened_at_ms: int
    stake: int = 0
    name: str = ""
    spectators_allowed: bool = False
    load_test: bool = False

    def seat_of(self, player_id: str) -> int | None:
        for number, seat in enumerate(self.seats):
            if seat.player_id == player_id and seat.bot is None:
                return number
        return None

    @property
    def people(self) -> list[str]:
        return [seat.player_id for seat in self.seats if seat.bot is None]

    @property
    def format(self) -> int:
        """The oldest format that has every setting which this room uses."""
        used = _CODEC.dump_python(self, exclude_defaults=True).keys()
        return max(number for number, names in FIELDS_BY_FORMAT.items() if used & set(names.split()))

    def named(self, names: Mapping[str, str]) -> "Terms":
        """With these names and no other text of the players'. The archive keeps `named({})`."""
        seats = tuple(replace(seat, name=names.get(seat.player_id, "")) for seat in self.seats)
        return replace(self, seats=seats, name="")

    def to_json(self) -> str:
        return _CODEC.dump_json(self, exclude_defaults=True).decode()

    @staticmethod
    def from_json(text: str) -> "Terms":
        """Raises TooNew, or ValueError if the text is damaged."""
        try:
            return _CODEC.validate_json(text)
        except ValidationError as error:
            # Pydantic's own message would quote the seeds.
            faults = {".".join(map(str, fault["loc"])): fault["type"] for fault in error.errors()}
            if unknown := [place for place, fault in faults.items() if fault in _SIGNS_OF_A_NEWER_FORMAT]:
                raise TooNew(f"its terms have an unknown {unknown[0]}") from None
            raise ValueError(f"the terms are damaged: {faults}") from None


_CODEC = TypeAdapter(Terms)


def without_names(stored_terms: str) -> str:
    """Stored terms with every name and the title emptied. It works on terms that cannot be read, too."""
    return _NAME.sub('"name":""', stored_terms)
