"""Finished matches with their players' present names, for players and for operators."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager

from taheet_match.kinds import RoomKind
from taheet_match.terms import Terms, TooNew
from taheet_platform import paging
from taheet_platform.ids import is_id
from taheet_platform.refusals import Common, Refusal, invalid
from taheet_proto.game.v1.game_pb2 import MatchResult
from taheet_proto.table.v1.history_pb2 import GetReplayResponse
from taheet_table.history import replays
from taheet_table.names import Names
from taheet_table.refusals import TableReason
from taheet_table.storage.archive import Archive

REPLAYS_AT_ONCE = 2
#: Those that may wait for their turn. More are refused as retryable.
MAX_REPLAYS_WAITING = 500


class FinishedMatches:
    def __init__(self, archive: Archive, names: Names) -> None:
        self.archive = archive
        self.names = names
        self._replaying = asyncio.Semaphore(REPLAYS_AT_ONCE)
        self._waiting = 0

    async def page(
        self, player_id: str, kind: int, page_size: int, page_token: str
    ) -> tuple[list[MatchResult], str]:
        """Without names, and with the next page's token."""
        size, before = paging.page_size(page_size), paging.read_page_token(page_token, int, str)
        found = await self.archive.matches_of(player_id, checked_kind(kind), before, size + 1)
        matches = [MatchResult.FromString(result) for result in found[:size]]
        if len(found) <= size:
            return matches, ""
        return matches, paging.page_token(matches[-1].finished_at_ms, matches[-1].room_id)

    async def name_players(self, matches: Iterable[MatchResult]) -> None:
        seats = [seat for match in matches for seat in match.seats]
        names = await self.names.of(seat.player_id for seat in seats)
        for seat in seats:
            seat.display_name = names.get(seat.player_id, "")

    async def find(self, room_id: str) -> tuple[Terms, bytes]:
        """The terms and journal of a match that can be played again."""
        if not is_id(room_id):
            raise Refusal(TableReason.ROOM_NOT_FOUND)
        archived = await self.archive.find(room_id)
        if archived.voided:
            raise Refusal(TableReason.MATCH_VOIDED)
        try:
            return Terms.from_json(archived.terms), archived.journal
        except TooNew:
            raise Refusal(Common.UNAVAILABLE, "A later release played this match.") from None

    async def replay(self, terms: Terms, journal: bytes) -> GetReplayResponse:
        terms = terms.named(await self.names.of(terms.people))
        async with self.turn():
            return await replays.face_up(terms, journal)

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        """Hold it to play a match again for a caller."""
        if self._waiting >= MAX_REPLAYS_WAITING:
            raise Refusal(Common.OVERLOADED)
        self._waiting += 1
        try:
            async with self._replaying:
                yield
        finally:
            self._waiting -= 1


def checked_kind(number: int) -> RoomKind | None:
    """None for all kinds."""
    kind = RoomKind.of(number)
    if number and kind is None:
        raise invalid("kind", "is not a kind of room")
    return kind
