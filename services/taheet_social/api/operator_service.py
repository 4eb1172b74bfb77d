"""What is shown of a player as a whole: to operators, and to the player in their export."""

from collections.abc import Iterable
from dataclasses import dataclass

from google.protobuf.message import Message

from taheet_platform.ids import checked_id
from taheet_platform.refusals import invalid
from taheet_proto.api.v1.caller_pb2 import Caller
from taheet_proto.social.v1 import friends_pb2
from taheet_proto.social.v1 import operator_pb2 as pb
from taheet_proto.social.v1.internal_pb2 import ExportedLink
from taheet_social.api.friend_service import FriendHandlers
from taheet_social.api.internal_service import summary_of
from taheet_social.inbox import Inbox
from taheet_social.push.subscriptions import Subscriptions
from taheet_social.storage.store import Store

MAX_DAYS = 366
DEFAULT_DAYS = 30


@dataclass(frozen=True)
class OperatorHandlers:
    store: Store
    friends: FriendHandlers
    inbox: Inbox
    subscriptions: Subscriptions

    async def get_player_social(
        self, request: pb.GetPlayerSocialRequest, caller: Caller
    ) -> pb.GetPlayerSocialResponse:
        player_id = checked_id("player_id", request.player_id)
        notifications = await self.inbox.of(player_id)
        for each in notifications:
            for details in (each.lounge, each.tournament):
                if details.code:
                    details.code = ""
        await self.subscriptions.drop_signed_out([player_id])
        return pb.GetPlayerSocialResponse(
            friends=await self.friends.list_friends(
                friends_pb2.ListFriendsRequest(), Caller(player_id=player_id)
            ),
            notifications=notifications,
            push_devices=await self.subscriptions.of(player_id),
        )

    async def get_social_chart(
        self, request: pb.GetSocialChartRequest, caller: Caller
    ) -> pb.GetSocialChartResponse:
        if request.days > MAX_DAYS:
            raise invalid("days", f"must be at most {MAX_DAYS}")
        response, fields = pb.GetSocialChartResponse(), pb.SocialDay.DESCRIPTOR.fields_by_name
        for at_ms, counts in (await self.store.counts.last_days(request.days or DEFAULT_DAYS)).items():
            response.days.add(day_at_ms=at_ms, **{name: n for name, n in counts.items() if name in fields})
        return response

    async def export(self, player_id: str, page_token: str) -> tuple[dict[str, Iterable[Message]], str]:
        """One page, as every list has a limit. Other players are in it by id alone."""
        if (player := (await self.store.players([player_id])).get(player_id)) is None:
            return {}, ""
        links = await self.friends.friendships.stored_links(player_id)
        records = await self.friends.records.stored(player_id)
        return {
            "summary": [summary_of(player)],
            "friends_and_requests": [
                ExportedLink(player_id=key, relation=relation, since_ms=since_ms, record=records.get(key))
                for key, (relation, since_ms) in links.items()
            ],
            "notifications": await self.inbox.stored(player_id),
            "push_devices": await self.subscriptions.of(player_id),
        }, ""
