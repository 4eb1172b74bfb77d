"""The index by which a player is found from any part of their display name.

A part of a name is the beginning of one of its endings. So every ending is stored, and a search is one range
of an ordinary index: its cost depends on the page alone, on both databases, with no extension.
"""

from collections.abc import Iterable

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

import taheet_text as text
from taheet_accounts.storage.player import Player
from taheet_accounts.storage.schema import NAME_PARTS as PARTS
from taheet_accounts.storage.schema import PLAYERS, UNINDEXED
from taheet_accounts.storage.store import Store

BATCH = 100

# Newest first, so that new players are found while an upgrade's backlog is still being worked through.
_UNINDEXED = PLAYERS.select().where(UNINDEXED).order_by(PLAYERS.c.created_at_ms.desc()).limit(BATCH)
_DELETE = PARTS.delete().where(
    PARTS.c.part == sa.bindparam("part"), PARTS.c.player_id == sa.bindparam("player_id")
)
_MARK = (
    PLAYERS.update()
    .where(PLAYERS.c.player_id == sa.bindparam("id"))
    .values(indexed_name=PLAYERS.c.display_name, indexed_key=sa.bindparam("key"))
)


def key_of(name: str) -> str:
    """Without spaces, which people put in different places: عبد الله, عبدالله."""
    return text.key(name).replace(" ", "")


async def catch_up(store: Store) -> bool:
    """Index a batch of new and changed names. Returns whether more may wait."""
    async with store.database.read() as connection:
        if await connection.scalar(_UNINDEXED.limit(1)) is None:
            return False
    async with store.database.write() as connection:
        stale = [
            Player(*row) for row in await connection.execute(_UNINDEXED.with_for_update(skip_locked=True))
        ]
        keys = {player.player_id: key_of(player.display_name) for player in stale}
        await forget(connection, stale)
        if rows := _rows(keys.items()):
            await connection.execute(PARTS.insert(), rows)
        if keys:
            await connection.execute(
                _MARK, [{"id": player_id, "key": key} for player_id, key in keys.items()]
            )
    return len(stale) == BATCH


async def forget(connection: AsyncConnection, locked: list[Player]) -> None:
    if rows := _rows((player.player_id, player.indexed_key) for player in locked):
        await connection.execute(_DELETE, rows)


async def beginning_with(
    connection: AsyncConnection, key: str, after: tuple[str, str] | None, limit: int
) -> list[tuple[str, str]]:
    """Each ending with its player. Names that end in `key` itself come first."""
    position = sa.tuple_(PARTS.c.part, PARTS.c.player_id)
    query = PARTS.select().where(
        position > max(after or (key, ""), (key, "")), PARTS.c.part < f"{key}\U0010ffff"
    )
    return [(*row,) for row in await connection.execute(query.order_by(*PARTS.c).limit(limit))]


def _rows(keys: Iterable[tuple[str, str]]) -> list[dict[str, str]]:
    return [
        {"part": key[start:], "player_id": player_id} for player_id, key in keys for start in range(len(key))
    ]
