"""What keeps a banned player's address and outside sign-ins from returning once the account is deleted."""

import hmac

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from taheet_accounts.storage import sanctions
from taheet_accounts.storage.player import Player
from taheet_accounts.storage.schema import BAN_HASH_KEY, BAN_HASHES, IDENTITIES
from taheet_accounts.storage.store import Store


class BanHashes:
    def __init__(self, stored_key: str, secret: str) -> None:
        # Hashes made before the installation had a secret still count.
        self._keys = [key.encode() for key in dict.fromkeys((stored_key + secret, stored_key))]

    @classmethod
    async def open(cls, store: Store, secret: str) -> "BanHashes":
        async with store.database.write() as connection:
            first = store.database.insert(BAN_HASH_KEY).values(id=1, key=store.new_secret())
            await connection.execute(first.on_conflict_do_nothing())
            return cls((await connection.execute(sa.select(BAN_HASH_KEY.c.key))).scalar_one(), secret)

    async def keep(self, connection: AsyncConnection, player: Player) -> None:
        """Before the player's rows are erased."""
        rows = await connection.execute(IDENTITIES.select().filter_by(player_id=player.player_id))
        ways = [_identity(row.issuer, row.subject) for row in rows]
        for way in [*ways, _mailbox(player.email)] if player.email else ways:
            hashed = BAN_HASHES.insert().values(keyed_hash=self._hashes(way)[0], player_id=player.player_id)
            await connection.execute(hashed)

    async def check_address(self, connection: AsyncConnection, address: str) -> None:
        await self._check(connection, _mailbox(address))

    async def check_identity(self, connection: AsyncConnection, issuer: str, subject: str) -> None:
        await self._check(connection, _identity(issuer, subject))

    async def _check(self, connection: AsyncConnection, way: str) -> None:
        query = sa.select(BAN_HASHES.c.player_id).where(BAN_HASHES.c.keyed_hash.in_(self._hashes(way)))
        if player_id := await connection.scalar(query):
            raise await sanctions.ban_refusal(connection, player_id)

    def _hashes(self, way: str) -> list[str]:
        return [hmac.new(key, way.encode(), "sha256").hexdigest() for key in self._keys]


def _identity(issuer: str, subject: str) -> str:
    return f"identity {issuer} {subject}"


def _mailbox(address: str) -> str:
    """A +tag, and at Gmail a dot, makes another address but not another mailbox."""
    local, _, domain = address.lower().rpartition("@")
    local = local.partition("+")[0]
    if domain in ("gmail.com", "googlemail.com"):
        local, domain = local.replace(".", ""), "gmail.com"
    return f"mailbox {local}@{domain}"
