"""Metrics, traces and logs of the whole system, while it plays Ranked matches and a tournament."""

import asyncio
import json
import re
import time
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
import yaml
from tests.chart.rendering import CHART
from tests.telemetry.prometheus import JOB, prometheus
from tests.telemetry.receiver import Receiver

from taheet_client import Client
from taheet_launcher.postgres import new_database
from taheet_launcher.probes import wait_until
from taheet_launcher.system import System
from taheet_load.tournament.run import Plan, Run

pytestmark = pytest.mark.slow

PLAYERS = 16
SETTINGS = {
    "TAHEET_RATE_LIMITS": "off",
    "TAHEET_TRACE_SAMPLE_RATIO": "1",
    "TAHEET_LOG_LEVEL": "debug",
    "TAHEET_PAUSE_SCALE": "0",
    # No bot, so that every match ends on a player's own move.
    "TAHEET_BOTS_AFTER_SECONDS": "600",
}


async def play_ranked(url):
    async def play():
        async with Client(url) as client:
            await client.accounts.create_guest()
            room_id = await client.matchmaking.ranked("quick")
            async with client.table(room_id) as table:
                await table.play_out(lambda state: state.legal[0])
            await client.wallet.settlement(room_id)
            await client.ranking.changes(room_id)
            await client.history.replay(room_id)
            return SimpleNamespace(room_id=room_id, tokens=[client.access_token, client.refresh_token])

    return await asyncio.gather(*(play() for _ in range(PLAYERS)))


async def play_final(system):
    run = Run(Plan(system.url, 4, system.credentials.operator, think_ms=0))
    assert (await run.run()).ok
    [room_id] = run.sightings.results
    return SimpleNamespace(room_id=room_id, tokens=[])


@pytest.fixture(scope="module")
def played(tmp_path_factory, postgres_server_url):
    with ExitStack() as running:
        receiver = running.enter_context(Receiver())
        settings = SETTINGS | {"TAHEET_OTLP_ENDPOINT": receiver.url}
        data, database = tmp_path_factory.mktemp("system"), new_database(postgres_server_url)
        system = running.enter_context(System(data, database_url=database, settings=settings))
        query = running.enter_context(prometheus(tmp_path_factory.mktemp("prometheus"), system))
        # A rate sees only what happens after the first scrape.
        wait_until(lambda: len(query("up == 1")) == len(system.names()) - 1, "the first scrape")
        at_start = {series["metric"]["__name__"] for series in query(f'{{job="{JOB}"}}')}
        players = [*asyncio.run(play_ranked(system.url)), asyncio.run(play_final(system))]
        yield SimpleNamespace(
            system=system, query=query, receiver=receiver, players=players, at_start=at_start
        )


def soon_empty(find):
    """What `find` still returns once exporters and scrapes have had their time."""
    deadline = time.monotonic() + 45
    while (found := find()) and time.monotonic() < deadline:
        time.sleep(0.5)
    return found


@pytest.mark.parametrize("name", sorted(path.stem for path in (CHART / "dashboards").iterdir()))
def test_every_dashboard_query_returns_data(played, name):
    panels = json.loads((CHART / "dashboards" / f"{name}.json").read_text())["panels"]
    queries = [target["expr"].replace("$job", JOB) for panel in panels for target in panel["targets"]]
    queries = [re.sub(r"\$__(rate_interval|range)", "15m", query) for query in queries]
    assert len(queries) > 5

    def without_a_number():
        return [q for q in queries if all(series["value"][1] == "NaN" for series in played.query(q))]

    assert soon_empty(without_a_number) == []


def test_every_series_that_an_alert_reads_exists(played):
    rules = yaml.safe_load((CHART / "files/alerts.yaml").read_text())["groups"][0]["rules"]
    selectors = {found for rule in rules for found in re.findall(r"\w+\{[^}]*\}", rule["expr"])}
    selectors = {each for each in selectors if not each.startswith("kube_")}
    # A status has no series until a call ends with it, and none has failed here.
    selectors = {re.sub(r'code=~"[^"]*"', "", each).replace('"taheet"', f'"{JOB}"') for each in selectors}
    assert len(selectors) > len(rules)
    assert soon_empty(lambda: [each for each in selectors if not played.query(each)]) == []


@pytest.mark.parametrize("alert", ["TaheetLoopStopped", "TaheetGaugeUnreadable", "TaheetNatsUnreachable"])
def test_a_healthy_system_meets_no_alert_on_its_health(played, alert):
    rules = yaml.safe_load((CHART / "files/alerts.yaml").read_text())["groups"][0]["rules"]
    [expression] = [rule["expr"] for rule in rules if rule["alert"] == alert]
    assert soon_empty(lambda: played.query(expression.replace('"taheet"', f'"{JOB}"'))) == []


def test_every_counter_and_histogram_exists_before_its_first_event(played):
    names = {series["metric"]["__name__"] for series in played.query(f'{{job="{JOB}"}}')}
    assert {name for name in names - played.at_start if name.endswith(("_total", "_count"))} == set()


def test_no_label_holds_an_id(played):
    labels = {value for series in played.query(f'{{job="{JOB}"}}') for value in series["metric"].values()}
    assert "TableService/PlayCard" in labels
    assert [value for value in labels if re.search("[0-9a-f]{16}", value)] == []


def traces_with(played, root, *patterns):
    return [
        paths
        for paths in played.receiver.paths_from(root).values()
        if all(any(re.search(pattern, path) for path in paths) for pattern in patterns)
    ]


def test_each_tickets_trace_runs_from_the_gateway_through_matchmaking_to_economy_and_table(played):
    start = "^gateway: .* > matchmaking: .* > "
    wanted = "MatchmakingService/CreateTicket", f"{start}economy: .*HoldStakes", f"{start}table: .*OpenRooms"
    soon_empty(lambda: len(traces_with(played, *wanted)) < PLAYERS)
    # Four tickets share each room's calls, and every one of them keeps its trace.
    assert len(traces_with(played, *wanted)) == PLAYERS


def test_each_last_moves_trace_runs_through_the_outbox_and_nats_into_economy_and_ranking(played):
    start = "^gateway: .* > table: .* > table: publish .* > "
    wanted = "TableService/PlayCard", f"{start}economy: process", f"{start}ranking: process"
    rooms = {player.room_id for player in played.players}
    soon_empty(lambda: len(traces_with(played, *wanted)) < len(rooms))
    assert len(traces_with(played, *wanted)) == len(rooms)


def test_batching_keeps_the_commit_in_every_moves_trace(played):
    moves = played.system.metric("table", "taheet_moves_total", by="player")
    wanted = "TableService/PlayCard", "^gateway: .* > table: .* > table: commit$"
    soon_empty(lambda: len(traces_with(played, *wanted)) < moves)
    assert len(traces_with(played, *wanted)) >= moves > 0


def test_logs_are_json_with_room_and_trace_ids_and_hold_no_token_or_card(played):
    system = played.system
    text = "".join(system.log(name) for name in system.names() if name != "nats")
    lines = [json.loads(line) for line in text.splitlines()]
    traces = {span.trace_id for span in list(played.receiver.spans.values())}
    logged = {line["room_id"] for line in lines if "room_id" in line and line.get("trace_id") in traces}
    assert logged >= {player.room_id for player in played.players}

    text += repr([span.attributes for span in list(played.receiver.spans.values())])
    secrets = [token for player in played.players for token in player.tokens]
    secrets += [system.credentials.service, system.credentials.operator, system.credentials.nats]
    assert [secret for secret in secrets if secret in text] == []
    assert re.findall(r"\b[2-9TJQKA][SHDC]\b", text) == []
