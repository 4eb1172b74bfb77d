"""The table workers' metrics."""

from prometheus_client import Counter, Gauge, Histogram

from taheet_match.commands import Mover
from taheet_match.kinds import RoomKind
from taheet_match.partitions import PARTITION_COUNT
from taheet_match.scoring import Outcome
from taheet_platform.metrics import LATENCY_BUCKETS

ROOMS = Gauge("taheet_rooms", "Rooms in this worker's memory.", ["kind"])
WATCHES = Gauge("taheet_room_watches", "Open streams of players and spectators on this worker's rooms.")
MOVES = Counter("taheet_moves_total", "Cards played and committed, by who chose them.", ["by"])
MATCHES = Counter("taheet_matches_ended_total", "Matches moved to the archive.", ["kind", "outcome"])
COMMIT_SECONDS = Histogram("taheet_commit_seconds", "Time to commit one batch.", buckets=LATENCY_BUCKETS)
COMMIT_SIZE = Histogram(
    "taheet_commit_batch_size", "Journal lines in one commit.", buckets=(1, 2, 5, 10, 20, 50, 100, 250, 1000)
)
COMMIT_FAILURES = Counter(
    "taheet_commit_failures_total", "Commits that failed, were fenced or got no answer."
)
PARTITIONS = Gauge("taheet_partitions", "How many partitions there are.")
PARTITIONS_OWNED = Gauge("taheet_partitions_owned", "Partitions that this worker runs.")
TAKEOVERS = Counter("taheet_takeovers_total", "Workers that this one evicted, as dead or out of lease.")
PARTITIONS_MOVED = Counter("taheet_partitions_moved_total", "Partitions taken up or handed on.", ["way"])
LEASES_LOST = Counter("taheet_leases_lost_total", "Times that this worker dropped its rooms to rebuild them.")
ROOM_FAULTS = Counter(
    "taheet_room_faults_total", "Calls and rooms' own moves that met a bug and were undone."
)
UNREADABLE_ROOMS = Gauge("taheet_rooms_unreadable", "Rooms of a later release, waiting for a worker of it.")
ENDED_ROOMS_REBUILT = Counter(
    "taheet_ended_rooms_rebuilt_total", "Ended rooms played again to answer a call."
)

PARTITIONS.set(PARTITION_COUNT)
for _way in ("in", "out"):
    PARTITIONS_MOVED.labels(_way)
for _mover in Mover:
    MOVES.labels(_mover.value)
for _kind in RoomKind:
    for _outcome in Outcome:
        MATCHES.labels(_kind.value, _outcome.value)
