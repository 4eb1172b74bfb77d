"""The handlers of OperatorLogService, which decide whether an operator's call may run."""

from contextlib import suppress
from dataclasses import dataclass, replace

import taheet_text as text
from taheet_accounts.operators.credentials import Credentials
from taheet_accounts.operators.fields import cleaned
from taheet_accounts.operators.log import DONE, ActionLog, Entry
from taheet_accounts.operators.roster import SHARED
from taheet_platform.ids import checked_id, is_id
from taheet_platform.refusals import Refusal
from taheet_proto.accounts.v1 import operator_log_pb2 as pb
from taheet_proto.api.v1.api_pb2 import ROLE_VIEWER, Role
from taheet_proto.api.v1.caller_pb2 import Caller

MAX_REASON_LENGTH = 500


@dataclass(frozen=True)
class OperatorLogHandlers:
    credentials: Credentials
    actions: ActionLog

    async def begin_action(self, request: pb.BeginActionRequest, caller: Caller) -> pb.BeginActionResponse:
        holder = await self.credentials.holder(request.credential)
        service, _, method = request.method.rpartition("/")
        entry = Entry(
            checked_id("action_id", request.action_id),
            operator_name=holder.name,
            role=holder.role,
            token_id=holder.token_id,
            address=request.address,
            service=service,
            method=method,
            changes=request.changes,
            # Anything else there might be a name, and the call will be refused for it.
            player_id=request.player_id if is_id(request.player_id) else "",
            details=request.details,
        )
        try:
            holder.need(request.role)
        except Refusal as refusal:
            with suppress(text.BadText):
                entry = replace(entry, reason=text.line(request.reason, MAX_REASON_LENGTH))
            await self.actions.add(replace(entry, outcome=refusal.reason))
            raise
        # Release 0.1.0 rotates keys with the shared token and no reason.
        optional = not request.changes or holder.name == SHARED
        reason = cleaned("reason", text.line, request.reason, MAX_REASON_LENGTH, optional=optional)
        # What a viewer may read tells nothing of any one player, and an open console keeps asking for it.
        if request.changes or request.role != ROLE_VIEWER:
            await self.actions.add(replace(entry, reason=reason))
        return pb.BeginActionResponse(operator_name=holder.name, role=Role.ValueType(holder.role))

    async def end_action(self, request: pb.EndActionRequest, caller: Caller) -> pb.EndActionResponse:
        action_id = checked_id("action_id", request.action_id)
        await self.actions.add(Entry(action_id, ends=True, outcome=request.refusal or DONE))
        return pb.EndActionResponse()
