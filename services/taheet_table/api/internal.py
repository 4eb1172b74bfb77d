"""TableInternalService."""

import asyncio
from collections.abc import AsyncIterator, Mapping, Sequence

from taheet_match.kinds import RoomKind
from taheet_platform.ids import checked_id
from taheet_platform.paging import read_cursor
from taheet_platform.refusals import Common, Refusal, invalid
from taheet_platform.service import Service
from taheet_proto.api.v1.caller_pb2 import Caller
from taheet_proto.api.v1.notice_pb2 import TOPIC_STATUS
from taheet_proto.table.v1 import internal_pb2 as pb
from taheet_table.api.link_reader import LinkReader
from taheet_table.api.specs import terms_of
from taheet_table.live.worker import Worker
from taheet_table.settings import TableSettings
from taheet_table.storage.archive import read_result
from taheet_table.storage.results import ResultList
from taheet_table.storage.rooms import Status

MAX_ROOMS_PER_CALL = 500


class InternalHandlers:
    def __init__(self, service: Service[TableSettings], worker: Worker, reader: LinkReader) -> None:
        self._service = service
        self._worker = worker
        self._reader = reader
        self._results = ResultList(service.database)

    async def open_rooms(self, request: pb.OpenRoomsRequest, caller: Caller) -> pb.OpenRoomsResponse:
        self._refuse_if_cut_off()
        service, settings, epoch = self._service, self._service.settings, self._worker.epoch
        _check_count("rooms", len(request.rooms))
        # Rooms fall evenly on the workers, so this one's load speaks for the one that will own them.
        full = epoch is not None and epoch.rooms.room_count >= settings.max_rooms
        if full or service.loop_lag > settings.overload_lag_seconds:
            raise Refusal(Common.OVERLOADED)
        rooms = [terms_of(spec, settings, service.clock.now_ms(), service.random) for spec in request.rooms]
        authors = {spec.room_id: author for spec in request.rooms if (author := spec.name_author_id)}
        statuses = await self._worker.store.open(rooms, authors)
        for terms in rooms:
            if terms.kind is RoomKind.PRACTICE:
                service.notices.send(terms.people, TOPIC_STATUS)
        return pb.OpenRoomsResponse(rooms=_in_order([terms.room_id for terms in rooms], statuses))

    async def resolve_rooms(self, request: pb.ResolveRoomsRequest, caller: Caller) -> pb.ResolveRoomsResponse:
        self._refuse_if_cut_off()
        _check_count("room_ids", len(request.room_ids))
        room_ids, store = [checked_id("room_ids", each) for each in request.room_ids], self._worker.store
        statuses = await store.statuses(room_ids)
        if request.bar_missing and (missing := set(room_ids) - statuses.keys()):
            await store.bar_missing(missing, self._service.clock.now_ms())
            statuses |= await store.statuses(missing)
        return pb.ResolveRoomsResponse(rooms=_in_order(room_ids, statuses))

    async def find_practice(self, request: pb.FindPracticeRequest, caller: Caller) -> pb.FindPracticeResponse:
        self._refuse_if_cut_off()
        _check_count("player_ids", len(request.player_ids))
        wanted = [checked_id("player_ids", each) for each in request.player_ids]
        single = [checked_id("player_id", request.player_id)] if request.player_id or not wanted else []
        found = await self._worker.store.practice_rooms([*wanted, *single])
        room_ids = [found.get(player_id, "") for player_id in wanted]
        return pb.FindPracticeResponse(room_id=found.get(request.player_id, ""), room_ids=room_ids)

    async def list_results(self, request: pb.ListResultsRequest, caller: Caller) -> pb.ListResultsResponse:
        self._refuse_if_cut_off()
        numbered, end = await self._results.after(read_cursor(request.cursor))
        results = [read_result(result) for _, result in numbered]
        return pb.ListResultsResponse(results=results, cursor=str(end) if end else request.cursor)

    async def get_routes(self, request: pb.GetRoutesRequest, caller: Caller) -> pb.GetRoutesResponse:
        return pb.GetRoutesResponse(addresses=await self._worker.leases.routes())

    async def rebalance(self, request: pb.RebalanceRequest, caller: Caller) -> pb.RebalanceResponse:
        if (epoch := self._worker.epoch) is not None:
            await epoch.balancer.look_now()
            await epoch.rooms.settled()
        return pb.RebalanceResponse()

    async def presence(
        self, request: pb.PresenceRequest, caller: Caller
    ) -> AsyncIterator[pb.PresenceResponse]:
        yield pb.PresenceResponse(worker_id=self._worker.worker_id)
        await self._worker.left.wait()

    async def report_unreachable(
        self, request: pb.ReportUnreachableRequest, caller: Caller
    ) -> pb.ReportUnreachableResponse:
        has_lease = await self._worker.leases.set_aside(request.address, self._worker.worker_id)
        return pb.ReportUnreachableResponse(has_lease=has_lease)

    async def link(
        self, requests: AsyncIterator[pb.LinkRequest], caller: Caller
    ) -> AsyncIterator[pb.LinkResponse]:
        if self._worker.epoch is None:
            raise Refusal(Common.UNAVAILABLE)
        rooms = self._worker.epoch.rooms
        link = rooms.connect()
        reading = asyncio.create_task(self._reader.read(requests, link, rooms))
        try:
            while True:
                yield await link.next_batch()
        finally:
            reading.cancel()
            rooms.disconnect(link)

    def _refuse_if_cut_off(self) -> None:
        """Any worker can answer these calls, so the caller should try another now, not at its deadline."""
        if self._worker.cut_off:
            raise Refusal(Common.UNAVAILABLE)


def _check_count(field: str, count: int) -> None:
    if count > MAX_ROOMS_PER_CALL:
        raise invalid(field, f"must number at most {MAX_ROOMS_PER_CALL}")


def _in_order(room_ids: Sequence[str], statuses: Mapping[str, Status]) -> list[pb.RoomStatus]:
    messages = [pb.RoomStatus(room_id=room_id) for room_id in room_ids]
    for message in messages:
        if status := statuses.get(message.room_id):
            message.state = pb.RoomState.Value(f"ROOM_STATE_{status.state.name}")
            if status.result is not None:
                message.result.CopyFrom(read_result(status.result))
    return messages
