"""The facts that accounts publishes, and its own numbered list of them, which followers read.

Announce a fact last in its transaction, and call `Store.publish` after the commit.
"""

import sqlalchemy as sa
from google.protobuf.message import Message
from sqlalchemy.ext.asyncio import AsyncConnection

from taheet_accounts.storage.player import Player
from taheet_accounts.storage.schema import CHANGES, CHANGES_HEAD, OTHER_CHANGES
from taheet_accounts.storage.store import Store
from taheet_platform import tracing
from taheet_platform.feeds import (
    BLOCKS_CHANGED,
    PLAYER_REMOVED,
    PLAYER_RENAMED,
    PLAYER_RESTORED,
    REPORT_RESOLVED,
)
from taheet_platform.outbox import Fact, add_facts
from taheet_platform.paging import read_cursor
from taheet_proto.accounts.v1.events_pb2 import (
    BlocksChanged,
    PlayerRemoved,
    PlayerRenamed,
    PlayerRestored,
    ReportResolved,
)
from taheet_proto.accounts.v1.internal_pb2 import ListAccountChangesResponse

PAGE = 200
#: Each subject, and the field of ListAccountChangesResponse that lists it.
SUBJECTS = {
    PLAYER_REMOVED: "removals",
    PLAYER_RESTORED: "restorations",
    PLAYER_RENAMED: "renames",
    BLOCKS_CHANGED: "blocks",
    REPORT_RESOLVED: "reports",
}


async def announce_standing(store: Store, connection: AsyncConnection, player: Player) -> None:
    """A ban, an unban or a deletion. The player's generation rises with each, and serves as its version."""
    player_id, version, now = player.player_id, player.generation, store.clock.now_ms()
    event: Message = PlayerRestored(player_id=player_id, version=version, restored_at_ms=now)
    subject = PLAYER_RESTORED
    if player.deleted or player.banned:
        subject = PLAYER_REMOVED
        event = PlayerRemoved(
            player_id=player_id,
            deleted=player.deleted,
            banned=player.banned,
            version=version,
            removed_at_ms=now,
        )
    await _announce(store, connection, CHANGES, subject, f"{player_id}:{version}", event)


async def announce_rename(store: Store, connection: AsyncConnection, player: Player) -> None:
    event = PlayerRenamed(player_id=player.player_id, renamed_at_ms=store.clock.now_ms())
    await _announce(store, connection, OTHER_CHANGES, PLAYER_RENAMED, store.new_id(), event)


async def announce_block(store: Store, connection: AsyncConnection, player_id: str) -> None:
    event = BlocksChanged(player_id=player_id, changed_at_ms=store.clock.now_ms())
    await _announce(store, connection, OTHER_CHANGES, BLOCKS_CHANGED, store.new_id(), event)


async def announce_resolution(store: Store, connection: AsyncConnection, event: ReportResolved) -> None:
    await _announce(store, connection, OTHER_CHANGES, REPORT_RESOLVED, store.new_id(), event)


async def listed_after(store: Store, cursor: str) -> ListAccountChangesResponse:
    after = read_cursor(cursor)
    # One statement, so that both tables are seen at one moment.
    both = sa.union_all(
        *(
            table.select()
            .where(table.c.number > after)
            .order_by(table.c.number)
            .limit(PAGE)
            .subquery()
            .select()
            for table in (CHANGES, OTHER_CHANGES)
        )
    )
    page = ListAccountChangesResponse(cursor=cursor)
    async with store.database.read() as connection:
        for number, subject, payload in await connection.execute(both.order_by("number").limit(PAGE)):
            # A later release may have listed a kind that this one does not know.
            if subject in SUBJECTS:
                getattr(page, SUBJECTS[subject]).add().ParseFromString(payload)
            page.cursor = str(number)
    return page


async def _announce(
    store: Store, connection: AsyncConnection, table: sa.Table, subject: str, key: str, event: Message
) -> None:
    payload, trace = event.SerializeToString(), next(iter(tracing.current()), "")
    await add_facts(connection, [Fact(subject, key, payload, trace)], clock=store.clock)
    # The head stays locked until the commit, so numbers appear in order and a cursor passes none by.
    advance = CHANGES_HEAD.update().values(number=CHANGES_HEAD.c.number + 1).returning(CHANGES_HEAD.c.number)
    number = await connection.scalar(advance)
    await connection.execute(table.insert().values(number=number, subject=subject, payload=payload))
