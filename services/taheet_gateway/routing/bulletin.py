"""The announcements and the minimum client version, as accounts last gave them."""

from collections.abc import Awaitable, Callable

from taheet_gateway.settings import GatewaySettings
from taheet_platform.refusals import Refusal
from taheet_platform.service import Service
from taheet_proto.accounts.v1.announcements_pb2 import GetAnnouncementsResponse
from taheet_proto.accounts.v1.bulletin_pb2 import GetBulletinRequest
from taheet_proto.accounts.v1.bulletin_pb2_grpc import BulletinInternalServiceStub


class Bulletin:
    def __init__(self, service: Service[GatewaySettings]) -> None:
        self.current = GetAnnouncementsResponse()
        self.on_change: list[Callable[[], Awaitable[None]]] = []
        self._accounts = service.peer("accounts")
        self._get = BulletinInternalServiceStub(self._accounts.channel).GetBulletin

    async def poll(self) -> None:
        try:
            answer = await self._accounts.call(self._get, GetBulletinRequest())
        except Refusal:
            return  # Accounts is away, which the poll for token rules reports, or is still release 0.1.0.
        latest = GetAnnouncementsResponse(
            announcements=answer.announcements, minimum_client_version=answer.minimum_client_version
        )
        if latest != self.current:
            self.current = latest
            for tell in self.on_change:
                await tell()
