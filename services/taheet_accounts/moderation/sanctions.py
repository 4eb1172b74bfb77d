"""Giving, lifting and ending sanctions, each under the lock of the player's row.

A ban keeps the sessions, so that a guest can come back. Every ban and unban is also a row of `ban_records`,
which release 0.1.0 reads and writes.
"""

import logging
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from taheet_accounts import metrics
from taheet_accounts.players import names, renames
from taheet_accounts.refusals import Reason
from taheet_accounts.storage import changes, players, sanctions
from taheet_accounts.storage.player import Bearer, Player
from taheet_accounts.storage.sanctions import NEWEST_FIRST, OTHER_GROUND, Kind, Sanction
from taheet_accounts.storage.schema import BAN_HASHES, BAN_RECORDS, SANCTIONS
from taheet_accounts.storage.store import Store
from taheet_platform.refusals import Refusal, invalid

log = logging.getLogger(__name__)

END_EVERY_SECONDS = 2
ENDED_AT_ONCE = 100
MAX_REASON_LENGTH = 500
SHORTEST_MS = 1000
LONGEST_MS = 3653 * 24 * 3600 * 1000


class Action(NamedTuple):
    """An operator's call."""

    operator: str
    action_id: str
    address: str
    reason: str


class Order(NamedTuple):
    sanction_id: str
    kind: Kind
    ground: str = OTHER_GROUND
    #: 0 for good.
    duration_ms: int = 0


_RAN_OUT = Action("", "", "", "The ban ran out.")


@dataclass(frozen=True)
class Sanctions:
    store: Store

    async def give(self, player_id: str, order: Order, action: Action) -> Sanction:
        if order.duration_ms and order.kind not in (Kind.MUTE, Kind.BAN):
            raise invalid("duration_ms", "is only for a mute or a ban")
        if order.duration_ms and not SHORTEST_MS <= order.duration_ms <= LONGEST_MS:
            raise invalid("duration_ms", "must be from a second to ten years, or 0 for good")
        action = _checked(action)
        async with self._changing(player_id) as (connection, player):
            if not await sanctions.by_id(connection, order.sanction_id):
                await self._give(connection, player, order, action)
            given = await sanctions.by_id(connection, order.sanction_id)
            if given is None or (given.player_id, given.kind) != (player_id, order.kind):
                raise invalid("sanction_id", "was used for another sanction")
            return given

    async def ban(self, player_id: str, action: Action) -> Player:
        """For good, unless the player is banned already."""
        action = _checked(action)
        async with self._changing(player_id) as (connection, player):
            player.check_not_deleted()
            if not player.banned:
                await self._give(connection, player, Order(self.store.new_id(), Kind.BAN), action)
            return replace(player, banned=True)

    async def unban(self, player_id: str, action: Action) -> Player:
        action = _checked(action)
        async with self._changing(player_id) as (connection, player):
            if player.banned:
                await self._lift_kind(connection, player_id, Kind.BAN, action)
                await self._unban(connection, player, action)
            else:
                player.check_not_deleted()
            return replace(player, banned=False)

    async def lift(self, player_id: str, sanction_id: str, action: Action) -> Sanction:
        action = _checked(action)
        async with self._changing(player_id) as (connection, player):
            sanction = await sanctions.by_id(connection, sanction_id)
            if sanction is None or sanction.player_id != player_id:
                raise Refusal(Reason.SANCTION_NOT_FOUND)
            # A name stays forbidden after its player has read why.
            forbids_name = sanction.kind == Kind.RENAME and sanction.lifted_at_ms is None
            if forbids_name or sanction.in_force(self.store.clock.now_ms()):
                await self._lift(connection, sanction, action)
                if sanction.bans:
                    await self._unban(connection, player, action)
            return await sanctions.by_id(connection, sanction_id) or sanction

    async def end_due(self) -> bool:
        """End the bans and mutes whose time is up. Returns whether more may be due."""
        due = SANCTIONS.c.due_at_ms <= self.store.clock.now_ms()
        query = sa.select(SANCTIONS.c.sanction_id, SANCTIONS.c.player_id).where(due)
        async with self.store.database.read() as connection:
            rows = (
                await connection.execute(query.order_by(SANCTIONS.c.due_at_ms).limit(ENDED_AT_ONCE))
            ).all()
        for sanction_id, player_id in rows:
            async with self._changing(player_id) as (connection, player):
                await connection.execute(
                    SANCTIONS.update().filter_by(sanction_id=sanction_id).values(due_at_ms=None)
                )
                if (sanction := await sanctions.by_id(connection, sanction_id)) and sanction.bans:
                    await self._unban(connection, player, _RAN_OUT)
        return len(rows) == ENDED_AT_ONCE

    async def acknowledge(self, bearer: Bearer, sanction_id: str) -> None:
        async with self.store.changing(bearer) as (connection, player):
            own = SANCTIONS.update().filter_by(sanction_id=sanction_id, player_id=player.player_id)
            await connection.execute(own.values(acknowledged=True))

    async def in_force(self, player_id: str) -> list[Sanction]:
        """Oldest first."""
        async with self.store.database.read() as connection:
            found = await sanctions.unlifted(connection, player_id)
        return [each for each in reversed(found) if each.in_force(self.store.clock.now_ms())]

    async def silences(self, player_ids: Sequence[str]) -> dict[str, int]:
        """Who of these is muted, and until when."""
        async with self.store.database.read() as connection:
            return await sanctions.silences(connection, player_ids, self.store.clock.now_ms())

    async def listed(self, player_id: str, before: int | None, limit: int) -> list[Sanction]:
        query = NEWEST_FIRST.limit(limit)
        if player_id:
            query = query.where(SANCTIONS.c.player_id == player_id)
        if before is not None:
            query = query.where(SANCTIONS.c.number < before)
        async with self.store.database.read() as connection:
            return await sanctions.found_by(connection, query)

    async def ban_records(self, player_id: str, before: int | None, limit: int) -> Sequence[Any]:
        query = BAN_RECORDS.select().order_by(BAN_RECORDS.c.id.desc()).limit(limit)
        if player_id:
            query = query.where(BAN_RECORDS.c.player_id == player_id)
        if before is not None:
            query = query.where(BAN_RECORDS.c.id < before)
        async with self.store.database.read() as connection:
            return (await connection.execute(query)).all()

    @asynccontextmanager
    async def _changing(self, player_id: str) -> AsyncIterator[tuple[AsyncConnection, Player]]:
        async with self.store.database.write() as connection:
            yield connection, await players.existing(connection, player_id, lock=True)
        self.store.publish()
        self.store.notify(player_id)

    async def _give(self, connection: AsyncConnection, player: Player, order: Order, action: Action) -> None:
        player.check_not_deleted()
        kind, now = order.kind, self.store.clock.now_ms()
        if kind in (Kind.MUTE, Kind.BAN):
            await self._lift_kind(connection, player.player_id, kind, action)
        until_ms = order.duration_ms and now + order.duration_ms
        row = SANCTIONS.insert().values(
            sanction_id=order.sanction_id,
            player_id=player.player_id,
            kind=kind,
            ground=order.ground,
            reason=action.reason,
            former_name=player.display_name if kind is Kind.RENAME else "",
            given_at_ms=now,
            given_by=action.operator,
            action_id=action.action_id,
            until_ms=until_ms,
            due_at_ms=until_ms or None,
            acknowledged=False,
            ban_record_id=await self._record(connection, player, True, action) if kind is Kind.BAN else None,
        )
        await connection.execute(row)
        if kind is Kind.MUTE:
            await changes.announce_rename(self.store, connection, player)
        elif kind is Kind.RENAME:
            # Lounges and rooms take the name from the access token.
            name = f"Player {self.store.random.randrange(1000, 10_000)}"
            await renames.rename(self.store, connection, player.revoked(now), name)
        elif kind is Kind.BAN and not player.banned:
            await self._set_banned(connection, player, True)
        metrics.SANCTIONS.labels(kind.lower()).inc()

    async def _lift_kind(
        self, connection: AsyncConnection, player_id: str, kind: Kind, action: Action
    ) -> None:
        for each in await sanctions.unlifted(connection, player_id):
            if each.kind == kind and each.in_force(self.store.clock.now_ms()):
                await self._lift(connection, each, action)

    async def _lift(self, connection: AsyncConnection, sanction: Sanction, action: Action) -> None:
        lifted = SANCTIONS.update().values(
            lifted_at_ms=self.store.clock.now_ms(),
            lifted_by=action.operator,
            lift_action_id=action.action_id,
            due_at_ms=None,
        )
        await connection.execute(lifted.filter_by(number=sanction.number))

    async def _unban(self, connection: AsyncConnection, player: Player, action: Action) -> None:
        await connection.execute(BAN_HASHES.delete().filter_by(player_id=player.player_id))
        await self._record(connection, player, False, action)
        await self._set_banned(connection, player, False)

    async def _record(self, connection: AsyncConnection, player: Player, banned: bool, action: Action) -> int:
        record = BAN_RECORDS.insert().values(
            player_id=player.player_id,
            banned=banned,
            reason="" if player.deleted else action.reason,
            operator_address=action.address,
            recorded_at_ms=self.store.clock.now_ms(),
            action_id=action.action_id or None,
        )
        return int((await connection.execute(record.returning(BAN_RECORDS.c.id))).scalar_one())

    async def _set_banned(self, connection: AsyncConnection, player: Player, banned: bool) -> None:
        # An unban has no token to revoke, but its event needs a generation of its own.
        player = replace(player, banned=banned).revoked(self.store.clock.now_ms())
        await players.save(connection, player)
        if not player.deleted:
            await changes.announce_standing(self.store, connection, player)
        change = "banned" if banned else "unbanned"
        metrics.ACCOUNT_CHANGES.labels(change).inc()
        log.info("player %s", change, extra={"player_id": player.player_id})


def _checked(action: Action) -> Action:
    return action._replace(reason=names.line("reason", action.reason, MAX_REASON_LENGTH))
