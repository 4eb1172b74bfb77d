"""Commands that show a player's friends, inbox and push devices."""

from taheet_cli.admin.arguments import Player
from taheet_cli.admin.output import Rows
from taheet_cli.admin.session import Session, command, group
from taheet_cli.command import new_app
from taheet_proto.social.v1.operator_pb2 import GetPlayerSocialRequest, GetPlayerSocialResponse

app = new_app()
social = group(app, "social", "Show a player's friends, inbox and push devices.")


@command(social, "friends")
async def friends(session: Session, player: Player) -> Rows:
    """A player's friends, newest first. --json also has their requests."""
    lists = (await _social_of(session, player)).friends
    heading = f"Requests: {len(lists.received)} received and {len(lists.sent)} sent."
    heading += " Presence is hidden." * lists.presence_hidden
    columns = "player.player_id CODE=player.player_code since_ms presence.activity player.display_name"
    return Rows(lists, "friends", columns, heading)


@command(social, "inbox")
async def inbox(session: Session, player: Player) -> Rows:
    """A player's notifications, newest first."""
    columns = "created_at_ms kind read FROM=sender.player_id tournament.tournament_id"
    return Rows(await _social_of(session, player), "notifications", columns)


@command(social, "push")
async def push(session: Session, player: Player) -> Rows:
    """The devices on which a player takes pushes."""
    columns = "device_id push_service language updated_at_ms kinds"
    return Rows(await _social_of(session, player), "push_devices", columns)


async def _social_of(session: Session, player: str) -> GetPlayerSocialResponse:
    request = GetPlayerSocialRequest(player_id=await session.player_id(player))
    return await session.call(request, GetPlayerSocialResponse)
