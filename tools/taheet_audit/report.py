"""What an audit found."""

from dataclasses import asdict, dataclass, field
from enum import StrEnum

LISTED_FOR_EACH_CHECK = 50


class Check(StrEnum):
    ANNOUNCED = "announced"
    LEDGER_SUM = "ledger_sum"
    BALANCE = "balance"
    GRANT = "grant"
    HOLD = "hold"
    SETTLEMENT = "settlement"
    FEE = "fee"
    PRIZE = "prize"
    SEAT = "seat"
    RATING = "rating"
    STATISTICS = "statistics"
    LEADERBOARD = "leaderboard"
    PRACTICE_TRACE = "practice_trace"
    REPLAY = "replay"
    OPERATOR_LOG = "operator_log"
    FRIENDS = "friends"


@dataclass(frozen=True)
class Finding:
    check: Check
    subject: str
    detail: str


@dataclass
class Report:
    grace_seconds: float
    started_at_ms: int
    # The first few of each check, so that one broken store can neither fill memory nor hide other findings.
    findings: list[Finding] = field(default_factory=list)
    finding_counts: dict[Check, int] = field(default_factory=dict)
    in_flight: int = 0
    real_matches: int = 0
    ranked_matches: int = 0
    practice_matches: int = 0
    voided_matches: int = 0
    settled_matches: int = 0
    rated_matches: int = 0
    open_rooms: int = 0
    tournaments: int = 0
    parked_events: int = 0
    operator_actions: int = 0
    #: Results on NATS that were looked for in the table database.
    announced_results: int = 0
    #: The stores that only some checks need, and why each could not be read.
    unread: dict[str, str] = field(default_factory=dict)

    @property
    def ok(self) -> bool:
        return not self.findings

    def find(self, check: Check, subject: str, detail: str) -> None:
        self.finding_counts[check] = self.finding_counts.get(check, 0) + 1
        if self.finding_counts[check] <= LISTED_FOR_EACH_CHECK:
            self.findings.append(Finding(check, subject, detail))

    def unfinished(self, since_ms: int, check: Check, subject: str, detail: str) -> None:
        """Work that the system has yet to do is a finding only once the grace period is over."""
        if self.started_at_ms - since_ms < self.grace_seconds * 1000:
            self.in_flight += 1
        else:
            self.find(check, subject, detail)

    def as_json(self) -> dict[str, object]:
        return {"ok": self.ok, **asdict(self)}
