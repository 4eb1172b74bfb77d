"""Commands for live rooms and finished matches."""

import json

from taheet_cli.admin.arguments import LIMIT, Limit, Player, PlayerFilter, Reason, Room, RoomKind, chosen
from taheet_cli.admin.output import Rows, Said
from taheet_cli.admin.session import Session, command
from taheet_cli.command import new_app
from taheet_client import stage_records
from taheet_proto.game.v1 import game_pb2
from taheet_proto.table.v1 import operator_pb2 as pb

app = new_app()


@command(app, "rooms")
async def rooms(
    session: Session, kind: RoomKind = None, player: PlayerFilter = "", limit: Limit = LIMIT
) -> Rows:
    """List the rooms whose matches are running, newest first."""
    request = pb.ListLiveRoomsRequest(
        kind=chosen(game_pb2.RoomKind, kind), player_id=await session.player_id(player)
    )
    live = await session.pages(request, pb.ListLiveRoomsResponse, "rooms", limit)
    columns = "room_id opened_at_ms kind stake stage stages voiding SEATS=seats.display_name TITLE=name"
    return Rows(live, "rooms", columns, if_empty="No match is running.")


@command(app, "void")
async def void(session: Session, room: Room, reason: Reason) -> Said:
    """End a running match with no result, and refund its stakes."""
    voided = await session.call(pb.VoidRoomRequest(room_id=room, reason=reason), pb.VoidRoomResponse)
    if voided.pending:
        return Said(voided, "The room's worker is away. The next one voids it, unless the match ends first.")
    return Said(voided, f"Room {room} is voided, and its stakes go back.")


@command(app, "matches")
async def matches(session: Session, player: Player, kind: RoomKind = None, limit: Limit = LIMIT) -> Rows:
    """List a player's finished matches, newest first."""
    request = pb.ListPlayerMatchesRequest(
        player_id=await session.player_id(player), kind=chosen(game_pb2.RoomKind, kind)
    )
    played = await session.pages(request, pb.ListPlayerMatchesResponse, "matches", limit)
    return Rows(played, "matches", "room_id finished_at_ms kind outcome stake SEATS=seats.display_name")


@command(app, "replay")
async def replay(session: Session, room: Room) -> Said:
    """Print a finished match as stage records, one a line, for `taheet replay`."""
    match = await session.call(pb.GetMatchReplayRequest(room_id=room), pb.GetMatchReplayResponse)
    lines = (json.dumps(record, separators=(",", ":")) for record in stage_records(match.replay))
    return Said(match, "\n".join(lines))
