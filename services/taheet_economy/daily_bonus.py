"""How large the daily bonus is: the setting, unless an operator has chosen another amount."""

import asyncio

from sqlalchemy import delete, select

from taheet_economy.schema import bonus_override
from taheet_platform.database import Database

#: How soon another replica follows an operator's change.
REFRESH_SECONDS = 5


class DailyBonus:
    def __init__(self, database: Database, default: int) -> None:
        self._database = database
        self.default = self.coins = default
        #: Without it, a slow read could bring the old amount back after a change.
        self._in_turn = asyncio.Lock()

    async def refresh(self) -> None:
        async with self._in_turn, self._database.read() as connection:
            chosen = await connection.scalar(select(bonus_override.c.coins).where(bonus_override.c.id == 1))
            self.coins = chosen or self.default

    async def override(self, coins: int, action_id: str) -> None:
        """0 goes back to the setting."""
        values = {"coins": coins, "action_id": action_id}
        adding = self._database.insert(bonus_override).values(id=1, **values)
        setting = adding.on_conflict_do_update(index_elements=["id"], set_=values)
        async with self._in_turn:
            async with self._database.write() as connection:
                await connection.execute(setting if coins else delete(bonus_override))
            self.coins = coins or self.default
