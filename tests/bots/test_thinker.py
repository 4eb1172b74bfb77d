"""The table's thinker, with its real child process."""

import asyncio
import contextlib
import os
import random
import signal
import sys

import psutil
import pytest
from prometheus_client import REGISTRY
from tests.bots.positions import steps

from taheet_bots import Level, choose, clearest, hard
from taheet_bots.reviews import review
from taheet_table.thinking import Thinker, ThinkerBusy

STEPS = list(steps(4, 4))
RECORD = STEPS[-1][0]
VIEW = next(stage.view(stage.turn) for _, stage in STEPS[8:] if len(stage.legal) > 5)
PATIENCE = 200


def fallbacks(cause):
    return REGISTRY.get_sample_value("taheet_bot_fallbacks_total", {"cause": cause})


def thinkers(parent):
    found = []
    for child in parent.children():
        with contextlib.suppress(psutil.NoSuchProcess):
            found += [child] * ("taheet_bots.thinker_child" in child.cmdline())
    return found


def medium_card(seed):
    return choose(Level.MEDIUM, VIEW, random.Random(seed))


def ask_review(thinker):
    return thinker.review(RECORD.hands, RECORD.actions, lounge=False, seat=0)


async def until(condition):
    async with asyncio.timeout(PATIENCE):
        while not condition():
            await asyncio.sleep(0.02)


def is_dead(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture
async def new_thinker():
    hard.warm_up()  # Fills the cache, so that no child has to compile.
    made = []

    def new(*arguments, **options):
        made.append(Thinker(*arguments, **{"move_seconds": PATIENCE, "review_seconds": PATIENCE} | options))
        return made[-1]

    yield new
    for thinker in made:
        await thinker.close()
    assert thinkers(psutil.Process()) == []


async def test_it_starts_on_demand_plays_medium_when_cold_or_full_and_bounds_reviews(new_thinker):
    thinker = new_thinker(max_moves=2, max_reviews=1)
    assert thinkers(psutil.Process()) == []
    cold, full = fallbacks("cold"), fallbacks("full")
    assert await thinker.choose(VIEW, 1) == medium_card(1)
    assert await thinker.warm(PATIENCE)
    assert thinkers(psutil.Process())[0].nice() >= min(19, os.nice(0) + 10)

    cards = await asyncio.gather(*(thinker.choose(VIEW, seed) for seed in range(3)))
    assert cards == [*(hard.choose(VIEW, random.Random(seed)) for seed in range(2)), medium_card(2)]
    assert await thinker.hint(VIEW, 7) == clearest(VIEW, hard.advise(VIEW, random.Random(7)))
    assert (fallbacks("cold"), fallbacks("full")) == (cold + 1, full + 1)

    reviewing = asyncio.create_task(ask_review(thinker))
    await asyncio.sleep(0)
    with pytest.raises(ThinkerBusy, match="full"):
        await ask_review(thinker)
    await thinker.choose(VIEW, 1)
    assert not reviewing.done(), "the move waited behind the review"
    assert await reviewing == review(RECORD, 0)


async def test_with_no_processes_medium_decides_and_reviews_are_refused(new_thinker):
    thinker = new_thinker(0)
    assert await thinker.choose(VIEW, 1) == medium_card(1)
    assert await thinker.hint(VIEW, 1) == clearest(VIEW, medium_card(1))
    with pytest.raises(ThinkerBusy):
        await ask_review(thinker)


@pytest.mark.slow
@pytest.mark.parametrize("harm", [signal.SIGSTOP, signal.SIGKILL], ids=["frozen", "killed"])
async def test_a_lost_child_costs_no_move_and_is_replaced(new_thinker, harm):
    thinker = new_thinker(move_seconds=0.3, restart_seconds=0.05, hung_seconds=0)
    assert await thinker.warm(PATIENCE)
    (child,), late = thinkers(psutil.Process()), fallbacks("late")
    child.send_signal(harm)
    assert await thinker.choose(VIEW, 1) == medium_card(1)
    assert fallbacks("late") == late + 1
    await until(lambda: thinker.wake() or is_dead(child))
    async with asyncio.timeout(PATIENCE):
        while not (await thinker.warm(0.2) and thinkers(psutil.Process())):
            await asyncio.sleep(0.02)
    assert thinkers(psutil.Process()) != [child]


PARENT = """
import asyncio, sys, uvloop
from taheet_table.thinking import Thinker

async def main():
    print(await Thinker().warm(float(sys.argv[1])), flush=True)
    await asyncio.sleep(300)

uvloop.run(main())
"""


async def kill_parent_after(seconds, **settings):
    """Whether the child was ready by then. It must not outlive the parent."""
    parent = await asyncio.create_subprocess_exec(
        sys.executable, "-c", PARENT, str(seconds), stdout=asyncio.subprocess.PIPE, env=os.environ | settings
    )
    try:
        ready = await parent.stdout.readline()
        await until(lambda: thinkers(psutil.Process(parent.pid)))
        (child,) = thinkers(psutil.Process(parent.pid))
    finally:
        parent.kill()
    await until(lambda: is_dead(child))
    await parent.wait()
    return ready == b"True\n"


async def test_the_child_dies_with_a_parent_that_is_killed_while_it_starts():
    assert not await kill_parent_after(0.01)


@pytest.mark.slow
@pytest.mark.long
async def test_the_child_works_with_nowhere_to_cache_and_dies_with_its_parent(tmp_path):
    # Nothing can be made beneath a file, even by root.
    (tmp_path / "file").touch()
    assert await kill_parent_after(PATIENCE, XDG_CACHE_HOME=str(tmp_path / "file" / "cache"))
