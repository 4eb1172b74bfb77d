"""Everything that can change a match, whoever it comes from: a person, a bot or a clock.

A command's verb and fields, in order, are its journal line. Lines are stored for ever, so neither they nor
their meaning may change. An older worker cannot read a new verb, so allow it only in rooms whose terms have a
new field: that keeps the room from such workers.
"""

from dataclasses import dataclass
from enum import StrEnum
from typing import ClassVar

from taheet_rules import Card


class Mover(StrEnum):
    PLAYER = "player"
    BOT = "bot"
    CLOCK = "clock"


@dataclass(slots=True)
class Deal:
    verb: ClassVar = "deal"


@dataclass(slots=True)
class PlayCard:
    verb: ClassVar = "play"
    seat: int
    turn: int
    card: Card
    mover: Mover = Mover.PLAYER


@dataclass(slots=True)
class Ask:
    verb: ClassVar = "ask"
    seat: int
    giver: int
    key: str
    """A digest of the client's request id, so that no player's text enters the journal."""


@dataclass(slots=True)
class AnswerRequest:
    verb: ClassVar = "answer"
    seat: int
    request: int
    accept: bool
    mover: Mover = Mover.PLAYER


@dataclass(slots=True)
class Prefer:
    verb: ClassVar = "prefer"
    seat: int
    decline_requests: bool
    muted: int
    """A bit for each seat."""


@dataclass(slots=True)
class Leave:
    verb: ClassVar = "leave"
    seat: int


@dataclass(slots=True)
class Return:
    """The person is there: take the seat back from the stand-in, and forget the turns missed."""

    verb: ClassVar = "return"
    seat: int


@dataclass(slots=True)
class Credit:
    """Give the clocks time back: what no worker ran the room for, or a Practice player's idle time."""

    verb: ClassVar = "credit"
    lost_ms: int


@dataclass(slots=True)
class Close:
    """End a Practice room that was idle or was replaced."""

    verb: ClassVar = "close"


Command = Deal | PlayCard | Ask | AnswerRequest | Prefer | Leave | Return | Credit | Close
