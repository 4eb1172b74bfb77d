"""Commands that list daily totals."""

from typing import Annotated

import typer

from taheet_cli.admin.output import Rows
from taheet_cli.admin.session import Session, command, group
from taheet_cli.command import new_app
from taheet_proto.accounts.v1.moderation_pb2 import GetPlayerChartRequest, GetPlayerChartResponse
from taheet_proto.economy.v1.operator_pb2 import GetCoinChartRequest, GetCoinChartResponse
from taheet_proto.matchmaking.v1.operator_pb2 import GetQueueWaitChartRequest, GetQueueWaitChartResponse
from taheet_proto.social.v1.operator_pb2 import GetSocialChartRequest, GetSocialChartResponse
from taheet_proto.table.v1.operator_pb2 import GetMatchChartRequest, GetMatchChartResponse

app = new_app()
chart = group(app, "chart", "List daily totals: players, matches, queue waits, coins and friends.")

Days = Annotated[int, typer.Option(min=1, max=366, help="How many days, today included.")]


@command(chart, "players")
async def players(session: Session, days: Days = 30) -> Rows:
    """Daily and monthly players, and how many new ones came back."""
    totals = await session.call(GetPlayerChartRequest(days=days), GetPlayerChartResponse)
    columns = "DAILY=daily_players MONTHLY=monthly_players NEW=new_players"
    return Rows(
        totals, "days", f"DAY=starts_at_ms {columns} back_after_1_day back_after_7_days back_after_30_days"
    )


@command(chart, "matches")
async def matches(session: Session, days: Days = 30) -> Rows:
    """Matches by kind."""
    totals = await session.call(GetMatchChartRequest(days=days), GetMatchChartResponse)
    return Rows(
        totals,
        "days",
        "DAY=starts_at_ms practice lounge ranked voided",
        f"Running now: {totals.live_rooms:,}",
    )


@command(chart, "waits")
async def waits(
    session: Session, days: Days = 30, queue: Annotated[str, typer.Option(help="Only this queue.")] = ""
) -> Rows:
    """How long players waited for Ranked matches."""
    totals = await session.call(
        GetQueueWaitChartRequest(days=days, queue_id=queue), GetQueueWaitChartResponse
    )
    return Rows(totals, "days", "DAY=starts_at_ms seated abandoned mean_wait_ms median_wait_ms p95_wait_ms")


@command(chart, "coins")
async def coins(session: Session, days: Days = 30) -> Rows:
    """Coins created, destroyed and held."""
    totals = await session.call(GetCoinChartRequest(days=days), GetCoinChartResponse)
    columns = "DAY=starts_at_ms created destroyed from_house held_by_players"
    return Rows(totals, "days", columns, f"At stake now: {totals.at_stake:,}")


@command(chart, "social")
async def social(session: Session, days: Days = 30) -> Rows:
    """Friend requests, friendships, invitations, notifications and pushes."""
    totals = await session.call(GetSocialChartRequest(days=days), GetSocialChartResponse)
    columns = "DAY=day_at_ms requests friendships invitations notifications pushes_sent pushes_failed"
    return Rows(totals, "days", columns)
