"""Commands that find a player, show what is known of them, and change their coins or their data."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer
from google.protobuf.struct_pb2 import Struct

from taheet_cli.admin.arguments import LIMIT, Limit, Player, Reason, ToldReason, Yes
from taheet_cli.admin.output import Rows, Said
from taheet_cli.admin.session import Session, command, named
from taheet_cli.command import fail, new_app
from taheet_client import Unreachable, new_id
from taheet_launcher.data_folder import write_private
from taheet_proto.accounts.v1 import moderation_pb2 as pb
from taheet_proto.economy.v1 import operator_pb2 as coins_pb
from taheet_proto.ranking.v1 import operator_pb2 as ranking_pb

app = new_app()

Coins = Annotated[int, typer.Argument(min=1, max=2**63 - 1, help="How many coins.")]
OnceId = Annotated[
    str, typer.Option(help="Lowercase hex digits. One id moves coins once, however often run.")
]

_SUMMARY = (
    "account.player_id CODE=account.player_code banned deleted email account.username account.display_name"
)


@command(app, "search")
async def search(
    session: Session,
    query: Annotated[str, typer.Argument(help="A code, id, username or e-mail address, or part of a name.")],
    limit: Limit = LIMIT,
) -> Rows:
    """Find players."""
    found = await session.pages(
        pb.SearchPlayersRequest(query=query), pb.SearchPlayersResponse, "players", limit
    )
    return Rows(found, "players", _SUMMARY, if_empty="Nobody was found.")


@command(app, "lookup")
async def lookup(
    session: Session, player_ids: Annotated[list[str], typer.Argument(help="At most 200.")]
) -> Rows:
    """Put names to players' ids."""
    found = await session.call(
        pb.GetPlayerSummariesRequest(player_ids=player_ids), pb.GetPlayerSummariesResponse
    )
    return Rows(found, "players", _SUMMARY, if_empty="Nobody was found.")


@command(app, "player")
async def record(session: Session, player: Player) -> Said:
    """Show a player's account, devices, reports and sanctions."""
    request = pb.GetPlayerRecordRequest(player_id=await session.player_id(player))
    return Said(await session.call(request, pb.GetPlayerRecordResponse))


@command(app, "ledger")
async def ledger(session: Session, player: Player, limit: Limit = LIMIT) -> Rows:
    """Show a player's coins and their movements, newest first."""
    request = coins_pb.GetPlayerLedgerRequest(player_id=await session.player_id(player))
    answer = await session.pages(request, coins_pb.GetPlayerLedgerResponse, "entries", limit)
    wallet = answer.wallet.wallet
    columns = "created_at_ms cause available_change held_change wallet.available room_id note"
    return Rows(answer, "entries", columns, f"{wallet.available:,} coins, and {wallet.held:,} at stake.")


@command(app, "ratings")
async def ratings(session: Session, player: Player, limit: Limit = LIMIT) -> Rows:
    """Show a player's rating and its changes, newest first."""
    request = ranking_pb.GetPlayerRatingsRequest(player_id=await session.player_id(player))
    answer = await session.pages(request, ranking_pb.GetPlayerRatingsResponse, "changes", limit)
    profile = answer.profile
    place = (
        f"number {profile.rank} on" if profile.rank else "taken off" if profile.taken_off_board else "not on"
    )
    heading = (
        f"Rated {profile.rating.value}{' (provisional)' * profile.rating.provisional}, and {place} the board."
    )
    return Rows(answer, "changes", "finished_at_ms room_id season before after weight", heading)


@command(app, "grant")
async def grant(
    session: Session, player: Player, coins: Coins, reason: ToldReason, grant_id: OnceId = ""
) -> Said:
    """Give a player coins."""
    account, grant_id = (await session.player(player)).account, grant_id or new_id()
    with _moving_once("--grant-id", grant_id):
        paid = await session.operator.grant(account.player_id, coins, reason, grant_id=grant_id)
    done = "Had already granted" if paid.already_paid else "Granted"
    return Said(paid, f"{done} {coins:,} coins to {named(account)}, who now has {paid.wallet.available:,}.")


@command(app, "take-back")
async def take_back(
    session: Session, player: Player, coins: Coins, reason: ToldReason, take_id: OnceId = ""
) -> Said:
    """Take coins from a player. Coins at stake cannot be taken."""
    account, take_id = (await session.player(player)).account, take_id or new_id()
    request = coins_pb.TakeBackCoinsRequest(
        take_id=take_id, player_id=account.player_id, coins=coins, reason=reason
    )
    with _moving_once("--take-id", take_id):
        taken = await session.call(request, coins_pb.TakeBackCoinsResponse)
    done = "Had already taken" if taken.already_taken else "Took"
    return Said(
        taken, f"{done} {coins:,} coins from {named(account)}, who now has {taken.wallet.available:,}."
    )


@command(app, "take-off-board")
async def take_off_board(session: Session, player: Player, reason: Reason) -> Said:
    """Take a player off the leaderboards. They go on playing and being rated."""
    return await _set_off_board(session, player, reason, off=True)


@command(app, "put-on-board")
async def put_on_board(session: Session, player: Player, reason: Reason) -> Said:
    """Let a player back on the leaderboards."""
    return await _set_off_board(session, player, reason, off=False)


@command(app, "export")
async def export(
    session: Session,
    player: Player,
    reason: Reason,
    output: Annotated[
        Path, typer.Option("--output", "-o", exists=True, file_okay=False, help="The folder to write to.")
    ] = Path(),
) -> Said:
    """Save all that is stored about a player, as JSON files."""
    request = pb.ExportPlayerRequest(player_id=await session.player_id(player), reason=reason)
    paths: list[str] = []
    while not paths or request.part_token:
        file = (await session.call(request, pb.ExportPlayerResponse)).file
        path = output / Path(file.file_name).name
        try:
            write_private(path, file.content.decode())
        except OSError as error:
            fail(f"cannot write {path}: {error.strerror}")
        paths.append(str(path))
        request.part_token = file.next_part_token
    written = Struct()
    written.update({"files": paths})
    return Said(written, "\n".join(f"Wrote {path}" for path in paths))


@command(app, "erase")
async def erase(
    session: Session,
    player: Player,
    reason: Reason,
    yes: Yes = False,
) -> Said:
    """Delete a player's account for good."""
    account = (await session.player(player)).account
    if not yes:
        typer.confirm(f"Erase {named(account)} for good?", abort=True, err=True)
    request = pb.ErasePlayerRequest(player_id=account.player_id, reason=reason)
    return Said(await session.call(request, pb.ErasePlayerResponse), f"{account.player_id} is erased.")


async def _set_off_board(session: Session, player: str, reason: str, *, off: bool) -> Said:
    account = (await session.player(player)).account
    request = ranking_pb.SetOffBoardRequest(player_id=account.player_id, off_board=off, reason=reason)
    answer = await session.call(request, ranking_pb.SetOffBoardResponse)
    return Said(answer, f"{named(account)} {'is off the boards' if off else 'may be on the boards again'}.")


@contextmanager
def _moving_once(option: str, once_id: str) -> Iterator[None]:
    try:
        yield
    except Unreachable as refusal:
        fail(f"{refusal.message}. The coins may have moved: run it again with {option} {once_id}")
