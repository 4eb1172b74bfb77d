"""Players' names for matches that are over. The archive holds none, so a rename or deletion shows at once."""

from collections.abc import Iterable

from taheet_platform.peers import Peer
from taheet_proto.accounts.v1.internal_pb2 import LookupPlayersRequest
from taheet_proto.accounts.v1.internal_pb2_grpc import AccountInternalServiceStub

LOOKUP_BATCH = 100


class Names:
    def __init__(self, accounts: Peer) -> None:
        self._accounts = accounts
        self._lookup = AccountInternalServiceStub(accounts.channel).LookupPlayers

    async def of(self, player_ids: Iterable[str]) -> dict[str, str]:
        wanted = sorted(set(player_ids) - {""})
        names: dict[str, str] = {}
        for start in range(0, len(wanted), LOOKUP_BATCH):
            request = LookupPlayersRequest(player_ids=wanted[start : start + LOOKUP_BATCH])
            found = await self._accounts.call(self._lookup, request, timeout=1)
            names |= {player.player_id: player.display_name for player in found.players}
        return names
