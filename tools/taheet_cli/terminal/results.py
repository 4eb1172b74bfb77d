"""How a match ended, and what that did to the player's coins and rating."""

import asyncio
import math
from collections.abc import Awaitable

from rich import box
from rich.table import Table

from taheet_cli.terminal.board import seat_name
from taheet_cli.terminal.screen import Screen
from taheet_cli.terminal.visit import Visit
from taheet_proto.game.v1 import game_pb2

_WAIT_SECONDS = 15


def grid(screen: Screen, *headings: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD if screen.unicode else None, show_edge=False, header_style="dim")
    for heading in headings:
        table.add_column(screen.text(heading), overflow="fold")
    return table


async def show_result(visit: Visit, result: game_pb2.MatchResult, seat: int | None) -> None:
    screen = visit.screen
    if result.outcome != game_pb2.OUTCOME_FINISHED:
        screen.heading("voided" if result.outcome == game_pb2.OUTCOME_VOIDED else "closed")
        return
    screen.heading("match_over")
    standings = grid(screen, "place", "stages_lost", *["coins"] * bool(result.stake), "player")
    for standing in result.standings:
        name = seat_name(screen, result.seats[standing.seat], standing.seat, seat)
        coins = [screen.signed(standing.coins)] if result.stake else []
        standings.add_row(str(standing.place), str(standing.stages_lost), *coins, name)
    screen.show(standings)
    if seat is None:
        return
    if result.kind == game_pb2.ROOM_KIND_PRACTICE:
        screen.say("practice_does_not_count", "dim")
    if result.stake:
        await _or_later(screen, _show_coins(visit, result.room_id), "coins_pending")
    if result.kind == game_pb2.ROOM_KIND_RANKED:
        await _or_later(screen, _show_rating(visit, result.room_id), "rating_pending")


async def _or_later(screen: Screen, showing: Awaitable[None], apology: str) -> None:
    try:
        await asyncio.wait_for(showing, _WAIT_SECONDS)
    except TimeoutError:
        screen.say(apology)


async def _show_coins(visit: Visit, room_id: str) -> None:
    paid = await visit.client.wallet.settlement(room_id, wait=math.inf)
    after = paid.wallet.available + paid.wallet.held
    change = visit.screen.signed(paid.coins)
    visit.screen.say("coins_changed", before=f"{after - paid.coins:,}", after=f"{after:,}", change=change)
    if paid.withheld:
        visit.screen.say("withheld", "dim", coins=f"{paid.withheld:,}")


async def _show_rating(visit: Visit, room_id: str) -> None:
    rated = await visit.client.ranking.changes(room_id, wait=math.inf)
    for mine in rated.changes:
        if mine.player_id == visit.client.player_id:
            change = visit.screen.signed(mine.after - mine.before)
            visit.screen.say("rating_changed", before=mine.before, after=mine.after, change=change)
