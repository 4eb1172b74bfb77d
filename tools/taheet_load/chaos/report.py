"""What a chaos run found."""

import statistics
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from taheet_load.chaos.schedule import Fault, Kind
from taheet_load.tournament.run import Report as Tournament


@dataclass
class Report:
    seed: int
    seconds: float = 0
    faults: list[Fault] = field(default_factory=list)
    takeovers: dict[Kind, list[float]] = field(default_factory=dict)
    loads: dict[str, dict[str, Any]] = field(default_factory=dict)
    tournaments: list[Tournament] = field(default_factory=list)
    audit: dict[str, Any] = field(default_factory=dict)
    #: Processes that ended though no fault ended them.
    crashes: dict[str, int] = field(default_factory=dict)

    def total(self, key: str) -> int:
        return sum(load[key] for load in self.loads.values())

    def problems(self) -> list[str]:
        counts = {
            "acknowledged moves lost": self.total("lost_moves"),
            "client errors that no retry mended": self.total("errors"),
            "matches voided": self.audit["voided_matches"],
            "events parked": self.audit["parked_events"],
            "pieces of work never finished": self.audit["in_flight"],
        } | {f"crashes of {name}": count for name, count in self.crashes.items()}
        found = [f"{what}: {count}" for what, count in counts.items() if count]
        found += [f"the {kind} load made no move" for kind, load in self.loads.items() if not load["moves"]]
        found += [
            f"tournament {each.tournament_id}: {each.champions} champions, {each.seated_twice} seated twice, "
            f"errors {each.error_causes}"
            for each in self.tournaments
            if not each.ok
        ]
        return found + ["audit: {subject}: {detail}".format(**each) for each in self.audit["findings"]]

    def summary(self) -> dict[str, Any]:
        return {
            "ok": not self.problems(),
            "problems": self.problems(),
            "seed": self.seed,
            "seconds": round(self.seconds),
            "faults": len(self.faults),
            "faults_by_kind": dict(sorted(Counter(fault.kind.value for fault in self.faults).items())),
            "faults_by_target": dict(sorted(Counter(fault.target for fault in self.faults).items())),
            "takeovers": {
                kind.value: {
                    "count": len(times),
                    "median_ms": round(1000 * statistics.median(times)),
                    "worst_ms": round(1000 * max(times)),
                }
                for kind, times in sorted(self.takeovers.items())
            },
            **{key: self.total(key) for key in ("moves", "matches_finished", "lost_moves", "errors")},
            "voided_matches": self.audit["voided_matches"],
            "tournaments": len(self.tournaments),
            "seated_twice": sum(each.seated_twice for each in self.tournaments),
            "audit": self.audit,
        }

    def text(self) -> str:
        summary = self.summary()

        def counted(key: str) -> str:
            return ", ".join(f"{name} {count}" for name, count in summary[key].items())

        rows = [
            ("Faults", "{faults} in {seconds} s, seed {seed}".format(**summary)),
            ("  by kind", counted("faults_by_kind")),
            ("  by target", counted("faults_by_target")),
            ("Moves", "{moves:,} acknowledged, {lost_moves} lost, {errors} errors".format(**summary)),
            ("Matches", "{matches_finished:,} finished, {voided_matches} voided".format(**summary)),
            ("Tournaments", "{tournaments} played, {seated_twice} players seated twice".format(**summary)),
            (
                "Audit",
                "{real_matches} real, {settled_matches} settled, {rated_matches} rated".format(**self.audit),
            ),
        ]
        rows += [
            (
                f"Takeover, {kind}",
                "median {median_ms:,} ms, worst {worst_ms:,} ms, of {count}".format(**times),
            )
            for kind, times in summary["takeovers"].items()
        ]
        verdict = [f"FAILED: {problem}" for problem in self.problems()] or ["Nothing was lost."]
        return "\n".join([*(f"{label:<19}{value}" for label, value in rows), *verdict])
