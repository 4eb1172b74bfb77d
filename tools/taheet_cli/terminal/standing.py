"""Where the player stands: wallet, leaderboard and past matches."""

from datetime import UTC, datetime

from rich.text import Text

from taheet_cli.remote import printable
from taheet_cli.terminal.board import kind_name
from taheet_cli.terminal.commentary import advice
from taheet_cli.terminal.results import grid
from taheet_cli.terminal.screen import number_in
from taheet_cli.terminal.visit import Visit, first
from taheet_proto.economy.v1 import economy_pb2
from taheet_proto.game.v1 import game_pb2

_ROWS = 10


def _when(at_ms: int) -> str:
    return f"{datetime.fromtimestamp(at_ms / 1000, UTC).astimezone():%Y-%m-%d %H:%M}"


async def wallet(visit: Visit) -> None:
    screen, client = visit.screen, visit.client
    now = await client.wallet.get()
    screen.heading("wallet")
    screen.say("balance", available=f"{now.wallet.available:,}", held=f"{now.wallet.held:,}")
    entries = grid(screen, "when", "change", "available", "cause")
    for entry in await first(_ROWS, client.wallet.entries(page_size=_ROWS)):
        known = entry.cause and entry.cause in economy_pb2.Cause.values()
        cause = screen.text(economy_pb2.Cause.Name(entry.cause)) if known else Text()
        if entry.note:
            cause += f": {printable(entry.note)}"
        change = screen.signed(entry.available_change)
        entries.add_row(_when(entry.created_at_ms), change, f"{entry.wallet.available:,}", cause)
    screen.show(entries)
    if not now.daily_bonus.claimable:
        screen.say("next_bonus", "dim", when=_when(now.daily_bonus.next_at_ms))
    elif await screen.confirm("claim_bonus", True, coins=now.daily_bonus.coins):
        paid = await client.wallet.claim_daily_bonus()
        screen.say("bonus_paid", "green", coins=paid.coins, available=f"{paid.wallet.available:,}")


async def leaderboard(visit: Visit) -> None:
    screen, ranking = visit.screen, visit.client.ranking
    profile = await ranking.profile()
    top = await first(_ROWS, ranking.leaderboard(page_size=_ROWS))
    rows = {row.player_id: row for row in [*top, *await ranking.around_me(rows=3)]}
    screen.heading("season", number=profile.season.number)
    board = grid(screen, "place", "rating", "player")
    for row in rows.values():
        style = "bold cyan" if row.player_id == profile.player_id else ""
        board.add_row(str(row.rank), str(row.rating.value), Text(printable(row.display_name)), style=style)
    screen.show(board if rows else screen.text("empty_board"))
    if profile.taken_off_board:
        screen.say("taken_off_board")
    elif profile.opponents_needed:
        screen.say("opponents_needed", "dim", count=profile.opponents_needed)
    figures = profile.statistics
    screen.say(
        "statistics",
        matches=figures.matches,
        won=figures.matches_won,
        stages=figures.stages,
        lost=figures.stages_lost,
        given=figures.taheets_given,
        taken=figures.taheets_taken,
    )


async def past_matches(visit: Visit) -> None:
    screen, client = visit.screen, visit.client
    listed = await first(_ROWS, client.history.matches(page_size=_ROWS))
    matches = [match for match in listed if match.outcome == game_pb2.OUTCOME_FINISHED]
    screen.heading("past_matches")
    if not matches:
        screen.say("no_matches")
        return
    for number, match in enumerate(matches, 1):
        mine = next(each for each in match.standings if match.seats[each.seat].player_id == client.player_id)
        kind, when = kind_name(screen, match.kind), _when(match.finished_at_ms)
        line = screen.text("past_match", when=when, kind=kind, place=mine.place, seats=len(match.seats))
        screen.option(number, line + Text(f"  {match.room_id}", "dim"))
    if not (chosen := number_in(await screen.choice("which_review"), 1, len(matches))):
        return
    screen.say("reviewing", "dim")
    match = matches[chosen - 1]
    mistakes = await client.history.review(match.room_id)
    for mistake in mistakes:
        screen.say(
            "mistake",
            stage=mistake.stage,
            played=screen.card(mistake.played),
            better=screen.card(mistake.better.card),
            risk=round(100 * mistake.loss_chance_played),
            better_risk=round(100 * mistake.loss_chance_better),
        )
        screen.show(Text("  ", "dim") + advice(screen, match.seats, mistake.better))
    if not mistakes:
        screen.say("no_mistakes", "green")
