"""What all of a worker's rooms share during one epoch of its lease."""

import asyncio
from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from random import Random
from typing import Any

from taheet_platform.clock import Clock
from taheet_platform.notices import Notices
from taheet_table.live.committer import Committer
from taheet_table.settings import TableSettings
from taheet_table.thinking import Thinker

HURRIED_MOVES_PER_SECOND = 3000


@dataclass(slots=True)
class Context:
    settings: TableSettings
    clock: Clock
    #: For bots' and clocks' choices, which are no secret.
    random: Random
    committer: Committer
    thinker: Thinker
    notices: Notices
    tasks: asyncio.TaskGroup
    #: Called after the commit that ends a match.
    on_result: Callable[[], None]
    _hurried_at_ms: float = 0.0

    def spawn(self, work: Coroutine[Any, Any, None]) -> None:
        try:
            self.tasks.create_task(work)
        except RuntimeError:
            work.close()  # The epoch is ending.

    def next_hurried_move_ms(self) -> int:
        """When a room that is played without pauses may move. They share a pace, which spares the others."""
        self._hurried_at_ms = max(self._hurried_at_ms + 1000 / HURRIED_MOVES_PER_SECOND, self.clock.now_ms())
        return int(self._hurried_at_ms)
