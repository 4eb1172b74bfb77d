"""What the gateway counts. Its calls are the ones that players see, so objectives are measured here."""

from prometheus_client import Counter, Gauge, Histogram

from taheet_platform.metrics import LATENCY_BUCKETS

CALLS = Counter("taheet_gateway_calls_total", "Public calls ended, by method and status.", ["method", "code"])
CALL_SECONDS = Histogram(
    "taheet_gateway_call_seconds", "Time to answer a public unary call.", ["method"], buckets=LATENCY_BUCKETS
)
CONNECTIONS = Gauge("taheet_gateway_connections", "Open client connections.")
SOCKETS = Gauge("taheet_gateway_sockets", "Those of the connections that are WebSockets.")
STREAMS = Gauge("taheet_gateway_streams", "Open server streams.")
PLAYERS = Gauge("taheet_gateway_players", "Players with at least one open stream.")
DROPPED_CONNECTIONS = Counter(
    "taheet_gateway_dropped_connections_total", "Connections that the gateway ended, by cause.", ["cause"]
)
LIMITED = Counter("taheet_gateway_limited_total", "Calls refused by a limit, by limit.", ["limit"])
LINKS = Gauge("taheet_gateway_links", "Links to table workers.")
LINK_BATCH = Histogram(
    "taheet_gateway_link_batch_size",
    "Commands sent to a worker at once.",
    buckets=(1, 2, 5, 10, 25, 50, 100, 1000),
)
ROOM_CALLS = Gauge("taheet_gateway_room_calls", "Table calls and watches in progress, the unrouted included.")
UNROUTED = Gauge("taheet_gateway_unrouted_calls", "Table calls and watches waiting for their room's owner.")
REROUTED = Counter("taheet_gateway_rerouted_total", "Table calls and watches taken back from a worker.")
PLAYER_READS = Counter(
    "taheet_gateway_player_reads_total", "Reads made for the streams of players' own events.", ["part"]
)

for cause in ("slow_reader", "slow_request", "malformed", "flood", "full", "fault"):
    DROPPED_CONNECTIONS.labels(cause)
for limit in ("streams", "message_size", "overload", "client_version", "socket_calls"):
    LIMITED.labels(limit)
