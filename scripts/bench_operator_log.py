"""Times a page of the operators' log under each filter, on a temporary PostgreSQL with 1,000,000 entries.

A few operators make nearly all entries, and one made a tenth of them long ago and left: a planner that
expects an even spread would read the whole log for those. The exit status is 1 if a page takes over 100 ms.
"""

import argparse
import asyncio
import sys
import tempfile
import time
from pathlib import Path
from random import Random

import sqlalchemy as sa

from taheet_accounts.operators.log import ActionLog, Filter
from taheet_accounts.service import DEFINITION
from taheet_accounts.storage.store import Store
from taheet_launcher.postgres import LocalPostgres
from taheet_platform.clock import SYSTEM_CLOCK
from taheet_platform.database import Database
from taheet_platform.ids import new_id
from taheet_platform.migrations import migrate

TARGET_MS = 100
PAGE = 100
# PostgreSQL may change its plan from a statement's sixth run on.
CALLS = 10

FILL = """
    INSERT INTO operator_log (
        number, at_ms, action_id, ends, changes, role, outcome, operator_name, token_id, address,
        service, method, player_id, reason, details, hash
    )
    SELECT n, n * 1000::bigint, md5(n::text), false, n % 7 = 0, 3, '',
        CASE WHEN n < :entries / 10 THEN 'left' ELSE 'operator' || n % 4 END, '', '192.0.2.7',
        'Service', CASE WHEN n < :entries / 10 THEN 'Retired' ELSE 'Call' || n % 25 END,
        CASE WHEN n % 2 = 0 THEN (n % 1000)::text ELSE '' END, 'A reason', '{}', repeat('0', 64)
    FROM generate_series(1, :entries) AS n
"""
FILTERS = {
    "none": Filter(),
    "a busy operator": Filter(operator_name="operator1"),
    "one who has left": Filter(operator_name="left"),
    "their changes": Filter(operator_name="left", changes=True),
    "a player": Filter(player_id="42"),
    "a player and an operator": Filter(player_id="42", operator_name="left"),
    "an old call": Filter(method="Retired"),
    "changes": Filter(changes=True),
    "an old hour": Filter(since_ms=1, until_ms=3_600_000),
}


async def slowest_page_ms(url: str, entries: int) -> float:
    assert DEFINITION.migrations
    database, slowest = Database(url, DEFINITION.name), 0.0
    try:
        await migrate(database, DEFINITION.migrations)
        async with database.write() as connection:
            await connection.execute(sa.text(FILL), {"entries": entries})
            await connection.exec_driver_sql("ANALYZE")
        actions = ActionLog(Store(database, SYSTEM_CLOCK, Random(1), new_id, print, print))
        for name, wanted in FILTERS.items():
            times = []
            for _ in range(CALLS):
                started = time.perf_counter()
                assert await actions.actions(wanted, None, PAGE)
                times.append((time.perf_counter() - started) * 1000)
            print(f"{name:<26}{min(times):7.1f} to {max(times):6.1f} ms")
            slowest = max(slowest, *times)
    finally:
        await database.close()
    return slowest


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entries", type=int, default=1_000_000, help="at least 1,000")
    entries = max(parser.parse_args().entries, 1000)
    with tempfile.TemporaryDirectory() as folder, LocalPostgres(Path(folder) / "postgres") as postgres:
        slowest = asyncio.run(slowest_page_ms(postgres.new_database(), entries))
    print(f"The slowest page of {entries:,} entries took {slowest:.1f} ms (target: at most {TARGET_MS}).")
    return int(slowest > TARGET_MS)


if __name__ == "__main__":
    sys.exit(main())
