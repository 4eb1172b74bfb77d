"""A service's part of a player's export, which accounts puts together."""

from collections.abc import Awaitable, Callable, Iterable

from google.protobuf import json_format
from google.protobuf.message import Message

from taheet_platform.ids import checked_id
from taheet_platform.service import Service
from taheet_platform.settings import ServiceSettings
from taheet_proto.api.v1.caller_pb2 import Caller
from taheet_proto.platform.v1 import player_data_pb2 as pb

#: Given a player's id and a page token: records by section, and the next page's token.
ReadPage = Callable[[str, str], Awaitable[tuple[dict[str, Iterable[Message]], str]]]


def serve_player_data(service: Service[ServiceSettings], read_page: ReadPage) -> None:
    service.serve(pb.DESCRIPTOR.services_by_name["PlayerDataService"], _Handlers(read_page))


class _Handlers:
    def __init__(self, read_page: ReadPage) -> None:
        self._read_page = read_page

    async def export_player_data(
        self, request: pb.ExportPlayerDataRequest, caller: Caller
    ) -> pb.ExportPlayerDataResponse:
        records, token = await self._read_page(checked_id("player_id", request.player_id), request.page_token)
        sections = [
            pb.PlayerDataSection(name=name, json_records=map(_json, each)) for name, each in records.items()
        ]
        return pb.ExportPlayerDataResponse(sections=sections, next_page_token=token)


def _json(record: Message) -> str:
    return json_format.MessageToJson(
        record,
        preserving_proto_field_name=True,
        always_print_fields_with_no_presence=True,
        indent=None,
        ensure_ascii=False,
    )
