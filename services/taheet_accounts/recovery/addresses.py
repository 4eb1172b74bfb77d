"""A player's e-mail address, which counts only once a link sent to it has been followed."""

from dataclasses import dataclass, replace

from sqlalchemy.exc import IntegrityError

from taheet_accounts.mail import links
from taheet_accounts.mail.letters import Kind, language_of
from taheet_accounts.mail.queue import MailQueue
from taheet_accounts.players import names
from taheet_accounts.players.accounts import Accounts
from taheet_accounts.players.erasure import Erasure
from taheet_accounts.players.receipts import Receipts
from taheet_accounts.refusals import Reason
from taheet_accounts.storage import players
from taheet_accounts.storage.hashes import digest
from taheet_accounts.storage.player import Bearer
from taheet_accounts.storage.schema import MAIL_LINKS
from taheet_accounts.storage.store import Store
from taheet_platform.refusals import Refusal


@dataclass(frozen=True)
class Addresses:
    store: Store
    accounts: Accounts
    receipts: Receipts
    mail: MailQueue
    erasure: Erasure

    async def propose(self, bearer: Bearer, typed: str, password: str, language_tag: str) -> str:
        """It does not look at who else has the address, so it cannot tell."""
        self.mail.check_offered()
        address, language = names.email_address(typed), language_of(language_tag)
        async with self.accounts.proven(bearer, password) as (connection, player):
            player.check_has_password()
            await players.save(connection, replace(player, pending_email=address, language=language))
            await self.mail.verification(connection, player, address, language)
        self.mail.wake()
        return address

    async def verify(self, token: str) -> str:
        token_hash = links.token_hash_of(token)
        call_hash = digest("verify", token_hash)
        await self.erasure.finish_others()
        try:
            if address := await self._verify(token_hash, call_hash):
                return address
        except IntegrityError:
            raise Refusal(Reason.EMAIL_TAKEN) from None
        if (earlier := await self.receipts.find(call_hash)) and earlier.player.email:
            return earlier.player.email
        raise Refusal(Reason.MAIL_LINK_INVALID)

    async def remove(self, bearer: Bearer, password: str) -> None:
        async with self.accounts.proven(bearer, password) as (connection, player):
            await self.mail.warn(connection, Kind.EMAIL_REMOVED, player)
            await players.save(connection, player.with_email(None))
            await connection.execute(MAIL_LINKS.delete().where(MAIL_LINKS.c.player_id == player.player_id))
        self.mail.wake()

    async def _verify(self, token_hash: str, call_hash: str) -> str | None:
        async with self.store.database.read() as connection:
            if (link := await links.find(self.store, connection, Kind.VERIFY, token_hash)) is None:
                return None
        async with self.store.database.write() as connection:
            player = await players.by_id(connection, link.player_id, lock=True)
            if player is None or (player.pending_email, player.password_mark) != (
                link.address,
                link.password_mark,
            ):
                return None
            await self.erasure.ban_hashes.check_address(connection, link.address)
            verified = player.with_email(link.address)
            if verified.email_key != player.email_key:
                await self.mail.warn(connection, Kind.EMAIL_REMOVED, player)
            await players.save(connection, verified)
            await connection.execute(MAIL_LINKS.delete().where(MAIL_LINKS.c.player_id == player.player_id))
            await self.receipts.leave(connection, call_hash, verified, "")
        self.store.notify(player.player_id)
        self.mail.wake()
        return verified.email
