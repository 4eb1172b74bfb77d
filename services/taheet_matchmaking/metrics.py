"""Matchmaking's metrics. A gauge read from the database is the same on every replica: take its `max`."""

import math

from prometheus_client import Counter, Gauge, Histogram

from taheet_platform.clock import Clock
from taheet_platform.metrics import LATENCY_BUCKETS

QUEUE_DEPTH = Gauge("taheet_queue_depth", "Tickets waiting, on all replicas together.", ["queue"])
QUEUE_WAIT = Histogram(
    "taheet_queue_wait_seconds",
    "Time from a ticket to its seat.",
    ["queue"],
    buckets=(0.1, 0.25, 0.5, 1, 2, 5, 10, 12, 15, 30, 60, 120, 300),
)
TICKETS = Counter(
    "taheet_tickets_total",
    "Tickets by what happened: created, seated, cancelled, expired or refused.",
    ["queue", "event"],
)
PASS_SECONDS = Histogram(
    "taheet_matching_pass_seconds", "Time of a matching pass that found tables.", buckets=LATENCY_BUCKETS
)
OPENINGS = Counter(
    "taheet_room_openings_total",
    "Rooms asked of table, by kind and outcome (opened, barred).",
    ["kind", "outcome"],
)
RECOVERED = Counter("taheet_room_openings_recovered_total", "Overdue openings that this replica took over.")
UNANSWERED = Counter(
    "taheet_ticket_checks_skipped_total", "Tickets taken without an answer from a service.", ["peer"]
)
BLOCKS_UNCHECKED = Counter(
    "taheet_block_checks_skipped_total",
    "Times that Lounges were shown or joined with no answer from accounts.",
)
MAINTENANCE = Gauge("taheet_maintenance", "1 while maintenance is on, so that no match starts.")
LOUNGES = Gauge("taheet_lounges", "Lounges by state, on all replicas together.", ["state"])
WATCHES = Gauge(
    "taheet_matchmaking_watches", "Open streams on this replica: ticket, lounge or tournament.", ["kind"]
)
TOURNAMENTS = Counter("taheet_tournaments_total", "Tournaments started, finished or cancelled.", ["event"])
TOURNAMENT_ENTRIES = Counter(
    "taheet_tournament_entries_total",
    "Entries by what happened: entered, withdrawn, missed or removed.",
    ["event"],
)
TOURNAMENT_TABLES = Counter(
    "taheet_tournament_tables_total", "Tournaments' rooms that were finished, voided or barred.", ["event"]
)
TOURNAMENT_SEATING = Histogram(
    "taheet_tournament_seating_seconds",
    "From a round's last result, or an arena's pairing, until every next match has its room.",
    buckets=(0.1, 0.25, 0.5, 1, 2, 3, 5, 10, 30, 60, 300),
)
TOURNAMENTS_RUNNING = Gauge("taheet_tournaments_running", "Tournaments in play, on all replicas together.")
TOURNAMENT_UNSEATED = Gauge(
    "taheet_tournament_unseated_seconds", "The longest that a tournament's tables have now waited for rooms."
)
TOURNAMENT_UNSETTLED = Gauge(
    "taheet_tournament_unsettled_seconds",
    "Age of the oldest prize or refund that economy has yet to confirm.",
)


class Reading:
    """A gauge of something in the database. It is NaN unless it was set within `fresh_seconds`."""

    def __init__(self, gauge: Gauge, clock: Clock, fresh_seconds: float) -> None:
        self._clock = clock
        self._fresh_seconds = fresh_seconds
        self._value, self._fresh_until = 0.0, -math.inf
        gauge.set_function(lambda: self._value if clock.monotonic() < self._fresh_until else math.nan)

    def set(self, value: float) -> None:
        self._value, self._fresh_until = value, self._clock.monotonic() + self._fresh_seconds
