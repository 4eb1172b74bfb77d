"""Who won a match. Each stage gives an order: every seat, first out first and the loser last."""

from collections.abc import Sequence
from typing import NamedTuple


class Placing(NamedTuple):
    seat: int
    place: int
    stages_lost: int
    place_sum: int


def placings(orders: Sequence[Sequence[int]]) -> list[Placing]:
    """Best first: by fewest stages lost, then by the lower sum of places. Equal seats share a place."""
    scores = [
        (sum(order[-1] == seat for order in orders), sum(order.index(seat) + 1 for order in orders))
        for seat in range(len(orders[0]) if orders else 0)
    ]
    ranked = sorted(scores)
    by_seat = (Placing(seat, ranked.index(score) + 1, *score) for seat, score in enumerate(scores))
    return sorted(by_seat, key=lambda placing: placing.place)


def winners(orders: Sequence[Sequence[int]]) -> set[int]:
    """The seats in first place.

    >>> winners([(0, 1, 2), (1, 0, 2)])
    {0, 1}
    """
    return {placing.seat for placing in placings(orders) if placing.place == 1}
