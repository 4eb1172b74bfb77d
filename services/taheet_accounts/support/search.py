"""Finding players from whatever a request for support quotes."""

from contextlib import suppress
from dataclasses import dataclass

import taheet_text as text
from taheet_accounts.players import player_codes
from taheet_accounts.players.usernames import Usernames
from taheet_accounts.refusals import Reason
from taheet_accounts.storage import name_parts, players
from taheet_accounts.storage.player import Player
from taheet_accounts.storage.store import Store
from taheet_platform.ids import is_id
from taheet_platform.refusals import Refusal, invalid

INDEX_EVERY_SECONDS = 5
LONGEST_QUERY = 300


@dataclass(frozen=True)
class Search:
    store: Store
    usernames: Usernames

    async def by_id_or_username(self, typed: str) -> Player:
        player = await self._by_id(typed) or await self.usernames.find(typed)
        if player is None:
            raise Refusal(Reason.PLAYER_NOT_FOUND)
        return player

    async def by_code(self, typed: str) -> Player:
        async with self.store.database.read() as connection:
            holders = await player_codes.holders(connection, typed)
        if not holders:
            raise Refusal(Reason.PLAYER_CODE_INVALID if holders is None else Reason.PLAYER_NOT_FOUND)
        holders[0].check_not_deleted()
        return holders[0]

    async def page(
        self, typed: str, after: tuple[str, str] | None, size: int
    ) -> tuple[list[Player], tuple[str, str] | None]:
        """The players, and where the next page begins."""
        if len(typed) > LONGEST_QUERY or not (key := name_parts.key_of(typed)):
            raise invalid("query", f"must be 1 to {LONGEST_QUERY} characters")
        exact = await self._exactly(typed)
        found = [] if after else list(exact.values())
        if not after:
            await name_parts.catch_up(self.store)
        room = max(size - len(found), 0)
        async with self.store.database.read() as connection:
            parts = await name_parts.beginning_with(connection, key, after, room + 1)
            named = await players.by_ids(connection, [player_id for _, player_id in parts[:room]])
        for part, player_id in parts[:room]:
            # A name with the text in it twice is listed at the first.
            name = named[player_id].indexed_key
            if player_id not in exact and name[name.find(key) :] == part:
                found.append(named[player_id])
        return found, [after or (key, ""), *parts][room] if len(parts) > room else None

    async def _exactly(self, typed: str) -> dict[str, Player]:
        found = [await self._by_id(typed), *await self.usernames.spelt_like(typed)]
        async with self.store.database.read() as connection:
            found += await player_codes.holders(connection, typed) or []
            with suppress(text.BadText):
                found.append(await players.by_email(connection, text.email_address(typed)))
        return {player.player_id: player for player in found if player}

    async def _by_id(self, typed: str) -> Player | None:
        if not is_id(key := text.key(typed)):
            return None
        async with self.store.database.read() as connection:
            return await players.by_id(connection, key)
