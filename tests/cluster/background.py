"""An event loop on a thread of its own, where players go on while a scenario works on the cluster."""

import asyncio
import functools
import threading
from collections.abc import Coroutine
from concurrent.futures import Future
from typing import Any, TypeVar

from tests.cluster.commands import Failure
from tests.cluster.waiting import PATIENCE_SECONDS

Result = TypeVar("Result")


@functools.cache
def _loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="players", daemon=True).start()
    return loop


def begin(work: Coroutine[Any, Any, Result]) -> Future[Result]:
    return asyncio.run_coroutine_threadsafe(work, _loop())


def complete(work: Coroutine[Any, Any, Result]) -> Result:
    try:
        return begin(asyncio.wait_for(work, PATIENCE_SECONDS)).result()
    except TimeoutError:
        raise Failure(f"the players had not finished after {PATIENCE_SECONDS} s") from None
