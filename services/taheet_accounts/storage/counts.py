"""Limits that are kept in the database, so that they hold across replicas and restarts."""

from dataclasses import dataclass

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from taheet_accounts.storage.store import Store


@dataclass(frozen=True)
class WindowLimit:
    """Allows each key so many in a window, which starts at the first."""

    store: Store
    #: Its columns are the key, the count and the window's end.
    table: sa.Table
    allowed: int
    window_ms: int

    async def count(self, connection: AsyncConnection, key_hash: str) -> int:
        """Count one. Returns 0 if it is allowed, or else the milliseconds until one will be."""
        key, count, resets_at = self.table.columns
        now = self.store.clock.now_ms()
        lapsed, end = resets_at <= now, sa.literal(now + self.window_ms, sa.BigInteger)
        first = self.store.database.insert(self.table).values({key: key_hash, count: 1, resets_at: end})
        upsert = first.on_conflict_do_update(
            index_elements=[key],
            set_={
                count: sa.case((lapsed, 1), else_=count + 1),
                resets_at: sa.case((lapsed, end), else_=resets_at),
            },
        )
        counted, ends_at = (await connection.execute(upsert.returning(count, resets_at))).one()
        return int(ends_at - now) if counted > self.allowed else 0

    async def give_back(self, connection: AsyncConnection, key_hash: str) -> None:
        key, count, _ = self.table.columns
        await connection.execute(
            self.table.update().where(key == key_hash, count > 0).values({count: count - 1})
        )

    async def clear(self, connection: AsyncConnection, key_hash: str) -> None:
        await connection.execute(self.table.delete().where(self.table.columns[0] == key_hash))
