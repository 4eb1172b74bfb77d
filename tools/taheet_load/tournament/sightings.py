"""What the players of a tournament saw, which alone decides the report. Times are the generator's own."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import combinations


@dataclass
class Sitting:
    """One player in one room."""

    player_id: str
    room_id: str
    round: int
    told_at: float
    ended_at: float | None = None


@dataclass
class Sightings:
    sittings: list[Sitting] = field(default_factory=list)
    #: By room, from its result: who sat in it, and when it opened and ended by the server's clock.
    results: dict[str, tuple[tuple[str, ...], int, int]] = field(default_factory=dict)
    voided: set[str] = field(default_factory=set)

    @property
    def rounds(self) -> int:
        return len({each.round for each in self.sittings})

    def seated_twice(self) -> int:
        """Players who had two matches in one round, or two at one time."""
        counted = Counter(
            (each.player_id, each.round) for each in self.sittings if each.room_id not in self.voided
        )
        twice = {player_id for (player_id, _), rooms in counted.items() if rooms > 1}
        spans = defaultdict(list)
        for players, opened_at_ms, ended_at_ms in self.results.values():
            for player_id in players:
                spans[player_id].append((opened_at_ms, ended_at_ms))
        for player_id, theirs in spans.items():
            if any(second[0] < first[1] for first, second in combinations(sorted(theirs), 2)):
                twice.add(player_id)
        return len(twice)

    def gaps_ms(self) -> list[float]:
        """For each later round: from the last result before it, until its last player knew their room.

        A match's result counts from when the first of its players saw it.
        """
        ended: dict[int, dict[str, float]] = defaultdict(dict)
        told: dict[int, dict[str, float]] = defaultdict(dict)
        for each in self.sittings:
            told[each.round].setdefault(each.player_id, each.told_at)
            if each.ended_at is not None:
                rooms = ended[each.round]
                rooms[each.room_id] = min(each.ended_at, rooms.get(each.room_id, each.ended_at))
        return [
            round(1000 * max(0.0, max(told[number].values()) - max(ended[number - 1].values())), 1)
            for number in sorted(told)
            if ended[number - 1]
        ]
