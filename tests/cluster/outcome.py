"""What one scenario found."""

from dataclasses import dataclass, field


@dataclass
class Outcome:
    passed: bool = False
    failure: str = ""
    #: Moves that were acknowledged to a player, and then looked for in the record of the match.
    checked_moves: int = 0
    lost_moves: int = 0
    audit_ok: bool = False
    seconds: int = 0
    #: Reported, and never asserted.
    figures: dict[str, object] = field(default_factory=dict)
