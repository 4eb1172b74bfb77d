"""What accounts asks of other services. It needs none of them to start, or to sign anyone in."""

from contextlib import suppress
from functools import partial
from typing import Any

from google.protobuf.message import Message

from taheet_accounts.moderation.reports import Scene
from taheet_accounts.refusals import Reason
from taheet_accounts.support.exports import Page, Source
from taheet_platform.peers import Peer
from taheet_platform.refusals import Common, Refusal
from taheet_platform.service import CannotStart, Service
from taheet_proto.matchmaking.v1.internal_pb2 import DescribeLoungeRequest
from taheet_proto.matchmaking.v1.internal_pb2_grpc import MatchmakingInternalServiceStub
from taheet_proto.platform.v1.player_data_pb2 import DescribeRoomRequest, ExportPlayerDataRequest
from taheet_proto.platform.v1.player_data_pb2_grpc import PlayerDataServiceStub, ReportedRoomServiceStub

WITH_PLAYER_DATA = ("economy", "ranking", "matchmaking", "history", "social")


class Peers:
    def __init__(self, service: Service[Any]) -> None:
        self._peers: dict[str, Peer] = {}
        for name in WITH_PLAYER_DATA:
            with suppress(CannotStart):
                self._peers[name] = service.peer(name)

    def export_sources(self) -> dict[str, Source]:
        # A set-up made before social existed has none, and so nothing in it.
        names = [name for name in WITH_PLAYER_DATA if name != "social" or name in self._peers]
        return {name: partial(self._export_page, name) for name in names}

    async def scene_of_player(self, player_id: str, room_id: str) -> Scene:
        seated = await self._seated(room_id)
        if room_id and player_id not in seated:
            raise Refusal(Reason.NOTHING_TO_REPORT)
        return Scene(player_id, room_id, seated)

    async def scene_of_title(self, lounge_id: str, code: str, reporter_id: str, room_id: str) -> Scene:
        request = DescribeLoungeRequest(lounge_id=lounge_id, code=code, reporter_id=reporter_id)
        try:
            lounge = await self._call(
                "matchmaking", MatchmakingInternalServiceStub, "DescribeLounge", request
            )
        except Refusal as refusal:
            if refusal.reason == "LOUNGE_NOT_FOUND":
                raise Refusal(Reason.NOTHING_TO_REPORT) from None
            raise
        if not (lounge.title and lounge.author_id):
            raise Refusal(Reason.NOTHING_TO_REPORT)
        seated = await self._seated(room_id)
        # Whoever wrote the title may have left before the match.
        room_id = room_id if lounge.author_id in seated else ""
        return Scene(lounge.author_id, room_id, seated if room_id else {}, lounge_id, lounge.title)

    async def _seated(self, room_id: str) -> dict[str, str]:
        if not room_id:
            return {}
        request = DescribeRoomRequest(room_id=room_id)
        return dict((await self._call("history", ReportedRoomServiceStub, "DescribeRoom", request)).names)

    async def _export_page(self, name: str, player_id: str, token: str) -> Page:
        request = ExportPlayerDataRequest(player_id=player_id, page_token=token)
        page = await self._call(name, PlayerDataServiceStub, "ExportPlayerData", request)
        return Page([(each.name, each.json_records) for each in page.sections], page.next_page_token)

    async def _call(self, name: str, stub: type, method: str, request: Message) -> Any:
        if (peer := self._peers.get(name)) is None:
            raise Refusal(Common.UNAVAILABLE, f"TAHEET_{name.upper()}_ADDRESS is not set for accounts.")
        return await peer.call(getattr(stub(peer.channel), method), request, timeout=5)
