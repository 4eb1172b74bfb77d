"""Runs scenarios on one release, each followed by the check for lost moves and by an audit."""

import shutil
import time
import traceback
from collections.abc import Callable, Collection
from dataclasses import asdict

from tests.cluster import cache
from tests.cluster.commands import Failure, expect, say
from tests.cluster.outcome import Outcome
from tests.cluster.release import Release
from tests.cluster.scenarios import backup, friends, ingress, install, loadtest, pod_loss, upgrade
from tests.cluster.source import checkout

#: In this order one install serves all but the last.
SCENARIOS: dict[str, Callable[[Release, Outcome], None]] = {
    "install": install.run,
    "ingress": ingress.run,
    "friends": friends.run,
    "loadtest": loadtest.run,
    "pod_loss": pod_loss.run,
    "backup": backup.run,
    "upgrade": upgrade.run,
}
INSTALL_FOR_THEMSELVES = ("install", "upgrade")


def run_scenarios(release: Release, chosen: Collection[str], fail_fast: bool) -> dict[str, object]:
    outcomes: dict[str, Outcome] = {}
    spoiled = False
    for name in (name for name in SCENARIOS if name in chosen):
        outcomes[name] = _run(name, release, spoiled)
        spoiled = not outcomes[name].passed
        if spoiled and fail_fast:
            break
    return {
        "scenarios": {name: outcome.passed for name, outcome in outcomes.items()},
        "lost_moves": sum(outcome.lost_moves for outcome in outcomes.values()),
        "audit_ok": all(outcome.audit_ok for outcome in outcomes.values()),
        "details": {name: asdict(outcome) for name, outcome in outcomes.items()},
    }


def _run(name: str, release: Release, spoiled: bool) -> Outcome:
    say(f"==== {name}")
    outcome, started_at = Outcome(), time.monotonic()
    logs = cache.FOLDER / "logs" / name
    shutil.rmtree(logs, ignore_errors=True)
    try:
        if name not in INSTALL_FOR_THEMSELVES and (spoiled or not release.runs(checkout())):
            release.install_afresh(checkout())
        SCENARIOS[name](release, outcome)
        report = release.audit()
        outcome.audit_ok = report["ok"]
        expect(outcome.audit_ok, f"the audit found {report['findings']}")
        expect(outcome.checked_moves, "no move was checked")
        expect(not outcome.lost_moves, f"{outcome.lost_moves} moves were lost")
        outcome.passed = True
    except Exception as error:
        outcome.failure = str(error) if isinstance(error, Failure) else traceback.format_exc()
        say(outcome.failure)
    outcome.seconds = round(time.monotonic() - started_at)
    release.namespace.save_logs(logs)
    say(f"==== {name} {'passed' if outcome.passed else 'FAILED'} in {outcome.seconds} s; logs are in {logs}")
    return outcome
