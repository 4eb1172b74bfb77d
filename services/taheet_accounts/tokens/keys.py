"""The keys that sign access tokens."""

import asyncio
from typing import Any

import sqlalchemy as sa
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from sqlalchemy.ext.asyncio import AsyncConnection

from taheet_accounts.storage.schema import SIGNING_KEYS as KEYS
from taheet_accounts.storage.store import Store
from taheet_accounts.tokens import encryption
from taheet_accounts.tokens.lifetimes import KEEP_MS

# How long a replica may go on signing with a key that another has replaced.
CACHE_SECONDS = 1.0

_NEWEST = KEYS.select().order_by(KEYS.c.number.desc()).limit(1)
# Changes take turns on the first key's row, which is never deleted.
_TAKE_TURN = KEYS.select().where(KEYS.c.number == 1).with_for_update()


class WrongSecret(Exception):
    """The signing key is encrypted, and this process has no secret that opens it."""


class SigningKeys:
    def __init__(self, store: Store, secret: str, other_secret: str) -> None:
        """Keys are stored under `secret`, or in the clear without one. `other_secret` only opens them."""
        self._store = store
        self._secret = secret
        self._secrets = [each for each in (secret, other_secret) if each]
        self._current: tuple[str, Ed25519PrivateKey] | None = None
        self._stale_at = 0.0

    async def prepare(self) -> None:
        """Make the first key, or store the one in use under today's secret. Raises WrongSecret."""
        async with self._store.database.write() as connection:
            if await connection.scalar(_TAKE_TURN) is None:
                await self._add(connection, 1)
            row = (await connection.execute(_NEWEST)).one()
            private_key, secret = await self._open(row)
            if secret != self._secret:
                stored = await self._stored_form(private_key, row.key_id)
                await connection.execute(KEYS.update().where(KEYS.c.number == row.number).values(stored))
            # Release 0.1.0 retires a key without knowing of this column.
            await connection.execute(
                KEYS.update().where(KEYS.c.number < row.number).values(encrypted_key=None)
            )
        self._current = row.key_id, Ed25519PrivateKey.from_private_bytes(private_key)

    async def rotate(self, *, revoke_old: bool) -> str:
        """Start signing with a new key, and return its id."""
        async with self._store.database.write() as connection:
            await connection.execute(_TAKE_TURN)
            newest = (await connection.execute(_NEWEST)).one().number
            retire = KEYS.update() if revoke_old else KEYS.update().where(KEYS.c.number == newest)
            until = 0 if revoke_old else self._store.clock.now_ms() + KEEP_MS
            await connection.execute(
                retire.values(private_key=None, encrypted_key=None, accepted_until_ms=until)
            )
            key_id, key = await self._add(connection, newest + 1)
        self._current = key_id, key
        return key_id

    async def current(self) -> tuple[str, Ed25519PrivateKey]:
        assert self._current is not None, "prepare comes first"
        if (now := self._store.clock.monotonic()) >= self._stale_at:
            # Set first, so that the rest of a burst signs with the key at hand and leaves the database alone.
            self._stale_at, held = now + CACHE_SECONDS, self._current
            async with self._store.database.read() as connection:
                row = (await connection.execute(_NEWEST)).one()
            if row.key_id != held[0]:
                private_key, _ = await self._open(row)
                if self._current is held:  # Or a rotation has overtaken this reading.
                    self._current = row.key_id, Ed25519PrivateKey.from_private_bytes(private_key)
        return self._current

    async def public(self) -> tuple[dict[str, bytes], list[str]]:
        """The keys whose tokens are accepted, by id, and the ids of the rest."""
        now = self._store.clock.now_ms()
        async with self._store.database.read() as connection:
            query = sa.select(KEYS.c.key_id, KEYS.c.public_key, KEYS.c.accepted_until_ms)
            keys = (await connection.execute(query)).all()
        good = {key_id: key for key_id, key, until_ms in keys if until_ms is None or until_ms > now}
        return good, [key.key_id for key in keys if key.key_id not in good]

    async def _add(self, connection: AsyncConnection, number: int) -> tuple[str, Ed25519PrivateKey]:
        private_key, key_id = self._store.random.randbytes(32), self._store.random.randbytes(8).hex()
        key = Ed25519PrivateKey.from_private_bytes(private_key)
        row = {"number": number, "key_id": key_id, "public_key": key.public_key().public_bytes_raw()}
        insert = self._store.database.insert(KEYS).values(row | await self._stored_form(private_key, key_id))
        await connection.execute(insert.on_conflict_do_nothing())
        return key_id, key

    async def _stored_form(self, private_key: bytes, key_id: str) -> dict[str, bytes | None]:
        if not self._secret:
            return {"private_key": private_key, "encrypted_key": None}
        arguments = private_key, key_id, self._secret, self._store.random
        return {"private_key": None, "encrypted_key": await asyncio.to_thread(encryption.encrypt, *arguments)}

    async def _open(self, row: Any) -> tuple[bytes, str]:
        """The private key, and the secret that it is stored under, which is empty if it is in the clear."""
        if row.encrypted_key is None:
            return row.private_key, ""
        if opened := await asyncio.to_thread(
            encryption.decrypt, row.encrypted_key, row.key_id, self._secrets
        ):
            return opened
        cause = "is not the secret that it was encrypted with" if self._secret else "is not set"
        raise WrongSecret(
            f"signing key {row.key_id} is encrypted, and TAHEET_SIGNING_KEY_SECRET {cause}. "
            "To change or remove the secret, give the old one as TAHEET_SIGNING_KEY_SECRET_ALSO"
        )
