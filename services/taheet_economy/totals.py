"""Coins created and held, day by day. A finished day is summed from the ledger once, and kept."""

from typing import NamedTuple

from sqlalchemy import func, select

from taheet_economy.ledger import HOUSE, TREASURY
from taheet_economy.schema import OF_THE_SYSTEM, daily_totals, entries
from taheet_economy.wallet import DAY_MS, day_of
from taheet_platform.database import Database

#: No transaction that began in a day is still open this long after it.
SETTLED_AFTER_MS = 10 * 60 * 1000


class Day(NamedTuple):
    day: int
    created: int = 0
    destroyed: int = 0
    #: What players won from bots, less what they lost to them.
    from_house: int = 0


async def last_days(database: Database, count: int, now_ms: int) -> list[tuple[Day, int]]:
    """Up to today, each with the coins that all players had at its end."""
    async with database.read() as connection:
        days = {row.day: Day(*row) for row in await connection.execute(select(daily_totals))}
        day, change = entries.c.created_at_ms // DAY_MS, entries.c.available_change
        of_treasury = entries.c.account == TREASURY
        sums = (
            func.sum(-change).filter(of_treasury, change < 0),
            func.sum(change).filter(of_treasury, change > 0),
            func.sum(-change).filter(entries.c.account == HOUSE),
        )
        since_ms = (max(days, default=-1) + 1) * DAY_MS
        query = select(day.label("day"), *sums).where(OF_THE_SYSTEM, entries.c.created_at_ms >= since_ms)
        fresh = [
            Day(*(int(each or 0) for each in row)) for row in await connection.execute(query.group_by("day"))
        ]
    if finished := [each._asdict() for each in fresh if each.day < day_of(now_ms - SETTLED_AFTER_MS)]:
        async with database.write() as connection:
            await connection.execute(database.insert(daily_totals).on_conflict_do_nothing(), finished)
    days |= {each.day: each for each in fresh}
    shown = range(day_of(now_ms) - count + 1, day_of(now_ms) + 1)
    held = sum(_gain(each) for each in days.values() if each.day < shown.start)
    return [
        (each, held := held + _gain(each)) for each in (days.get(number, Day(number)) for number in shown)
    ]


def _gain(day: Day) -> int:
    return day.created - day.destroyed + day.from_house
