import json
import os
import subprocess

import pytest

from taheet_launcher.services import taheet_command
from taheet_load.tournament.sightings import Sightings, Sitting


def loadtest(system, token):
    options = [f"--url={system.url}", "--players=9", "--think-ms=0", "--json"]
    return subprocess.run(
        [*taheet_command(), "loadtest", "tournament", *options],
        env=os.environ | {"TAHEET_OPERATOR_TOKEN": token},
        capture_output=True,
        text=True,
    )


@pytest.mark.slow
def test_the_command_reports_as_the_contract_says(system):
    done = loadtest(system, system.credentials.operator)
    assert done.returncode == 0, done.stdout + done.stderr
    report = json.loads(done.stdout.splitlines()[-1])
    counts = {"entrants": 9, "rounds": 3, "matches": 4, "champions": 1, "seated_twice": 0, "errors": 0}
    assert report.items() >= counts.items() and report["longest_gap_ms"] > 0


@pytest.mark.slow
@pytest.mark.long
@pytest.mark.parametrize(("token", "words"), [("", "TAHEET_OPERATOR_TOKEN"), ("wrong" * 8, "operator")])
def test_without_an_operators_token_it_says_so(system, token, words):
    done = loadtest(system, token)
    assert done.returncode == 2 and words in done.stderr


def test_two_rooms_in_a_round_or_at_one_time_are_counted_but_a_replayed_void_is_not():
    sittings = [Sitting(player, room, 1, 0) for player, room in ("a1", "a2", "b2", "b3")]
    assert Sightings(sittings).seated_twice() == 2
    assert Sightings(sittings, voided={"3"}).seated_twice() == 1
    results = {"1": (("a", "b"), 0, 10), "2": (("a",), 9, 20), "3": (("b",), 10, 20)}
    assert Sightings(results=results).seated_twice() == 1


def test_a_gap_runs_from_a_rounds_last_result_to_the_next_rounds_last_player():
    first = [Sitting("a", "1", 1, 0, 5), Sitting("b", "2", 1, 0, 8), Sitting("c", "2", 1, 0, 9)]
    assert Sightings([*first, Sitting("a", "3", 2, 8.5), Sitting("b", "3", 2, 10)]).gaps_ms() == [2000]
