"""Who is seated with whom in an arena."""

from collections.abc import Sequence
from itertools import islice
from random import Random
from typing import NamedTuple

from taheet_matchmaking.tournaments.knockout import even_groups

#: After a match, for its players to see how it ended.
BREAK_MS = 5_000
#: Once someone has waited this long, tables need not be full.
SHORT_TABLES_AFTER_MS = 10_000
#: A player who has not been seen for this long is not seated.
ABSENT_AFTER_MS = 30_000


class Waiting(NamedTuple):
    player_id: str
    points: int
    waited_ms: int


def arena_tables(waiting: Sequence[Waiting], seats: int, random: Random) -> list[list[str]]:
    """Those who have waited longest are seated first, each with the nearest in points."""
    line = [*waiting]
    random.shuffle(line)
    line.sort(key=lambda each: -each.waited_ms)
    sizes = (seats,) * (len(line) // seats)
    if line and line[0].waited_ms >= SHORT_TABLES_AFTER_MS:
        sizes = tuple(size for size in even_groups(len(line), -(-len(line) // seats)) if size > 1)
    by_points = iter(sorted(line[: sum(sizes)], key=lambda each: -each.points))
    return [random.sample([each.player_id for each in islice(by_points, size)], size) for size in sizes]
