"""The way of every operator's call: accounts checks its role and logs it, and only then is it run."""

import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any, Protocol

from google.protobuf import json_format
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import Message

from taheet_platform.policy import policy_of
from taheet_platform.refusals import Common, Refusal
from taheet_proto.accounts.v1 import operator_log_pb2 as pb
from taheet_proto.api.v1.caller_pb2 import Caller

log = logging.getLogger(__name__)


class OperatorLog(Protocol):
    """`OperatorLogService`: accounts' own handlers, or calls to them."""

    async def begin_action(
        self, request: pb.BeginActionRequest, caller: Caller
    ) -> pb.BeginActionResponse: ...

    async def end_action(self, request: pb.EndActionRequest, caller: Caller) -> pb.EndActionResponse: ...


class OperatorGate:
    def __init__(self, operator_log: OperatorLog, new_id: Callable[[], str]) -> None:
        self._log = operator_log
        self._new_id = new_id

    @asynccontextmanager
    async def action(self, method: MethodDescriptor, request: Message, caller: Caller) -> AsyncIterator[None]:
        """Runs the block if the caller may make the call, with their name and the action in `caller`."""
        policy = policy_of(method)
        action = pb.BeginActionRequest(
            action_id=self._new_id(),
            credential=caller.operator_credential,
            method=f"{method.containing_service.full_name}/{method.name}",
            role=policy.role,
            changes=policy.changes,
            reason=getattr(request, "reason", ""),
            player_id=getattr(request, "player_id", ""),
            details=_details(request),
            address=caller.address,
        )
        operator = await self._log.begin_action(action, Caller())
        caller.operator_credential = ""
        caller.operator_name, caller.operator_role = operator.operator_name, operator.role
        caller.action_id = action.action_id
        try:
            yield
        except Exception as error:
            await self._end(action, error.reason if isinstance(error, Refusal) else Common.INTERNAL.name)
            raise
        await self._end(action, "")

    async def _end(self, action: pb.BeginActionRequest, refusal: str) -> None:
        if not action.changes:
            return
        try:
            await self._log.end_action(
                pb.EndActionRequest(action_id=action.action_id, refusal=refusal), Caller()
            )
        except Exception:
            # The change stands, and its operator must hear so.
            log.warning("an action's outcome was not logged", extra={"action_id": action.action_id})


def _details(request: Message) -> str:
    shown = type(request)()
    shown.CopyFrom(request)
    _redact(shown, also=("reason", "player_id"))
    return json_format.MessageToJson(shown, preserving_proto_field_name=True, indent=None, ensure_ascii=False)


def _redact(message: Any, also: tuple[str, ...] = ()) -> None:
    for field, value in message.ListFields():
        if field.name in also or field.GetOptions().debug_redact:
            message.ClearField(field.name)
        elif field.message_type:
            for part in value if field.is_repeated else [value]:
                if isinstance(part, Message):
                    _redact(part)
