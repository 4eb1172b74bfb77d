"""HistoryService: lists, replays and reviews of matches that are over."""

from taheet_match.kinds import RoomKind
from taheet_match.terms import Terms
from taheet_platform.buckets import Buckets
from taheet_platform.refusals import Refusal
from taheet_platform.service import Service
from taheet_platform.settings import ServiceSettings
from taheet_proto.api.v1.caller_pb2 import Caller
from taheet_proto.table.v1 import history_pb2 as pb
from taheet_table.history import reviews
from taheet_table.history.matches import FinishedMatches
from taheet_table.refusals import TableReason
from taheet_table.thinking import Thinker

#: Beyond its first, a replay counts as one more call for each of these in its compressed journal.
BYTES_PER_COST = 2000


class HistoryHandlers:
    def __init__(self, service: Service[ServiceSettings], matches: FinishedMatches, thinker: Thinker) -> None:
        self._matches = matches
        self._thinker = thinker
        self._rate_limits = service.settings.rate_limits == "on"
        self._reviews = Buckets(per_second=1 / 30, burst=3, clock=service.clock)
        self._replays = Buckets(per_second=1, burst=20, clock=service.clock)

    async def list_matches(self, request: pb.ListMatchesRequest, caller: Caller) -> pb.ListMatchesResponse:
        matches, token = await self._matches.page(
            caller.player_id, request.kind, request.page_size, request.page_token
        )
        await self._matches.name_players(matches)
        return pb.ListMatchesResponse(matches=matches, next_page_token=token)

    async def get_replay(self, request: pb.GetReplayRequest, caller: Caller) -> pb.GetReplayResponse:
        return await self._matches.replay(*await self._find(request.room_id, caller))

    async def get_review(self, request: pb.GetReviewRequest, caller: Caller) -> pb.GetReviewResponse:
        terms, journal = await self._find(request.room_id, caller)
        if (seat := terms.seat_of(caller.player_id)) is None:
            raise Refusal(TableReason.NOT_SEATED)
        if self._rate_limits:
            self._reviews.take(caller.player_id)
        async with self._matches.turn():
            stages = await reviews.stages_of(terms, journal)
        return await reviews.review(self._thinker, stages, seat, lounge=terms.kind is RoomKind.LOUNGE)

    async def _find(self, room_id: str, caller: Caller) -> tuple[Terms, bytes]:
        """A match's terms and journal, once the caller's limit has been charged for playing it again."""
        self._charge(caller, 1)
        terms, journal = await self._matches.find(room_id)
        self._charge(caller, len(journal) // BYTES_PER_COST)
        return terms, journal

    def _charge(self, caller: Caller, cost: int) -> None:
        if cost and self._rate_limits and not caller.load_test:
            self._replays.take(caller.player_id, cost=cost)
