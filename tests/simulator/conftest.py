import multiprocessing
from concurrent.futures import ProcessPoolExecutor

import pytest

from taheet_cli.loading import load
from taheet_simulator.run import simulate


@pytest.fixture(scope="session")
def run():
    """Plays a plan as `taheet simulate` does, with string hashes fixed, so that its seed repeats it."""
    with ProcessPoolExecutor(
        1, multiprocessing.get_context("spawn"), initializer=load, initargs=(simulate.__module__,)
    ) as pool:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("PYTHONHASHSEED", "0")
            pool.submit(int).result()
        yield lambda plan: pool.submit(simulate, plan).result()
