"""Setting a new password without the old one, by a mailed link or a recovery code."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from taheet_accounts import metrics
from taheet_accounts.mail import links
from taheet_accounts.mail.letters import Kind, language_of
from taheet_accounts.mail.queue import MailQueue
from taheet_accounts.players import names
from taheet_accounts.players.accounts import Accounts
from taheet_accounts.players.passwords import Passwords
from taheet_accounts.players.receipts import Receipts
from taheet_accounts.players.sessions import Sessions, SignedIn
from taheet_accounts.recovery.codes import code_hash_of
from taheet_accounts.refusals import Reason
from taheet_accounts.storage import players, sanctions
from taheet_accounts.storage.hashes import digest
from taheet_accounts.storage.player import Player
from taheet_accounts.storage.schema import RECOVERY_CODES
from taheet_accounts.storage.store import Store
from taheet_platform.refusals import Refusal


class NewPassword(NamedTuple):
    password: str
    request_id: str
    device_name: str


@dataclass(frozen=True)
class Resets:
    store: Store
    accounts: Accounts
    sessions: Sessions
    receipts: Receipts
    passwords: Passwords
    mail: MailQueue

    async def request_link(self, typed_address: str, language_tag: str) -> None:
        self.mail.check_offered()
        address = names.email_address(typed_address)
        async with self.store.database.write() as connection:
            await self.mail.reset(connection, address, language_tag and language_of(language_tag))
        self.mail.wake()

    async def check_link(self, token: str) -> Player:
        async with self.store.database.read() as connection:
            player = await self._link_holder(links.token_hash_of(token), connection)
            if player is None:
                raise Refusal(Reason.MAIL_LINK_INVALID)
            await sanctions.check_not_banned(connection, player)
        return player

    async def by_link(self, token: str, new: NewPassword) -> SignedIn:
        token_hash = links.token_hash_of(token)
        return await self._reset(
            token_hash, partial(self._link_holder, token_hash), new, Reason.MAIL_LINK_INVALID
        )

    async def by_code(self, code: str, new: NewPassword) -> SignedIn:
        code_hash = code_hash_of(code)
        return await self._reset(
            code_hash, partial(_code_holder, code_hash), new, Reason.RECOVERY_CODE_INVALID
        )

    async def _reset(
        self,
        secret_hash: str,
        holder: Callable[[AsyncConnection], Awaitable[Player | None]],
        new: NewPassword,
        otherwise: Reason,
    ) -> SignedIn:
        call_hash = digest("reset", secret_hash, new.request_id)
        async with self.store.database.read() as connection:
            seen = await holder(connection)
        if seen is not None:
            hashes = await self.passwords.hash(new.password)
            async with self.store.database.write() as connection:
                await players.by_id(connection, seen.player_id, lock=True)
                signed_in = None
                if player := await holder(connection):
                    await sanctions.check_not_banned(connection, player)
                    # A code is used up here, and every link by the new password.
                    await connection.execute(
                        RECOVERY_CODES.delete().where(RECOVERY_CODES.c.code_hash == secret_hash)
                    )
                    player = await self.accounts.set_password(connection, player, hashes)
                    signed_in = await self.sessions.open(connection, player, new.device_name)
                    if new.request_id:
                        await self.receipts.leave(connection, call_hash, player, signed_in.session_id)
            if signed_in:
                self.store.notify(seen.player_id)
                self.mail.wake()
                metrics.ACCOUNT_CHANGES.labels("recovered").inc()
                return signed_in
        earlier = await self.receipts.find(call_hash)
        if earlier is None or not await self.passwords.matches(earlier.player, new.password):
            raise Refusal(otherwise)
        return await self.receipts.sign_in_again(earlier)

    async def _link_holder(self, token_hash: str, connection: AsyncConnection) -> Player | None:
        link = await links.find(self.store, connection, Kind.RESET, token_hash)
        player = await players.by_id(connection, link.player_id) if link else None
        return (
            player
            if player and (player.email, player.password_mark) == (link.address, link.password_mark)
            else None
        )


async def _code_holder(code_hash: str, connection: AsyncConnection) -> Player | None:
    owner = sa.select(RECOVERY_CODES.c.player_id).where(RECOVERY_CODES.c.code_hash == code_hash)
    player = await players.by_id(connection, await connection.scalar(owner) or "")
    return player if player and not player.deleted else None
