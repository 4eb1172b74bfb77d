"""Leaving nothing of a deleted account but its id."""

from sqlalchemy.ext.asyncio import AsyncConnection

from taheet_accounts.mail import queue
from taheet_accounts.storage import players
from taheet_accounts.storage.player import Player
from taheet_accounts.storage.schema import OWNED, PLAYERS, UNERASED
from taheet_accounts.storage.store import Store

BATCH = 20

_UNERASED = PLAYERS.select().where(UNERASED).order_by(PLAYERS.c.player_id).limit(BATCH)


async def erase(connection: AsyncConnection, player: Player) -> Player:
    """The player's row must be locked."""
    for table in OWNED:
        await connection.execute(table.delete().where(table.c.player_id == player.player_id))
    if player.email:
        await queue.withdraw_reset(connection, player.email)
    await players.save(connection, player.tombstone())
    return player.tombstone()


async def finish_erasures(store: Store) -> None:
    """Release 0.1.0 deletes an account without knowing of its address, codes and identities."""
    while True:
        async with store.database.read() as connection:
            if await connection.scalar(_UNERASED) is None:
                return
        async with store.database.write() as connection:
            for row in (await connection.execute(_UNERASED.with_for_update())).all():
                await erase(connection, Player(*row))
