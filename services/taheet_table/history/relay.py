"""HistoryService on a table worker that knows where history runs. Gateways of release 0.1.0 ask there."""

from taheet_platform.peers import Peer
from taheet_proto.api.v1.caller_pb2 import Caller
from taheet_proto.table.v1 import history_pb2 as pb
from taheet_proto.table.v1.history_pb2_grpc import HistoryServiceStub

#: Longer than a gateway waits. When it gives up, this call is cancelled with it.
TIMEOUT_SECONDS = 120


class HistoryRelay:
    def __init__(self, history: Peer) -> None:
        self._history = history
        self._stub = HistoryServiceStub(history.channel)

    async def list_matches(self, request: pb.ListMatchesRequest, caller: Caller) -> pb.ListMatchesResponse:
        return await self._history.call(
            self._stub.ListMatches, request, caller=caller, timeout=TIMEOUT_SECONDS
        )

    async def get_replay(self, request: pb.GetReplayRequest, caller: Caller) -> pb.GetReplayResponse:
        return await self._history.call(self._stub.GetReplay, request, caller=caller, timeout=TIMEOUT_SECONDS)

    async def get_review(self, request: pb.GetReviewRequest, caller: Caller) -> pb.GetReviewResponse:
        return await self._history.call(self._stub.GetReview, request, caller=caller, timeout=TIMEOUT_SECONDS)
