"""Whole runs, which must find nothing, and the command."""

import json
import os
import re
import subprocess
import sys

import pytest

from taheet_simulator.core.faults import Fault
from taheet_simulator.rounds import play_round
from taheet_simulator.run import ROUND_FAULTS, Plan


def command(*arguments, hash_seed="random"):
    return subprocess.run(
        [sys.executable, "-m", "taheet_cli", "simulate", *map(str, arguments)],
        env=os.environ | {"PYTHONHASHSEED": hash_seed},
        capture_output=True,
        text=True,
    )


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_nothing_is_lost(run, seed):
    report = run(Plan(seed, 30))
    assert not report.violations, report.failure()
    assert report.faults.total() == 30
    assert report.counts["matches"] and report.counts["moves_acknowledged"]


@pytest.mark.slow
@pytest.mark.long
@pytest.mark.timeout(1800)
def test_ten_thousand_faults_of_every_kind_lose_nothing(run):
    report = run(Plan(1, 10_000))
    assert not report.violations, report.failure()
    assert set(report.faults) == set(Fault)
    assert all(report.counts.values()), report.counts


@pytest.mark.slow
def test_the_matches_of_a_backup_go_on_after_its_restore(pool):
    outcome = pool.submit(play_round, "restore", 1, [Fault.RESTORE]).result()
    assert not outcome.violations and outcome.faults == {Fault.RESTORE: 1}
    before, _, after = "\n".join(outcome.trace).partition("restore: back to")
    # A journal line that was committed after the backup is gone, and its number is used again.
    lines = [set(re.findall(r"\w{8}#\d+", part)) for part in (before, after)]
    assert lines[0] & lines[1]


@pytest.mark.slow
def test_a_seed_gives_the_same_bytes_in_any_process_and_after_any_other_run(run, tmp_path):
    other = run(Plan(6, 0))
    here = run(Plan(5, 30, trace_file=tmp_path / "here"))
    there = command("--faults", 30, "--seed", 5, "--json", "--trace", tmp_path / "there", hash_seed="77")
    assert there.returncode == 0, there.stderr
    assert (tmp_path / "there").read_bytes() == (tmp_path / "here").read_bytes()
    result = json.loads(there.stdout.splitlines()[-1])
    assert result == here.summary()
    assert (result["faults"], result["violations"]) == (30, 0)
    assert result["trace_hash"] != other.trace_hash


@pytest.mark.slow
@pytest.mark.long
def test_a_round_is_the_same_alone_as_in_its_run(tmp_path):
    options = "--faults", ROUND_FAULTS + 30, "--seed", 7, "--trace"
    assert command(*options, tmp_path / "all", hash_seed="1").returncode == 0
    assert command(*options, tmp_path / "one", "--round", 2, hash_seed="2").returncode == 0
    whole, alone = (tmp_path / "all").read_bytes(), (tmp_path / "one").read_bytes()
    assert alone.startswith(b"Seed 7, round 2") and whole.endswith(alone) and whole != alone


@pytest.mark.slow
def test_a_failure_gives_its_seed_its_trace_and_status_1():
    failed = command("--faults", 50, "--seed", 8, "--plant", "answer-before-commit", "--json")
    assert failed.returncode == 1
    result = json.loads(failed.stdout.splitlines()[-1])
    assert result["violations"] and result["findings"][0]["check"] == "no_move_lost"
    assert "taheet simulate --faults 50 --seed 8 --round 1 --plant answer-before-commit" in failed.stderr
    room = result["findings"][0]["subject"][:8]
    assert any("commits" in line and room in line for line in failed.stderr.splitlines())


@pytest.mark.slow
@pytest.mark.long
@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("--plant", "nothing"), "there is no planted bug 'nothing'"),
        (("--faults", 10, "--round", 2), "has no round 2"),
        (("--faults", -1), "--faults"),
        (("--trace", "/no/such/folder/trace"), "cannot write /no/such/folder/trace"),
    ],
)
def test_bad_options_are_refused_by_name(arguments, words):
    refused = command(*arguments)
    assert refused.returncode == 2 and words in refused.stderr and "Traceback" not in refused.stderr
