"""The handlers of RestrictionService."""

from dataclasses import dataclass

from taheet_accounts import metrics
from taheet_accounts.api.messages import some_ids
from taheet_accounts.moderation.avoidance import Avoidances
from taheet_accounts.moderation.sanctions import Sanctions
from taheet_accounts.words.filter import WordFilter
from taheet_proto.accounts.v1 import restrictions_pb2 as pb
from taheet_proto.api.v1.caller_pb2 import Caller

MAX_PLAYERS = 1000


@dataclass(frozen=True)
class RestrictionHandlers:
    sanctions: Sanctions
    avoidances: Avoidances
    words: WordFilter

    async def get_restrictions(
        self, request: pb.GetRestrictionsRequest, caller: Caller
    ) -> pb.GetRestrictionsResponse:
        player_ids = some_ids(request.player_ids, MAX_PLAYERS)
        response = pb.GetRestrictionsResponse()
        for player_id, until_ms in (await self.sanctions.silences(player_ids)).items():
            response.silences.add(player_id=player_id, until_ms=until_ms)
        for each in await self.avoidances.among(player_ids):
            response.avoidances.add(player_id=each.player_id, other_id=each.other_id, blocked=each.blocked)
        return response

    async def check_title(self, request: pb.CheckTitleRequest, caller: Caller) -> pb.CheckTitleResponse:
        if silences := await self.sanctions.silences(some_ids([request.player_id], 1)):
            return pb.CheckTitleResponse(
                verdict=pb.TITLE_VERDICT_SILENCED, until_ms=silences[request.player_id]
            )
        if word := self.words.refused_for(request.title, "title"):
            metrics.FILTERED.labels("title").inc()
            return pb.CheckTitleResponse(verdict=pb.TitleVerdict.Value(f"TITLE_VERDICT_{word.kind}"))
        return pb.CheckTitleResponse(verdict=pb.TITLE_VERDICT_ALLOWED)
