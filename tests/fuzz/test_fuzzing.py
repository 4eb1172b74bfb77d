"""A short seeded run of each target, and the proof that the targets reach their parsers and can fail."""

import json
import re
import subprocess
import sys

import pytest
from tests.fuzz.plants import PLANTS
from tests.fuzz.runs import ROOT, Totals, fuzz
from tests.fuzz.target import MODULES

pytestmark = pytest.mark.slow

#: About a second's worth each.
INPUTS = {"http": 400, "grpc-web": 300, "connect": 300, "websocket": 120, "journal": 400, "records": 3000}
MAX_CPU_SECONDS = 60


def run(module, *arguments):
    done = subprocess.run(
        [sys.executable, "-m", module, *arguments], cwd=ROOT, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("name", MODULES)
def test_a_short_seeded_run_finds_nothing(name, tmp_path):
    if finding := fuzz(name, tmp_path, MAX_CPU_SECONDS, "-seed=1", f"-runs={INPUTS[name]}"):
        pytest.fail(finding, pytrace=False)
    assert Totals.of(tmp_path).inputs >= INPUTS[name]
    assert any(tmp_path.glob("corpus/*")), "no input reached anything new, so coverage steers nothing"


def test_the_seeds_alone_reach_most_of_each_parser(tmp_path):
    report = run("tests.fuzz", "--report", "--data", tmp_path)
    lines = re.findall(r"(?m)^([\w-]+):.* (\d+) of (\d+) lines", report)
    assert [name for name, reached, every in lines if int(reached) >= 0.75 * int(every)] == [*MODULES], report


def test_each_planted_fault_is_named():
    said = json.loads(run("tests.fuzz.plants"))
    assert {name: said[name] for name, plant in PLANTS.items() if plant.complaint not in said[name]} == {}


def test_the_fuzzer_finds_a_planted_fault_that_no_seed_shows_and_saves_the_input(tmp_path):
    assert fuzz("journal", tmp_path, MAX_CPU_SECONDS, "-seed=1", engine="tests.fuzz.plants")
    (found,) = tmp_path.glob("findings/*")
    assert found.read_bytes() not in [seed.read_bytes() for seed in tmp_path.glob("seeds/*")]
    assert "Nothing is wrong" in run("tests.fuzz", "journal", "--input", found)
