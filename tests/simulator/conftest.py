import multiprocessing
from concurrent.futures import ProcessPoolExecutor

import pytest

from taheet_cli.loading import load
from taheet_simulator.run import simulate


@pytest.fixture(scope="session")
def pool():
    """A process whose string hashes are fixed, as those of `taheet simulate` are, so that a seed repeats."""
    with ProcessPoolExecutor(
        1, multiprocessing.get_context("spawn"), initializer=load, initargs=(simulate.__module__,)
    ) as pool:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("PYTHONHASHSEED", "0")
            pool.submit(int).result()
        yield pool


@pytest.fixture
def run(pool):
    return lambda plan: pool.submit(simulate, plan).result()
