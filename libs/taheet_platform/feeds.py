"""Following the facts that must never be lost: the results of real matches, and bans and deletions.

NATS brings each within moments, but it can lose what it has acknowledged. So every follower also walks the
publisher's own list behind a cursor, and its `apply`, which is as for a Consumer, sees most facts twice. A
follower's database needs PARKED_EVENTS and FEED_CURSORS.
"""

from collections.abc import Awaitable, Callable, Sequence

import sqlalchemy as sa

from taheet_platform.consumers import Consumer
from taheet_platform.event_tables import FEED_CURSORS
from taheet_platform.service import Service
from taheet_platform.settings import ServiceSettings
from taheet_proto.accounts.v1.events_pb2 import PlayerRemoved, PlayerRenamed, PlayerRestored
from taheet_proto.accounts.v1.internal_pb2 import ListAccountChangesRequest
from taheet_proto.accounts.v1.internal_pb2_grpc import AccountInternalServiceStub
from taheet_proto.game.v1.game_pb2 import MatchResult
from taheet_proto.table.v1.internal_pb2 import ListResultsRequest
from taheet_proto.table.v1.internal_pb2_grpc import TableInternalServiceStub

MATCH_FINISHED = "taheet.match.finished.v1"
PLAYER_REMOVED = "taheet.player.removed.v1"
PLAYER_RESTORED = "taheet.player.restored.v1"
PLAYER_RENAMED = "taheet.player.renamed.v1"

#: Bans and deletions are rare and hold up no coins, so an idle system looks for lost ones less often.
ACCOUNTS_SLOWER = 6


def follow_results(
    service: Service[ServiceSettings], apply: Callable[[Sequence[MatchResult]], Awaitable[object]]
) -> None:
    consumer, table = Consumer(service, MATCH_FINISHED, MatchResult, apply), service.peer("table")
    list_results = TableInternalServiceStub(table.channel).ListResults

    async def apply_page(cursor: str) -> str:
        page = await table.call(list_results, ListResultsRequest(cursor=cursor))
        await consumer.catch_up(page.results)
        return page.cursor

    _walk(service, MATCH_FINISHED, service.settings.catch_up_seconds, apply_page)


def follow_accounts(
    service: Service[ServiceSettings],
    remove: Callable[[Sequence[PlayerRemoved]], Awaitable[object]],
    restore: Callable[[Sequence[PlayerRestored]], Awaitable[object]] | None = None,
    rename: Callable[[Sequence[PlayerRenamed]], Awaitable[object]] | None = None,
) -> None:
    renames = Consumer(service, PLAYER_RENAMED, PlayerRenamed, rename) if rename else None
    removals = Consumer(service, PLAYER_REMOVED, PlayerRemoved, remove)
    restorations = Consumer(service, PLAYER_RESTORED, PlayerRestored, restore) if restore else None
    accounts = service.peer("accounts")
    list_changes = AccountInternalServiceStub(accounts.channel).ListAccountChanges

    async def apply_page(cursor: str) -> str:
        page = await accounts.call(list_changes, ListAccountChangesRequest(cursor=cursor))
        await removals.catch_up(page.removals)
        if restorations:
            await restorations.catch_up(page.restorations)
        if renames:
            await renames.catch_up(page.renames)
        return page.cursor

    _walk(service, PLAYER_REMOVED, service.settings.catch_up_seconds * ACCOUNTS_SLOWER, apply_page)


def _walk(
    service: Service[ServiceSettings],
    subject: str,
    seconds: float,
    apply_page: Callable[[str], Awaitable[str]],
) -> None:
    """`apply_page` applies what follows a cursor, and returns the next one, or the same at the list's end."""
    database = service.database
    stored = sa.select(FEED_CURSORS.c.cursor).where(FEED_CURSORS.c.subject == subject)

    async def catch_up() -> None:
        async with database.read() as connection:
            cursor = await connection.scalar(stored) or ""
        while (following := await apply_page(cursor)) != cursor:
            cursor = following
            save = database.insert(FEED_CURSORS).values(subject=subject, cursor=cursor)
            async with database.write() as connection:
                await connection.execute(
                    save.on_conflict_do_update(index_elements=["subject"], set_={"cursor": cursor})
                )

    service.every(f"catch up on {subject}", seconds, catch_up)
