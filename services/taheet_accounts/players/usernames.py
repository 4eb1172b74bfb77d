"""Whose a username is.

Every spelling of a name has one `spelling_key`, and a new account needs one that is free. Release 0.1.0 told
more spellings apart, by `username_key`. That key is still written and is tried first, so two of its accounts
that now share a spelling each sign in as they did.
"""

import asyncio
import re
import unicodedata
from dataclasses import replace

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

import taheet_text as text
from taheet_accounts.refusals import Reason
from taheet_accounts.storage import players
from taheet_accounts.storage.player import Player
from taheet_accounts.storage.schema import PLAYERS, UNKEYED
from taheet_accounts.storage.store import BATCH, Store
from taheet_platform.refusals import Refusal
from taheet_text.spelling import LONGEST_TYPED, ascii_digits, tidy

_VOWELS_AND_TATWEEL = re.compile("[\u0640\u064b-\u065f\u0670]")
_UNKEYED = sa.select(PLAYERS.c.player_id, PLAYERS.c.username).where(UNKEYED).order_by(PLAYERS.c.player_id)
_SET_KEY = (
    PLAYERS.update()
    .where(PLAYERS.c.player_id == sa.bindparam("id"), UNKEYED)
    .values(spelling_key=sa.bindparam("key"))
)


def exact_key(typed: str) -> str:
    """`username_key`, as release 0.1.0 makes it. It must never change."""
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", typed).strip().casefold())
    # PostgreSQL cannot compare a NUL, and no username has one.
    return ascii_digits(_VOWELS_AND_TATWEEL.sub("", folded)).replace("\0", " ")


class Usernames:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._database = store.database
        self._keying = asyncio.Lock()

    async def find(self, typed: str) -> Player | None:
        typed = typed[:LONGEST_TYPED]
        async with self._database.read() as connection:
            for key in dict.fromkeys((exact_key(typed), exact_key(tidy(typed)))):
                if found := await players.living(connection, PLAYERS.c.username_key == key):
                    return found[0]
        found = await self.spelt_like(typed)
        if len(found) > 1:
            raise Refusal(Reason.USERNAME_AMBIGUOUS)
        return found[0] if found else None

    async def spelt_like(self, typed: str) -> list[Player]:
        await self.add_missing_keys()
        async with self._database.read() as connection:
            return await players.living(connection, PLAYERS.c.spelling_key == text.username_key(typed))

    async def claim(self, connection: AsyncConnection, player: Player, username: str) -> Player:
        """The player with the username, to be saved in this transaction."""
        key = text.username_key(username)
        # The key cannot have a unique index.
        await self._store.take_turns(connection, key)
        if await players.living(connection, PLAYERS.c.spelling_key == key):
            raise Refusal(Reason.USERNAME_TAKEN)
        return replace(player, username=username, username_key=exact_key(username), spelling_key=key)

    async def add_missing_keys(self) -> None:
        """To the accounts that release 0.1.0 registered, before the migration or since."""
        async with self._keying:
            while True:
                async with self._database.read() as connection:
                    rows = (await connection.execute(_UNKEYED.limit(BATCH))).all()
                if not rows:
                    return
                keys = [{"id": player_id, "key": text.username_key(name)} for player_id, name in rows]
                async with self._database.write() as connection:
                    await connection.execute(_SET_KEY, keys)
