"""TableOperatorService: live rooms, any player's matches, the chart and the retention period."""

import asyncio
from contextlib import suppress

from taheet_match.kinds import RoomKind
from taheet_match.messages import seat_messages
from taheet_match.scoring import Outcome
from taheet_match.terms import Terms, TooNew
from taheet_platform import paging
from taheet_platform.ids import checked_id
from taheet_platform.refusals import Common, Refusal, invalid
from taheet_platform.service import Service
from taheet_platform.settings import ServiceSettings
from taheet_proto.api.v1.api_pb2 import ROLE_SUPPORT, Role
from taheet_proto.api.v1.caller_pb2 import Caller
from taheet_proto.game.v1.game_pb2 import OUTCOME_VOIDED
from taheet_proto.table.v1 import operator_pb2 as pb
from taheet_table.history.matches import FinishedMatches, checked_kind
from taheet_table.refusals import TableReason
from taheet_table.storage.archive import read_result
from taheet_table.storage.open_rooms import OpenRoom, OpenRooms
from taheet_table.storage.retention import Retention
from taheet_table.storage.rooms import RoomStore
from taheet_table.storage.schema import RoomState
from taheet_table.storage.totals import DAY_MS, MatchTotals

#: Longer than a worker takes between two sweeps.
VOID_WAIT_SECONDS = 5
VOID_POLL_SECONDS = 0.2
USUAL_CHART_DAYS, MOST_CHART_DAYS = 30, 366
#: The shortest leaves time for any follower of results to come back, and for support to look into a match.
RETENTION_DAYS = range(30, 3651)


class OperatorHandlers:
    def __init__(self, service: Service[ServiceSettings], matches: FinishedMatches) -> None:
        self._clock = service.clock
        self._matches = matches
        self._store = RoomStore(service.database)
        self._open_rooms = OpenRooms(service.database)
        self._totals = MatchTotals(service.database)
        self._retention = Retention(service.database)

    async def list_live_rooms(
        self, request: pb.ListLiveRoomsRequest, caller: Caller
    ) -> pb.ListLiveRoomsResponse:
        sees_players = caller.operator_role >= ROLE_SUPPORT
        if request.player_id and not sees_players:
            raise Refusal(Common.ROLE_TOO_LOW, needed=Role.Name(ROLE_SUPPORT))
        player_id = request.player_id and checked_id("player_id", request.player_id)
        size, before = (
            paging.page_size(request.page_size),
            paging.read_page_token(request.page_token, int, str),
        )
        found = await self._open_rooms.page(checked_kind(request.kind), player_id, before, size + 1)
        rooms = [_live_room(room, sees_players=sees_players) for room in found[:size]]
        token = paging.page_token(rooms[-1].opened_at_ms, rooms[-1].room_id) if len(found) > size else ""
        return pb.ListLiveRoomsResponse(rooms=rooms, next_page_token=token)

    async def void_room(self, request: pb.VoidRoomRequest, caller: Caller) -> pb.VoidRoomResponse:
        """Only a room's owner ends it, in its fenced commit, so a void and a last card cannot both count."""
        room_id = checked_id("room_id", request.room_id)
        await self._open_rooms.order_void(room_id, caller.action_id)
        give_up_at = self._clock.monotonic() + VOID_WAIT_SECONDS
        while (
            status := (await self._store.statuses([room_id])).get(room_id)
        ) and status.state is RoomState.OPEN:
            if self._clock.monotonic() >= give_up_at:
                return pb.VoidRoomResponse(pending=True)
            await asyncio.sleep(VOID_POLL_SECONDS)
        if status is None or status.result is None:
            raise Refusal(TableReason.ROOM_NOT_FOUND)
        if read_result(status.result).outcome != OUTCOME_VOIDED:
            raise Refusal(TableReason.MATCH_OVER)
        return pb.VoidRoomResponse()

    async def list_player_matches(
        self, request: pb.ListPlayerMatchesRequest, caller: Caller
    ) -> pb.ListPlayerMatchesResponse:
        matches, token = await self._matches.page(
            checked_id("player_id", request.player_id), request.kind, request.page_size, request.page_token
        )
        await self._matches.name_players(matches)
        return pb.ListPlayerMatchesResponse(matches=matches, next_page_token=token)

    async def get_match_replay(
        self, request: pb.GetMatchReplayRequest, caller: Caller
    ) -> pb.GetMatchReplayResponse:
        terms, journal = await self._matches.find(request.room_id)
        return pb.GetMatchReplayResponse(replay=await self._matches.replay(terms, journal))

    async def get_match_chart(
        self, request: pb.GetMatchChartRequest, caller: Caller
    ) -> pb.GetMatchChartResponse:
        if request.days > MOST_CHART_DAYS:
            raise invalid("days", f"must be at most {MOST_CHART_DAYS}")
        tomorrow = self._clock.now_ms() // DAY_MS + 1
        days = range(tomorrow - (request.days or USUAL_CHART_DAYS), tomorrow)
        counts = await self._totals.since(days[0])
        chart = pb.GetMatchChartResponse(live_rooms=await self._open_rooms.count())
        for day in days:
            chart.days.add(
                starts_at_ms=day * DAY_MS,
                practice=counts[day, RoomKind.PRACTICE],
                lounge=counts[day, RoomKind.LOUNGE],
                ranked=counts[day, RoomKind.RANKED],
                voided=counts[day, Outcome.VOIDED],
            )
        return chart

    async def get_retention(self, request: pb.GetRetentionRequest, caller: Caller) -> pb.GetRetentionResponse:
        return pb.GetRetentionResponse(
            days=await self._retention.days(), oldest_match_at_ms=await self._retention.oldest_match_at_ms()
        )

    async def set_retention(self, request: pb.SetRetentionRequest, caller: Caller) -> pb.SetRetentionResponse:
        if request.days and request.days not in RETENTION_DAYS:
            raise invalid("days", f"must be from {RETENTION_DAYS[0]} to {RETENTION_DAYS[-1]}, or 0 for ever")
        await self._retention.set_days(request.days, caller.action_id)
        return pb.SetRetentionResponse(days=request.days)


def _live_room(room: OpenRoom, *, sees_players: bool) -> pb.LiveRoom:
    message = pb.LiveRoom(
        room_id=room.room_id,
        stage=room.stages_dealt,
        opened_at_ms=room.opened_at_ms,
        changed_at_ms=room.opened_at_ms,
        voiding=room.voiding,
    )
    # A damaged room is listed too, so that it can be voided.
    with suppress(TooNew, ValueError):
        message.kind = RoomKind(room.kind).number
        terms = Terms.from_json(room.terms)
        message.name, message.stake, message.stages = terms.name, terms.stake, len(terms.seeds)
        message.load_test = terms.load_test
        message.seats.extend(seat_messages(terms))
        message.changed_at_ms += int((room.last_line or "0").partition(" ")[0])
    if not sees_players:
        for seat in message.seats:
            seat.player_id = seat.display_name = ""
    return message
