"""Stands in for accounts in the tests of a service that has operators' calls."""

from taheet_platform.refusals import Common, Refusal
from taheet_proto.accounts.v1 import operator_log_pb2 as pb
from taheet_proto.api.v1.caller_pb2 import Caller

OPERATOR = "an-operator-token-for-tests"
AN_OPERATOR = Caller(operator=True, operator_credential=OPERATOR)


class LocalOperatorLog:
    """The handlers of OperatorLogService: serve them, or give them to an `OperatorGate`."""

    def __init__(self):
        self.actions = []

    async def begin_action(self, request, caller):
        if request.credential != OPERATOR:
            raise Refusal(Common.OPERATOR_ONLY)
        self.actions.append(request)
        return pb.BeginActionResponse(operator_name="huda", role=request.role)

    async def end_action(self, request, caller):
        self.actions.append(request)
        return pb.EndActionResponse()
