"""What the people of one round share."""

from dataclasses import dataclass, field

from taheet_simulator.judges.viewers import ViewerJudge


@dataclass
class Evening:
    judge: ViewerJudge
    #: The faults have stopped, and nobody starts anything new.
    closing: bool = False
    #: Until a Ranked match has been seated since then, which shows that the system still works.
    needs_last_match: bool = True
    #: Rooms that somebody has been sent to, newest last.
    rooms: dict[str, None] = field(default_factory=dict)
    #: Tournaments that took entries when the operator last looked.
    tournaments: list[str] = field(default_factory=list)
