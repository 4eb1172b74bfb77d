"""The handlers of FriendService."""

from dataclasses import dataclass

from taheet_platform.ids import checked_id
from taheet_platform.refusals import Refusal, invalid
from taheet_proto.api.v1.caller_pb2 import Caller
from taheet_proto.game.v1.game_pb2 import MatchResult
from taheet_proto.ranking.v1.ranking_pb2 import Rating
from taheet_proto.social.v1 import friends_pb2 as pb
from taheet_social.friends.friendships import Friendships
from taheet_social.friends.invitations import Invitations
from taheet_social.friends.presence import Presences
from taheet_social.friends.records import Records
from taheet_social.peers import Accounts, PastPlay
from taheet_social.refusals import Reason
from taheet_social.storage.store import Store

RECENT_MATCHES = 20
RECENT_PLAYERS = 30


@dataclass(frozen=True)
class FriendHandlers:
    store: Store
    accounts: Accounts
    past: PastPlay
    friendships: Friendships
    presences: Presences
    invitations: Invitations
    records: Records

    async def list_friends(self, request: pb.ListFriendsRequest, caller: Caller) -> pb.ListFriendsResponse:
        player_id = caller.player_id
        links, me = (
            await self.friendships.links(player_id),
            (await self.store.players([player_id])).get(player_id),
        )
        players = await self.accounts.players(links)
        online = (await self.presences.seen_by([player_id]))[player_id]
        response = pb.ListFriendsResponse(presence_hidden=me is not None and me.presence_hidden)
        lists = {
            pb.RELATION_FRIENDS: response.friends,
            pb.RELATION_REQUEST_RECEIVED: response.received,
            pb.RELATION_REQUEST_SENT: response.sent,
        }
        for other_id, (relation, since_ms) in links.items():
            if other_id in players:
                lists[relation].add(
                    player=players[other_id], since_ms=since_ms, presence=online.get(other_id)
                )
        return response

    async def send_friend_request(
        self, request: pb.SendFriendRequestRequest, caller: Caller
    ) -> pb.SendFriendRequestResponse:
        if bool(request.player_id) == bool(request.player_code):
            raise invalid("player_code", "or player_id must be given, and not both")
        if request.player_id:
            other_id = checked_id("player_id", request.player_id)
        else:
            other_id = await self.accounts.player_with_code(request.player_code, caller)
        if (other := (await self.accounts.players([other_id])).get(other_id)) is None:
            raise Refusal(Reason.PLAYER_NOT_FOUND)
        relation = await self.friendships.ask(caller.player_id, other_id)
        return pb.SendFriendRequestResponse(player=other, relation=relation)

    async def accept_friend_request(
        self, request: pb.AcceptFriendRequestRequest, caller: Caller
    ) -> pb.AcceptFriendRequestResponse:
        await self.friendships.accept(caller.player_id, checked_id("player_id", request.player_id))
        return pb.AcceptFriendRequestResponse()

    async def decline_friend_request(
        self, request: pb.DeclineFriendRequestRequest, caller: Caller
    ) -> pb.DeclineFriendRequestResponse:
        await self.friendships.decline(caller.player_id, checked_id("player_id", request.player_id))
        return pb.DeclineFriendRequestResponse()

    async def withdraw_friend_request(
        self, request: pb.WithdrawFriendRequestRequest, caller: Caller
    ) -> pb.WithdrawFriendRequestResponse:
        await self.friendships.withdraw(caller.player_id, checked_id("player_id", request.player_id))
        return pb.WithdrawFriendRequestResponse()

    async def remove_friend(self, request: pb.RemoveFriendRequest, caller: Caller) -> pb.RemoveFriendResponse:
        await self.friendships.remove(caller.player_id, checked_id("player_id", request.player_id))
        return pb.RemoveFriendResponse()

    async def list_recent_players(
        self, request: pb.ListRecentPlayersRequest, caller: Caller
    ) -> pb.ListRecentPlayersResponse:
        player_id = caller.player_id
        met: dict[str, MatchResult] = {}
        for match in await self.past.last_matches(player_id, RECENT_MATCHES):
            for seat in match.seats:
                if seat.player_id not in ("", player_id):
                    met.setdefault(seat.player_id, match)
        players, links = await self.accounts.players(met), await self.friendships.links(player_id)
        # One who has blocked the caller stays, or their absence would tell of it.
        blocks = await self.accounts.blocks_among([player_id, *met])
        shown = [each for each in met if each in players and (player_id, each) not in blocks]
        return pb.ListRecentPlayersResponse(
            players=[
                pb.RecentPlayer(
                    player=players[each],
                    played_at_ms=met[each].finished_at_ms,
                    room_id=met[each].room_id,
                    relation=links[each].relation if each in links else pb.RELATION_UNSPECIFIED,
                )
                for each in shown[:RECENT_PLAYERS]
            ]
        )

    async def set_presence_hidden(
        self, request: pb.SetPresenceHiddenRequest, caller: Caller
    ) -> pb.SetPresenceHiddenResponse:
        await self.presences.hide(caller.player_id, request.hidden)
        return pb.SetPresenceHiddenResponse()

    async def invite_friend(self, request: pb.InviteFriendRequest, caller: Caller) -> pb.InviteFriendResponse:
        await self.invitations.invite(caller.player_id, checked_id("player_id", request.player_id))
        return pb.InviteFriendResponse()

    async def invite_to_tournament(
        self, request: pb.InviteToTournamentRequest, caller: Caller
    ) -> pb.InviteToTournamentResponse:
        await self.invitations.invite_to_tournament(
            caller,
            checked_id("player_id", request.player_id),
            checked_id("tournament_id", request.tournament_id),
        )
        return pb.InviteToTournamentResponse()

    async def challenge_friend(
        self, request: pb.ChallengeFriendRequest, caller: Caller
    ) -> pb.ChallengeFriendResponse:
        friend_id = checked_id("player_id", request.player_id)
        lounge = await self.invitations.challenge(caller, friend_id, request.lounge_id, request.settings)
        return pb.ChallengeFriendResponse(lounge=lounge)

    async def decline_invitation(
        self, request: pb.DeclineInvitationRequest, caller: Caller
    ) -> pb.DeclineInvitationResponse:
        await self.invitations.decline(
            caller.player_id, checked_id("notification_id", request.notification_id)
        )
        return pb.DeclineInvitationResponse()

    async def watch_friend(self, request: pb.WatchFriendRequest, caller: Caller) -> pb.WatchFriendResponse:
        friend_id = checked_id("player_id", request.player_id)
        return pb.WatchFriendResponse(
            room_id=await self.invitations.room_to_watch(caller.player_id, friend_id)
        )

    async def get_friends_leaderboard(
        self, request: pb.GetFriendsLeaderboardRequest, caller: Caller
    ) -> pb.GetFriendsLeaderboardResponse:
        await self.friendships.links(caller.player_id)
        records = await self.records.of(caller.player_id)
        players = await self.accounts.players([caller.player_id, *records])
        ratings = sorted(await self.past.ratings(players), key=lambda each: (not each.stages, -each.rating))
        response = pb.GetFriendsLeaderboardResponse()
        ranks: dict[int, int] = {}
        for place, each in enumerate(ratings, 1):
            response.rows.add(
                rank=ranks.setdefault(each.rating, place) if each.stages else 0,
                player=players[each.player_id],
                rating=Rating(value=each.rating, provisional=each.provisional, stages=each.stages),
                record=records.get(each.player_id),
            )
        return response
