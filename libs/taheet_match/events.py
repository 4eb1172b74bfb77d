"""What happens in a match. Three of these hold hidden cards; only `views` decides who is sent them."""

from dataclasses import dataclass

from taheet_match.commands import Mover
from taheet_match.scoring import Result, StageResult
from taheet_rules import Card, Hand, TableCard


@dataclass(slots=True)
class StageStarted:
    stage: int
    hands: tuple[Hand, ...]


@dataclass(slots=True)
class TurnStarted:
    turn: int
    seat: int
    deadline_at_ms: int
    legal: Hand
    closes_at_ms: int = 0


@dataclass(slots=True)
class CardPlayed:
    turn: int
    seat: int
    card: Card
    mover: Mover


@dataclass(slots=True)
class TrickEnded:
    taheet: bool
    seat: int
    cards: tuple[TableCard, ...]


@dataclass(slots=True)
class WentOut:
    seat: int
    place: int


@dataclass(slots=True)
class CardsRequested:
    request: int
    asker: int
    giver: int
    deadline_at_ms: int


@dataclass(slots=True)
class RequestAnswered:
    request: int
    asker: int
    giver: int
    accepted: bool
    mover: Mover
    cards: Hand


@dataclass(slots=True)
class StageEnded:
    stage: int
    result: StageResult


@dataclass(slots=True)
class MatchEnded:
    result: Result


@dataclass(slots=True)
class SeatChanged:
    seat: int
    stand_in: bool
    declines_requests: bool


@dataclass(slots=True)
class ClocksCredited:
    turn_deadline_at_ms: int
    request_deadline_at_ms: int


Event = (
    StageStarted
    | TurnStarted
    | CardPlayed
    | TrickEnded
    | WentOut
    | CardsRequested
    | RequestAnswered
    | StageEnded
    | MatchEnded
    | SeatChanged
    | ClocksCredited
)
