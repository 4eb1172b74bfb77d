"""The history service's wiring."""

import asyncio
from collections.abc import Awaitable, Callable
from pathlib import Path

from taheet_platform.feeds import follow_accounts
from taheet_platform.harness import Definition
from taheet_platform.service import Service
from taheet_table.history import metrics
from taheet_table.history.account_changes import AccountChanges
from taheet_table.history.scanning import Scanner
from taheet_table.history.serving import serve_history
from taheet_table.history.settings import HistorySettings
from taheet_table.names import Names
from taheet_table.storage import retention
from taheet_table.storage.totals import MatchTotals
from taheet_table.thinking import Thinker

SCAN_SECONDS = 10
COUNT_SECONDS = 10
REMOVE_SECONDS = 30
#: Between two batches of a backlog, so that the workers have the database in between.
BATCH_PAUSE_SECONDS = 0.1


async def wire(service: Service[HistorySettings]) -> None:
    database, clock = service.database, service.clock
    names, thinker = Names(service.peer("accounts")), Thinker(service.settings.bot_processes, clock=clock)
    serve_history(service, names, thinker)
    service.on_drain(thinker.close)
    changes = AccountChanges(database, names)
    follow_accounts(service, changes.remove, changes.restore, changes.rename)

    async def remove_old_matches() -> bool:
        removed = await retention.Retention(database).remove_some(clock.now_ms())
        metrics.MATCHES_REMOVED.inc(removed)
        return removed == retention.BATCH

    _in_batches(service, "scan for collusion", SCAN_SECONDS, Scanner(service).scan_more)
    _in_batches(
        service, "count matches", COUNT_SECONDS, lambda: MatchTotals(database).count_more(clock.now_ms())
    )
    _in_batches(service, "remove old matches", REMOVE_SECONDS, remove_old_matches)


def _in_batches(
    service: Service[HistorySettings], name: str, seconds: float, batch: Callable[[], Awaitable[bool]]
) -> None:
    """`batch` says whether more is waiting."""

    async def work() -> None:
        if await batch():
            await asyncio.sleep(BATCH_PAUSE_SECONDS)
            again.set()

    again = service.every(name, seconds, work)


DEFINITION = Definition(
    "history",
    HistorySettings,
    wire,
    migrations=Path(__file__).parent.with_name("migrations"),
    database_of="table",
)
