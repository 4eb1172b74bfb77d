"""Matches that are over."""

from collections.abc import AsyncGenerator

from taheet_client.channel import Channel
from taheet_client.choices import RoomKind, kind_value
from taheet_proto.game.v1 import game_pb2
from taheet_proto.table.v1 import history_pb2 as pb


class History:
    def __init__(self, channel: Channel) -> None:
        self._channel = channel

    async def matches(
        self, kind: RoomKind | None = None, *, page_size: int = 0
    ) -> AsyncGenerator[game_pb2.MatchResult, None]:
        """The player's matches, newest first."""
        request = pb.ListMatchesRequest(kind=kind_value(kind), page_size=page_size)
        async for page in self._channel.pages(request, pb.ListMatchesResponse):
            for match in page.matches:
                yield match

    async def replay(self, room_id: str) -> pb.GetReplayResponse:
        """A whole match, face up. `stage_records` and `verify_deals` take it from here."""
        return await self._channel.call(pb.GetReplayRequest(room_id=room_id), pb.GetReplayResponse)

    async def review(self, room_id: str) -> list[pb.Mistake]:
        """The player's costliest moves in a match, worst first."""
        return list((await self.full_review(room_id)).mistakes)

    async def full_review(self, room_id: str) -> pb.GetReviewResponse:
        """The same with `own_plays`, which tells a faultless match from one that the player sat out."""
        request = pb.GetReviewRequest(room_id=room_id)
        return await self._channel.call(request, pb.GetReviewResponse, seconds=120)
