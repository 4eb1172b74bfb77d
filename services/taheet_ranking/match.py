"""A real match, as ranking needs to know it."""

from dataclasses import dataclass
from typing import NamedTuple

from taheet_match.kinds import RoomKind
from taheet_ranking.rating import Bot

SEATS = range(2, 14)
STAGES = range(1, 10)
MOST_TRICKS_IN_A_STAGE = 1000
#: Stored in place of the kind of a match that counts for nothing.
VOIDED = "voided"


class Tally(NamedTuple):
    taheets_given: int = 0
    taheets_taken: int = 0
    burns_won: int = 0


class PlayedStage(NamedTuple):
    order: tuple[int, ...]
    tallies: tuple[Tally, ...]


class UnfitResult(Exception):
    """A result that no match could have had."""


@dataclass(frozen=True, slots=True)
class Match:
    room_id: str
    kind: RoomKind
    finished_at_ms: int
    # Each seat's player id or bot. A voided match has neither seats nor stages.
    seats: tuple[str | Bot, ...] = ()
    stages: tuple[PlayedStage, ...] = ()
    load_test: bool = False
    voided: bool = False

    def __post_init__(self) -> None:
        assert self.kind.is_real, "Practice never touches ranking"
        if self.voided:
            return
        seats = len(self.seats)
        if seats not in SEATS or len(self.stages) not in STAGES:
            raise UnfitResult(f"no match has {seats} seats and {len(self.stages)} stages")
        if len(set(self.people.values())) != len(self.people):
            raise UnfitResult("a player has two seats")
        for number, stage in enumerate(self.stages, start=1):
            if sorted(stage.order) != list(range(seats)) or len(stage.tallies) != seats:
                raise UnfitResult(f"stage {number} does not place and tally every seat once")
            if max(map(max, stage.tallies)) > MOST_TRICKS_IN_A_STAGE:
                raise UnfitResult(f"stage {number} tallies more tricks than a stage can have")

    @property
    def counted_as(self) -> str:
        return VOIDED if self.voided else self.kind

    @property
    def people(self) -> dict[int, str]:
        return {seat: sitter for seat, sitter in enumerate(self.seats) if not isinstance(sitter, Bot)}
