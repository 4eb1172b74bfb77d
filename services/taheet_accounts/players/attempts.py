"""Checking passwords, within the limits on guessing them.

Anyone can use up the attempts at a username, so a signed-in device has attempts of its own.
"""

from sqlalchemy.ext.asyncio import AsyncConnection

import taheet_text as text
from taheet_accounts import metrics
from taheet_accounts.players.passwords import Passwords
from taheet_accounts.refusals import Reason
from taheet_accounts.storage.counts import WindowLimit
from taheet_accounts.storage.hashes import digest
from taheet_accounts.storage.player import Bearer, Player
from taheet_accounts.storage.schema import PASSWORD_ATTEMPTS
from taheet_accounts.storage.store import Store
from taheet_platform.buckets import Buckets
from taheet_platform.refusals import Refusal

# Right passwords cost as much to check as wrong ones, and no limit by address covers a signed-in caller.
CHECKS_PER_SECOND = 0.1
CHECK_BURST = 20


class Attempts:
    def __init__(
        self, store: Store, passwords: Passwords, allowed: int, window_seconds: float, *, limit_rate: bool
    ) -> None:
        self._store = store
        self._passwords = passwords
        self._limit = WindowLimit(store, PASSWORD_ATTEMPTS, allowed, int(window_seconds * 1000))
        self._rate = Buckets(CHECKS_PER_SECOND, CHECK_BURST, clock=store.clock) if limit_rate else None

    async def check_sign_in(self, typed_username: str, player: Player | None, password: str) -> Player:
        """`player` is whoever has the username, so that all its spellings share one count."""
        await self._check(
            digest(player.username_key if player else text.username_key(typed_username)), player, password
        )
        assert player is not None
        return player

    async def check_owner(self, bearer: Bearer, player: Player, password: str) -> None:
        """A player who has no password has nothing to prove."""
        if player.password_hash is not None:
            # No username has a capital letter in its key.
            key_hash = digest("Device", bearer.player_id, bearer.session_id)
            if self._rate:
                self._rate.take(key_hash)
            await self._check(key_hash, player, password)

    async def forgive(self, connection: AsyncConnection, player: Player) -> None:
        await self._limit.clear(connection, digest(player.username_key))

    async def _check(self, key_hash: str, player: Player | None, password: str) -> None:
        # Counted first, so that a burst cannot outrun the count.
        async with self._store.database.write() as connection:
            wait_ms = await self._limit.count(connection, key_hash)
        if wait_ms:
            metrics.PASSWORD_CHECKS.labels("locked").inc()
            raise Refusal(Reason.TOO_MANY_ATTEMPTS, retry_after_ms=wait_ms)
        if not await self._passwords.matches(player, password):
            metrics.PASSWORD_CHECKS.labels("wrong").inc()
            raise Refusal(Reason.WRONG_CREDENTIALS)
        metrics.PASSWORD_CHECKS.labels("right").inc()
        async with self._store.database.write() as connection:
            await self._limit.clear(connection, key_hash)
