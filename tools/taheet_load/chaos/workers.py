"""Asking a local system's table workers what the table database says."""

from taheet_launcher.system import System
from taheet_match.partitions import partition_of
from taheet_platform.peers import Peer
from taheet_proto.table.v1.internal_pb2 import GetRoutesRequest
from taheet_proto.table.v1.internal_pb2_grpc import TableInternalServiceStub


class Workers:
    def __init__(self, system: System) -> None:
        self._names = {system.address(name): name for name in system.names("table")}
        self._peer = Peer(",".join(self._names), system.credentials.service)
        self._stub = TableInternalServiceStub(self._peer.channel)

    async def aclose(self) -> None:
        await self._peer.close()

    async def owners(self) -> list[str]:
        """By partition: a worker's name, the address of one that the launcher did not start, or nothing."""
        routes = await self._peer.call(self._stub.GetRoutes, GetRoutesRequest(), timeout=1, attempts=5)
        return [self._names.get(address, address) for address in routes.addresses]

    async def owner_of(self, room_id: str) -> str:
        return (await self.owners())[partition_of(room_id)]

    async def are_even(self, count: int) -> bool:
        """Whether that many workers share all partitions, each within one of the others."""
        owners = await self.owners()
        shares = [owners.count(owner) for owner in set(owners)]
        return all(owners) and len(shares) == count and max(shares) - min(shares) <= 1
