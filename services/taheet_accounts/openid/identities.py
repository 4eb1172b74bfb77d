"""Players' accounts at providers. One is known by its issuer and subject, never by an e-mail address."""

from collections.abc import Collection
from dataclasses import asdict, dataclass, replace

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

import taheet_text as text
from taheet_accounts.players.accounts import Accounts
from taheet_accounts.refusals import Reason
from taheet_accounts.storage import players
from taheet_accounts.storage.player import Bearer, Player
from taheet_accounts.storage.schema import IDENTITIES
from taheet_accounts.storage.store import Store
from taheet_platform.refusals import Refusal
from taheet_text.credentials import LONGEST_EMAIL_ADDRESS


@dataclass(frozen=True, slots=True)
class Identity:
    issuer: str
    subject: str
    provider_id: str
    label: str
    linked_at_ms: int


def label_of(email: str) -> str:
    try:
        return text.line(email, LONGEST_EMAIL_ADDRESS, optional=True)
    except text.BadText:
        return ""


@dataclass(frozen=True)
class Identities:
    store: Store
    accounts: Accounts
    #: The issuers that the installation is set up with today.
    issuers: Collection[str]

    async def of(self, player_id: str) -> list[Identity]:
        async with self.store.database.read() as connection:
            return await _of(connection, player_id)

    async def holder(self, connection: AsyncConnection, identity: Identity) -> Player | None:
        """With their row locked."""
        query = sa.select(IDENTITIES.c.player_id).filter_by(issuer=identity.issuer, subject=identity.subject)
        if player_id := await connection.scalar(query):
            player = await players.by_id(connection, player_id, lock=True)
            # It may have been unlinked during the wait for the lock.
            if player and not player.deleted and await connection.scalar(query) == player_id:
                return player
        return None

    async def link(self, connection: AsyncConnection, player: Player, identity: Identity) -> Player:
        """The player's row must be locked."""
        for own in await _of(connection, player.player_id):
            if (own.issuer, own.subject) == (identity.issuer, identity.subject):
                return player
            if own.provider_id == identity.provider_id:
                raise Refusal(Reason.PROVIDER_ALREADY_LINKED)
        insert = self.store.database.insert(IDENTITIES).values(player_id=player.player_id, **asdict(identity))
        if not await connection.scalar(insert.on_conflict_do_nothing().returning(IDENTITIES.c.player_id)):
            raise Refusal(Reason.IDENTITY_TAKEN)
        player = replace(player, linked=True)
        await players.save(connection, player)
        return player

    async def unlink(self, bearer: Bearer, provider_id: str, password: str) -> None:
        async with self.accounts.proven(bearer, password) as (connection, player):
            linked = await _of(connection, player.player_id)
            others = [each for each in linked if each.provider_id != provider_id]
            if others == linked:
                return
            if player.password_hash is None and not any(each.issuer in self.issuers for each in others):
                raise Refusal(Reason.LAST_WAY_IN)
            await connection.execute(
                IDENTITIES.delete().filter_by(player_id=player.player_id, provider_id=provider_id)
            )
            await players.save(connection, replace(player, linked=bool(others)))


async def _of(connection: AsyncConnection, player_id: str) -> list[Identity]:
    rows = await connection.execute(
        IDENTITIES.select().filter_by(player_id=player_id).order_by("provider_id")
    )
    return [Identity(row.issuer, row.subject, row.provider_id, row.label, row.linked_at_ms) for row in rows]
