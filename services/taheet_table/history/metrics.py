"""The history service's metrics."""

from prometheus_client import Counter, Gauge

BACKLOG = Gauge("taheet_fair_play_backlog", "Real matches that the collusion detector has yet to read.")
FLAGS_RAISED = Counter("taheet_flags_raised_total", "Pairs of players flagged for collusion.")
MATCHES_REMOVED = Counter("taheet_matches_removed_total", "Matches removed after the retention period.")
