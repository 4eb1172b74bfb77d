"""Changing a display name, by its player or by an operator, and remembering the last few."""

from dataclasses import replace

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from taheet_accounts.storage import changes, players
from taheet_accounts.storage.player import Player
from taheet_accounts.storage.schema import FORMER_NAMES as FORMER
from taheet_accounts.storage.store import Store

FORMER_NAMES_KEPT = 10


async def rename(store: Store, connection: AsyncConnection, player: Player, name: str) -> Player:
    """Save a player whose row is locked under another name. It announces a fact, so it comes last."""
    own = FORMER.c.player_id == player.player_id
    await connection.execute(
        FORMER.insert().values(
            player_id=player.player_id, display_name=player.display_name, until_ms=store.clock.now_ms()
        )
    )
    kept = sa.select(FORMER.c.number).where(own).order_by(FORMER.c.number.desc()).limit(FORMER_NAMES_KEPT)
    await connection.execute(FORMER.delete().where(own, FORMER.c.number.not_in(kept)))
    player = replace(player, display_name=name)
    await players.save(connection, player)
    await changes.announce_rename(store, connection, player)
    return player


async def former_names(connection: AsyncConnection, player_id: str) -> list[tuple[str, int]]:
    """Each with the time when it was given up, newest first."""
    query = sa.select(FORMER.c.display_name, FORMER.c.until_ms).filter_by(player_id=player_id)
    return [(*row,) for row in await connection.execute(query.order_by(FORMER.c.number.desc()))]
