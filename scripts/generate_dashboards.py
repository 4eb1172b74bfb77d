"""Writes the Grafana dashboards in helm/taheet/dashboards."""

from dataclasses import dataclass
from typing import Any

from generated_files import ROOT, readable_json, write_or_check

SOURCE = {"type": "prometheus", "uid": "${datasource}"}
UNARY = 'method!~".*/Watch.*"'
NOT_OUR_FAULT = 'code!~"INTERNAL|UNKNOWN|UNAVAILABLE|DEADLINE_EXCEEDED|DATA_LOSS"'
PLAY_CARD = 'method="TableService/PlayCard"'
ECONOMY, TABLE, HISTORY = 'component="economy"', 'component="table"', 'component="history"'


@dataclass(frozen=True)
class Graph:
    title: str
    unit: str
    #: Each query by its legend.
    queries: dict[str, str]


@dataclass(frozen=True)
class Objective:
    title: str
    target: float
    query: str


def series(metric: str, *matchers: str) -> str:
    return metric + "{" + ", ".join(['job="$job"', *matchers]) + "}"


def gauge(metric: str, *matchers: str, by: str = "", of: str = "sum") -> dict[str, str]:
    return _grouped(of, series(metric, *matchers), by)


def rate(metric: str, *matchers: str, by: str = "", name: str = "") -> dict[str, str]:
    return _grouped("sum", f"rate({series(metric, *matchers)}[$__rate_interval])", by, name)


def _grouped(operator: str, query: str, by: str, name: str = "") -> dict[str, str]:
    legend = " ".join("{{" + label + "}}" for label in by.split(", ")) if by else name or "all"
    return {legend: f"{operator} by ({by}) ({query})" if by else f"{operator}({query})"}


def quantiles(histogram: str, *matchers: str, by: str = "") -> dict[str, str]:
    """The median and the 99th percentile; only the latter when there is a line for each `by`."""
    [buckets] = rate(f"{histogram}_bucket", *matchers, by=f"le, {by}" if by else "le").values()
    shares = {"{{" + by + "}}": 0.99} if by else {"p50": 0.5, "p99": 0.99}
    return {legend: f"histogram_quantile({share}, {buckets})" for legend, share in shares.items()}


def share(part: str, whole: str) -> str:
    return f"sum(increase({part}[$__range])) / sum(increase({whole}[$__range]))"


def within(seconds: float, histogram: str, *matchers: str) -> str:
    part = series(f"{histogram}_bucket", *matchers, f'le="{float(seconds)}"')
    return share(part, series(f"{histogram}_count", *matchers))


def process_graphs(*matchers: str, by: str) -> list[Graph]:
    return [
        Graph("CPU, in cores", "short", rate("process_cpu_seconds_total", *matchers, by=by)),
        Graph("Memory", "bytes", gauge("process_resident_memory_bytes", *matchers, by=by)),
        Graph("Event-loop lag, p99", "s", quantiles("taheet_event_loop_lag_seconds", *matchers, by=by)),
    ]


CALLS = "taheet_gateway_calls_total"
OVERVIEW: list[Objective | Graph] = [
    Objective("Calls served", 0.999, share(series(CALLS, UNARY, NOT_OUR_FAULT), series(CALLS, UNARY))),
    Objective("Moves within 100 ms", 0.99, within(0.1, "taheet_gateway_call_seconds", PLAY_CARD)),
    Objective("Seated within 15 s", 0.95, within(15, "taheet_queue_wait_seconds")),
    Objective("Settled within 5 s", 0.99, within(5, "taheet_consumer_lag_seconds", ECONOMY)),
    Graph("Players connected", "short", gauge("taheet_gateway_players")),
    Graph("Rooms", "short", gauge("taheet_rooms", by="kind")),
    Graph("Moves", "ops", rate("taheet_moves_total")),
    Graph("Public calls by status", "reqps", rate(CALLS, by="code")),
    Graph("Public calls, p99", "s", quantiles("taheet_gateway_call_seconds", by="method")),
    Graph("Calls refused by a limit", "reqps", rate("taheet_gateway_limited_total", by="limit")),
    Graph("Inner calls by status", "reqps", rate("taheet_rpc_total", by="component, code")),
    Graph("Inner calls, p99", "s", quantiles("taheet_rpc_seconds", by="component")),
    Graph("Connections dropped", "ops", rate("taheet_gateway_dropped_connections_total", by="cause")),
    *process_graphs(by="component"),
    Graph("Pods answering", "short", gauge("up", by="component")),
    Graph("Pods connected to NATS", "short", gauge("taheet_nats_connected", by="component")),
    Graph("Loops overdue", "s", gauge("taheet_loop_overdue_seconds", by="component, loop", of="max")),
    Graph("Notices for players", "ops", rate("taheet_notices_total", by="outcome")),
    Graph("Reads for players' streams", "ops", rate("taheet_gateway_player_reads_total", by="part")),
    Graph("Accounts", "ops", rate("taheet_accounts_changes_total", by="change")),
    Graph("Mail", "ops", rate("taheet_accounts_mail_total", by="kind, outcome")),
    Graph("Age of the oldest unsent mail", "s", gauge("taheet_accounts_mail_lag_seconds", of="max")),
]
TABLES: list[Objective | Graph] = [
    Graph("Rooms by worker", "short", gauge("taheet_rooms", by="pod")),
    Graph("Moves by who chose them", "ops", rate("taheet_moves_total", by="by")),
    Graph("Matches ended", "ops", rate("taheet_matches_ended_total", by="kind, outcome")),
    Graph("A move, as the gateway sees it", "s", quantiles("taheet_gateway_call_seconds", PLAY_CARD)),
    Graph("Commit time", "s", quantiles("taheet_commit_seconds")),
    Graph("Journal lines in a commit", "short", quantiles("taheet_commit_batch_size")),
    Graph("Partitions owned", "short", gauge("taheet_partitions_owned", by="pod")),
    Graph("Partitions moved", "ops", rate("taheet_partitions_moved_total", by="way")),
    Graph(
        "Faults",
        "ops",
        rate("taheet_takeovers_total", name="takeovers")
        | rate("taheet_leases_lost_total", name="leases lost")
        | rate("taheet_commit_failures_total", name="failed commits")
        | rate("taheet_room_faults_total", name="commands undone"),
    ),
    Graph("Rooms waiting for a later release", "short", gauge("taheet_rooms_unreadable")),
    Graph("Calls waiting for a room's owner", "short", gauge("taheet_gateway_unrouted_calls")),
    Graph("Streams by worker", "short", gauge("taheet_room_watches", by="pod")),
    Graph(
        "Hard bot: searches, and fallbacks by cause",
        "ops",
        rate("taheet_bot_searches_total", name="searched") | rate("taheet_bot_fallbacks_total", by="cause"),
    ),
    *process_graphs(TABLE, by="pod"),
]
PAST_MATCHES: list[Objective | Graph] = [
    Graph("Calls by method", "reqps", rate("taheet_rpc_total", HISTORY, by="method")),
    Graph("Calls by status", "reqps", rate("taheet_rpc_total", HISTORY, by="code")),
    Graph("Calls, p99", "s", quantiles("taheet_rpc_seconds", HISTORY, by="method")),
    Graph("Public calls by status", "reqps", rate(CALLS, 'method=~"HistoryService/.*"', by="code")),
    Graph("Ended rooms that workers rebuilt", "ops", rate("taheet_ended_rooms_rebuilt_total")),
    Graph("Matches waiting for the collusion detector", "short", gauge("taheet_fair_play_backlog", of="max")),
    Graph("Pairs flagged", "ops", rate("taheet_flags_raised_total")),
    Graph("Old matches removed", "ops", rate("taheet_matches_removed_total")),
    *process_graphs(HISTORY, by="pod"),
]
MATCHMAKING: list[Objective | Graph] = [
    Graph("Tickets waiting", "short", gauge("taheet_queue_depth", by="queue", of="max")),
    Graph("Wait for a seat", "s", quantiles("taheet_queue_wait_seconds")),
    Graph("Wait by queue, p99", "s", quantiles("taheet_queue_wait_seconds", by="queue")),
    Graph("Tickets", "ops", rate("taheet_tickets_total", by="event")),
    Graph("Rooms asked for", "ops", rate("taheet_room_openings_total", by="kind, outcome")),
    Graph("A matching pass", "s", quantiles("taheet_matching_pass_seconds")),
    Graph("Lounges", "short", gauge("taheet_lounges", by="state", of="max")),
    Graph("Tickets taken without an answer", "ops", rate("taheet_ticket_checks_skipped_total", by="peer")),
    Graph("Lounges shown with blocks unchecked", "ops", rate("taheet_block_checks_skipped_total")),
    Graph("Maintenance", "short", gauge("taheet_maintenance", of="max")),
    Graph("Overdue openings recovered", "ops", rate("taheet_room_openings_recovered_total")),
    *process_graphs('component="matchmaking"', by="pod"),
]
TOURNAMENTS: list[Objective | Graph] = [
    Graph("In play", "short", gauge("taheet_tournaments_running", of="max")),
    Graph("Started and ended", "ops", rate("taheet_tournaments_total", by="event")),
    Graph("Entries", "ops", rate("taheet_tournament_entries_total", by="event")),
    Graph("Seating a round", "s", quantiles("taheet_tournament_seating_seconds")),
    Graph("Longest wait for rooms now", "s", gauge("taheet_tournament_unseated_seconds", of="max")),
    Graph("Rooms that ended", "ops", rate("taheet_tournament_tables_total", by="event")),
    Graph("Fees held now", "short", gauge("taheet_fees_held", of="max")),
    Graph("Oldest prize or refund owed", "s", gauge("taheet_tournament_unsettled_seconds", of="max")),
    Graph("Pools closed", "ops", rate("taheet_pools_closed_total", by="outcome")),
]
COINS: list[Objective | Graph] = [
    Graph("Coins granted", "cps", rate("taheet_coins_granted_total", by="cause")),
    Graph(
        "Stakes",
        "cps",
        rate("taheet_coins_held_total", name="held")
        | rate("taheet_coins_settled_total", name="settled")
        | rate("taheet_coins_refunded_total", name="refunded"),
    ),
    Graph("The house's coins", "cps", rate("taheet_house_coins_total", by="result")),
    Graph("Coins held now", "short", gauge("taheet_coins_in_escrow", of="max")),
    Graph("Age of the oldest hold", "s", gauge("taheet_oldest_hold_age_seconds", of="max")),
    Graph("Holds", "ops", rate("taheet_holds_total", by="outcome")),
    Graph("Outbox lag", "s", gauge("taheet_outbox_lag_seconds", 'component=~"table|accounts"', of="max")),
    Graph("Events waiting in NATS", "short", gauge("taheet_consumer_pending", by="component", of="max")),
    Graph("Consumer lag, p99", "s", quantiles("taheet_consumer_lag_seconds", by="component")),
    Graph("Events handled", "ops", rate("taheet_events_total", by="source, outcome")),
    Graph("Lists read again after a restore", "ops", rate("taheet_feed_rewinds_total", by="component")),
    Graph("Events parked", "short", gauge("taheet_events_parked", by="component", of="max")),
    Graph(
        "Matches settled, and counted by ranking",
        "ops",
        rate("taheet_matches_settled_total", by="outcome") | rate("taheet_matches_counted_total", by="kind"),
    ),
]
SOCIAL_PODS = 'component="social"'
SOCIAL: list[Objective | Graph] = [
    Graph("Requests, friendships and notifications", "ops", rate("taheet_social_events_total", by="kind")),
    Graph("Changes of presence", "ops", rate("taheet_presence_changes_total")),
    Graph("Gateways that fell silent", "ops", rate("taheet_presence_gateways_expired_total")),
    Graph("Pushes", "ops", rate("taheet_pushes_total", by="outcome")),
    Graph("Players whose turns are listened for", "short", gauge("taheet_push_listeners", of="max")),
    Graph("Calls", "ops", rate("taheet_rpc_total", SOCIAL_PODS, by="method")),
    *process_graphs(SOCIAL_PODS, by="pod"),
]
DASHBOARDS = {
    "overview": OVERVIEW,
    "tables": TABLES,
    "history": PAST_MATCHES,
    "matchmaking": MATCHMAKING,
    "tournaments": TOURNAMENTS,
    "economy": COINS,
    "social": SOCIAL,
}


def objective_panel(objective: Objective, place: int) -> dict[str, Any]:
    steps = [{"color": "red", "value": None}, {"color": "green", "value": objective.target}]
    thresholds = {"mode": "absolute", "steps": steps}
    return {
        "type": "stat",
        "title": f"{objective.title} (objective {objective.target * 100:g} %)",
        "description": "Over the dashboard's time range.",
        "gridPos": {"x": place * 6, "y": 0, "w": 6, "h": 4},
        "fieldConfig": {"defaults": {"unit": "percentunit", "decimals": 2, "thresholds": thresholds}},
        "targets": [{"refId": "A", "expr": objective.query, "instant": True}],
    }


def graph_panel(graph: Graph, place: int, top: int) -> dict[str, Any]:
    return {
        "type": "timeseries",
        "title": graph.title,
        "gridPos": {"x": place % 3 * 8, "y": top + place // 3 * 8, "w": 8, "h": 8},
        "fieldConfig": {"defaults": {"unit": graph.unit, "min": 0}},
        "targets": [
            {"refId": chr(ord("A") + number), "expr": query, "legendFormat": legend}
            for number, (legend, query) in enumerate(graph.queries.items())
        ],
    }


def dashboard(name: str, parts: list[Objective | Graph]) -> dict[str, Any]:
    objectives = [part for part in parts if isinstance(part, Objective)]
    graphs = [part for part in parts if isinstance(part, Graph)]
    panels = [objective_panel(objective, place) for place, objective in enumerate(objectives)]
    panels += [graph_panel(graph, place, 4 if objectives else 0) for place, graph in enumerate(graphs)]
    source = {"name": "datasource", "label": "Prometheus", "type": "datasource", "query": "prometheus"}
    release = {"name": "job", "label": "Release", "type": "query", "datasource": SOURCE, "refresh": 2}
    return {
        "uid": f"taheet-{name}",
        "title": f"TAHEET {name}",
        "description": "Generated by scripts/generate_dashboards.py.",
        "tags": ["taheet"],
        "schemaVersion": 39,
        "graphTooltip": 1,
        "refresh": "30s",
        "time": {"from": "now-6h", "to": "now"},
        "links": [{"type": "dashboards", "tags": ["taheet"], "includeVars": True, "keepTime": True}],
        "templating": {"list": [source, release | {"query": "label_values(taheet_asyncio_tasks, job)"}]},
        "panels": [{"id": number, "datasource": SOURCE} | panel for number, panel in enumerate(panels, 1)],
    }


if __name__ == "__main__":
    folder = ROOT / "helm/taheet/dashboards"
    write_or_check(
        {
            folder / f"{name}.json": readable_json(dashboard(name, parts)) + "\n"
            for name, parts in DASHBOARDS.items()
        }
    )
