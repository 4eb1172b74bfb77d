"""Named numbers that history's replicas share: how far a duty has come, and totals. Each starts at 0."""

from sqlalchemy.ext.asyncio import AsyncConnection

from taheet_platform.database import Database
from taheet_table.storage.schema import COUNTERS


class Overtaken(Exception):
    """A counter has moved since it was read, so the work that rests on it must be dropped."""


async def read(connection: AsyncConnection, *names: str) -> list[int]:
    rows = await connection.execute(COUNTERS.select().where(COUNTERS.c.name.in_(names)))
    found = {row.name: row.value for row in rows}
    return [found.get(name, 0) for name in names]


async def add(database: Database, connection: AsyncConnection, name: str, amount: int) -> int:
    """Gives the sum, and holds the counter's lock until the transaction ends."""
    adding = database.insert(COUNTERS).values(name=name, value=amount)
    adding = adding.on_conflict_do_update(index_elements=["name"], set_={"value": COUNTERS.c.value + amount})
    return int((await connection.execute(adding.returning(COUNTERS.c.value))).scalar_one())


async def move(database: Database, connection: AsyncConnection, name: str, was: int, to: int) -> None:
    """Raises Overtaken, which undoes the transaction, unless the counter was still at `was`."""
    if await add(database, connection, name, to - was) != to:
        raise Overtaken
