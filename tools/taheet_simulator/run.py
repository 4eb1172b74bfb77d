"""A whole run: rounds until the faults have all been dealt or a check fails, and its report."""

import hashlib
import time
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from taheet_simulator.core.faults import Fault
from taheet_simulator.core.trace import excerpt
from taheet_simulator.core.world import Check, Violation
from taheet_simulator.plants import PLANTS, planted
from taheet_simulator.rounds import play_round

ROUND_FAULTS = 500
MOST_LISTED = 20


@dataclass(frozen=True)
class Plan:
    seed: int
    faults: int
    #: Play only this round of the run, from 1. It is the same alone as among the others.
    only_round: int | None = None
    plants: tuple[str, ...] = ()
    trace_file: Path | None = None

    @property
    def rounds(self) -> dict[int, int]:
        """By number, how many faults each has."""
        starts = enumerate(range(0, max(self.faults, 1), ROUND_FAULTS), 1)
        sizes = {number: min(ROUND_FAULTS, self.faults - start) for number, start in starts}
        return {number: size for number, size in sizes.items() if self.only_round in (None, number)}

    def command(self, only_round: int) -> str:
        plants = "".join(f" --plant {name}" for name in self.plants)
        return f"taheet simulate --faults {self.faults} --seed {self.seed} --round {only_round}{plants}"


@dataclass
class Report:
    plan: Plan
    faults: Counter[Fault] = field(default_factory=Counter)
    counts: Counter[str] = field(default_factory=Counter)
    #: Those of the round that failed, which is the last one played.
    violations: list[Violation] = field(default_factory=list)
    excerpt: list[str] = field(default_factory=list)
    rounds: list[int] = field(default_factory=list)
    trace_hash: str = ""
    simulated_seconds: float = 0
    #: By the machine's clocks. They are left out of the summary, which is the same for the same seed.
    wall_seconds: float = 0
    cpu_seconds: float = 0

    def summary(self) -> dict[str, object]:
        return {
            "seed": self.plan.seed,
            "faults": self.faults.total(),
            "matches": self.counts["matches"],
            "violations": len(self.violations),
            "trace_hash": self.trace_hash,
            "rounds": len(self.rounds),
            "simulated_seconds": round(self.simulated_seconds),
            **self.counts,
            "faults_by_kind": {kind.value: self.faults[kind] for kind in Fault},
            "findings": [each._asdict() for each in self.violations[:MOST_LISTED]],
        }

    def text(self) -> str:
        kinds = [f"  {kind.value:<22}{self.faults[kind]:>7,}" for kind in Fault]
        counts = [f"  {name:<22}{count:>7,}" for name, count in self.counts.items()]
        verdict = f"{len(self.violations)} violations" if self.violations else "No violation"
        return "\n".join(
            (
                f"Seed {self.plan.seed}: {self.faults.total():,} faults "
                f"in {self.simulated_seconds:,.0f} simulated seconds",
                *kinds,
                "Played",
                *counts,
                f"{verdict}. Trace {self.trace_hash}",
            )
        )

    def failure(self) -> str:
        found = (
            f"  {each.check} at {each.seconds:.3f} s: {each.subject}: {each.detail}"
            for each in self.violations[:MOST_LISTED]
        )
        return "\n".join(
            (
                *self.excerpt,
                f"\nSeed {self.plan.seed} failed in round {self.rounds[-1]}:",
                *found,
                f"To see it again, with the whole trace: {self.plan.command(self.rounds[-1])} --trace FILE",
            )
        )


def simulate(plan: Plan, tell: Callable[[str], None] = lambda line: None) -> Report:
    """Raises StalePlant. The run is the same in another process only if PYTHONHASHSEED is."""
    report, digest = Report(plan), hashlib.sha256()
    began, cpu_before = time.monotonic(), time.process_time()
    favoured = [fault for name in plan.plants for fault in PLANTS[name].needs]
    places = [place for name in plan.plants for place in PLANTS[name].places]
    with ExitStack() as stack:
        for name in plan.plants:
            stack.enter_context(planted(PLANTS[name]))
        file = plan.trace_file and stack.enter_context(plan.trace_file.open("wb"))
        for number, faults in plan.rounds.items():
            outcome = play_round(f"{plan.seed} {number}", faults, favoured, places)
            trace = "\n".join((f"Seed {plan.seed}, round {number}", *outcome.trace, "")).encode()
            digest.update(trace)
            if file:
                file.write(trace)
            report.rounds.append(number)
            report.faults.update(outcome.faults)
            report.counts.update(outcome.counts)
            report.simulated_seconds += outcome.seconds
            tell(f"Round {number}: {report.faults.total():,} faults and {report.counts['matches']:,} matches")
            if outcome.violations:
                # A broken promise says more than the errors on the way to it.
                report.violations = sorted(outcome.violations, key=lambda each: each.check is Check.ERROR)
                report.excerpt = excerpt(outcome.trace, report.violations[0].subject)
                break
    report.trace_hash = digest.hexdigest()
    report.wall_seconds, report.cpu_seconds = time.monotonic() - began, time.process_time() - cpu_before
    return report
