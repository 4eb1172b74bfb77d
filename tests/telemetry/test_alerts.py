"""Each alert of the rendered PrometheusRule fires on its trouble and stays quiet on something near it."""

import json

import pytest
from tests.chart.programs import debian_program, run
from tests.chart.rendering import render

from taheet_launcher.services import SERVICES

pytestmark = pytest.mark.slow

JOB = "taheet/taheet"
PLAY = 'method="TableService/PlayCard"'
BACKUP = 'namespace="taheet",cronjob="taheet-backup"'
ALL_UP = {f'up{{component="{service}"}}': "1x40" for service in SERVICES}

# For each series, in promtool's notation at one sample a minute: its values in trouble, then in health.
CASES = {
    "TaheetServiceDown": {series: (values, values) for series, values in ALL_UP.items()}
    | {
        'up{component="ranking"}': ("1x10 0x30", "1x10 0x30"),
        'up{component="ranking",pod="b"}': ("0x40", "1x40"),
    },
    "TaheetCallsFailing": {
        f'taheet_gateway_calls_total{{{PLAY},code="OK"}}': ("0+1000x40", "0+1000x40"),
        f'taheet_gateway_calls_total{{{PLAY},code="UNAVAILABLE"}}': ("0+20x40", "0+5x40"),
        f'taheet_gateway_calls_total{{{PLAY},code="FAILED_PRECONDITION"}}': ("0x40", "0+200x40"),
        'taheet_gateway_calls_total{method="TableService/WatchRoom",code="UNAVAILABLE"}': (
            "0x40",
            "0+200x40",
        ),
    },
    "TaheetMovesSlow": {
        f'taheet_gateway_call_seconds_bucket{{{PLAY},le="0.25"}}': ("0+980x40", "0+995x40"),
        f"taheet_gateway_call_seconds_count{{{PLAY}}}": ("0+1000x40", "0+1000x40"),
    },
    "TaheetPartitionsUnowned": {
        'taheet_partitions{pod="a"}': ("256x40", "256x40"),
        'taheet_partitions{pod="b"}': ("256x40", "256x40"),
        'taheet_partitions_owned{pod="a"}': ("128x40", "128x40"),
        'taheet_partitions_owned{pod="b"}': ("128x10 0x30", "128x29 0 128x10"),
    },
    "TaheetCommitsFailing": {"taheet_commit_failures_total{}": ("0+1x40", "0x25 1x15")},
    "TaheetWorkersUnstable": {"taheet_takeovers_total{}": ("0x9 1x5 2x5 3x20", "0x9 1x5 2x25")},
    "TaheetRoomVoided": {
        'taheet_matches_ended_total{outcome="voided"}': ("0x20 1x20", "3x40"),
        'taheet_matches_ended_total{outcome="finished"}': ("0+9x40", "0+9x40"),
    },
    "TaheetRoomFaults": {"taheet_room_faults_total{}": ("0x20 1x20", "3x40")},
    "TaheetRoomsUnreadable": {"taheet_rooms_unreadable{}": ("0x10 2x30", "0x24 2x16")},
    "TaheetProcessOverloaded": {
        "taheet_event_loop_lag_seconds_sum{}": ("0+12x40", "0+2x40"),
        "taheet_event_loop_lag_seconds_count{}": ("0+120x40", "0+120x40"),
    },
    "TaheetLoopStopped": {
        'taheet_loop_overdue_seconds{loop="outbox",pod="a"}': ("0x10 0+60x30", "0x27 30 90 0x10"),
        'taheet_loop_overdue_seconds{loop="outbox",pod="b"}': ("0x40", "0x40"),
    },
    # One pod's gauge, beside gauges that differ from it only in their name.
    "TaheetGaugeUnreadable": {
        'taheet_outbox_lag_seconds{pod="a"}': ("0x10 " + "NaN " * 30, "0x28 NaN NaN 0x10"),
        'taheet_outbox_lag_seconds{pod="b"}': ("0x40", "0x40"),
        'taheet_events_parked{pod="a"}': ("0x40", "0x40"),
    },
    "TaheetQueueStuck": {
        'taheet_queue_depth{queue="quick"}': ("50x40", "50x40"),
        'taheet_tickets_total{queue="quick",event="seated"}': ("0+40x10 400x30", "0+40x40"),
        'taheet_queue_depth{queue="classic"}': ("3x40", "3x40"),
        "taheet_maintenance{}": ("0x40", "0x40"),
    },
    "TaheetTournamentStalled": {"taheet_tournament_unseated_seconds{}": ("0x20 0+60x20", "0x25 90 0 4x13")},
    "TaheetPrizesUnpaid": {"taheet_tournament_unsettled_seconds{}": ("0+60x40", "0x26 0+60x4 0x10")},
    "TaheetNatsUnreachable": {
        'taheet_nats_connected{pod="never"}': ("0x40", "0 1x27 0 0 1x10"),
        'taheet_nats_connected{pod="always"}': ("1x40", "1x40"),
    },
    "TaheetOutboxBehind": {"taheet_outbox_lag_seconds{}": ("0+60x40", "5x40")},
    "TaheetConsumerBehind": {"taheet_consumer_pending{}": ("0+100x40", "0x28 900 900 0x10")},
    "TaheetEventsParked": {"taheet_events_parked{}": ("0x10 1x30", "1x10 0x30")},
    "TaheetHoldStranded": {"taheet_oldest_hold_age_seconds{}": ("22000+60x40", "3600+60x40")},
    "TaheetMailBehind": {"taheet_accounts_mail_lag_seconds{}": ("0+60x40", "0x22 0+60x8 0x10")},
    "TaheetPushesFailing": {
        'taheet_pushes_total{outcome="sent"}': ("0+100x40", "0+100x40"),
        'taheet_pushes_total{outcome="expired"}': ("0+20x40", "0+5x40"),
        'taheet_pushes_total{outcome="gone"}': ("0x40", "0+50x40"),
    },
    "TaheetPresenceUnstable": {"taheet_presence_gateways_expired_total{}": ("0x9 2x9 5x20", "0x9 2x30")},
    "TaheetBackupFailing": {
        f"kube_cronjob_status_last_schedule_time{{{BACKUP}}}": ("100x4 200x3 300x33", "100x4 200x3 300x33"),
        f"kube_cronjob_status_last_successful_time{{{BACKUP}}}": ("_x40", "150x4 250x36"),
        f"kube_cronjob_status_active{{{BACKUP}}}": ("0x40", "0x8 1x32"),
    },
}


@pytest.fixture(scope="module")
def rules():
    [rule] = render({"monitoring": {"prometheusRule": {"enabled": True}}}).of("PrometheusRule")
    return rule["spec"]


def test_every_alert_has_a_case(rules):
    assert [rule["alert"] for rule in rules["groups"][0]["rules"]] == list(CASES)


@pytest.mark.parametrize("alert", CASES)
def test_an_alert_fires_in_trouble_and_stays_quiet_in_health(rules, alert, tmp_path):
    check(rules, alert, CASES[alert], tmp_path)


def test_a_queue_that_waits_for_maintenance_is_not_stuck(rules, tmp_path):
    case = {'taheet_queue_depth{queue="quick"}': ("50x40", "50x40"), "taheet_maintenance{}": ("0x40", "1x40")}
    check(rules, "TaheetQueueStuck", case, tmp_path)


def check(rules, alert, case, tmp_path):
    def scenario(name, which, expected):
        return {
            "name": name,
            "interval": "1m",
            "input_series": [
                {"series": series.replace("{", f'{{job="{JOB}",'), "values": values[which]}
                for series, values in case.items()
            ],
            "promql_expr_test": [
                {
                    "expr": f'count(ALERTS{{alertname="{alert}", alertstate="firing"}})',
                    "eval_time": "30m",
                    "exp_samples": expected,
                }
            ],
        }

    scenarios = [scenario("trouble", 0, [{"labels": "{}", "value": 1}]), scenario("health", 1, [])]
    (tmp_path / "rules.yaml").write_text(json.dumps(rules))
    (tmp_path / "test.yaml").write_text(json.dumps({"rule_files": ["rules.yaml"], "tests": scenarios}))
    run(debian_program("promtool", "prometheus"), "test", "rules", tmp_path / "test.yaml")
