"""A stand-in for accounts, and a real history service that uses it."""

import pytest
from google.protobuf import message_factory
from tests.support.operator_log import AN_OPERATOR, LocalOperatorLog

from taheet_platform.clock import now_ms
from taheet_platform.refusals import Common, Refusal
from taheet_proto.accounts.v1 import accounts_pb2, internal_pb2, operator_log_pb2, restrictions_pb2
from taheet_proto.accounts.v1.events_pb2 import PlayerRemoved, PlayerRenamed
from taheet_proto.platform.v1 import player_data_pb2
from taheet_proto.table.v1 import fair_play_pb2, history_pb2, operator_pb2

_METHODS = {
    method.name: method
    for module in (history_pb2, operator_pb2, fair_play_pb2, player_data_pb2)
    for service in module.DESCRIPTOR.services_by_name.values()
    for method in service.methods
}


class Accounts:
    def __init__(self):
        self.log = LocalOperatorLog()
        self.names, self.changes = {}, []
        self.restrictions = restrictions_pb2.GetRestrictionsResponse()
        #: An event that GetRestrictions waits for, before it says that it is away.
        self.hanging = None

    def remove(self, player_id, **how):
        self.names[player_id] = ""
        self.changes.append(PlayerRemoved(player_id=player_id, removed_at_ms=now_ms(), **how))

    def rename(self, player_id, name):
        self.names[player_id] = name
        self.changes.append(PlayerRenamed(player_id=player_id, renamed_at_ms=now_ms()))

    async def lookup_players(self, request, caller):
        known = (each for each in request.player_ids if each in self.names)
        players = [accounts_pb2.Player(player_id=each, display_name=self.names[each]) for each in known]
        return internal_pb2.LookupPlayersResponse(players=players)

    async def list_account_changes(self, request, caller):
        fresh = self.changes[int(request.cursor or 0) :]
        return internal_pb2.ListAccountChangesResponse(
            removals=[each for each in fresh if isinstance(each, PlayerRemoved)],
            renames=[each for each in fresh if isinstance(each, PlayerRenamed)],
            cursor=str(len(self.changes)),
        )

    async def get_restrictions(self, request, caller):
        if self.hanging:
            await self.hanging.wait()
            raise Refusal(Common.UNAVAILABLE)
        asked = set(request.player_ids)
        return restrictions_pb2.GetRestrictionsResponse(
            silences=[each for each in self.restrictions.silences if each.player_id in asked],
            avoidances=[
                each for each in self.restrictions.avoidances if {each.player_id, each.other_id} <= asked
            ],
        )

    def __getattr__(self, rpc_that_is_never_called):
        return pytest.fail

    async def wire(self, service):
        service.serve(internal_pb2.DESCRIPTOR.services_by_name["AccountInternalService"], self)
        service.serve(restrictions_pb2.DESCRIPTOR.services_by_name["RestrictionService"], self)
        service.serve(operator_log_pb2.DESCRIPTOR.services_by_name["OperatorLogService"], self.log)


class History:
    def __init__(self, service, peer):
        self.service, self.database, self.peer = service, service.database, peer

    async def call(self, name, caller=AN_OPERATOR, **fields):
        method = _METHODS[name]
        request, response = map(message_factory.GetMessageClass, (method.input_type, method.output_type))
        path = f"/{method.containing_service.full_name}/{name}"
        stub = self.peer.channel.unary_unary(path, request.SerializeToString, response.FromString)
        return await self.peer.call(stub, request(**fields), caller=caller, timeout=60)

    async def refusal(self, name, **fields):
        with pytest.raises(Refusal) as refused:
            await self.call(name, **fields)
        return refused.value.reason
