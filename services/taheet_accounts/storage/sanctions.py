"""Sanctions as they are stored, and which of them hold. Each statement runs on the given connection."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from taheet_accounts.refusals import Reason
from taheet_accounts.storage.player import Player
from taheet_accounts.storage.schema import BAN_RECORDS, SANCTIONS
from taheet_platform.refusals import Refusal
from taheet_platform.statements import among_keys

#: The `Ground` of a sanction or a report that names none.
OTHER_GROUND = "OTHER"

_LAST_BAN_RECORD = (
    sa.select(sa.func.max(BAN_RECORDS.c.id))
    .where(BAN_RECORDS.c.player_id == SANCTIONS.c.player_id)
    .scalar_subquery()
)
NEWEST_FIRST = sa.select(SANCTIONS, _LAST_BAN_RECORD).order_by(SANCTIONS.c.number.desc())
_UNLIFTED = NEWEST_FIRST.where(
    SANCTIONS.c.player_id == sa.bindparam("player"), SANCTIONS.c.lifted_at_ms.is_(None)
)


class Kind(StrEnum):
    WARNING = "WARNING"
    MUTE = "MUTE"
    RENAME = "RENAME"
    BAN = "BAN"


_SILENCES = sa.select(SANCTIONS.c.player_id, SANCTIONS.c.until_ms).where(
    among_keys(SANCTIONS.c.player_id),
    SANCTIONS.c.kind == Kind.MUTE,
    SANCTIONS.c.lifted_at_ms.is_(None),
    (SANCTIONS.c.until_ms == 0) | (SANCTIONS.c.until_ms > sa.bindparam("now")),
)


@dataclass(frozen=True, slots=True)
class Sanction:
    number: int
    sanction_id: str
    player_id: str
    kind: str
    ground: str
    reason: str
    former_name: str
    given_at_ms: int
    given_by: str
    action_id: str
    #: 0 for never.
    until_ms: int
    acknowledged: bool
    ban_record_id: int | None
    lifted_at_ms: int | None
    lifted_by: str | None
    lift_action_id: str | None
    due_at_ms: int | None
    last_ban_record_id: int | None

    @property
    def bans(self) -> bool:
        """It is the reason why its player is banned now."""
        return self.kind == Kind.BAN and self.ban_record_id == self.last_ban_record_id

    def in_force(self, now_ms: int) -> bool:
        if self.kind == Kind.BAN:
            return self.bans
        if self.lifted_at_ms is not None:
            return False
        return not 0 < self.until_ms <= now_ms if self.kind == Kind.MUTE else not self.acknowledged


async def found_by(connection: AsyncConnection, query: sa.Executable) -> list[Sanction]:
    """`query` narrows `NEWEST_FIRST`."""
    return [Sanction(*row) for row in await connection.execute(query)]


async def by_id(connection: AsyncConnection, sanction_id: str) -> Sanction | None:
    found = await found_by(connection, NEWEST_FIRST.where(SANCTIONS.c.sanction_id == sanction_id))
    return found[0] if found else None


async def unlifted(connection: AsyncConnection, player_id: str) -> list[Sanction]:
    return [Sanction(*row) for row in await connection.execute(_UNLIFTED, {"player": player_id})]


async def silences(connection: AsyncConnection, player_ids: Sequence[str], now_ms: int) -> dict[str, int]:
    rows = await connection.execute(_SILENCES, {"keys": player_ids, "now": now_ms})
    return {row.player_id: row.until_ms for row in rows}


async def check_not_banned(connection: AsyncConnection, player: Player) -> None:
    if player.banned:
        raise await ban_refusal(connection, player.player_id)


async def ban_refusal(connection: AsyncConnection, player_id: str) -> Refusal:
    """It says why and until when. Release 0.1.0 took its reasons as private notes, so those are not told."""
    ban = next((each for each in await unlifted(connection, player_id) if each.bans), None)
    refusal = Refusal(Reason.PLAYER_BANNED)
    refusal.metadata = {
        "until_ms": str(ban.until_ms if ban else 0),
        "ground": ban.ground if ban else OTHER_GROUND,
        "reason": ban.reason if ban else "",
    }
    return refusal
