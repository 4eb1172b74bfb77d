"""Sending the queue. A push is claimed for a while, so it is sent once unless its replica dies in the middle.

Whether it is still wanted is decided only now: its device may have been signed out, its player may be looking
at the app, and its notification may have been read or withdrawn.
"""

import asyncio
import logging
from collections.abc import Sequence

import sqlalchemy as sa

from taheet_platform.database import is_outage
from taheet_platform.service import Service
from taheet_platform.settings import ServiceSettings
from taheet_proto.social.v1.inbox_pb2 import Notification
from taheet_social import metrics
from taheet_social.peers import Accounts
from taheet_social.push.keys import PushKeys
from taheet_social.push.queue import KINDS, Push
from taheet_social.push.services import PushServices, origin_of
from taheet_social.push.subscriptions import Subscriptions
from taheet_social.push.wording import payload
from taheet_social.storage.schema import CONNECTIONS, NOTIFICATIONS, PUSHES, SUBSCRIPTIONS
from taheet_social.storage.store import Row, Store

log = logging.getLogger(__name__)

#: The look for what another replica left behind.
LOOK_SECONDS = 15
#: A slow push service holds up no other until this many pushes wait for it.
AT_ONCE = 100
CLAIM_MS = 20_000
FIRST_RETRY_MS = 2000
LONGEST_RETRY_MS = 600_000
URGENT_SECONDS = 900

_PUSH = PUSHES.c
_WITH_DEVICE = sa.select(
    PUSHES,
    *SUBSCRIPTIONS.c["player_id", "session_id", "endpoint", "p256dh", "auth", "language", "paused_until_ms"],
).join(SUBSCRIPTIONS)


def _this(row: Row) -> sa.ColumnElement[bool]:
    """Not a later push that has taken its place."""
    return sa.and_(_PUSH.endpoint_hash == row.endpoint_hash, _PUSH.push_id == row.push_id)


class PushSender:
    def __init__(
        self,
        service: Service[ServiceSettings],
        store: Store,
        accounts: Accounts,
        services: PushServices,
        keys: PushKeys,
        subscriptions: Subscriptions,
    ) -> None:
        self._spawn = service.spawn
        self._draining = service.draining
        self._store = store
        self._accounts = accounts
        self._services = services
        self._keys = keys
        self._subscriptions = subscriptions
        self._sending = 0
        self._timer: asyncio.TimerHandle | None = None
        self.wake = service.every("send pushes", LOOK_SECONDS, self._send_due).set

    async def _send_due(self) -> None:
        while self._sending < AT_ONCE and not self._draining.is_set():
            ((due_at_ms,),) = await self._store.read(sa.select(sa.func.min(_PUSH.due_at_ms)))
            if due_at_ms is None:
                return
            wait_ms = due_at_ms - self._store.clock.now_ms()
            if wait_ms > 0 or not (rows := await self._claim(AT_ONCE - self._sending)):
                if self._timer:
                    self._timer.cancel()
                self._timer = asyncio.get_running_loop().call_later(max(wait_ms, 50) / 1000, self.wake)
                return
            for row, notification in zip(rows, await self._still_wanted(rows), strict=True):
                self._sending += 1
                self._spawn("send a push", self._try(row, notification))

    async def _claim(self, most: int) -> Sequence[Row]:
        now_ms = self._store.clock.now_ms()
        due = _WITH_DEVICE.where(_PUSH.due_at_ms <= now_ms).order_by(_PUSH.due_at_ms).limit(most)
        async with self._store.database.write() as connection:
            rows = (await connection.execute(due.with_for_update(skip_locked=True, of=PUSHES))).all()
            these = _PUSH.endpoint_hash.in_([row.endpoint_hash for row in rows]) & _PUSH.push_id.in_(
                [row.push_id for row in rows]
            )
            await connection.execute(PUSHES.update().where(these).values(due_at_ms=now_ms + CLAIM_MS))
        return rows

    async def _still_wanted(self, rows: Sequence[Row]) -> list[Notification | None]:
        """For each, its notification with the sender's name, or an empty one if it needs none."""
        player_ids = sorted({row.player_id for row in rows})
        signed_in = await self._subscriptions.drop_signed_out(player_ids)
        looking = sa.select(CONNECTIONS.c.player_id).where(
            CONNECTIONS.c.player_id.in_(player_ids), CONNECTIONS.c.in_sight
        )
        in_sight = {row.player_id for row in await self._store.read(looking)}
        unread = NOTIFICATIONS.select().filter_by(read=False, withdrawn=False)
        unread = unread.where(
            NOTIFICATIONS.c.player_id.in_(player_ids),
            NOTIFICATIONS.c.notification_id.in_([row.notification_id for row in rows]),
        )
        stored = await self._store.read(unread)
        senders = await self._accounts.players(row.sender_id for row in stored if row.sender_id)
        # The fact of a block may still be on its way.
        blocks = await self._accounts.blocks_among([*player_ids, *senders] if senders else ())
        notifications = {(player_id, ""): Notification() for player_id in player_ids}
        for row in stored:
            if not row.sender_id or (
                row.sender_id in senders and (row.player_id, row.sender_id) not in blocks
            ):
                notifications[row.player_id, row.notification_id] = it = Notification.FromString(row.content)
                it.sender.display_name = senders[row.sender_id].display_name if row.sender_id else ""
        return [
            notifications.get((row.player_id, row.notification_id))
            if row.endpoint_hash in signed_in and row.player_id not in in_sight
            else None
            for row in rows
        ]

    async def _try(self, row: Row, notification: Notification | None) -> None:
        try:
            outcome = await self._send(row, notification)
            if outcome == "gone":
                await self._subscriptions.drop([row])
            elif outcome != "deferred":
                await self._write(PUSHES.delete().where(_this(row)))
            metrics.PUSHES.labels(outcome).inc()
            if outcome in ("sent", "refused", "expired"):
                self._store.counts.add("pushes_sent" if outcome == "sent" else "pushes_failed")
        except Exception as error:
            # Its claim runs out, and it is tried again until it expires.
            log.warning("a push was left for later", exc_info=None if is_outage(error) else error)
        finally:
            self._sending -= 1
            self.wake()

    async def _send(self, row: Row, notification: Notification | None) -> str:
        """Returns one of `metrics.PUSH_OUTCOMES`."""
        now_ms = self._store.clock.now_ms()
        if not self._services.allow(row.endpoint):
            return "gone"
        if notification is None:
            return "needless"
        if row.expires_at_ms <= max(now_ms, row.paused_until_ms):
            return "expired"
        if row.paused_until_ms > now_ms:
            await self._write(PUSHES.update().where(_this(row)).values(due_at_ms=row.paused_until_ms))
            return "deferred"
        push = Push(row.kind, row.url, row.tag, row.created_at_ms, row.notification_id)
        answer = await (await self._keys.client()).send(
            row.endpoint,
            row.p256dh,
            row.auth,
            payload(push, notification, row.language),
            tag=row.tag,
            ttl=(row.expires_at_ms - now_ms) // 1000,
            urgent=KINDS[row.kind].life_seconds <= URGENT_SECONDS,
        )
        if answer.cause and not row.attempts and (origin := origin_of(row.endpoint)):
            log.warning("a push was not taken", extra={"push_service": origin.host, "cause": answer.cause})
        if answer.outcome == "deferred":
            await self._defer(row, answer.wait_ms)
        return answer.outcome

    async def _defer(self, row: Row, asked_ms: int) -> None:
        now_ms = self._store.clock.now_ms()
        if asked_ms:
            device = SUBSCRIPTIONS.update().filter_by(endpoint_hash=row.endpoint_hash)
            await self._write(device.values(paused_until_ms=now_ms + asked_ms))
        wait_ms = max(asked_ms, min(FIRST_RETRY_MS << min(row.attempts, 16), LONGEST_RETRY_MS))
        later = {"due_at_ms": min(now_ms + wait_ms, row.expires_at_ms), "attempts": row.attempts + 1}
        await self._write(PUSHES.update().where(_this(row)).values(later))

    async def _write(self, statement: sa.Executable) -> None:
        async with self._store.database.write() as connection:
            await connection.execute(statement)
