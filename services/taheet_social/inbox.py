"""Players' inboxes. A notification's id follows from what it tells, which is what delivers it once."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

import sqlalchemy as sa

from taheet_platform.statements import add_new_rows
from taheet_proto.social.v1 import inbox_pb2 as pb
from taheet_social.peers import Accounts
from taheet_social.push.queue import PushQueue, push_for
from taheet_social.storage.counts import DAY_MS
from taheet_social.storage.schema import NOTIFICATIONS
from taheet_social.storage.store import BATCH, Change, Store

MAX_KEPT = 100
KEEP_MS = 30 * DAY_MS
#: Twice as many as can run at once, so the oldest that is forgotten has ended.
READ_ANNOUNCEMENTS_KEPT = 40

_ROW = NOTIFICATIONS.c
_NEWEST_FIRST = (_ROW.created_at_ms.desc(), _ROW.notification_id)


class Addressed(NamedTuple):
    player_id: str
    notification: pb.Notification


def new_notification(
    kind: pb.NotificationKind.ValueType,
    about: str,
    at_ms: int,
    *,
    sender_id: str = "",
    keep_ms: int = KEEP_MS,
) -> pb.Notification:
    """With its kind and sender, `about` tells it from any other in one inbox."""
    notification = pb.Notification(
        notification_id=hashlib.sha256(f"{kind} {sender_id} {about}".encode()).hexdigest()[:32],
        kind=kind,
        created_at_ms=at_ms,
        expires_at_ms=at_ms + keep_ms,
    )
    if sender_id:
        notification.sender.player_id = sender_id
    return notification


class Inbox:
    def __init__(self, store: Store, accounts: Accounts, pushes: PushQueue) -> None:
        self._store = store
        self._accounts = accounts
        self._pushes = pushes

    async def deliver(self, change: Change, letters: Sequence[Addressed], again_after_ms: int = 0) -> int:
        """To locked players. One that is there already is replaced only if it is `again_after_ms` old.

        Returns how many were new.
        """
        wanted = {
            (player_id, each.notification_id): each
            for player_id, each in letters
            if player_id in change.players and each.expires_at_ms > change.now_ms
        }
        if not wanted:
            return 0
        if again_after_ms:
            old = _ROW.created_at_ms <= change.now_ms - again_after_ms
            for player_id, key in wanted:
                forget = NOTIFICATIONS.delete().filter_by(player_id=player_id, notification_id=key)
                await change.connection.execute(forget.where(old))
        rows = [_columns(player_id, each) for (player_id, _), each in wanted.items()]
        added = await add_new_rows(change.connection, NOTIFICATIONS, rows)
        fresh = [Addressed(player_id, wanted[player_id, key]) for player_id, key in added]
        if fresh:
            change.inboxes.update(player_id for player_id, _ in fresh)
            change.made["notifications"] += len(fresh)
            await _trim(change, sorted({player_id for player_id, _ in fresh}))
            pushes = [(player_id, push) for player_id, each in fresh if (push := push_for(each))]
            await self._pushes.add(change, pushes)
        return len(fresh)

    async def withdraw(self, change: Change, *conditions: sa.ColumnElement[bool]) -> list[Addressed]:
        """The conditions must keep to locked players."""
        taking = NOTIFICATIONS.update().where(~_ROW.withdrawn, *conditions).values(withdrawn=True)
        rows = await change.rows(taking.returning(_ROW.player_id, _ROW.content))
        change.inboxes.update(row.player_id for row in rows)
        return [Addressed(row.player_id, pb.Notification.FromString(row.content)) for row in rows]

    async def withdraw_from(self, change: Change, player_id: str, sender_id: str) -> None:
        await self.withdraw(change, _ROW.player_id == player_id, _ROW.sender_id == sender_id)

    async def put_back(self, change: Change, letter: Addressed) -> None:
        """Show a withdrawn notification again, as it was and with no push."""
        key = {"player_id": letter.player_id, "notification_id": letter.notification.notification_id}
        await change.connection.execute(NOTIFICATIONS.update().filter_by(**key).values(withdrawn=False))
        change.inboxes.add(letter.player_id)

    async def stored(self, player_id: str) -> list[pb.Notification]:
        """Newest first, with no names and no announcements."""
        shown = NOTIFICATIONS.select().filter_by(player_id=player_id, withdrawn=False)
        shown = shown.where(_ROW.expires_at_ms > self._store.clock.now_ms())
        found = []
        for row in await self._store.read(shown.order_by(*_NEWEST_FIRST)):
            found.append(notification := pb.Notification.FromString(row.content))
            notification.read = row.read
        return found

    async def of(self, player_id: str) -> list[pb.Notification]:
        stored = await self.stored(player_id)
        sender_ids = {each.sender.player_id for each in stored} - {""}
        senders = await self._accounts.players(sender_ids)
        # The fact of a block may still be on its way.
        blocks = await self._accounts.blocks_among({player_id, *sender_ids})
        shown = []
        for each in stored:
            if sender_id := each.sender.player_id:
                if sender_id not in senders or (player_id, sender_id) in blocks:
                    continue
                each.sender.CopyFrom(senders[sender_id])
            shown.append(each)
        player = (await self._store.players([player_id])).get(player_id)
        shown += [
            pb.Notification(
                notification_id=each.announcement_id,
                kind=pb.NOTIFICATION_KIND_ANNOUNCEMENT,
                created_at_ms=each.starts_at_ms,
                expires_at_ms=each.ends_at_ms,
                read=player is not None and each.announcement_id in player.read_announcements.split(),
                announcement=each,
            )
            for each in await self._accounts.announcements()
        ]
        return sorted(shown, key=lambda each: -each.created_at_ms)

    async def mark_read(self, player_id: str, notification_ids: Sequence[str]) -> None:
        running = [each.announcement_id for each in await self._accounts.announcements()]
        announcements = [each for each in running if each in notification_ids]
        async with self._store.changing([player_id], add=bool(announcements)) as change:
            if player_id not in change.players:
                return
            marking = NOTIFICATIONS.update().filter_by(player_id=player_id, read=False).values(read=True)
            marked = await change.connection.execute(
                marking.where(_ROW.notification_id.in_(notification_ids))
            )
            before = change.players[player_id].read_announcements.split()
            if fresh := [each for each in announcements if each not in before]:
                kept = sorted(before + fresh, key=running.__contains__)[-READ_ANNOUNCEMENTS_KEPT:]
                await change.update([player_id], read_announcements=" ".join(kept))
            if marked.rowcount or fresh:
                change.inboxes.add(player_id)

    async def forget_expired(self) -> None:
        expired = _ROW.expires_at_ms <= self._store.clock.now_ms()
        oldest = sa.select(_ROW.player_id).where(expired).order_by(_ROW.expires_at_ms).limit(BATCH)
        while player_ids := {row.player_id for row in await self._store.read(oldest)}:
            async with self._store.changing(player_ids) as change:
                forget = NOTIFICATIONS.delete().where(expired, _ROW.player_id.in_(player_ids))
                await change.connection.execute(forget)
                change.inboxes |= player_ids


def _columns(player_id: str, notification: pb.Notification) -> dict[str, object]:
    return {
        "player_id": player_id,
        "notification_id": notification.notification_id,
        "kind": notification.kind,
        "sender_id": notification.sender.player_id,
        "created_at_ms": notification.created_at_ms,
        "expires_at_ms": notification.expires_at_ms,
        "content": notification.SerializeToString(),
    }


async def _trim(change: Change, player_ids: list[str]) -> None:
    """The withdrawn have a limit of their own, so that they crowd out nothing that is shown."""
    groups = sa.select(_ROW.player_id, _ROW.withdrawn).where(_ROW.player_id.in_(player_ids))
    full = groups.group_by(_ROW.player_id, _ROW.withdrawn).having(sa.func.count() > MAX_KEPT)
    for player_id, withdrawn in await change.rows(full):
        group = (_ROW.player_id == player_id) & (_ROW.withdrawn == withdrawn)
        newest = sa.select(_ROW.notification_id).where(group).order_by(*_NEWEST_FIRST).limit(MAX_KEPT)
        kept = [row.notification_id for row in await change.rows(newest)]
        await change.connection.execute(
            NOTIFICATIONS.delete().where(group, _ROW.notification_id.not_in(kept))
        )
