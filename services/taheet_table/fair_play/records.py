"""What the detector remembers of one player: their play as a whole, and the same with each recent tablemate.

A record has a bounded size however much its player plays.
"""

import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field

from pydantic import TypeAdapter

from taheet_match.kinds import RoomKind
from taheet_match.scoring import Result
from taheet_match.terms import Terms
from taheet_table.fair_play.choices import Choice

MOST_TABLEMATES = 60
#: Each further meeting keeps a tablemate in the record for this many more of the player's matches.
MATCHES_KEPT_PER_MEETING = 30


@dataclass(slots=True)
class Play:
    matches: int = 0
    ranked: int = 0
    stages: int = 0
    stages_lost: int = 0
    #: The stages that it would lose if every seat were as likely to.
    even_losses: float = 0
    #: By the code of a position: how often it came up, and how often the other seat was spared.
    choices: dict[int, tuple[int, int]] = field(default_factory=dict)

    def add(self, terms: Terms, result: Result, seat: int, choices: Iterable[Choice]) -> None:
        self.matches += 1
        self.ranked += terms.kind is RoomKind.RANKED
        self.stages += len(result.stages)
        self.stages_lost += sum(stage.order[-1] == seat for stage in result.stages)
        self.even_losses = round(self.even_losses + len(result.stages) / len(terms.seats), 3)
        for choice in choices:
            chances, spared = self.choices.get(code := choice.position.code, (0, 0))
            self.choices[code] = chances + 1, spared + choice.spared


@dataclass(slots=True)
class Tablemate:
    """One player's side of what two have shared."""

    #: When they first met: how many Ranked matches the player had played, and how many everyone had.
    own_ranked_before: int
    all_ranked_before: int
    #: The player's count of matches when they last met.
    last_met: int = 0
    coins_won: int = 0
    coins_paid: int = 0
    play: Play = field(default_factory=Play)


@dataclass(slots=True)
class Record:
    play: Play = field(default_factory=Play)
    tablemates: dict[str, Tablemate] = field(default_factory=dict)

    def add(self, terms: Terms, result: Result, seat: int, choices: list[Choice], all_ranked: int) -> None:
        """Counts a match. `choices` are this seat's, and `all_ranked` the Ranked matches before it."""
        for other, sitter in enumerate(terms.seats):
            if other == seat or sitter.bot:
                continue
            mate = self.tablemates.setdefault(sitter.player_id, Tablemate(self.play.ranked, all_ranked))
            mate.last_met = self.play.matches
            mate.play.add(terms, result, seat, (choice for choice in choices if choice.other == other))
            mate.coins_won += sum(stage.coins[seat] for stage in result.stages)
            mate.coins_paid += sum(stage.coins[other] for stage in result.stages if stage.order[-1] == seat)
        if (excess := len(self.tablemates) - MOST_TABLEMATES) > 0:
            for player_id in sorted(self.tablemates, key=self._claim)[:excess]:
                del self.tablemates[player_id]
        self.play.add(terms, result, seat, choices)

    def _claim(self, player_id: str) -> tuple[bool, int]:
        mate = self.tablemates[player_id]
        here = mate.last_met == self.play.matches
        return here, mate.last_met + MATCHES_KEPT_PER_MEETING * min(mate.play.matches, 10)

    def pack(self) -> bytes:
        return zlib.compress(_CODEC.dump_json(self))

    @staticmethod
    def unpack(stored: bytes) -> "Record":
        return _CODEC.validate_json(zlib.decompress(stored))


_CODEC = TypeAdapter(Record)
