"""Answering a call again when its first answer was lost.

Some calls use up the credential that they are made with: an access token, a link, a code. Such a call leaves
a receipt under a hash of what only its caller knows. It is good for ten minutes, and only until the
player's tokens are next revoked or that device is signed out.
"""

from dataclasses import dataclass
from typing import Any

from sqlalchemy.ext.asyncio import AsyncConnection

from taheet_accounts.players.sessions import Sessions, SignedIn
from taheet_accounts.storage.player import Bearer, Player
from taheet_accounts.storage.schema import RECEIPTS
from taheet_accounts.storage.store import Store, admit
from taheet_platform.refusals import Refusal

RETRY_WINDOW_MS = 10 * 60 * 1000


@dataclass(frozen=True)
class Receipts:
    store: Store
    sessions: Sessions

    async def leave(
        self, connection: AsyncConnection, call_hash: str, player: Player, session_id: str
    ) -> None:
        receipt = {
            "player_id": player.player_id,
            "generation": player.generation,
            "session_id": session_id,
            "expires_at_ms": self.store.clock.now_ms() + RETRY_WINDOW_MS,
        }
        insert = self.store.database.insert(RECEIPTS).values(call_hash=call_hash, **receipt)
        await connection.execute(insert.on_conflict_do_update(index_elements=["call_hash"], set_=receipt))

    async def left(self, connection: AsyncConnection, call_hash: str) -> Any:
        """The receipt's row or None, whatever has become of its player."""
        fresh = RECEIPTS.c.expires_at_ms > self.store.clock.now_ms()
        return (
            await connection.execute(RECEIPTS.select().where(RECEIPTS.c.call_hash == call_hash, fresh))
        ).first()

    async def find(self, call_hash: str) -> SignedIn | None:
        """The player and the session that the call left, with no refresh token."""
        async with self.store.database.read() as connection:
            if (row := await self.left(connection, call_hash)) is None:
                return None
            try:
                player = await admit(connection, Bearer(row.player_id, row.generation, row.session_id))
            except Refusal:
                return None
        return SignedIn(player, row.session_id)

    async def sign_in_again(self, earlier: SignedIn) -> SignedIn:
        """The first refresh token stays good too, because its answer may only have been late."""
        bearer = Bearer(earlier.player.player_id, earlier.player.generation, earlier.session_id)
        async with self.store.changing(bearer) as (connection, player):
            device = (await self.sessions.devices_of(connection, player.player_id)).get(bearer.session_id)
            return await self.sessions.open(
                connection, player, device.name if device else "", bearer.session_id
            )
