"""Requests and friendships.

Blocks are kept by accounts, which is asked before anything is done or shown, and whose facts end a
friendship when nobody asks. A blocked player's request is stored as hidden, after every check that any other
meets, so that its sender cannot tell.
"""

from collections.abc import Sequence
from typing import NamedTuple

import sqlalchemy as sa

from taheet_platform.refusals import Refusal
from taheet_proto.social.v1 import friends_pb2 as pb
from taheet_proto.social.v1.inbox_pb2 import (
    NOTIFICATION_KIND_FRIEND_ACCEPTED,
    NOTIFICATION_KIND_FRIEND_REQUEST,
)
from taheet_social.inbox import Addressed, Inbox, new_notification
from taheet_social.peers import Accounts, Blocks, apart
from taheet_social.refusals import Reason
from taheet_social.storage.counts import DAY_MS
from taheet_social.storage.schema import FRIENDS, NOTIFICATIONS, REQUESTS, SHARED_MATCHES
from taheet_social.storage.store import BATCH, Change, Store

# Together they stay within the 1,000 players that accounts answers for in one call.
MAX_FRIENDS = 500
MAX_RECEIVED = 200
MAX_SENT = 100
REQUEST_MS = 30 * DAY_MS
#: A request that is withdrawn and sent again alerts its receiver no more often than this.
ALERT_AGAIN_MS = DAY_MS

_REQUEST = REQUESTS.c


class Link(NamedTuple):
    relation: pb.Relation.ValueType
    since_ms: int


def _links_of(player_id: str) -> sa.Executable:
    sent_at_ms = _REQUEST.expires_at_ms - sa.literal(REQUEST_MS, sa.BigInteger)
    return sa.union_all(
        sa.select(FRIENDS.c.friend_id, sa.literal(pb.RELATION_FRIENDS), FRIENDS.c.since_ms).where(
            FRIENDS.c.player_id == player_id
        ),
        sa.select(_REQUEST.receiver_id, sa.literal(pb.RELATION_REQUEST_SENT), sent_at_ms).where(
            _REQUEST.sender_id == player_id
        ),
        sa.select(_REQUEST.sender_id, sa.literal(pb.RELATION_REQUEST_RECEIVED), sent_at_ms).where(
            _REQUEST.receiver_id == player_id, ~_REQUEST.hidden
        ),
    )


def _request(sender_id: str, receiver_id: str) -> sa.ColumnElement[bool]:
    return (_REQUEST.sender_id == sender_id) & (_REQUEST.receiver_id == receiver_id)


def _friendship(player_id: str, friend_id: str) -> sa.ColumnElement[bool]:
    return (FRIENDS.c.player_id == player_id) & (FRIENDS.c.friend_id == friend_id)


class Friendships:
    def __init__(self, store: Store, accounts: Accounts, inbox: Inbox, requests_a_day: int | None) -> None:
        self._store = store
        self._accounts = accounts
        self._inbox = inbox
        self._requests_a_day = requests_a_day

    async def stored_links(self, player_id: str) -> dict[str, Link]:
        """By the other's id, newest first."""
        rows = sorted(await self._store.read(_links_of(player_id)), key=lambda row: (-row[2], row[0]))
        return {other_id: Link(relation, since_ms) for other_id, relation, since_ms in rows}

    async def links(self, player_id: str) -> dict[str, Link]:
        """The same, once any blocks have had their effect."""
        links = await self.stored_links(player_id)
        blocks = await self._accounts.blocks_among([player_id, *links])
        # The player's own request to one who has blocked them stays as it is, for them.
        due = [(player_id, each) for each in links if (player_id, each) in blocks] + [
            (each, player_id)
            for each, link in links.items()
            if (each, player_id) in blocks and link.relation != pb.RELATION_REQUEST_SENT
        ]
        for pair in due:
            async with self._store.changing(pair) as change:
                await self._block(change, *pair)
        return await self.stored_links(player_id) if due else links

    async def require_friend(self, player_id: str, friend_id: str, others: Sequence[str] = ()) -> Blocks:
        """Returns the blocks among the two and the `others`."""
        if await self._store.read(FRIENDS.select().where(_friendship(player_id, friend_id))):
            blocks = await self._accounts.blocks_among([player_id, friend_id, *others])
            if not apart(blocks, player_id, friend_id):
                return blocks
        raise Refusal(Reason.NOT_FRIENDS)

    async def ask(self, sender_id: str, receiver_id: str) -> pb.Relation.ValueType:
        if sender_id == receiver_id:
            raise Refusal(Reason.OWN_FRIEND_CODE)
        blocks = await self._accounts.blocks_among([sender_id, receiver_id])
        if (sender_id, receiver_id) in blocks:
            raise Refusal(Reason.BLOCKED_BY_YOU)
        hidden = (receiver_id, sender_id) in blocks
        async with self._store.changing([sender_id, receiver_id], add=True) as change:
            if len(change.players) < 2:
                raise Refusal(Reason.PLAYER_NOT_FOUND)
            if hidden:
                await self._block(change, receiver_id, sender_id)
            if await change.rows(FRIENDS.select().where(_friendship(sender_id, receiver_id))):
                return pb.RELATION_FRIENDS
            if await change.rows(REQUESTS.select().where(_request(receiver_id, sender_id))):
                await self._befriend(change, sender_id, receiver_id)
                return pb.RELATION_FRIENDS
            await self._add_request(change, sender_id, receiver_id, hidden=hidden)
        return pb.RELATION_REQUEST_SENT

    async def accept(self, player_id: str, sender_id: str) -> None:
        if apart(await self._accounts.blocks_among([player_id, sender_id]), player_id, sender_id):
            raise Refusal(Reason.NO_FRIEND_REQUEST)
        async with self._store.changing([player_id, sender_id]) as change:
            if await change.rows(FRIENDS.select().where(_friendship(player_id, sender_id))):
                return
            waiting = REQUESTS.select().where(_request(sender_id, player_id), ~_REQUEST.hidden)
            if len(change.players) < 2 or not await change.rows(waiting):
                raise Refusal(Reason.NO_FRIEND_REQUEST)
            await self._befriend(change, player_id, sender_id)

    async def decline(self, player_id: str, sender_id: str) -> None:
        async with self._store.changing([player_id, sender_id]) as change:
            await self._drop_request(change, sender_id, player_id, ~_REQUEST.hidden)

    async def withdraw(self, player_id: str, receiver_id: str) -> None:
        async with self._store.changing([player_id, receiver_id]) as change:
            await self._drop_request(change, player_id, receiver_id)

    async def remove(self, player_id: str, friend_id: str) -> None:
        async with self._store.changing([player_id, friend_id]) as change:
            await self.part(change, player_id, friend_id)

    async def part(self, change: Change, one: str, other: str) -> None:
        both = _friendship(one, other) | _friendship(other, one)
        if (await change.connection.execute(FRIENDS.delete().where(both))).rowcount:
            first_id, second_id = sorted((one, other))
            await change.connection.execute(
                SHARED_MATCHES.delete().filter_by(first_id=first_id, second_id=second_id)
            )
            await self._inbox.withdraw_from(change, one, other)
            await self._inbox.withdraw_from(change, other, one)
            change.lists |= {one, other}

    async def take_back_all(self, sender_id: str) -> None:
        """A banned player's requests and notifications, which would be counted and could not be shown."""
        reached = sa.union(
            sa.select(_REQUEST.receiver_id).where(_REQUEST.sender_id == sender_id),
            sa.select(NOTIFICATIONS.c.player_id).filter_by(sender_id=sender_id, withdrawn=False),
        )
        for (receiver_id,) in await self._store.read(reached):
            async with self._store.changing([sender_id, receiver_id]) as change:
                await self._drop_request(change, sender_id, receiver_id)
                await self._inbox.withdraw_from(change, receiver_id, sender_id)

    async def forget_expired(self) -> None:
        expired = _REQUEST.expires_at_ms <= self._store.clock.now_ms()
        oldest = REQUESTS.select().where(expired).order_by(_REQUEST.expires_at_ms).limit(BATCH)
        while rows := await self._store.read(oldest):
            for row in rows:
                async with self._store.changing([row.sender_id, row.receiver_id]) as change:
                    await self._drop_request(change, row.sender_id, row.receiver_id, expired)

    async def _add_request(self, change: Change, sender_id: str, receiver_id: str, *, hidden: bool) -> None:
        sent = await change.rows(REQUESTS.select().where(_REQUEST.sender_id == sender_id))
        earlier = next((row for row in sent if row.receiver_id == receiver_id), None)
        full = change.players[receiver_id].requests_received >= MAX_RECEIVED
        if earlier is None:
            _require_room(change, sender_id, receiver_id)
            if full:
                raise Refusal(Reason.THEIR_LIST_FULL)
            if len(sent) >= MAX_SENT:
                raise Refusal(Reason.TOO_MANY_OPEN_REQUESTS, max=MAX_SENT)
            await self._count_request(change, sender_id)
            pair = {"sender_id": sender_id, "receiver_id": receiver_id}
            await change.connection.execute(
                REQUESTS.insert().values(**pair, expires_at_ms=change.now_ms + REQUEST_MS, hidden=hidden)
            )
            change.lists.add(sender_id)
        elif earlier.hidden and not (hidden or full):
            # The block was lifted meanwhile.
            showing = REQUESTS.update().where(_request(sender_id, receiver_id)).values(hidden=False)
            await change.connection.execute(showing)
        else:
            return
        if not hidden:
            change.lists.add(receiver_id)
            asking = new_notification(
                NOTIFICATION_KIND_FRIEND_REQUEST, "", change.now_ms, sender_id=sender_id
            )
            if not await self._inbox.deliver(change, [Addressed(receiver_id, asking)], ALERT_AGAIN_MS):
                await self._inbox.put_back(change, Addressed(receiver_id, asking))

    async def _count_request(self, change: Change, sender_id: str) -> None:
        sender, today = change.players[sender_id], change.now_ms // DAY_MS
        count = sender.requests_that_day if sender.request_day == today else 0
        if self._requests_a_day and count >= self._requests_a_day:
            raise Refusal(Reason.TOO_MANY_REQUESTS_TODAY, retry_after_ms=(today + 1) * DAY_MS - change.now_ms)
        await change.update([sender_id], request_day=today, requests_that_day=count + 1)
        change.made["requests"] += 1

    async def _drop_request(
        self, change: Change, sender_id: str, receiver_id: str, *conditions: sa.ColumnElement[bool]
    ) -> None:
        dropping = REQUESTS.delete().where(_request(sender_id, receiver_id), *conditions)
        for row in await change.rows(dropping.returning(_REQUEST.hidden)):
            change.lists |= {sender_id} if row.hidden else {sender_id, receiver_id}
            await self._inbox.withdraw_from(change, receiver_id, sender_id)

    async def _befriend(self, change: Change, player_id: str, sender_id: str) -> None:
        _require_room(change, player_id, sender_id)
        pairs = ((player_id, sender_id), (sender_id, player_id))
        for pair in pairs:
            await self._drop_request(change, *pair)
        rows = [{"player_id": one, "friend_id": other, "since_ms": change.now_ms} for one, other in pairs]
        await change.connection.execute(FRIENDS.insert(), rows)
        await change.update(pairs[0], tracked=True)
        change.lists.update(pairs[0])
        change.made["friendships"] += 1
        accepted = new_notification(
            NOTIFICATION_KIND_FRIEND_ACCEPTED, str(change.now_ms), change.now_ms, sender_id=player_id
        )
        await self._inbox.deliver(change, [Addressed(sender_id, accepted)])

    async def _block(self, change: Change, blocker_id: str, blocked_id: str) -> None:
        await self.part(change, blocker_id, blocked_id)
        await self._drop_request(change, blocker_id, blocked_id)
        hiding = REQUESTS.update().where(_request(blocked_id, blocker_id), ~_REQUEST.hidden)
        if (await change.connection.execute(hiding.values(hidden=True))).rowcount:
            change.lists.add(blocker_id)
            await self._inbox.withdraw_from(change, blocker_id, blocked_id)


def _require_room(change: Change, player_id: str, other_id: str) -> None:
    if change.players[player_id].friends >= MAX_FRIENDS:
        raise Refusal(Reason.TOO_MANY_FRIENDS, max=MAX_FRIENDS)
    if change.players[other_id].friends >= MAX_FRIENDS:
        raise Refusal(Reason.THEIR_LIST_FULL)
