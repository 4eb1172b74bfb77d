"""Waiting for an outcome. The limits only end a run that is stuck: no scenario asserts a time."""

import time
from collections.abc import Callable
from typing import TypeVar

from tests.cluster.commands import Failure

Outcome = TypeVar("Outcome")

PATIENCE_SECONDS = 1200


def until(look: Callable[[], Outcome | None], what: str, seconds: float = PATIENCE_SECONDS) -> Outcome:
    """The first true thing that `look` returns."""
    give_up_at = time.monotonic() + seconds
    while not (outcome := look()):
        if time.monotonic() > give_up_at:
            raise Failure(f"waited {seconds:.0f} s for {what}")
        time.sleep(3)
    return outcome
