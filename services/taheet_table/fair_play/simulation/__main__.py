"""Prints what the detector finds in simulated populations, one for each seed."""

import argparse
from collections.abc import Sequence
from random import Random
from statistics import median

from taheet_bots.arena.score import wilson
from taheet_table.fair_play.simulation.players import Style
from taheet_table.fair_play.simulation.population import STRENGTHS, Partners, pairs
from taheet_table.fair_play.simulation.trial import Trial


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=[8, 9], help="1 to 7 were seen in tuning")
    parser.add_argument("--colluding", type=int, default=60, help="pairs for each seed")
    parser.add_argument("--honest", type=int, default=150, help="pairs of friends for each seed")
    options = parser.parse_args()
    trial = Trial()
    for seed in options.seeds:
        rng = Random(seed)
        trial.run(rng, pairs(rng, options.colluding, options.honest))
    _report(trial)


def _report(trial: Trial) -> None:
    def flagged(group: Sequence[Partners]) -> int:
        return sum(each.ids in trial.flagged for each in group)

    colluding = [each for each in trial.population if each.style]
    print(f"Simulated: {2 * len(trial.population)} players, {trial.matches} matches. Pairs flagged:")
    print(f"{'strength':10}", *(f"{strength:>7}" for strength in STRENGTHS))
    for style in Style:
        cells = [[each for each in colluding if (each.style, each.strength) == (style, s)] for s in STRENGTHS]
        print(f"{style:10}", *(f"{f'{flagged(cell)}/{len(cell)}':>7}" for cell in cells))
    friends = [each for each in trial.population if not each.style]
    strangers = trial.met.keys() - {each.ids for each in trial.population}
    for name, count, of in (
        ("colluders", flagged(colluding), len(colluding)),
        ("friends", flagged(friends), len(friends)),
        ("strangers", len(strangers & trial.flagged.keys()), len(strangers)),
    ):
        if of:
            low, high = wilson(count, of)
            print(f"{name:10} {count} of {of}: {count / of:.1%} ({low:.1%} to {high:.1%})")
    if waits := [trial.flagged[each.ids] for each in colluding if each.ids in trial.flagged]:
        print(f"Colluders were flagged after a median of {median(waits):g} shared matches.")


if __name__ == "__main__":
    main()
