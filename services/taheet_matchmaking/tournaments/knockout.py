"""The shape of a knockout: how many tables each round has, who has a bye, and how many go through.

Rounds are counted back from the final, so that all the unevenness of a field falls in its first round. Every
table sends the same number through, and a table with no more players than that is a bye.
"""

from collections.abc import Iterator
from typing import NamedTuple


class Shape(NamedTuple):
    """One round. The sizes of its groups differ by one at most, and the larger come first."""

    groups: tuple[int, ...]
    #: From each group; 1 in the final.
    advance: int

    @property
    def tables(self) -> int:
        return sum(size > self.advance for size in self.groups)

    @property
    def byes(self) -> int:
        return sum(size for size in self.groups if size <= self.advance)

    @property
    def through(self) -> int:
        return len(self.groups) * self.advance


def even_groups(players: int, count: int) -> tuple[int, ...]:
    """
    >>> even_groups(10, 3)
    (4, 3, 3)
    """
    size, larger = divmod(players, count)
    return (size + 1,) * larger + (size,) * (count - larger)


def shape_of(players: int, seats: int, advance: int) -> Shape:
    """
    >>> shape_of(11, seats=4, advance=2)
    Shape(groups=(3, 3, 3, 2), advance=2)
    """
    assert players > 0 and 1 <= advance <= seats // 2
    if players <= seats:
        return Shape((players,), 1)
    tables = 1
    while tables * seats < players:
        tables = tables * seats // advance
    return Shape(even_groups(players, tables), advance)


def rounds_from(players: int, seats: int, advance: int) -> Iterator[Shape]:
    """Up to the final, if nobody withdraws."""
    while players > 1:
        yield (shape := shape_of(players, seats, advance))
        players = shape.through
