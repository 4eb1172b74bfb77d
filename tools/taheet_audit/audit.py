"""The whole audit.

Economy and ranking follow the table, so their snapshots are taken before the table's. Whatever they have
applied is then in the table's snapshot too, and the only skew left is work that they have yet to do. That is
in flight while it is young, and a finding after the grace period.
"""

from collections.abc import Callable
from contextlib import AsyncExitStack

from sqlalchemy import func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from taheet_accounts.service import DEFINITION as ACCOUNTS
from taheet_audit.friends import check_friends
from taheet_audit.ledger import check_ledger
from taheet_audit.operator_log import check_operator_log
from taheet_audit.ratings import check_ratings
from taheet_audit.report import Check, Report
from taheet_audit.results import ResultCheck
from taheet_audit.rooms import Room, RoomOutcome, replayed_rooms
from taheet_audit.stakes import check_escrows_without_a_room, check_stakes
from taheet_audit.stores import snapshot_of
from taheet_audit.tournaments import check_pools, check_tournaments
from taheet_economy.service import DEFINITION as ECONOMY
from taheet_matchmaking.service import DEFINITION as MATCHMAKING
from taheet_platform.clock import now_ms
from taheet_platform.database import UnusableDatabase
from taheet_platform.event_tables import PARKED_EVENTS, table_of
from taheet_ranking.service import DEFINITION as RANKING
from taheet_social.service import DEFINITION as SOCIAL
from taheet_table.service import DEFINITION as TABLE

# Twice the time that economy, by default, lets a hold wait for its room.
GRACE_SECONDS = 60


async def audit(
    url_of: Callable[[str], str], *, grace_seconds: float = GRACE_SECONDS, password: str = ""
) -> Report:
    """`url_of` gives a service's database URL from its name. Raises UnusableDatabase."""
    report = Report(grace_seconds, now_ms())
    async with (
        snapshot_of(ECONOMY, url_of(ECONOMY.name), password) as economy,
        snapshot_of(RANKING, url_of(RANKING.name), password) as ranking,
        snapshot_of(TABLE, url_of(TABLE.name), password) as table,
        AsyncExitStack() as others,
    ):
        stores = {ECONOMY.name: economy, RANKING.name: ranking, TABLE.name: table}
        for service in (MATCHMAKING, ACCOUNTS):
            # A user made for release 0.1.0's audit may have no right to read these two.
            try:
                snapshot = snapshot_of(service, url_of(service.name), password)
                stores[service.name] = await others.enter_async_context(snapshot)
            except UnusableDatabase as error:
                report.unread[service.name] = str(error)
        if ACCOUNTS.name in stores:
            await check_operator_log(stores, report)
        await check_ledger(economy, report)
        await check_pools(economy, stores.get(MATCHMAKING.name), report)
        if MATCHMAKING.name in stores:
            await check_tournaments(stores[MATCHMAKING.name], economy, table, report)
        await check_ratings(ranking, report)
        results = ResultCheck(ranking, report)
        seated: dict[str, str] = {}
        async for rooms in replayed_rooms(table, report):
            for room in rooms:
                _count(room, report)
                _check_seats(room, seated, report)
            await check_stakes(economy, rooms, report)
            await results.check(rooms)
        await check_escrows_without_a_room(economy, table, report)
        await results.finish(table)
        for name in (ECONOMY.name, RANKING.name):
            await _count_parked(stores[name], name, report)
    try:
        async with snapshot_of(SOCIAL, url_of(SOCIAL.name), password) as social:
            await check_friends(social, report)
            await _count_parked(social, SOCIAL.name, report)
    except UnusableDatabase as error:
        report.unread[SOCIAL.name] = str(error)
    return report


async def _count_parked(store: AsyncConnection, service: str, report: Report) -> None:
    counting = select(func.count()).select_from(table_of(service, PARKED_EVENTS))
    report.parked_events += await store.scalar(counting) or 0


def _count(room: Room, report: Report) -> None:
    if room.outcome is RoomOutcome.OPEN:
        report.open_rooms += 1
    elif room.practice:
        report.practice_matches += room.outcome is RoomOutcome.FINISHED
    elif room.outcome is RoomOutcome.FINISHED:
        report.real_matches += 1
        report.ranked_matches += room.ranked
    else:
        report.voided_matches += 1


def _check_seats(room: Room, seated: dict[str, str], report: Report) -> None:
    """`seated` has the running real match of each player so far."""
    for player_id in () if room.practice else room.people:
        if (other := seated.setdefault(player_id, room.room_id)) != room.room_id:
            report.find(Check.SEAT, player_id, f"the player sits in both {other} and {room.room_id}")
