"""Leaving nothing of a deleted account but its id, and the bare facts of what operators did to it."""

from dataclasses import dataclass

from sqlalchemy.ext.asyncio import AsyncConnection

from taheet_accounts import metrics
from taheet_accounts.mail import queue
from taheet_accounts.mail.transports import Transport
from taheet_accounts.players.attempts import Attempts
from taheet_accounts.players.ban_hashes import BanHashes
from taheet_accounts.storage import changes, name_parts, players
from taheet_accounts.storage.player import Player
from taheet_accounts.storage.schema import (
    AVOIDANCES,
    BAN_RECORDS,
    OWNED,
    PLAYERS,
    REPORTS,
    SANCTIONS,
    UNERASED,
)
from taheet_accounts.storage.store import Store

BATCH = 20

_UNERASED = PLAYERS.select().where(UNERASED).order_by(PLAYERS.c.player_id).limit(BATCH)


@dataclass(frozen=True)
class Erasure:
    store: Store
    attempts: Attempts
    ban_hashes: BanHashes
    mail: Transport | None

    async def delete(
        self, connection: AsyncConnection, player: Player, action_id: str | None = None
    ) -> Player:
        """Delete a player whose row is locked. Call `committed` afterwards."""
        player = await self._erase(connection, player.revoked(self.store.clock.now_ms()), action_id)
        await changes.announce_standing(self.store, connection, player)
        return player

    def committed(self) -> None:
        self.store.publish()
        metrics.ACCOUNT_CHANGES.labels("deleted").inc()

    async def finish_others(self) -> None:
        """Release 0.1.0 deletes an account without knowing of most that is stored about it."""
        while True:
            async with self.store.database.read() as connection:
                if await connection.scalar(_UNERASED) is None:
                    return
            async with self.store.database.write() as connection:
                for row in (await connection.execute(_UNERASED.with_for_update())).all():
                    await self._erase(connection, Player(*row), None)

    async def _erase(self, connection: AsyncConnection, player: Player, action_id: str | None) -> Player:
        player_id = player.player_id
        if player.banned:
            await self.ban_hashes.keep(connection, player)
        await self.attempts.forgive(connection, player)
        await name_parts.forget(connection, [player])
        for statement in (
            *(table.delete().filter_by(player_id=player_id) for table in OWNED),
            AVOIDANCES.delete().filter_by(other_id=player_id),
            REPORTS.update().filter_by(reporter_id=player_id).values(comment="", claimed_text=""),
            SANCTIONS.update().filter_by(player_id=player_id).values(reason="", former_name=""),
            BAN_RECORDS.update().filter_by(player_id=player_id).values(reason=""),
        ):
            await connection.execute(statement)
        for address in filter(None, (player.email, player.pending_email)):
            await queue.withdraw_reset(connection, address)
        # Before the commit, because nothing would try it again after one.
        if self.mail:
            await self.mail.forget(player_id)
        await players.save(connection, player.tombstone(action_id))
        return player.tombstone(action_id)
