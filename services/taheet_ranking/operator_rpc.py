"""The RPCs for operators."""

from taheet_proto.api.v1.caller_pb2 import Caller
from taheet_proto.ranking.v1 import operator_pb2 as pb
from taheet_proto.ranking.v1.ranking_pb2 import GetProfileRequest, ListRatingHistoryRequest
from taheet_ranking.rpc import Handlers
from taheet_ranking.scorekeeper import Scorekeeper


class OperatorHandlers:
    def __init__(self, players: Handlers, keeper: Scorekeeper) -> None:
        self._players = players
        self._keeper = keeper

    async def get_player_ratings(
        self, request: pb.GetPlayerRatingsRequest, caller: Caller
    ) -> pb.GetPlayerRatingsResponse:
        player = Caller(player_id=request.player_id)
        page = ListRatingHistoryRequest(page_size=request.page_size, page_token=request.page_token)
        history = await self._players.list_rating_history(page, player)
        return pb.GetPlayerRatingsResponse(
            profile=await self._players.get_profile(GetProfileRequest(), player),
            changes=history.changes,
            next_page_token=history.next_page_token,
        )

    async def set_off_board(self, request: pb.SetOffBoardRequest, caller: Caller) -> pb.SetOffBoardResponse:
        # A mistyped id is refused here, and not recorded.
        await self._players.get_profile(GetProfileRequest(), Caller(player_id=request.player_id))
        await self._keeper.take_off_board(request.player_id, caller.action_id if request.off_board else None)
        return pb.SetOffBoardResponse()
