"""Friends, and playing with them. `events.watch` tells who of them is online."""

from taheet_client.channel import Channel, new_id
from taheet_client.choices import Speed, speed_value
from taheet_proto.matchmaking.v1.lounge_pb2 import Lounge, LoungeSettings
from taheet_proto.social.v1 import friends_pb2 as pb


class Friends:
    def __init__(self, channel: Channel) -> None:
        self._channel = channel

    async def lists(self) -> pb.ListFriendsResponse:
        """The `friends`, and the requests `received` and `sent`."""
        return await self._channel.call(pb.ListFriendsRequest(), pb.ListFriendsResponse)

    async def add(self, player_id: str = "", *, code: str = "") -> pb.SendFriendRequestResponse:
        """Send a request, by id or by a `code` or link as it was typed or pasted."""
        request = pb.SendFriendRequestRequest(player_id=player_id, player_code=code)
        return await self._channel.call(request, pb.SendFriendRequestResponse)

    async def accept(self, player_id: str) -> None:
        request = pb.AcceptFriendRequestRequest(player_id=player_id)
        await self._channel.call(request, pb.AcceptFriendRequestResponse)

    async def decline(self, player_id: str) -> None:
        request = pb.DeclineFriendRequestRequest(player_id=player_id)
        await self._channel.call(request, pb.DeclineFriendRequestResponse)

    async def withdraw(self, player_id: str) -> None:
        request = pb.WithdrawFriendRequestRequest(player_id=player_id)
        await self._channel.call(request, pb.WithdrawFriendRequestResponse)

    async def remove(self, player_id: str) -> None:
        await self._channel.call(pb.RemoveFriendRequest(player_id=player_id), pb.RemoveFriendResponse)

    async def recent_players(self) -> list[pb.RecentPlayer]:
        reply = await self._channel.call(pb.ListRecentPlayersRequest(), pb.ListRecentPlayersResponse)
        return list(reply.players)

    async def hide_presence(self, hidden: bool = True) -> None:
        await self._channel.call(pb.SetPresenceHiddenRequest(hidden=hidden), pb.SetPresenceHiddenResponse)

    async def invite(self, player_id: str) -> None:
        """To the Lounge that the player is in."""
        await self._channel.call(pb.InviteFriendRequest(player_id=player_id), pb.InviteFriendResponse)

    async def invite_to_tournament(self, player_id: str, tournament_id: str) -> None:
        request = pb.InviteToTournamentRequest(player_id=player_id, tournament_id=tournament_id)
        await self._channel.call(request, pb.InviteToTournamentResponse)

    async def challenge(
        self,
        player_id: str,
        *,
        stages: int = 1,
        speed: Speed = "normal",
        stake: int = 0,
        spectators_allowed: bool = False,
    ) -> Lounge:
        """Open a Lounge for two, and invite the friend. Start it once they have joined."""
        settings = LoungeSettings(
            stages=stages, speed=speed_value(speed), stake=stake, spectators_allowed=spectators_allowed
        )
        request = pb.ChallengeFriendRequest(player_id=player_id, lounge_id=new_id(), settings=settings)
        return (await self._channel.call(request, pb.ChallengeFriendResponse)).lounge

    async def decline_invitation(self, notification_id: str) -> None:
        """To accept one, join the Lounge by the code in its notification."""
        request = pb.DeclineInvitationRequest(notification_id=notification_id)
        await self._channel.call(request, pb.DeclineInvitationResponse)

    async def room_to_watch(self, player_id: str) -> str:
        """For `Client.table`."""
        request = pb.WatchFriendRequest(player_id=player_id)
        return (await self._channel.call(request, pb.WatchFriendResponse)).room_id

    async def leaderboard(self) -> list[pb.FriendsLeaderboardRow]:
        """The player and their friends by rating, with the player's record against each."""
        request = pb.GetFriendsLeaderboardRequest()
        return list((await self._channel.call(request, pb.GetFriendsLeaderboardResponse)).rows)
