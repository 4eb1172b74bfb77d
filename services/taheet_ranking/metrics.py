"""Matches counted and rated. Counters move only after a commit."""

from prometheus_client import Counter

from taheet_match.kinds import RoomKind
from taheet_ranking.match import VOIDED

MATCHES = Counter("taheet_matches_counted_total", "Real matches applied to ranking.", ["kind"])
RATING_CHANGES = Counter("taheet_rating_changes_total", "Players' ratings changed by a Ranked match.")
PRACTICE_REFUSED = Counter("taheet_ranking_practice_refused_total", "Practice results that reached ranking.")

# Series that exist from the start let a rate over them see the first match.
for kind in (RoomKind.LOUNGE, RoomKind.RANKED, VOIDED):
    MATCHES.labels(kind)
