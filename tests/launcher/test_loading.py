"""Commands and services are imported with the collector off, and run with it on."""

import subprocess
import sys

COUNT_COLLECTIONS = """
import gc
from taheet_cli.loading import load

collections = []
gc.collect()
gc.callbacks.append(lambda *_: collections.append(1))
load("taheet_cli.serve")
print(len(collections), gc.isenabled())
"""


def test_an_import_is_not_searched_for_garbage_and_what_follows_is() -> None:
    output = subprocess.check_output([sys.executable, "-c", COUNT_COLLECTIONS], text=True, timeout=120)
    assert output.split() == ["0", "True"]
