"""The two services that are not under test: accounts, and the gateway around its real routing of tables."""

import asyncio
import re
from collections.abc import AsyncIterator, Callable
from functools import partial
from types import SimpleNamespace
from typing import Any

from google.protobuf import message_factory
from google.protobuf.descriptor import MethodDescriptor, ServiceDescriptor
from google.protobuf.message import Message

from taheet_gateway.routing.tables import Tables
from taheet_gateway.settings import GatewaySettings
from taheet_platform.harness import Definition
from taheet_platform.refusals import Refusal
from taheet_platform.service import Service
from taheet_platform.settings import ServiceSettings
from taheet_proto.accounts.v1 import internal_pb2, operator_log_pb2, restrictions_pb2
from taheet_proto.api.v1.api_pb2 import ROLE_ADMINISTRATOR
from taheet_proto.api.v1.caller_pb2 import Caller
from taheet_proto.table.v1 import table_pb2
from taheet_proto.table.v1.internal_pb2 import Command

_COMMAND_FIELDS = {each.message_type: each.name for each in Command.DESCRIPTOR.fields}


def name_of(player_id: str) -> str:
    return f"Player {player_id[:4]}"


def _serve_all(
    service: Service[Any], descriptor: ServiceDescriptor, handler_of: Callable[[Any], Any]
) -> None:
    names = {re.sub(r"(?<!^)(?=[A-Z])", "_", each.name).lower(): each for each in descriptor.methods}
    handlers = SimpleNamespace(**{name: handler_of(method) for name, method in names.items()})
    service.serve(descriptor, handlers)


async def _answer_for_accounts(method: MethodDescriptor, request: Any, caller: Caller) -> Message:
    """Everyone exists, nobody is banned or blocked, and every operator is an administrator."""
    response: Any = message_factory.GetMessageClass(method.output_type)()
    if method.name == "LookupPlayers":
        for player_id in request.player_ids:
            response.players.add(player_id=player_id, display_name=name_of(player_id))
    elif method.name == "CheckTitle":
        response.verdict = restrictions_pb2.TITLE_VERDICT_ALLOWED
    elif method.name == "BeginAction":
        response.operator_name, response.role = "operator", ROLE_ADMINISTRATOR
    return response  # type: ignore[no-any-return]


async def _wire_accounts(service: Service[ServiceSettings]) -> None:
    for file in (internal_pb2, restrictions_pb2, operator_log_pb2):
        for descriptor in file.DESCRIPTOR.services_by_name.values():
            _serve_all(service, descriptor, lambda method: partial(_answer_for_accounts, method))


class _TableCall:
    """What `Tables` needs of a transport's call."""

    span = None

    def __init__(self) -> None:
        self.on_end: Callable[[], object] | None = None
        #: Messages, then a refusal or None.
        self.news: asyncio.Queue[bytes | Refusal | None] = asyncio.Queue()

    def age(self, now: float) -> float:
        return 0

    def send(self, message: bytes, now: float = 0) -> None:
        self.news.put_nowait(message)

    def succeed(self, message: bytes = b"") -> None:
        self.news.put_nowait(message)
        self.news.put_nowait(None)

    def refuse(self, refusal: Refusal) -> None:
        self.news.put_nowait(refusal)


async def _route(
    tables: Tables, method: MethodDescriptor, request: Message, caller: Caller
) -> AsyncIterator[Message]:
    call: Any = _TableCall()
    tables.submit(call, _COMMAND_FIELDS[method.input_type], request.SerializeToString(), caller.player_id)
    try:
        while (news := await call.news.get()) is not None:
            if isinstance(news, Refusal):
                raise news
            yield message_factory.GetMessageClass(method.output_type).FromString(news)
    finally:
        if call.on_end:
            call.on_end()


async def _route_one(tables: Tables, method: MethodDescriptor, request: Message, caller: Caller) -> Message:
    (response,) = [each async for each in _route(tables, method, request, caller)]
    return response


async def _wire_gateway(service: Service[GatewaySettings]) -> None:
    tables = Tables(service)
    service.spawn("table routes", tables.follow_routes())
    _serve_all(
        service,
        table_pb2.DESCRIPTOR.services_by_name["TableService"],
        lambda method: partial(_route if method.server_streaming else _route_one, tables, method),
    )


ACCOUNTS = Definition("accounts", ServiceSettings, _wire_accounts)
GATEWAY = Definition("gateway", GatewaySettings, _wire_gateway)
