"""The simulator can fail: each planted bug is caught, and by the check that is meant to."""

import pytest

from taheet_simulator.plants import PLANTS, StalePlant, planted
from taheet_simulator.run import Plan
from taheet_table.storage import commits

SEEDS = range(1, 13)
FAULTS = 60
#: These show only when a round ends, which takes longer.
LONG = {"result-applied-twice", "no-clock-for-the-absent", "no-row-lock"}


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[pytest.mark.long] * (name in LONG)) for name in PLANTS]
)
def test_a_planted_bug_is_caught(run, name):
    found = {}
    for seed in SEEDS:
        found[seed] = {each.check for each in run(Plan(seed, FAULTS, plants=(name,))).violations}
        if found[seed] & set(PLANTS[name].found_by):
            return
    pytest.fail(f"{name} was not caught by {PLANTS[name].found_by}; by seed, the failed checks were {found}")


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
