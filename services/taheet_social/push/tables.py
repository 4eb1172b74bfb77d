"""Pushes from the table: a match is starting, and a turn has begun.

Both are already told to a player's gateways, by notices. Social listens to those of players who have a
subscription and were lately online, so nobody else's match or move reaches it. One replica hears each notice.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress
from functools import partial

import sqlalchemy as sa
from google.protobuf.message import DecodeError

from taheet_platform.database import is_outage
from taheet_platform.notices import subject_of
from taheet_platform.service import Service
from taheet_platform.settings import ServiceSettings
from taheet_proto.api.v1.notice_pb2 import TOPIC_STATUS, TOPIC_TURN, Notice
from taheet_proto.game.v1.game_pb2 import ROOM_KIND_RANKED
from taheet_social import metrics
from taheet_social.peers import Matchmaking
from taheet_social.push.queue import PushQueue, room_push
from taheet_social.storage.schema import SUBSCRIPTIONS
from taheet_social.storage.store import Store

log = logging.getLogger(__name__)

#: A player who has been away for this long has no ticket, and a stand-in plays any seat of theirs.
LISTEN_MS = 30 * 60_000
RECONCILE_SECONDS = 30
#: Past this many that wait to be looked into, a notice is dropped.
MAX_WAITING = 2000

_ROW = SUBSCRIPTIONS.c


class TableListener:
    def __init__(
        self, service: Service[ServiceSettings], store: Store, matchmaking: Matchmaking, queue: PushQueue
    ) -> None:
        self._service = service
        self._store = store
        self._matchmaking = matchmaking
        self._queue = queue
        self._until_ms: dict[str, int] = {}
        self._stops: dict[str, Callable[[], Awaitable[None]]] = {}
        self._subscribing = asyncio.Lock()
        self._reconnected = False
        self._waiting = 0
        self._wanted = service.every("listen for turns", RECONCILE_SECONDS, self._reconcile)
        service.bus.on_ready.append(self._note_nats_is_back)
        metrics.PUSH_LISTENERS.set_function(lambda: len(self._stops))

    async def saw(self, player_ids: Collection[str], *, new_device: bool = False) -> None:
        """These players, who have a subscription, are or were just now online."""
        now_ms = self._store.clock.now_ms()
        due = [each for each in player_ids if new_device or self._until_ms.get(each, 0) < now_ms + LISTEN_MS]
        if due:
            until_ms = now_ms + 2 * LISTEN_MS
            async with self._store.database.write() as connection:
                theirs = SUBSCRIPTIONS.update().where(_ROW.player_id.in_(due))
                await connection.execute(theirs.values(listen_until_ms=until_ms))
            self._until_ms |= dict.fromkeys(due, until_ms)
            await self._listen(due)

    def _note_nats_is_back(self) -> None:
        self._reconnected = True
        self._wanted.set()

    async def _reconcile(self) -> None:
        """Also listen to those whom other replicas saw, in case they stop."""
        now_ms = self._store.clock.now_ms()
        current = sa.select(_ROW.player_id, _ROW.listen_until_ms).where(_ROW.listen_until_ms > now_ms)
        stored = dict((*row,) for row in await self._store.read(current.order_by(_ROW.listen_until_ms)))
        just_seen = {each: until for each, until in self._until_ms.items() if until > now_ms + LISTEN_MS}
        self._until_ms = just_seen | stored
        async with self._subscribing:
            # A new connection to NATS may not have the subscriptions of the old one.
            everyone, self._reconnected = self._reconnected, False
            for player_id in [each for each in self._stops if everyone or each not in self._until_ms]:
                await self._stops.pop(player_id)()
        await self._listen([*self._until_ms])

    async def _listen(self, player_ids: Collection[str]) -> None:
        async with self._subscribing:
            with suppress(ConnectionError):
                for player_id in player_ids:
                    if player_id not in self._stops:
                        self._stops[player_id] = await self._service.bus.listen(
                            subject_of(player_id), partial(self._hear, player_id), shared=True
                        )

    def _hear(self, player_id: str, payload: bytes) -> None:
        with suppress(DecodeError):
            notice = Notice.FromString(payload)
            if notice.topic in (TOPIC_TURN, TOPIC_STATUS) and self._waiting < MAX_WAITING:
                self._waiting += 1
                self._service.spawn("push from the table", self._push(player_id, notice))

    async def _push(self, player_id: str, notice: Notice) -> None:
        try:
            if notice.topic == TOPIC_TURN:
                await self._add(player_id, "turn", notice.room_id)
                return
            status = await self._matchmaking.status_of(player_id)
            # A tournament tells of its own matches, through the inbox.
            if status.room_id and (status.room_kind == ROOM_KIND_RANKED or status.HasField("lounge")):
                await self._add(player_id, "match_starting", status.room_id)
        except Exception as error:
            log.warning("a push from the table was lost", exc_info=None if is_outage(error) else error)
        finally:
            self._waiting -= 1

    async def _add(self, player_id: str, kind: str, room_id: str) -> None:
        async with self._store.changing([player_id]) as change:
            if (player := change.players.get(player_id)) is None:
                return
            if kind == "match_starting":
                if player.started_room_id == room_id:
                    return
                await change.update([player_id], started_room_id=room_id)
            await self._queue.add(change, [(player_id, room_push(kind, room_id, change.now_ms))])
