"""Reading a gateway's link: each command becomes a call, with its handler, for the room that it names."""

import logging
from collections.abc import AsyncIterator, Callable, Mapping
from operator import attrgetter
from typing import Any, NamedTuple

from google.protobuf.message import Message

from taheet_platform.refusals import Common, Refusal
from taheet_platform.service import CannotStart
from taheet_proto.table.v1 import table_pb2
from taheet_proto.table.v1.internal_pb2 import Command, LinkRequest
from taheet_table.live.calls import Call, Handler
from taheet_table.live.link import Link
from taheet_table.live.rooms import LiveRooms

log = logging.getLogger(__name__)


class _Route(NamedTuple):
    request_of: Callable[[Command], Any]
    handler: Handler
    is_watch: bool


class LinkReader:
    def __init__(self, handlers: Mapping[type[Message], Handler]) -> None:
        """Raises CannotStart unless every RPC of TableService has a handler and a field of `Command`."""
        by_request = {request.DESCRIPTOR.full_name: handler for request, handler in handlers.items()}
        fields = {
            each.message_type.full_name: each.name for each in Command.DESCRIPTOR.fields if each.message_type
        }
        self._routes: dict[str, _Route] = {}
        for method in table_pb2.DESCRIPTOR.services_by_name["TableService"].methods:
            request = method.input_type.full_name
            if request not in by_request:
                raise CannotStart(f"{method.full_name} needs a handler in TableCalls")
            if request not in fields:
                raise CannotStart(f"{method.full_name} needs a field in the link's Command")
            field = fields[request]
            self._routes[field] = _Route(attrgetter(field), by_request[request], method.server_streaming)

    async def read(self, batches: AsyncIterator[LinkRequest], link: Link, rooms: LiveRooms) -> None:
        try:
            async for batch in batches:
                if link.closed:
                    break
                for command in batch.commands:
                    self._pass_on(command, link, rooms)
        except Exception:
            log.exception("a link failed")
        finally:
            link.close()

    def _pass_on(self, command: Command, link: Link, rooms: LiveRooms) -> None:
        name = command.WhichOneof("call") or ""
        if route := self._routes.get(name):
            request_of, handler, is_watch = route
            request = request_of(command)
            call = Call(
                link,
                command.call_id,
                command.player_id,
                name,
                request,
                handler,
                is_watch,
                command.traceparent,
            )
            rooms.submit(request.room_id, call)
        elif name == "unwatch":
            link.cancel(command.call_id)
        else:
            rooms.refuse(link, command.call_id, Refusal(Common.UNKNOWN_METHOD))
