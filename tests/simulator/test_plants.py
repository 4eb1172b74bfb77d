"""The simulator can fail: each planted bug is caught, and by the check that is meant to."""

import pytest

from taheet_simulator.core.world import Check
from taheet_simulator.plants import PLANTS, StalePlant, planted
from taheet_simulator.run import Plan
from taheet_table.storage import commits

SEEDS = range(1, 13)
#: A run ends at its first violation. But these show only once the faults have stopped, so they get few.
FEW_FAULTS = {
    "result-applied-twice": 4,
    "stake-never-released": 12,
    "no-clock-for-the-absent": 3,
    "opening-never-finished": 4,
}
FAULTS = 200
LONG = {"opening-never-finished", "tournament-match-scored-twice"}


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[pytest.mark.long] * (name in LONG)) for name in PLANTS]
)
def test_a_planted_bug_is_caught(run, name):
    found = {}
    for seed in SEEDS:
        report = run(Plan(seed, FEW_FAULTS.get(name, FAULTS), plants=(name,)))
        found[seed] = {each.check for each in report.violations}
        if found[seed] & set(PLANTS[name].found_by):
            return
    pytest.fail(f"{name} was not caught by {PLANTS[name].found_by}; by seed, the failed checks were {found}")


def test_every_check_has_a_plant():
    assert {plant.found_by[0] for plant in PLANTS.values()} == set(Check) - {Check.ERROR}


@pytest.mark.parametrize("name", PLANTS)
def test_a_plant_still_fits_the_code(name):
    with planted(PLANTS[name]):
        assert PLANTS[name].right != PLANTS[name].wrong


def test_a_plant_is_taken_out_afterwards():
    right = commits._append.__code__
    with planted(PLANTS["no-epoch-check"]):
        assert commits._append.__code__ != right
    assert commits._append.__code__ is right


@pytest.mark.parametrize(
    "change", [{"right": "words that are not there"}, {"function": "taheet_table.service:gone"}]
)
def test_a_plant_that_no_longer_fits_is_refused(change):
    with pytest.raises(StalePlant), planted(PLANTS["no-epoch-check"]._replace(**change)):
        pass
