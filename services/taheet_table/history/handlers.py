"""HistoryService: lists, replays and reviews of matches that are over."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from taheet_match.kinds import RoomKind
from taheet_match.terms import Terms, TooNew
from taheet_platform import paging
from taheet_platform.buckets import Buckets
from taheet_platform.ids import is_id
from taheet_platform.refusals import Common, Refusal, invalid
from taheet_platform.service import Service
from taheet_platform.settings import ServiceSettings
from taheet_proto.api.v1.caller_pb2 import Caller
from taheet_proto.game.v1 import game_pb2
from taheet_proto.table.v1 import history_pb2 as pb
from taheet_table.history import replays, reviews
from taheet_table.names import Names
from taheet_table.refusals import TableReason
from taheet_table.storage.archive import Archive
from taheet_table.thinking import Thinker

REPLAYS_AT_ONCE = 2
#: Those that may wait for their turn. More are refused as retryable.
MAX_REPLAYS_WAITING = 500
#: Beyond its first, a replay counts as one more call for each of these in its compressed journal.
BYTES_PER_COST = 2000


class HistoryHandlers:
    def __init__(self, service: Service[ServiceSettings], names: Names, thinker: Thinker) -> None:
        self._archive = Archive(service.database)
        self._names = names
        self._thinker = thinker
        self._rate_limits = service.settings.rate_limits == "on"
        self._reviews = Buckets(per_second=1 / 30, burst=3, clock=service.clock)
        self._replays = Buckets(per_second=1, burst=20, clock=service.clock)
        self._replaying = asyncio.Semaphore(REPLAYS_AT_ONCE)
        self._waiting = 0

    async def list_matches(self, request: pb.ListMatchesRequest, caller: Caller) -> pb.ListMatchesResponse:
        kind = RoomKind.of(request.kind)
        if request.kind and kind is None:
            raise invalid("kind", "is not a kind of room")
        size = paging.page_size(request.page_size)
        before = paging.read_page_token(request.page_token, int, str)
        found = await self._archive.matches_of(caller.player_id, kind, before, size + 1)
        matches = [game_pb2.MatchResult.FromString(result) for result in found[:size]]
        seats = [seat for match in matches for seat in match.seats]
        names = await self._names.of(seat.player_id for seat in seats)
        for seat in seats:
            seat.display_name = names.get(seat.player_id, "")
        token = (
            paging.page_token(matches[-1].finished_at_ms, matches[-1].room_id) if len(found) > size else ""
        )
        return pb.ListMatchesResponse(matches=matches, next_page_token=token)

    async def get_replay(self, request: pb.GetReplayRequest, caller: Caller) -> pb.GetReplayResponse:
        terms, journal = await self._find(request.room_id, caller)
        terms = terms.named(await self._names.of(terms.people))
        async with self._turn():
            return await replays.face_up(terms, journal)

    async def get_review(self, request: pb.GetReviewRequest, caller: Caller) -> pb.GetReviewResponse:
        terms, journal = await self._find(request.room_id, caller)
        if (seat := terms.seat_of(caller.player_id)) is None:
            raise Refusal(TableReason.NOT_SEATED)
        if self._rate_limits:
            self._reviews.take(caller.player_id)
        async with self._turn():
            stages = await reviews.stages_of(terms, journal)
        return await reviews.review(self._thinker, stages, seat, lounge=terms.kind is RoomKind.LOUNGE)

    async def _find(self, room_id: str, caller: Caller) -> tuple[Terms, bytes]:
        """A match's terms and journal, once the caller's limit has been charged for playing it again."""
        self._charge(caller, 1)
        if not is_id(room_id):
            raise Refusal(TableReason.ROOM_NOT_FOUND)
        archived = await self._archive.find(room_id)
        if archived.voided:
            raise Refusal(TableReason.MATCH_VOIDED)
        self._charge(caller, len(archived.journal) // BYTES_PER_COST)
        try:
            return Terms.from_json(archived.terms), archived.journal
        except TooNew:
            raise Refusal(Common.UNAVAILABLE, "A later release played this match.") from None

    def _charge(self, caller: Caller, cost: int) -> None:
        if cost and self._rate_limits and not caller.load_test:
            self._replays.take(caller.player_id, cost=cost)

    @asynccontextmanager
    async def _turn(self) -> AsyncIterator[None]:
        if self._waiting >= MAX_REPLAYS_WAITING:
            raise Refusal(Common.OVERLOADED)
        self._waiting += 1
        try:
            async with self._replaying:
                yield
        finally:
            self._waiting -= 1
