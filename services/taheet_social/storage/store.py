"""Changing what players have: their rows are locked in the order of their ids, their summaries are counted
again before the commit, and their gateways are told after it.
"""

from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from taheet_platform.service import Service
from taheet_platform.settings import ServiceSettings
from taheet_proto.api.v1.notice_pb2 import TOPIC_SOCIAL
from taheet_social import metrics
from taheet_social.storage.counts import DailyCounts
from taheet_social.storage.schema import FRIENDS, NOTIFICATIONS, PLAYERS, REQUESTS, SUBSCRIPTIONS

Row = sa.Row[*tuple[Any, ...]]

#: The most rows that one transaction of background work takes on.
BATCH = 500


def among(column: sa.ColumnElement[str], name: str = "ids") -> sa.ColumnElement[bool]:
    return column.in_(sa.bindparam(name, expanding=True))


def _count(owner: sa.Column[str], *conditions: sa.ColumnElement[bool]) -> sa.ScalarSelect[int]:
    return sa.select(sa.func.count()).where(owner == PLAYERS.c.player_id, *conditions).scalar_subquery()


_READ = PLAYERS.select().where(among(PLAYERS.c.player_id))
_LOCK = _READ.order_by(PLAYERS.c.player_id).with_for_update()
_CHANGE = PLAYERS.update().where(among(PLAYERS.c.player_id))
#: What these columns of a player's row must hold.
SUMMARY_COUNTS = {
    "friends": _count(FRIENDS.c.player_id),
    "requests_received": _count(REQUESTS.c.receiver_id, ~REQUESTS.c.hidden),
    "unread": _count(NOTIFICATIONS.c.player_id, ~NOTIFICATIONS.c.read, ~NOTIFICATIONS.c.withdrawn),
}
_COUNT_LISTS = _CHANGE.values(
    friends=SUMMARY_COUNTS["friends"],
    requests_received=SUMMARY_COUNTS["requests_received"],
    friends_version=PLAYERS.c.friends_version + 1,
)
_COUNT_INBOX = _CHANGE.values(unread=SUMMARY_COUNTS["unread"], inbox_version=PLAYERS.c.inbox_version + 1)
_COUNT_DEVICES = _CHANGE.values(has_push=_count(SUBSCRIPTIONS.c.player_id) > 0)


@dataclass
class Change:
    """One transaction. Whoever changes a player's rows adds them to the set that names those rows."""

    connection: AsyncConnection
    now_ms: int
    #: The locked players as they were, but for the deleted.
    players: dict[str, Row]
    lists: set[str] = field(default_factory=set)
    inboxes: set[str] = field(default_factory=set)
    devices: set[str] = field(default_factory=set)
    #: By the names in `metrics.EVENTS`.
    made: Counter[str] = field(default_factory=Counter)
    afterwards: list[Callable[[], None]] = field(default_factory=list)

    async def rows(self, statement: sa.Executable) -> Sequence[Row]:
        return (await self.connection.execute(statement)).all()

    async def update(self, player_ids: Iterable[str], **values: object) -> None:
        await self.connection.execute(_CHANGE.values(values), {"ids": [*player_ids]})


class Store:
    def __init__(self, service: Service[ServiceSettings]) -> None:
        self.database = service.database
        self.clock = service.clock
        self.notices = service.notices
        self.new_id = service.new_id
        self.counts = DailyCounts(service.database, service.clock)
        self._add_player = service.database.insert(PLAYERS).on_conflict_do_nothing()

    async def read(self, query: sa.Executable, **values: object) -> Sequence[Row]:
        async with self.database.read() as connection:
            return (await connection.execute(query, values)).all()

    def upsert(self, table: sa.Table) -> sa.Executable:
        """Adds rows, in place of any with the same keys."""
        adding = self.database.insert(table)
        others = {each.name: adding.excluded[each.name] for each in table.c if not each.primary_key}
        return adding.on_conflict_do_update(index_elements=[*table.primary_key], set_=others)

    async def players(self, player_ids: Iterable[str]) -> dict[str, Row]:
        """One for whom nothing is stored is left out."""
        return {row.player_id: row for row in await self.read(_READ, ids=[*player_ids])}

    @asynccontextmanager
    async def changing(self, player_ids: Iterable[str], *, add: bool = False) -> AsyncIterator[Change]:
        """With `add`, those who have no row are given one."""
        ids = sorted(set(player_ids))
        async with self.database.write() as connection:
            if add and ids:
                await connection.execute(self._add_player, [{"player_id": each} for each in ids])
            locked = await connection.execute(_LOCK, {"ids": ids})
            players = {row.player_id: row for row in locked if not row.deleted}
            yield (change := Change(connection, self.clock.now_ms(), players))
            for changed, statement in (
                (change.lists, _COUNT_LISTS),
                (change.inboxes, _COUNT_INBOX),
                (change.devices, _COUNT_DEVICES),
            ):
                if changed:
                    await connection.execute(statement, {"ids": sorted(changed)})
        if told := change.lists | change.inboxes | change.devices:
            self.notices.send(sorted(told), TOPIC_SOCIAL)
        for name, count in change.made.items():
            metrics.SOCIAL_EVENTS.labels(name).inc(count)
            self.counts.add(name, count)
        for call in change.afterwards:
            call()
