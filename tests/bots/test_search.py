import functools
import itertools
import random
from collections import Counter

import numpy as np
import pytest
from tests.bots.positions import steps

from taheet_bots import Level, choose
from taheet_bots.memory import Memory
from taheet_bots.search import precompiled, world
from taheet_bots.search.deals import first_deal, next_deal
from taheet_bots.search.endgame import LOST, UNKNOWN, WON, Endgame
from taheet_bots.search.jit import uncached
from taheet_rules import DECK, Hand, Play, Stage, deal, highest

play = world.play


@uncached
def compiled_play(position, card):
    play(position, card)


@uncached
def compiled_deal(known, hidden, dice, dealt):
    next_deal(known, hidden, dice, dealt)


def hands_in(position, seats):
    return position[world.HAND : world.HAND + seats].tolist()


def dealt_hands(view, count):
    memory = Memory.of(view)
    known, hidden, dice = world.world_of(view, memory), first_deal(view, memory), np.array([1])
    dealt = known.copy()
    for _ in range(count):
        compiled_deal(known, hidden, dice, dealt)
        yield hands_in(dealt, len(view.counts))


@pytest.mark.parametrize("seats", [2, 3, 4, 7, 13])
def test_the_compiled_rules_agree_with_the_library(seats):
    for seed in range(10):
        rng = random.Random(seed)
        stage = Stage.start(deal(rng.randbytes(32), seats))
        view = stage.view(stage.turn)
        position = world.world_of(view, Memory.of(view))
        position[world.HAND : world.HAND + seats] = [hand.bits for hand in stage.hands]
        while not stage.over:
            assert (position[world.TURN], position[world.LOSER]) == (stage.turn, -1), f"seed {seed}"
            card = rng.choice(list(stage.legal))
            compiled_play(position, int(card))
            stage, _ = stage.apply(Play(stage.turn, card))
            assert hands_in(position, seats) == [hand.bits for hand in stage.hands], f"seed {seed}"
        assert position[world.LOSER] == stage.loser, f"seed {seed}"


@pytest.mark.parametrize("seats", [3, 4, 8, 13])
def test_every_imagined_deal_fits_what_the_seat_knows(seats):
    for _, stage in itertools.islice(steps(seats, seats, gifts=True), 0, None, 3):
        view = stage.view(stage.turn)
        memory = Memory.of(view)
        for hands in dealt_hands(view, 5):
            assert tuple(hand.bit_count() for hand in hands) == view.counts
            assert sum(hands) == sum(hand.bits for hand in stage.hands)
            for hand, sure, possible in zip(hands, memory.holds, memory.may_hold, strict=True):
                assert not sure & ~hand and not hand & ~possible


def test_before_anyone_has_played_an_unseen_card_is_as_likely_in_each_hand():
    _, stage = next(steps(1, 4))
    card = next(iter(stage.hands[(stage.turn + 1) % 4]))
    deals = dealt_hands(stage.view(stage.turn), 3000)
    holders = Counter(seat for hands in deals for seat, hand in enumerate(hands) if hand >> card & 1)
    assert len(holders) == 3 and all(880 < count < 1120 for count in holders.values())


def loser_with_best_play(stage):
    return _loser(stage._replace(history=(), plays=1))


@functools.cache
def _loser(stage):
    if stage.over:
        return stage.loser
    losers = (loser_with_best_play(stage.apply(Play(stage.turn, card))[0]) for card in stage.legal)
    return 1 - stage.turn if any(loser != stage.turn for loser in losers) else stage.turn


def test_the_endgame_solver_agrees_with_trying_every_line_under_the_rules():
    outcomes = Counter()
    for seed in range(150):
        rng = random.Random(seed)
        cards, split = rng.sample(DECK[: rng.choice((26, 39, 52))], 8), rng.randint(1, 7)
        stage = Stage((Hand.of(cards[:split]), Hand.of(cards[split:])), turn=0, plays=1)
        if seed % 2:
            stage, _ = stage.apply(Play(0, cards[0]))
        me, led = stage.turn, highest(stage.table).card if stage.table else -1
        endgame = Endgame(stage.hands[me].bits, stage.hands[1 - me].bits, led)
        for card in stage.legal:
            expected = LOST if loser_with_best_play(stage.apply(Play(me, card))[0]) == me else WON
            assert endgame.outcome(card, 10**6) == expected, f"seed {seed}"
            outcomes[expected] += 1
    assert min(outcomes[WON], outcomes[LOST]) > 50


def test_the_solver_gives_up_at_its_budget():
    mover, other = deal(bytes(32), 2)
    assert Endgame(mover.bits, other.bits, -1).outcome(next(iter(mover)), 10) == UNKNOWN


def test_hard_never_lets_a_won_ending_slip():
    chances_to_slip = 0
    for seed in range(30):
        for _, stage in steps(seed, 2):
            if sum(map(len, stage.hands)) <= 8:
                me = stage.turn
                wins = [c for c in stage.legal if loser_with_best_play(stage.apply(Play(me, c))[0]) != me]
                if 0 < len(wins) < len(stage.legal):
                    assert choose(Level.HARD, stage.view(me), random.Random(0)) in wins, f"seed {seed}"
                    chances_to_slip += 1
    assert chances_to_slip > 10


def test_an_older_processor_gets_the_library_that_it_can_run():
    newest, *_ = precompiled.PROCESSORS
    assert precompiled.best_processor(precompiled.PROCESSORS[newest]) == newest
    assert precompiled.best_processor({"sse4_2", "avx"}) == list(precompiled.PROCESSORS)[-1]


def test_a_precompiled_kernel_is_not_found_for_arrays_of_another_layout():
    rows = np.zeros((4, 4), np.int64)
    layouts = [rows, rows.T, rows[0], rows.astype(np.int32), rows.astype(np.float32), 0]
    assert len({precompiled.symbol("weigh", (each,)) for each in layouts}) == len(layouts)
