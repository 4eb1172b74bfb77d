"""Operators' bans, and the record of them. A ban keeps the sessions, so that a guest can come back."""

import logging
from dataclasses import dataclass, replace

import taheet_text as text
from taheet_accounts import metrics
from taheet_accounts.players.usernames import Usernames
from taheet_accounts.refusals import Reason
from taheet_accounts.storage import changes, players
from taheet_accounts.storage.player import Player
from taheet_accounts.storage.schema import BAN_RECORDS
from taheet_accounts.storage.store import Store
from taheet_platform.ids import is_id
from taheet_platform.refusals import Refusal, invalid

log = logging.getLogger(__name__)

MAX_REASON_LENGTH = 500


@dataclass(frozen=True, slots=True)
class BanRecord:
    id: int
    player_id: str
    banned: bool
    reason: str
    operator_address: str
    recorded_at_ms: int


@dataclass(frozen=True)
class Bans:
    store: Store
    usernames: Usernames

    async def find(self, id_or_username: str) -> Player:
        key = text.key(id_or_username)
        async with self.store.database.read() as connection:
            player = await players.by_id(connection, key) if is_id(key) else None
        player = player or await self.usernames.find(id_or_username)
        if player is None:
            raise Refusal(Reason.PLAYER_NOT_FOUND)
        return player

    async def decide(self, player_id: str, *, banned: bool, reason: str, operator_address: str) -> Player:
        try:
            reason = text.line(reason, MAX_REASON_LENGTH)
        except text.BadText as error:
            raise invalid("reason", str(error)) from None
        async with self.store.database.write() as connection:
            player = await players.by_id(connection, player_id, lock=True)
            if player is None or player.deleted:
                raise Refusal(Reason.PLAYER_NOT_FOUND)
            if player.banned == banned:
                return player
            now = self.store.clock.now_ms()
            # An unban has no token to revoke, but its event needs a generation of its own.
            player = replace(player, banned=banned).revoked(now)
            await players.save(connection, player)
            record = BAN_RECORDS.insert().values(player_id=player_id, banned=banned, reason=reason)
            await connection.execute(record.values(operator_address=operator_address, recorded_at_ms=now))
            await changes.announce_standing(self.store, connection, player)
        self.store.publish()
        self.store.notify(player_id)
        change = "banned" if banned else "unbanned"
        metrics.ACCOUNT_CHANGES.labels(change).inc()
        log.info("player %s", change, extra={"player_id": player_id, "reason": reason})
        return player

    async def records(self, player_id: str, before: int | None, limit: int) -> list[BanRecord]:
        query = BAN_RECORDS.select().order_by(BAN_RECORDS.c.id.desc()).limit(limit)
        if player_id:
            query = query.where(BAN_RECORDS.c.player_id == player_id)
        if before is not None:
            query = query.where(BAN_RECORDS.c.id < before)
        async with self.store.database.read() as connection:
            return [BanRecord(*row) for row in await connection.execute(query)]
