"""What a signed-in player does to their own account."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from sqlalchemy.exc import IntegrityError
from sqlalchemy.ext.asyncio import AsyncConnection

import taheet_text as text
from taheet_accounts import metrics
from taheet_accounts.mail.letters import Kind
from taheet_accounts.mail.queue import MailQueue
from taheet_accounts.players import names, renames
from taheet_accounts.players.attempts import Attempts
from taheet_accounts.players.erasure import Erasure
from taheet_accounts.players.passwords import Passwords, check_length
from taheet_accounts.players.receipts import Receipts
from taheet_accounts.players.sessions import Sessions, SignedIn
from taheet_accounts.players.usernames import Usernames
from taheet_accounts.refusals import Reason
from taheet_accounts.storage import name_parts, players, sanctions
from taheet_accounts.storage.hashes import digest
from taheet_accounts.storage.player import Bearer, PasswordHashes, Player
from taheet_accounts.storage.schema import MAIL_LINKS, SANCTIONS
from taheet_accounts.storage.store import Store
from taheet_accounts.words.filter import WordFilter
from taheet_platform.refusals import Common, Refusal


@dataclass(frozen=True)
class Accounts:
    store: Store
    sessions: Sessions
    receipts: Receipts
    usernames: Usernames
    passwords: Passwords
    attempts: Attempts
    mail: MailQueue
    words: WordFilter
    erasure: Erasure

    async def lookup(self, player_ids: list[str]) -> list[Player]:
        async with self.store.database.read() as connection:
            found = await players.by_ids(connection, player_ids)
        return [found[player_id] for player_id in dict.fromkeys(player_ids) if player_id in found]

    @asynccontextmanager
    async def proven(self, bearer: Bearer, password: str) -> AsyncIterator[tuple[AsyncConnection, Player]]:
        """`Store.changing`, for a change that a stolen token alone must not make.

        Hashing is slow, so the password is checked before the transaction, which sees that it still stands.
        """
        seen = await self.store.caller(bearer)
        await self.attempts.check_owner(bearer, seen, password)
        async with self.store.changing(bearer) as (connection, player):
            if player.password_hash != seen.password_hash:
                raise Refusal(Reason.WRONG_CREDENTIALS)
            yield connection, player

    async def register(self, bearer: Bearer, typed_username: str, password: str) -> Player:
        username = names.username(typed_username)
        player = await self.store.caller(bearer)
        if player.username is None:
            self.words.check_name(username, "username")
            check_length(password)
            # Before the hash, so that trying one username after another costs little.
            if any(each.player_id != player.player_id for each in await self.usernames.spelt_like(username)):
                raise Refusal(Reason.USERNAME_TAKEN)
            hashes = await self.passwords.hash(password)
            try:
                async with self.store.changing(bearer) as (connection, player):
                    if player.username is None:
                        player = (await self.usernames.claim(connection, player, username)).with_password(
                            hashes
                        )
                        await players.save(connection, player)
            except IntegrityError:
                raise Refusal(Reason.USERNAME_TAKEN) from None
            if player.password_hash == hashes.typed:
                metrics.ACCOUNT_CHANGES.labels("registered").inc()
                return player
        if text.username_key(player.username or "") != text.username_key(username):
            raise Refusal(Reason.ALREADY_REGISTERED)
        await self.attempts.check_owner(bearer, player, password)  # The same request, after a lost answer.
        return player

    async def rename(self, bearer: Bearer, typed_name: str) -> Player:
        name = names.display_name(typed_name)
        async with self.store.changing(bearer) as (connection, player):
            if player.display_name == name:
                return player
            self.words.check_name(name, "display_name")
            for each in await sanctions.unlifted(connection, player.player_id):
                if each.kind == sanctions.Kind.RENAME:
                    if name_parts.key_of(each.former_name) == name_parts.key_of(name):
                        raise Refusal(Reason.NAME_NOT_ALLOWED, field="display_name")
                    read = SANCTIONS.update().filter_by(number=each.number).values(acknowledged=True)
                    await connection.execute(read)
            player = await renames.rename(self.store, connection, player, name)
        self.store.publish()
        metrics.ACCOUNT_CHANGES.labels("renamed").inc()
        return player

    async def change_password(self, bearer: Bearer, current: str, new: str) -> SignedIn:
        call_hash = digest("change password", *bearer)
        try:
            return await self._change_password(bearer, current, new, call_hash)
        except Refusal as refusal:
            if not _revoked(refusal) or not (earlier := await self.receipts.find(call_hash)):
                raise
        # The revoked token proves nothing by itself, but the new password would sign anyone in.
        await self.attempts.check_owner(bearer, earlier.player, new)
        return await self.receipts.sign_in_again(earlier)

    async def set_password(
        self, connection: AsyncConnection, player: Player, hashes: PasswordHashes
    ) -> Player:
        """Sign out a player whose row is locked, and warn their address. Wake the mail after the commit."""
        await self.mail.warn(connection, Kind.PASSWORD_CHANGED, player)
        await self.attempts.forgive(connection, player)
        await connection.execute(MAIL_LINKS.delete().where(MAIL_LINKS.c.player_id == player.player_id))
        return await self.sessions.end_all(connection, player.with_password(hashes))

    async def sign_out_everywhere(self, bearer: Bearer) -> None:
        call_hash = digest("sign out everywhere", *bearer)
        try:
            async with self.store.changing(bearer) as (connection, player):
                await self.receipts.leave(
                    connection, call_hash, await self.sessions.end_all(connection, player), ""
                )
        except Refusal as refusal:
            if not _revoked(refusal) or not await self.receipts.find(call_hash):
                raise

    async def delete(self, bearer: Bearer, password: str) -> None:
        try:
            async with self.proven(bearer, password) as (connection, player):
                await self.erasure.delete(connection, player)
        except Refusal as refusal:
            if _revoked(refusal) and (await self.lookup([bearer.player_id]))[0].deleted:
                return
            raise
        self.erasure.committed()

    async def _change_password(self, bearer: Bearer, current: str, new: str, call_hash: str) -> SignedIn:
        seen = await self.store.caller(bearer)
        seen.check_has_password()
        await self.attempts.check_owner(bearer, seen, current)
        hashes = await self.passwords.hash(new)
        # Another change of password meanwhile has revoked the token, so the check above still stands.
        async with self.store.changing(bearer) as (connection, player):
            device = (await self.sessions.devices_of(connection, player.player_id)).get(bearer.session_id)
            player = await self.set_password(connection, player, hashes)
            signed_in = await self.sessions.open(
                connection, player, device.name if device else "", bearer.session_id
            )
            await self.receipts.leave(connection, call_hash, player, signed_in.session_id)
        self.mail.wake()
        return signed_in


def _revoked(refusal: Refusal) -> bool:
    return refusal.reason == Common.TOKEN_REVOKED.name
