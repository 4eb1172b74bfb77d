"""Telling a real opponent from a throwaway account, and an earned rating from one that was handed over.

An account is established once it is old enough, and has played enough stages against enough people. A player
reaches the board by meeting enough established opponents. The first of these asks nothing of the opponents,
so that a new installation can get started.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field

#: From this rating up, a duel with a person who is not established counts neither way. It is the hard bot's.
CEILING = 1650


@dataclass(frozen=True, slots=True)
class Threshold:
    """With no `opponents` asked for, everyone is established and one match earns a place."""

    opponents: int = 0
    stages: int = 0
    age_ms: int = 0


@dataclass(slots=True)
class TrackRecord:
    #: When the player's first Ranked match ended.
    since_ms: int | None = None
    #: Each holds no more than the threshold asks for.
    people: set[str] = field(default_factory=set)
    established: set[str] = field(default_factory=set)
    #: The season in which the place on the board was earned.
    earned_in: int | None = None
    #: Release 0.1.0 listed everyone, and those places stand up to this season.
    listed_until: int = 0

    def is_established(self, threshold: Threshold, stages: int, at_ms: int) -> bool:
        return not threshold.opponents or (
            len(self.people) >= threshold.opponents
            and stages >= threshold.stages
            and at_ms - (self.since_ms or 0) >= threshold.age_ms
        )

    def has_place(self, season: int) -> bool:
        return season <= self.listed_until or (self.earned_in is not None and season >= self.earned_in)

    def count(
        self, threshold: Threshold, people: Iterable[str], established: Iterable[str], season: int, at_ms: int
    ) -> None:
        if self.since_ms is None:
            self.since_ms = at_ms
        for met, new in ((self.people, people), (self.established, established)):
            met.update(sorted(set(new) - met)[: max(0, threshold.opponents - len(met))])
        if self.earned_in is None and len(self.established) >= threshold.opponents:
            self.earned_in = season
