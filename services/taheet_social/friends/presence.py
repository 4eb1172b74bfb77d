"""Who is connected to which gateway, and what they are doing, as the gateways report it.

Only players who have had a friend or a subscription are stored, so the others cost one shared read. Friends
are told and read after the commit, so two players who arrive together cannot miss each other.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from taheet_proto.api.v1.notice_pb2 import TOPIC_PRESENCE
from taheet_proto.social.v1.friends_pb2 import Presence
from taheet_proto.social.v1.internal_pb2 import PlayerSync, SyncPlayersRequest
from taheet_social import metrics
from taheet_social.storage.schema import CONNECTIONS, FRIENDS, GATEWAYS, PLAYERS
from taheet_social.storage.store import BATCH, Row, Store, among

_SHOWN = ("activity", "watchable", "listed_lounge_id")
_ON_GATEWAY = (CONNECTIONS.c.gateway_id == sa.bindparam("gateway"), among(CONNECTIONS.c.player_id))
_STORED = CONNECTIONS.select().where(*_ON_GATEWAY)
_REMOVE = CONNECTIONS.delete().where(*_ON_GATEWAY)
_LOCK_GATEWAY = GATEWAYS.select().where(GATEWAYS.c.gateway_id == sa.bindparam("gateway")).with_for_update()
_WITH_FRIENDS_CONNECTIONS = FRIENDS.join(CONNECTIONS, CONNECTIONS.c.player_id == FRIENDS.c.friend_id)
_AUDIENCE = (
    sa.select(FRIENDS.c.player_id, FRIENDS.c.friend_id)
    .select_from(_WITH_FRIENDS_CONNECTIONS.join(PLAYERS, PLAYERS.c.player_id == FRIENDS.c.player_id))
    .where(among(FRIENDS.c.player_id), ~PLAYERS.c.presence_hidden)
)
_SEEN = sa.select(FRIENDS.c.player_id, FRIENDS.c.friend_id, *CONNECTIONS.c[_SHOWN]).select_from(
    _WITH_FRIENDS_CONNECTIONS.join(PLAYERS, PLAYERS.c.player_id == FRIENDS.c.friend_id)
)
_ALL_SEEN = _SEEN.where(among(FRIENDS.c.player_id), ~PLAYERS.c.presence_hidden)
_SOME_SEEN = _ALL_SEEN.where(among(FRIENDS.c.friend_id, "friend_ids"))


class Forgotten(Exception):
    """The gateway's connections have been removed, or are being."""


class Presences:
    def __init__(self, store: Store, expiry_seconds: float) -> None:
        self._store = store
        self._expiry_ms = round(expiry_seconds * 1000)
        self._put_gateway = store.upsert(GATEWAYS)
        self._put_connection = store.upsert(CONNECTIONS)

    async def report(self, request: SyncPlayersRequest, tracked: Sequence[PlayerSync]) -> None:
        gateway_id = request.gateway_id
        async with self._store.database.write() as connection:
            gateway = (await connection.execute(_LOCK_GATEWAY, {"gateway": gateway_id})).first()
            if (not gateway.expires_at_ms) if gateway else request.has_tracked:
                raise Forgotten
            if gateway and gateway.sequence >= request.sequence:
                return
            expires_at_ms = self._store.clock.now_ms() + self._expiry_ms
            await connection.execute(
                self._put_gateway,
                {"gateway_id": gateway_id, "sequence": request.sequence, "expires_at_ms": expires_at_ms},
            )
            changed = await self._store_connections(connection, gateway_id, tracked) if tracked else []
        await self._tell_friends(changed)

    async def seen_by(
        self, player_ids: Collection[str], only: Collection[str] | None = None
    ) -> dict[str, dict[str, Presence]]:
        """For each player, their friends who are not offline: all, or `only` some."""
        seen: dict[str, dict[str, Presence]] = defaultdict(dict)
        if not player_ids:
            return seen
        if only is None:
            rows = await self._store.read(_ALL_SEEN, ids=[*player_ids])
        else:
            rows = await self._store.read(_SOME_SEEN, ids=[*player_ids], friend_ids=[*only])
        # Of a friend's gateways, the one that has the most to say comes last.
        for player_id, friend_id, activity, watchable, lounge_id in sorted(rows, key=lambda row: row[2:]):
            seen[player_id][friend_id] = Presence(
                player_id=friend_id, activity=activity, watchable=watchable, listed_lounge_id=lounge_id
            )
        return seen

    async def hide(self, player_id: str, hidden: bool) -> None:
        async with self._store.changing([player_id], add=True) as change:
            if player_id not in change.players or change.players[player_id].presence_hidden == hidden:
                return
            await change.update([player_id], presence_hidden=hidden)
            change.lists.add(player_id)
        friends = await self._store.read(
            sa.select(FRIENDS.c.friend_id).where(FRIENDS.c.player_id == player_id)
        )
        self._store.notices.send([row.friend_id for row in friends], TOPIC_PRESENCE, friend_id=player_id)

    async def expire_gateways(self) -> None:
        silent = GATEWAYS.c.expires_at_ms < self._store.clock.now_ms()
        for gateway in await self._store.read(GATEWAYS.select().where(silent)):
            this = GATEWAYS.c.gateway_id == gateway.gateway_id
            async with self._store.database.write() as connection:
                marked = await connection.execute(
                    GATEWAYS.update().where(this, silent).values(expires_at_ms=0)
                )
            if marked.rowcount:
                await self._remove_connections(gateway.gateway_id)
                async with self._store.database.write() as connection:
                    await connection.execute(GATEWAYS.delete().where(this, GATEWAYS.c.expires_at_ms == 0))

    async def _remove_connections(self, gateway_id: str) -> None:
        some = sa.select(CONNECTIONS.c.player_id).filter_by(gateway_id=gateway_id).limit(BATCH)
        had_any = False
        while player_ids := [row.player_id for row in await self._store.read(some)]:
            had_any = True
            async with self._store.database.write() as connection:
                await connection.execute(_REMOVE, {"gateway": gateway_id, "ids": player_ids})
            await self._tell_friends(player_ids)
        metrics.GATEWAYS_EXPIRED.inc(had_any)

    async def _store_connections(
        self, connection: AsyncConnection, gateway_id: str, reports: Sequence[PlayerSync]
    ) -> list[str]:
        """Returns those whose friends would see a difference."""
        ids = [each.presence.player_id for each in reports]
        found = await connection.execute(_STORED, {"gateway": gateway_id, "ids": ids})
        stored = {row.player_id: row for row in found}
        changed, left, rows = [], [], []
        for player_id, report in zip(ids, reports, strict=True):
            before, now = stored.get(player_id), _shown(report.presence)
            if differs := (_shown(before) if before else _shown(Presence())) != now:
                changed.append(player_id)
            if not report.presence.activity:
                left.append(player_id)
            elif differs or stored[player_id].in_sight != report.in_sight:
                rows.append(
                    {"player_id": player_id, "gateway_id": gateway_id, "in_sight": report.in_sight} | now
                )
        if left:
            await connection.execute(_REMOVE, {"gateway": gateway_id, "ids": left})
        if rows:
            await connection.execute(self._put_connection, rows)
        return changed

    async def _tell_friends(self, player_ids: Iterable[str]) -> None:
        if not (ids := [*player_ids]):
            return
        audiences = defaultdict(list)
        for player_id, friend_id in await self._store.read(_AUDIENCE, ids=ids):
            audiences[player_id].append(friend_id)
        for player_id, friend_ids in audiences.items():
            self._store.notices.send(friend_ids, TOPIC_PRESENCE, friend_id=player_id)
        metrics.PRESENCE_CHANGES.inc(len(audiences))


def _shown(presence: Presence | Row) -> dict[str, object]:
    return {name: getattr(presence, name) for name in _SHOWN}
