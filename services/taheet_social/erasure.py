"""Leaving nothing of a deleted account but its id, which keeps a late fact from making anything anew."""

import sqlalchemy as sa

from taheet_social.friends.friendships import Friendships
from taheet_social.storage.schema import CONNECTIONS, FRIENDS, NOTIFICATIONS, PLAYERS, REQUESTS, SUBSCRIPTIONS
from taheet_social.storage.store import Store


async def erase(store: Store, friendships: Friendships, player_id: str) -> None:
    # Marked first, so that nobody else can come to have a row that names them.
    async with store.changing([player_id], add=True) as change:
        await change.update([player_id], deleted=True)
    naming = sa.union(
        sa.select(FRIENDS.c.friend_id).where(FRIENDS.c.player_id == player_id),
        sa.select(REQUESTS.c.receiver_id).where(REQUESTS.c.sender_id == player_id),
        sa.select(REQUESTS.c.sender_id).where(REQUESTS.c.receiver_id == player_id),
        sa.select(NOTIFICATIONS.c.player_id).where(NOTIFICATIONS.c.sender_id == player_id),
    )
    others = sorted(other_id for (other_id,) in await store.read(naming))
    async with store.changing([player_id, *others]) as change:
        for row in await change.rows(FRIENDS.select().filter_by(player_id=player_id)):
            await friendships.part(change, player_id, row.friend_id)
        for column in (
            REQUESTS.c.sender_id,
            REQUESTS.c.receiver_id,
            NOTIFICATIONS.c.player_id,
            NOTIFICATIONS.c.sender_id,
            SUBSCRIPTIONS.c.player_id,
            CONNECTIONS.c.player_id,
        ):
            await change.connection.execute(sa.delete(column.table).where(column == player_id))
        kept = ("player_id", "deleted")
        blank = {each.name: each.type.python_type() for each in PLAYERS.c if each.name not in kept}
        await change.update([player_id], **blank)
        change.lists, change.inboxes = set(others), set(others)
