"""Sending the queue's mail, at least once. Any number of replicas may do so at the same time."""

import asyncio
import logging
from dataclasses import dataclass
from email.headerregistry import Address
from email.message import EmailMessage
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from taheet_accounts import metrics
from taheet_accounts.mail import letters, links
from taheet_accounts.mail.letters import Kind
from taheet_accounts.mail.transports import SEND_SECONDS, NotSent, Transport
from taheet_accounts.storage import players
from taheet_accounts.storage.hashes import digest
from taheet_accounts.storage.player import Player
from taheet_accounts.storage.schema import MAIL_QUEUE as QUEUE
from taheet_accounts.storage.store import Store
from taheet_platform.metrics import unknown_on_failure

log = logging.getLogger(__name__)

LOOK_EVERY_SECONDS = 2
AT_ONCE = 4
# After this long, another replica takes over a mail whose sender has died.
CLAIM_MS = 2 * SEND_SECONDS * 1000
LONGEST_PAUSE_MS = 5 * 60 * 1000
GIVE_UP_MS = 24 * 3600 * 1000


@dataclass(frozen=True)
class MailSender:
    store: Store
    transport: Transport
    sender: Address
    public_url: str

    async def send_due(self) -> bool:
        """Send a few. Returns whether more may be due."""
        now = self.store.clock.now_ms()
        with unknown_on_failure(metrics.MAIL_LAG):
            async with self.store.database.read() as connection:
                oldest = await connection.scalar(sa.select(sa.func.min(QUEUE.c.queued_at_ms)))
        metrics.MAIL_LAG.set(0 if oldest is None else max(0, now - oldest) / 1000)
        if oldest is None:
            return False
        due = (
            sa.select(QUEUE.c.mail_id)
            .where(QUEUE.c.due_at_ms <= now)
            .order_by(QUEUE.c.due_at_ms)
            .limit(AT_ONCE)
        )
        async with self.store.database.write() as connection:
            ids = (await connection.scalars(due.with_for_update(skip_locked=True))).all()
            claim = QUEUE.update().where(QUEUE.c.mail_id.in_(ids)).values(due_at_ms=now + CLAIM_MS)
            claimed = (await connection.execute(claim.returning(QUEUE))).all()
        for failure in await asyncio.gather(*map(self._send, claimed), return_exceptions=True):
            if failure:
                raise failure
        return bool(claimed)

    async def _send(self, mail: Any) -> None:
        kind, token = Kind(mail.kind), ""
        # A mail that was asked for again meanwhile is due again, and stays.
        claimed = (QUEUE.c.mail_id == mail.mail_id) & (QUEUE.c.due_at_ms == mail.due_at_ms)
        async with self.store.database.write() as connection:
            if (found := await _recipient(connection, kind, mail)) is None:
                await connection.execute(QUEUE.delete().where(claimed))
                return
            player, address = found
            if kind in links.LIFETIMES_MS:
                token = await links.make(self.store, connection, kind, player, address)
        link = self.public_url + (links.path_of(kind, token) if token else "/")
        language = mail.language or player.language or "en"
        message = letters.letter(kind, language, username=player.username or "", link=link)
        letters.address(message, self.sender, address, self.store.new_id(), self.store.clock.now_ms())
        outcome = await self._deliver(message, mail, player.player_id)
        async with self.store.database.write() as connection:
            # An erasure may have overtaken the mail.
            if (await players.existing(connection, player.player_id, lock=True)).deleted:
                await self.transport.forget(player.player_id)
            if outcome == "deferred":
                now = self.store.clock.now_ms()
                pause_ms = min(1000 + (now - mail.queued_at_ms) // 2, LONGEST_PAUSE_MS)
                await connection.execute(QUEUE.update().where(claimed).values(due_at_ms=now + pause_ms))
            else:
                await connection.execute(QUEUE.delete().where(claimed))
            if outcome != "sent":
                await links.forget(connection, digest(token))
        metrics.MAIL.labels(kind, outcome).inc()

    async def _deliver(self, message: EmailMessage, mail: Any, player_id: str) -> str:
        try:
            await self.transport.send(message, player_id)
        except NotSent as error:
            hopeless = error.for_good or self.store.clock.now_ms() - mail.queued_at_ms > GIVE_UP_MS
            outcome = "dropped" if hopeless else "deferred"
            log.warning("mail %s", outcome, extra={"kind": mail.kind, "cause": str(error)})
            return outcome
        return "sent"


async def _recipient(connection: AsyncConnection, kind: Kind, mail: Any) -> tuple[Player, str] | None:
    """The player, locked, and the address to write to, unless there is no longer anything to say."""
    owner = await players.by_email(connection, mail.address) if kind is Kind.RESET else mail
    player = await players.by_id(connection, owner.player_id, lock=True) if owner else None
    if player is None or player.deleted:
        return None
    if kind is Kind.RESET:
        # To the address as it was verified, never as a stranger spelt it.
        return (player, player.email) if player.email and player.email_key == mail.address.lower() else None
    if kind is Kind.VERIFY and player.pending_email != mail.address:
        return None
    return player, mail.address
