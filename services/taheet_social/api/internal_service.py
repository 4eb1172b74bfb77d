"""The handler of SocialInternalService, which the gateways call."""

from dataclasses import dataclass

from taheet_platform.ids import checked_id
from taheet_platform.refusals import invalid
from taheet_proto.api.v1.caller_pb2 import Caller
from taheet_proto.social.v1 import internal_pb2 as pb
from taheet_proto.social.v1.friends_pb2 import Presence
from taheet_proto.social.v1.inbox_pb2 import Summary
from taheet_social.friends.presence import Forgotten, Presences
from taheet_social.push.tables import TableListener
from taheet_social.storage.store import Row, Store

MAX_PLAYERS = 500


@dataclass(frozen=True)
class InternalHandlers:
    store: Store
    presences: Presences
    listener: TableListener

    async def sync_players(self, request: pb.SyncPlayersRequest, caller: Caller) -> pb.SyncPlayersResponse:
        checked_id("gateway_id", request.gateway_id)
        if len(request.players) > MAX_PLAYERS:
            raise invalid("players", f"must be at most {MAX_PLAYERS}")
        asked = {checked_id("player_id", each.presence.player_id): each for each in request.players}
        known = await self.store.players(asked) if asked else {}
        # An erased player counts as gone, since a report that crossed the erasure may have stored them again.
        tracked = [
            pb.PlayerSync(presence=Presence(player_id=player_id)) if row.deleted else asked[player_id]
            for player_id, row in known.items()
            if row.tracked or row.deleted
        ]
        if tracked or not asked:
            try:
                await self.presences.report(request, tracked)
            except Forgotten:
                return pb.SyncPlayersResponse(forgotten=True)
        await self.listener.saw([player_id for player_id, row in known.items() if row.has_push])
        with_friends = {player_id: asked[player_id] for player_id, row in known.items() if row.friends}
        some = {key: each.friend_ids for key, each in with_friends.items() if each.friend_ids}
        seen = await self.presences.seen_by(some, {friend for each in some.values() for friend in each})
        seen |= await self.presences.seen_by([key for key, each in with_friends.items() if each.all_friends])
        response = pb.SyncPlayersResponse()
        for player_id, row in known.items():
            wanted = asked[player_id]
            friends = (
                it for key, it in seen[player_id].items() if wanted.all_friends or key in wanted.friend_ids
            )
            response.players.add(
                player_id=player_id, tracked=row.tracked, summary=summary_of(row), friends=friends
            )
        return response


def summary_of(player: Row) -> Summary:
    return Summary(
        unread=player.unread,
        read_announcement_ids=player.read_announcements.split(),
        inbox_version=player.inbox_version,
        friends_version=player.friends_version,
        requests_received=player.requests_received,
        presence_hidden=player.presence_hidden,
        has_push=player.has_push,
    )
