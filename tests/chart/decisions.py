"""Prints what the search makes of some seeded stages. An argument names the precompiled library to load."""

import json
import random
import sys

from tests.bots.positions import steps

from taheet_bots import hard
from taheet_bots.memory import Memory
from taheet_bots.reviews import review
from taheet_bots.search import precompiled
from taheet_bots.search.position import Position

if sys.argv[1:]:
    precompiled.best_processor = lambda _flags: sys.argv[1]

found = {"moves": [], "hints": [], "doubts": [], "endgames": [], "mistakes": []}
for seats in (2, 3, 4, 7, 13):
    turns = list(steps(seats, seats))
    for number, (_, stage) in enumerate(turns[:50]):
        view = stage.view(stage.turn)
        position = Position(view, Memory.of(view), random.Random(number))
        found["doubts"] += sorted(candidate.doubt for candidate in position.candidates())
        if endgame := position.endgame():
            found["endgames"] += [endgame.outcome(card, 5000) for card in view.legal]
        found["moves"].append(int(hard.choose(view, random.Random(number))))
        if number % 10 == 5:
            found["hints"].append(int(hard.advise(view, random.Random(number))))
    found["mistakes"] += [round(each.loss_chance_played, 1) for each in review(turns[-1][0], 0)]
print(json.dumps(found))
