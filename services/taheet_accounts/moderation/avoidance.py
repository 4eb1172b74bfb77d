"""Whom each player has blocked or muted. Other services ask, and do the keeping apart."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import sqlalchemy as sa

from taheet_accounts.refusals import Reason
from taheet_accounts.storage import changes, players
from taheet_accounts.storage.player import Bearer
from taheet_accounts.storage.schema import AVOIDANCES
from taheet_accounts.storage.store import Store, admit
from taheet_platform.refusals import Refusal
from taheet_platform.statements import among_keys

MAX_AVOIDED = 500

# The second is an expression, or the database may look up every pair of ids in the index.
_AMONG = AVOIDANCES.select().where(among_keys(AVOIDANCES.c.player_id), among_keys(AVOIDANCES.c.other_id + ""))


@dataclass(frozen=True, slots=True)
class Avoidance:
    player_id: str
    other_id: str
    blocked: bool
    muted: bool
    since_ms: int


@dataclass(frozen=True)
class Avoidances:
    store: Store

    async def set(self, bearer: Bearer, other_id: str, way: Literal["blocked", "muted"], on: bool) -> None:
        if other_id == bearer.player_id:
            raise Refusal(Reason.NOT_YOURSELF)
        pair = {"player_id": bearer.player_id, "other_id": other_id}
        async with self.store.database.write() as connection:
            await admit(connection, bearer, lock=True)
            if not on:
                await connection.execute(AVOIDANCES.update().filter_by(**pair).values({way: False}))
                await connection.execute(AVOIDANCES.delete().filter_by(**pair, blocked=False, muted=False))
                return
            (await players.existing(connection, other_id)).check_not_deleted()
            row = {**pair, "blocked": False, "muted": False, "since_ms": self.store.clock.now_ms(), way: True}
            insert = self.store.database.insert(AVOIDANCES).values(row)
            await connection.execute(
                insert.on_conflict_do_update(index_elements=list(pair), set_={way: True})
            )
            count = sa.select(sa.func.count()).where(AVOIDANCES.c.player_id == bearer.player_id)
            if (await connection.execute(count)).scalar_one() > MAX_AVOIDED:
                raise Refusal(Reason.TOO_MANY_BLOCKS, max=MAX_AVOIDED)
            if way == "blocked":
                await changes.announce_block(self.store, connection, bearer.player_id)
        self.store.publish()

    async def of(self, player_id: str) -> list[Avoidance]:
        """Newest first."""
        found = await self._found(AVOIDANCES.select().filter_by(player_id=player_id))
        return sorted(found, key=lambda each: -each.since_ms)

    async def among(self, player_ids: Sequence[str]) -> list[Avoidance]:
        return await self._found(_AMONG, keys=player_ids)

    async def _found(self, query: sa.Executable, **values: object) -> list[Avoidance]:
        async with self.store.database.read() as connection:
            return [Avoidance(*row) for row in await connection.execute(query, values)]
