"""One-time recovery codes. With 80 random bits, one can name its account and be stored as a plain hash."""

from dataclasses import dataclass

import sqlalchemy as sa

from taheet_accounts.players.accounts import Accounts
from taheet_accounts.players.player_codes import ALPHABET, as_meant
from taheet_accounts.storage.hashes import digest
from taheet_accounts.storage.player import Bearer
from taheet_accounts.storage.schema import RECOVERY_CODES as CODES
from taheet_accounts.storage.store import Store

CODES_PER_PLAYER = 8


def code_hash_of(typed: str) -> str:
    return digest(as_meant(typed))


@dataclass(frozen=True)
class RecoveryCodes:
    store: Store
    accounts: Accounts

    async def create(self, bearer: Bearer, password: str) -> list[str]:
        codes = [self._new_code() for _ in range(CODES_PER_PLAYER)]
        async with self.accounts.proven(bearer, password) as (connection, player):
            player.check_has_password()
            await connection.execute(CODES.delete().where(CODES.c.player_id == player.player_id))
            rows = [{"code_hash": code_hash_of(code), "player_id": player.player_id} for code in codes]
            await connection.execute(CODES.insert(), rows)
        return codes

    async def left(self, player_id: str) -> int:
        async with self.store.database.read() as connection:
            return (
                await connection.scalar(sa.select(sa.func.count()).where(CODES.c.player_id == player_id)) or 0
            )

    def _new_code(self) -> str:
        return "-".join("".join(self.store.random.choice(ALPHABET) for _ in range(4)) for _ in range(4))
