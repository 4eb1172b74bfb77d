"""One population's matches, read by the detector that history runs."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations
from random import Random

from taheet_match.match import Match
from taheet_table.fair_play.choices import choices_in
from taheet_table.fair_play.detector import Detector, Pair
from taheet_table.fair_play.simulation.population import Partners, matches


@dataclass
class Trial:
    population: list[Partners] = field(default_factory=list)
    #: How many matches each flagged pair had shared by then.
    flagged: dict[Pair, int] = field(default_factory=dict)
    #: Every pair that sat at one table, planted or not.
    met: Counter[Pair] = field(default_factory=Counter)
    matches: int = 0

    def run(self, rng: Random, population: Sequence[Partners]) -> "Trial":
        """Adds a population of its own, with a detector of its own."""
        self.population += population
        detector = Detector()
        for terms, lines in matches(rng, population):
            match = Match.open(terms)
            choices = [choice for found in choices_in(match, lines) for choice in found]
            assert match.result is not None
            self.matches += 1
            self.met.update(combinations(sorted(terms.people), 2))
            for pair in detector.observe(terms, match.result, choices):
                self.flagged.setdefault(pair, self.met[pair])
        return self
