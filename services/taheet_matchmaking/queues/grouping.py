"""Which waiting players sit together.

Whoever has waited longest chooses first, and takes the nearest ratings inside their window, so nobody
starves behind a stream of newcomers. The players form a list linked in rating order, which makes a pass one
sort and then a few steps for each player. A chooser passes over anyone who must be kept apart from someone
already at the table. That player stays in the line, and chooses in their own turn.
"""

from array import array
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from typing import NamedTuple


class Waiting(NamedTuple):
    ticket_id: str
    rating: int
    since_ms: int
    may_meet_bots: bool = True
    player_id: str = ""


#: For some players, those whom they must not meet. It holds each pair both ways.
Apart = Mapping[str, Set[str]]


@dataclass(frozen=True, slots=True)
class Window:
    """How far from their own rating a player looks for partners."""

    start: int
    growth_per_second: int

    def after(self, waited_ms: int) -> int:
        return self.start + self.growth_per_second * max(waited_ms, 0) // 1000


def group(
    waiting: Sequence[Waiting],
    seats: int,
    window: Window,
    now_ms: int,
    bots_after_ms: int | None = None,
    apart: Apart | None = None,
) -> list[list[Waiting]]:
    """Full tables, longest wait first, and then the tables whose empty seats go to bots."""
    line = _Line(waiting, apart or {})
    tables = list(line.tables(seats, seats, window, now_ms, since_ms=None))
    if bots_after_ms is not None:
        rest = _Line([player for player in line.left_over() if player.may_meet_bots], apart or {})
        tables += rest.tables(1, seats, window, now_ms, since_ms=now_ms - bots_after_ms)
    return tables


class _Line:
    """Players in rating order, from which tables are taken out.

    A pass jumps about in it, so it is kept in arrays, which stay in the processor's cache where lists do not.
    """

    def __init__(self, waiting: Sequence[Waiting], apart: Apart) -> None:
        self._players = sorted(waiting, key=lambda player: player.since_ms)
        count = len(waiting)
        ratings = array("i", [player.rating for player in self._players])
        # Which player stands at each place in the line, and the place of each player.
        self._player_at = array("i", sorted(range(count), key=ratings.__getitem__))
        self._place_of = array("i", [0]) * count
        for place, number in enumerate(self._player_at):
            self._place_of[number] = place
        self._ratings = array("i", map(ratings.__getitem__, self._player_at))
        self._below = array("i", range(-1, count - 1))
        self._above = array("i", range(1, count + 1))
        self._seated = bytearray(count)
        flagged = {
            player.player_id: place
            for player, place in zip(self._players, self._place_of, strict=True)
            if player.player_id in apart
        }
        # By place, the places of those whom that player must not meet.
        self._shuns = {
            place: {flagged[other] for other in apart[player_id] if other in flagged}
            for player_id, place in flagged.items()
        }

    def left_over(self) -> list[Waiting]:
        places = zip(self._players, self._place_of, strict=True)
        return [player for player, place in places if not self._seated[place]]

    def tables(
        self, fewest: int, most: int, window: Window, now_ms: int, since_ms: int | None
    ) -> Iterator[list[Waiting]]:
        """The table of each player who can gather one, if they have waited since `since_ms`."""
        for player, chooser in zip(self._players, self._place_of, strict=True):
            if self._seated[chooser]:
                continue
            if since_ms is not None and player.since_ms > since_ms:
                return
            nearest = self._nearest(chooser, most, window.after(now_ms - player.since_ms))
            if len(nearest) >= fewest:
                yield [self._take(place) for place in nearest]

    def _nearest(self, chooser: int, most: int, reach: int) -> list[int]:
        ratings, found = self._ratings, [chooser]
        own, below, above = ratings[chooser], self._below[chooser], self._above[chooser]
        while len(found) < most:
            down = own - ratings[below] if below >= 0 else reach + 1
            up = ratings[above] - own if above < len(ratings) else reach + 1
            if min(down, up) > reach:
                break
            if down <= up:
                nearest, below = below, self._below[below]
            else:
                nearest, above = above, self._above[above]
            if nearest not in self._shuns or self._shuns[nearest].isdisjoint(found):
                found.append(nearest)
        return found

    def _take(self, place: int) -> Waiting:
        below, above = self._below[place], self._above[place]
        if below >= 0:
            self._above[below] = above
        if above < len(self._ratings):
            self._below[above] = below
        self._seated[place] = True
        return self._players[self._player_at[place]]
