"""The pairs that history has flagged for collusion, whom Ranked keeps at different tables."""

from collections import defaultdict
from collections.abc import Mapping, Set

from taheet_platform.peers import Peer
from taheet_platform.refusals import Refusal
from taheet_proto.table.v1.fair_play_pb2 import ListPairsApartRequest
from taheet_proto.table.v1.fair_play_pb2_grpc import FairPlayInternalServiceStub

REFRESH_SECONDS = 10


class PairsApart:
    """While history is away, the last list holds."""

    def __init__(self, history: Peer) -> None:
        #: For each flagged player, the others of their pairs.
        self.partners: Mapping[str, Set[str]] = {}
        self._call = history.call
        self._list = FairPlayInternalServiceStub(history.channel).ListPairsApart
        self._version = ""

    async def refresh(self) -> None:
        try:
            page = first = await self._call(self._list, ListPairsApartRequest(known_version=self._version))
        except Refusal as refusal:
            if refusal.retryable:
                raise
            return  # Release 0.1.0 flags nobody, and has no such call.
        if first.unchanged:
            return
        partners = defaultdict(set)
        while True:
            for pair in page.pairs:
                partners[pair.first_player_id].add(pair.second_player_id)
                partners[pair.second_player_id].add(pair.first_player_id)
            if not page.next_page_token:
                break
            page = await self._call(self._list, ListPairsApartRequest(page_token=page.next_page_token))
        self.partners, self._version = dict(partners), first.version
