"""The database, with what every change to an account needs at hand."""

import zlib
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from random import Random

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from taheet_accounts.storage import players
from taheet_accounts.storage.player import Bearer, Player
from taheet_accounts.storage.schema import EXPIRIES, REVOKED_SESSIONS
from taheet_platform.clock import Clock
from taheet_platform.database import Database
from taheet_platform.refusals import Common, Refusal

# Bounds the rows that one statement of housekeeping holds locked.
BATCH = 500


@dataclass(frozen=True)
class Store:
    database: Database
    clock: Clock
    random: Random
    new_id: Callable[[], str]
    #: Call it after a commit that changes the answer to a player's GetMe.
    notify: Callable[[str], None]
    #: Call it after a commit that announced a fact.
    publish: Callable[[], None]

    def new_secret(self) -> str:
        return self.random.randbytes(32).hex()

    async def caller(self, bearer: Bearer) -> Player:
        async with self.database.read() as connection:
            return await admit(connection, bearer)

    @asynccontextmanager
    async def changing(self, bearer: Bearer) -> AsyncIterator[tuple[AsyncConnection, Player]]:
        """A transaction with the caller's row locked. Their devices are told once it has committed."""
        async with self.database.write() as connection:
            yield connection, await admit(connection, bearer, lock=True)
        self.notify(bearer.player_id)

    async def take_turns(self, connection: AsyncConnection, key: str) -> None:
        """Wait for any other transaction that has named `key`. SQLite runs one at a time anyway."""
        if self.database.is_postgres:
            await connection.execute(sa.select(sa.func.pg_advisory_xact_lock(zlib.crc32(key.encode()))))

    async def forget_expired(self) -> None:
        for column in EXPIRIES:
            await self.forget_until(column, self.clock.now_ms())

    async def forget_until(self, column: sa.Column[int], until_ms: int) -> None:
        (key,) = column.table.primary_key
        oldest = sa.select(key).where(column <= until_ms).order_by(column).limit(BATCH)
        while True:
            async with self.database.write() as connection:
                forget = column.table.delete().where(key.in_(oldest), column <= until_ms)
                if (await connection.execute(forget)).rowcount < BATCH:
                    return


async def admit(connection: AsyncConnection, bearer: Bearer, *, lock: bool = False) -> Player:
    """Gateways learn of a revocation a moment late, and a token must not buy a new one in that moment."""
    player = await players.by_id(connection, bearer.player_id, lock=lock)
    if player is None:
        raise Refusal(Common.TOKEN_INVALID)
    revoked = REVOKED_SESSIONS.select().where(REVOKED_SESSIONS.c.session_id == bearer.session_id)
    if (
        player.deleted
        or player.banned
        or bearer.generation < player.generation
        or await connection.scalar(revoked)
    ):
        raise Refusal(Common.TOKEN_REVOKED)
    return player
