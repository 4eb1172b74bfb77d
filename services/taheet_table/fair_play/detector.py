"""Counting a match into its players' records, and saying which of their pairs are to be flagged."""

from collections.abc import Sequence, Set
from dataclasses import dataclass, field
from itertools import combinations

from taheet_match.kinds import RoomKind
from taheet_match.scoring import Result
from taheet_match.terms import Terms
from taheet_proto.game.v1 import game_pb2
from taheet_proto.table.v1.fair_play_pb2 import Evidence
from taheet_table.fair_play.choices import Choice
from taheet_table.fair_play.evidence import Case, Side
from taheet_table.fair_play.records import Record

#: Two players' ids, the lower first.
Pair = tuple[str, str]

FEWEST_SHARED = 5
#: A pair that has had this many matches and no flag starts afresh, so that an honest past hides nothing.
MOST_SHARED = 100
#: A case of this weight raises a flag.
THRESHOLD = 4.5


def is_examined(result: game_pb2.MatchResult) -> bool:
    """Whether two people could have gained by colluding in this match."""
    return (
        result.outcome == game_pb2.OUTCOME_FINISHED
        and not result.load_test
        and (result.kind == game_pb2.ROOM_KIND_RANKED or result.stake > 0)
        and sum(bool(seat.player_id) for seat in result.seats) > 1
    )


@dataclass
class Detector:
    records: dict[str, Record] = field(default_factory=dict)
    #: How many Ranked matches it has seen.
    ranked: int = 0
    open_flags: set[Pair] = field(default_factory=set)
    confirmed: Set[Pair] = frozenset()

    def observe(self, terms: Terms, result: Result, choices: Sequence[Choice]) -> dict[Pair, Evidence]:
        """Gives the evidence against each pair at this table whose flag is open, or is raised now."""
        for seat, sitter in enumerate(terms.seats):
            if sitter.bot is None:
                own = [choice for choice in choices if choice.seat == seat]
                self.records.setdefault(sitter.player_id, Record()).add(terms, result, seat, own, self.ranked)
        self.ranked += terms.kind is RoomKind.RANKED
        pairs = (pair for pair in combinations(sorted(terms.people), 2) if pair not in self.confirmed)
        return {pair: evidence for pair in pairs if (evidence := self._judge(pair)) is not None}

    def _judge(self, pair: Pair) -> Evidence | None:
        both_ways = (pair, pair[::-1])
        sides = [
            Side(one, self.records[one], self.records[one].tablemates[other]) for one, other in both_ways
        ]
        shared = max(side.shared.play.matches for side in sides)
        if shared < FEWEST_SHARED:
            return None
        case = Case(sides, self.ranked)
        if case.weight >= THRESHOLD:
            self.open_flags.add(pair)
        if pair in self.open_flags:
            return case.message()
        if shared >= MOST_SHARED:
            for one, other in both_ways:
                del self.records[one].tablemates[other]
        return None
