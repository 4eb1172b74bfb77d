"""The facts that must never be lost: real matches' results, changes to accounts, and tournaments' news.

`followers` says how they arrive, and `parking` what is asked of the functions that apply them. A follower's
database needs PARKED_EVENTS and FEED_CURSORS.
"""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from taheet_platform.consumers import Consumer
from taheet_platform.followers import Follower, Listed, Page
from taheet_platform.parking import Applier
from taheet_platform.service import Service
from taheet_platform.settings import ServiceSettings
from taheet_proto.accounts.v1.events_pb2 import (
    BlocksChanged,
    PlayerRemoved,
    PlayerRenamed,
    PlayerRestored,
    ReportResolved,
)
from taheet_proto.accounts.v1.internal_pb2 import ListAccountChangesRequest
from taheet_proto.accounts.v1.internal_pb2_grpc import AccountInternalServiceStub
from taheet_proto.game.v1.game_pb2 import MatchResult
from taheet_proto.table.v1.internal_pb2 import ListResultsRequest
from taheet_proto.table.v1.internal_pb2_grpc import TableInternalServiceStub

MATCH_FINISHED = "taheet.match.finished.v1"
PLAYER_REMOVED = "taheet.player.removed.v1"
PLAYER_RESTORED = "taheet.player.restored.v1"
PLAYER_RENAMED = "taheet.player.renamed.v1"
BLOCKS_CHANGED = "taheet.player.blocks_changed.v1"
REPORT_RESOLVED = "taheet.report.resolved.v1"
TOURNAMENT_NEWS = "taheet.tournament.news.v1"

#: Changes to accounts are rare and hold up no coins, so an idle system looks for lost ones less often.
ACCOUNTS_SLOWER = 6


def follow_results(
    service: Service[ServiceSettings],
    apply: Callable[[Sequence[MatchResult]], Awaitable[object]],
    *,
    lazily: bool = False,
) -> None:
    """`lazily` reads only on a slow timer, for a follower whom nobody waits for."""
    table = service.peer("table")
    list_results = TableInternalServiceStub(table.channel).ListResults

    async def read_after(number: int) -> Page:
        page = await table.call(list_results, ListResultsRequest(cursor=str(number or "")))
        facts = [
            Listed(MATCH_FINISHED, each.room_id, each.finished_at_ms, each.SerializeToString())
            for each in page.results
        ]
        return Page(facts, int(page.cursor or 0))

    appliers = {MATCH_FINISHED: Applier(service, MATCH_FINISHED, MatchResult, apply)}
    seconds = service.settings.catch_up_seconds * (ACCOUNTS_SLOWER if lazily else 1)
    Follower(service, MATCH_FINISHED, seconds, read_after, appliers, woken=not lazily)


def follow_accounts(
    service: Service[ServiceSettings],
    remove: Callable[[Sequence[PlayerRemoved]], Awaitable[object]],
    restore: Callable[[Sequence[PlayerRestored]], Awaitable[object]] | None = None,
    rename: Callable[[Sequence[PlayerRenamed]], Awaitable[object]] | None = None,
    block: Callable[[Sequence[BlocksChanged]], Awaitable[object]] | None = None,
    resolve: Callable[[Sequence[ReportResolved]], Awaitable[object]] | None = None,
) -> None:
    kinds: list[tuple[str, Any, Any]] = [
        (PLAYER_REMOVED, PlayerRemoved, remove),
        (PLAYER_RESTORED, PlayerRestored, restore),
        (PLAYER_RENAMED, PlayerRenamed, rename),
        (BLOCKS_CHANGED, BlocksChanged, block),
        (REPORT_RESOLVED, ReportResolved, resolve),
    ]
    wanted = [(subject, kind, apply) for subject, kind, apply in kinds if apply]
    if not service.settings.accounts_address:
        # A set-up made for release 0.1.0 does not tell matchmaking where accounts is.
        for each in wanted:
            Consumer(service, *each)
        return
    accounts = service.peer("accounts")
    list_changes = AccountInternalServiceStub(accounts.channel).ListAccountChanges

    async def read_after(number: int) -> Page:
        page = await accounts.call(list_changes, ListAccountChangesRequest(cursor=str(number or "")))
        changes: list[tuple[str, int, Any]] = [
            *((PLAYER_REMOVED, each.removed_at_ms, each) for each in page.removals),
            *((PLAYER_RESTORED, each.restored_at_ms, each) for each in page.restorations),
            *((PLAYER_RENAMED, each.renamed_at_ms, each) for each in page.renames),
            *((BLOCKS_CHANGED, each.changed_at_ms, each) for each in page.blocks),
            *((REPORT_RESOLVED, each.resolved_at_ms, each) for each in page.reports),
        ]
        facts = [
            Listed(subject, each.player_id, at, each.SerializeToString()) for subject, at, each in changes
        ]
        return Page(facts, int(page.cursor or 0))

    appliers = {subject: Applier(service, subject, kind, apply) for subject, kind, apply in wanted}
    Follower(
        service, PLAYER_REMOVED, service.settings.catch_up_seconds * ACCOUNTS_SLOWER, read_after, appliers
    )
