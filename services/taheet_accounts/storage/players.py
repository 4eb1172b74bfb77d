"""The statements on players. Each runs on the connection that it is given."""

from collections.abc import Sequence
from dataclasses import asdict

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from taheet_accounts.refusals import Reason
from taheet_accounts.storage.player import Player
from taheet_accounts.storage.schema import PLAYERS
from taheet_platform.refusals import Refusal
from taheet_platform.statements import among_keys

_BY_IDS = PLAYERS.select().where(among_keys(PLAYERS.c.player_id))


async def by_id(connection: AsyncConnection, player_id: str, *, lock: bool = False) -> Player | None:
    query = PLAYERS.select().where(PLAYERS.c.player_id == player_id)
    row = (await connection.execute(query.with_for_update() if lock else query)).first()
    return Player(*row) if row else None


async def existing(connection: AsyncConnection, player_id: str, *, lock: bool = False) -> Player:
    """A player whom somebody else has named, deleted or not."""
    if (player := await by_id(connection, player_id, lock=lock)) is None:
        raise Refusal(Reason.PLAYER_NOT_FOUND)
    return player


async def by_ids(connection: AsyncConnection, player_ids: Sequence[str]) -> dict[str, Player]:
    rows = await connection.execute(_BY_IDS, {"keys": player_ids})
    return {row.player_id: Player(*row) for row in rows}


async def by_email(connection: AsyncConnection, email: str) -> Player | None:
    found = await living(connection, PLAYERS.c.email_key == email.lower())
    return found[0] if found else None


async def living(connection: AsyncConnection, condition: sa.ColumnElement[bool]) -> list[Player]:
    return [player for player in await matching(connection, condition) if not player.deleted]


async def matching(connection: AsyncConnection, condition: sa.ColumnElement[bool]) -> list[Player]:
    return [Player(*row) for row in await connection.execute(PLAYERS.select().where(condition))]


async def revoked_since(connection: AsyncConnection, since_ms: int) -> list[tuple[str, int, int]]:
    """Each player's id, generation and time of revocation."""
    query = sa.select(PLAYERS.c.player_id, PLAYERS.c.generation, PLAYERS.c.revoked_at_ms)
    return [(*row,) for row in await connection.execute(query.where(PLAYERS.c.revoked_at_ms >= since_ms))]


async def add(connection: AsyncConnection, player: Player) -> None:
    await connection.execute(PLAYERS.insert(), asdict(player))


async def save(connection: AsyncConnection, player: Player) -> None:
    """Write back a player who was read with `lock`."""
    values = asdict(player)
    await connection.execute(PLAYERS.update().where(PLAYERS.c.player_id == values.pop("player_id")), values)
