"""What accounts asks about players: their part of an export, and who sat in a reported room."""

from collections.abc import Iterable
from contextlib import suppress

from google.protobuf.message import Message

from taheet_match.terms import Terms, TooNew
from taheet_platform.ids import is_id
from taheet_platform.paging import MAX_PAGE_SIZE
from taheet_proto.api.v1.caller_pb2 import Caller
from taheet_proto.platform.v1 import player_data_pb2 as pb
from taheet_table.history.matches import FinishedMatches
from taheet_table.storage.rooms import RoomStore


class PlayerDataHandlers:
    def __init__(self, matches: FinishedMatches, store: RoomStore) -> None:
        self._matches = matches
        self._store = store

    async def export_page(self, player_id: str, page_token: str) -> tuple[dict[str, Iterable[Message]], str]:
        """The player's matches, in which only their own seat has an id."""
        matches, token = await self._matches.page(player_id, 0, MAX_PAGE_SIZE, page_token)
        for match in matches:
            for seat in match.seats:
                if seat.player_id != player_id:
                    seat.ClearField("player_id")
        return {"matches": matches}, token

    async def describe_room(self, request: pb.DescribeRoomRequest, caller: Caller) -> pb.DescribeRoomResponse:
        if is_id(request.room_id) and (stored := await self._store.terms_of(request.room_id)):
            with suppress(TooNew, ValueError):
                people = (seat for seat in Terms.from_json(stored).seats if seat.bot is None)
                return pb.DescribeRoomResponse(names={seat.player_id: seat.name for seat in people})
        return pb.DescribeRoomResponse()
