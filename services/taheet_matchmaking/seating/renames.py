"""Players' new names. A call names its player as their token does, which may be older than a rename."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import sqlalchemy as sa

from taheet_matchmaking.seating.room import Player
from taheet_matchmaking.storage.schema import NEW_NAMES
from taheet_matchmaking.storage.store import Store
from taheet_matchmaking.storage.transaction import Part, Transaction
from taheet_platform.statements import among_keys

# Longer than accounts lets any token live.
KEPT_MS = 3 * 3_600_000

_READ = sa.select(NEW_NAMES.c.player_id, NEW_NAMES.c.name).where(among_keys(NEW_NAMES.c.player_id))


class NewNames(Part):
    def __init__(self, transaction: Transaction) -> None:
        super().__init__(transaction)
        self.known: dict[str, str] = {}

    async def read(self, player_ids: Collection[str]) -> None:
        if player_ids:
            found = await self.transaction.connection.execute(_READ, {"keys": [*player_ids]})
            self.known |= {row.player_id: row.name for row in found}

    def get(self, player_id: str) -> str | None:
        return self.known.get(player_id)

    def current(self, player: Player) -> Player:
        return replace(player, name=self.known.get(player.player_id, player.name))

    async def flush(self) -> None:
        """They are only read here."""


async def store_names(store: Store, names: Mapping[str, tuple[str, int]]) -> None:
    """By player, the name and when it changed. Of two replicas' news, the later change wins."""
    insert = store.database.insert(NEW_NAMES)
    upsert = insert.on_conflict_do_update(
        index_elements=["player_id"],
        set_={"name": insert.excluded.name, "changed_at_ms": insert.excluded.changed_at_ms},
        where=NEW_NAMES.c.changed_at_ms <= insert.excluded.changed_at_ms,
    )
    rows = [
        {"player_id": key, "name": name, "changed_at_ms": at_ms}
        for key, (name, at_ms) in sorted(names.items())
    ]
    if rows:
        async with store.database.write() as connection:
            await connection.execute(upsert, rows)


async def forget_old_names(store: Store) -> None:
    changed_at_ms = NEW_NAMES.c.changed_at_ms
    await store.purge(NEW_NAMES.c.player_id, changed_at_ms < store.clock.now_ms() - KEPT_MS, changed_at_ms)
