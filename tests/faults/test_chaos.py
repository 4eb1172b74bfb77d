import json
import subprocess
from dataclasses import replace

import pytest

from taheet_launcher.services import taheet_command
from taheet_load.chaos.report import Report
from taheet_load.chaos.schedule import DECK, TARGETS, Kind, schedule
from taheet_load.tournament.run import Report as Tournament

CLEAN_LOAD = {"moves": 900, "matches_finished": 9, "lost_moves": 0, "errors": 0}
CLEAN_AUDIT = {"findings": [], "in_flight": 0, "real_matches": 9, "settled_matches": 9, "rated_matches": 9}
CLEAN_AUDIT |= {"voided_matches": 0, "parked_events": 0}
CLEAN_CUP = Tournament("cup", 8, 2, 3, 1, 0, 90, [90], 80, 9, 240, 80, 80, 0, {}, {})


def test_a_seed_fixes_the_schedule():
    assert schedule(7, 200) == schedule(7, 200) != schedule(8, 200)
    assert len(schedule(7, 200)) == 200


def test_the_shortest_full_run_kills_freezes_and_restarts_everything():
    met = {(fault.kind, fault.target) for fault in schedule(7, len(DECK))}
    assert met >= {(kind, target) for kind in (Kind.KILL, Kind.FREEZE, Kind.RESTART) for target in TARGETS}
    assert (Kind.WIPE, "nats") in met


@pytest.mark.parametrize(
    "harm",
    [
        {"loads": {"ranked": CLEAN_LOAD | {"lost_moves": 1}}},
        {"loads": {"ranked": CLEAN_LOAD | {"errors": 1}}},
        {"loads": {"ranked": CLEAN_LOAD, "practice": CLEAN_LOAD | {"moves": 0}}},
        {"audit": CLEAN_AUDIT | {"findings": [{"subject": "a room", "detail": "its hold is stranded"}]}},
        {"audit": CLEAN_AUDIT | {"in_flight": 1}},
        {"audit": CLEAN_AUDIT | {"voided_matches": 1}},
        {"audit": CLEAN_AUDIT | {"parked_events": 1}},
        {"crashes": {"economy": 1}},
        {"tournaments": [CLEAN_CUP, replace(CLEAN_CUP, seated_twice=1)]},
        {"tournaments": [replace(CLEAN_CUP, champions=0)]},
        {"tournaments": [replace(CLEAN_CUP, errors=1)]},
    ],
)
def test_any_loss_fails_the_run(harm):
    clean = {"loads": {"ranked": CLEAN_LOAD}, "audit": CLEAN_AUDIT, "crashes": {"economy": 0}}
    clean["tournaments"] = [CLEAN_CUP]
    assert Report(1, **clean).text().endswith("Nothing was lost.")
    harmed = Report(1, **clean | harm)
    assert not harmed.summary()["ok"]
    assert harmed.text().splitlines()[-1].startswith("FAILED")


@pytest.mark.slow
@pytest.mark.timeout(900)
def test_a_short_run_loses_nothing():
    done = subprocess.run([*taheet_command(), "chaos", "--seed=1", "--json"], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    result = json.loads(done.stdout.splitlines()[-1])
    assert result["faults"] == len(DECK)
    assert set(result["takeovers"]) == {"kill", "freeze", "restart"}
    assert result["audit"]["rated_matches"] > 0
    assert result["audit"]["practice_matches"] > 0
    assert result["audit"]["tournaments"] == result["tournaments"] > 0
