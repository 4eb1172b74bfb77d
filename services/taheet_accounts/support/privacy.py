"""Export and deletion for a player who may be banned, and so has no access token, and for operators."""

from dataclasses import dataclass
from typing import NamedTuple

import taheet_text as text
from taheet_accounts.players.attempts import Attempts
from taheet_accounts.players.erasure import Erasure
from taheet_accounts.players.receipts import Receipts
from taheet_accounts.players.sessions import Sessions
from taheet_accounts.players.usernames import Usernames
from taheet_accounts.refusals import Reason
from taheet_accounts.storage import players
from taheet_accounts.storage.counts import WindowLimit
from taheet_accounts.storage.hashes import digest
from taheet_accounts.storage.player import Bearer, Player
from taheet_accounts.storage.schema import CALL_COUNTS
from taheet_accounts.storage.store import Store
from taheet_accounts.support.exports import Exports, File
from taheet_platform.refusals import Refusal, invalid

EXPORTS_AN_HOUR = 20


class Proof(NamedTuple):
    refresh_token: str
    username: str
    password: str


@dataclass(frozen=True)
class Privacy:
    store: Store
    sessions: Sessions
    usernames: Usernames
    attempts: Attempts
    receipts: Receipts
    erasure: Erasure
    exports: Exports

    async def export_own(self, proof: Proof, part_token: str) -> File:
        player = await self._owner(proof, with_password=False)
        limit = WindowLimit(self.store, CALL_COUNTS, EXPORTS_AN_HOUR, 3600 * 1000)
        key_hash = digest("export", player.player_id)
        async with self.store.database.write() as connection:
            if wait_ms := await limit.count(connection, key_hash):
                raise Refusal(Reason.TOO_MANY_EXPORTS, retry_after_ms=wait_ms)
        try:
            return await self.exports.file(player.player_id, part_token)
        except Refusal as refusal:
            # Clients retry by themselves, and an outage must not use up the hour.
            if refusal.retryable:
                async with self.store.database.write() as connection:
                    await limit.give_back(connection, key_hash)
            raise

    async def export(self, player_id: str, part_token: str) -> File:
        async with self.store.database.read() as connection:
            await players.existing(connection, player_id)
        return await self.exports.file(player_id, part_token)

    async def erase_own(self, proof: Proof) -> None:
        call_hash = digest("erase", proof.refresh_token, text.username_key(proof.username))
        async with self.store.database.read() as connection:
            done = await self.receipts.left(connection, call_hash)
        # Somebody else may have taken the username since.
        if done and (proof.refresh_token or not await self.usernames.find(proof.username)):
            return
        seen = await self._owner(proof, with_password=True)
        async with self.store.database.write() as connection:
            player = await players.existing(connection, seen.player_id, lock=True)
            if player.deleted:
                return
            if player.password_hash != seen.password_hash:
                raise Refusal(Reason.WRONG_CREDENTIALS)
            await self.receipts.leave(
                connection, call_hash, await self.erasure.delete(connection, player), ""
            )
        self.erasure.committed()

    async def erase(self, player_id: str, action_id: str) -> None:
        async with self.store.database.write() as connection:
            player = await players.existing(connection, player_id, lock=True)
            if player.deleted:
                return
            await self.erasure.delete(connection, player, action_id)
        self.erasure.committed()

    async def _owner(self, proof: Proof, *, with_password: bool) -> Player:
        if proof.refresh_token:
            holder = await self.sessions.holder(proof.refresh_token)
            if with_password:
                bearer = Bearer(holder.player.player_id, holder.player.generation, holder.session_id)
                await self.attempts.check_owner(bearer, holder.player, proof.password)
            return holder.player
        if not proof.username:
            raise invalid("proof", "must have a refresh token, or a username and a password")
        player = await self.usernames.find(proof.username)
        return await self.attempts.check_sign_in(proof.username, player, proof.password)
