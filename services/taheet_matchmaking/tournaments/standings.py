"""Places and prizes, with the rules for ties."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from taheet_matchmaking.settings import SEATS
from taheet_matchmaking.tournaments.tournament import Entry, EntryState


def ranked(entries: Iterable[Entry]) -> list[tuple[int, Entry]]:
    """Best first, each with its place. Equals share one, and those who have none come last with 0."""
    in_order = sorted(entries, key=lambda each: (each.entered_at_ms, each.player_id))
    placed = sorted((each for each in in_order if each.took_part and not each.removed), key=_merit)
    found: list[tuple[int, Entry]] = []
    for _, equals in groupby(placed, _merit):
        place = len(found) + 1
        found += [(place, each) for each in equals]
    return found + [(0, each) for each in in_order if not each.took_part or each.removed]


def _merit(entry: Entry) -> tuple[int, ...]:
    """Lower is better."""
    if entry.round:
        return -entry.round, entry.final_place or SEATS.stop, entry.state is EntryState.DONE
    return -entry.points, -entry.wins, entry.matches


def prizes_for(places: Sequence[int], percents: Sequence[int], pool: int) -> list[int]:
    """For each of `places`, which are in order. They sum to the pool.

    Those who share a place share the percents of the places that they fill. With fewer players than percents
    the pool is shared by those that are used. Coins left by rounding go one each from the top.

    >>> prizes_for([1, 2, 3, 3, 5], [50, 30, 20], 101)
    [51, 30, 10, 10, 0]
    """
    whole, prizes = sum(percents[: len(places)]), []
    for place, equals in groupby(places):
        count = len([*equals])
        prizes += [pool * sum(percents[place - 1 : place - 1 + count]) // (whole * count)] * count
    left = pool - sum(prizes)
    return [prize + (number < left) for number, prize in enumerate(prizes)]
