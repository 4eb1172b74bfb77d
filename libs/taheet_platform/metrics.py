"""The metrics that the harness keeps for every service."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

from prometheus_client import Counter, Gauge, Histogram, disable_created_metrics

disable_created_metrics()  # type: ignore[no-untyped-call]

LATENCY_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10)

RPCS = Counter("taheet_rpc_total", "gRPC calls served, by method and status.", ["method", "code"])
RPC_SECONDS = Histogram(
    "taheet_rpc_seconds", "Time to serve a unary gRPC call.", ["method"], buckets=LATENCY_BUCKETS
)
LOOP_LAG = Histogram("taheet_event_loop_lag_seconds", "How late a timer fired.", buckets=LATENCY_BUCKETS)
TASKS = Gauge("taheet_asyncio_tasks", "Tasks alive in the event loop.")
LOOP_OVERDUE = Gauge(
    "taheet_loop_overdue_seconds", "How long ago a loop should have finished its next round.", ["loop"]
)
NATS_CONNECTED = Gauge(
    "taheet_nats_connected", "1 while NATS and its stream are usable, in services that use them.", ["stream"]
)
OUTBOX_PUBLISHED = Counter("taheet_outbox_published_total", "Events sent to NATS.", ["subject"])
OUTBOX_LAG = Gauge("taheet_outbox_lag_seconds", "Age of the oldest event that NATS has not taken.")
EVENTS = Counter(
    "taheet_events_total",
    "Events handled, by source (nats, catch_up, parked) and outcome (applied, retried, parked).",
    ["subject", "source", "outcome"],
)
EVENTS_PARKED = Gauge("taheet_events_parked", "Events that could not be applied and wait.", ["subject"])
CONSUMER_PENDING = Gauge("taheet_consumer_pending", "Events in NATS not yet acknowledged.", ["subject"])
CONSUMER_LAG = Histogram(
    "taheet_consumer_lag_seconds",
    "Time from an event's commit at its source to its commit here.",
    ["subject"],
    buckets=(0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60, 300),
)
NOTICES = Counter("taheet_notices_total", "Notices for players, by outcome (sent, dropped).", ["outcome"])
NOTICES.labels("sent")
NOTICES.labels("dropped")
FEED_REWINDS = Counter(
    "taheet_feed_rewinds_total", "Times that a publisher's list had changed and was read again.", ["subject"]
)


@contextmanager
def unknown_on_failure(*gauges: Gauge) -> Iterator[None]:
    """If the block that measures them fails, they read NaN, and not a last value that may look healthy."""
    try:
        yield
    except Exception:
        for gauge in gauges:
            gauge.set(math.nan)
        raise
