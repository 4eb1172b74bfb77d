"""Counting what has happened in tournaments, once it is committed."""

from taheet_matchmaking import metrics
from taheet_matchmaking.storage.store import Store
from taheet_matchmaking.tournaments.draft import Happening

_COUNTERS = {
    "tournament": (metrics.TOURNAMENTS, ("started", "finished", "cancelled")),
    "entry": (metrics.TOURNAMENT_ENTRIES, ("entered", "withdrawn", "missed", "removed")),
    "table": (metrics.TOURNAMENT_TABLES, ("finished", "voided", "barred")),
}


def count_happenings(store: Store) -> None:
    for counter, events in _COUNTERS.values():
        for event in events:
            counter.labels(event)
    store.on_change(Happening, _count)


def _count(happening: Happening) -> None:
    if happening.subject == "seating":
        metrics.TOURNAMENT_SEATING.observe(happening.seconds)
    else:
        _COUNTERS[happening.subject][0].labels(happening.event).inc()
