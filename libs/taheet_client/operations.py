"""What an operator's credential allows. All but the calls of release 0.1.0 need the console's address."""

from collections.abc import AsyncGenerator

from google.protobuf.message import Message

from taheet_client.channel import Channel, new_id
from taheet_client.transport import Response
from taheet_proto.accounts.v1 import accounts_pb2
from taheet_proto.accounts.v1 import operator_pb2 as pb
from taheet_proto.economy.v1 import operator_pb2 as coins_pb


class Operator:
    def __init__(self, channel: Channel) -> None:
        self._channel = channel

    async def call(self, request: Message, response_type: type[Response]) -> Response:
        """Any operator's call: `await client.operator.call(WhoAmIRequest(), WhoAmIResponse)`."""
        # The one change that would happen twice if it were sent twice.
        repeatable = not isinstance(request, pb.RotateSigningKeyRequest)
        return await self._channel.call(request, response_type, repeatable=repeatable)

    def pages(self, request: Message, response_type: type[Response]) -> AsyncGenerator[Response, None]:
        """Any operator's list, page by page."""
        return self._channel.pages(request, response_type)

    async def find_player(self, id_or_username: str) -> pb.FindPlayerResponse:
        return await self._channel.call(pb.FindPlayerRequest(player=id_or_username), pb.FindPlayerResponse)

    async def grant(
        self, player_id: str, coins: int, reason: str, *, grant_id: str | None = None
    ) -> coins_pb.GrantCoinsResponse:
        """Give coins. One `grant_id` pays once, however often it is sent."""
        request = coins_pb.GrantCoinsRequest(
            grant_id=grant_id or new_id(), player_id=player_id, coins=coins, reason=reason
        )
        return await self._channel.call(request, coins_pb.GrantCoinsResponse)

    async def ban(self, player_id: str, reason: str) -> accounts_pb2.Player:
        request = pb.BanPlayerRequest(player_id=player_id, reason=reason)
        return (await self._channel.call(request, pb.BanPlayerResponse)).player

    async def unban(self, player_id: str, reason: str) -> accounts_pb2.Player:
        request = pb.UnbanPlayerRequest(player_id=player_id, reason=reason)
        return (await self._channel.call(request, pb.UnbanPlayerResponse)).player

    async def ban_records(self, player_id: str = "") -> AsyncGenerator[pb.BanRecord, None]:
        """Bans and unbans, newest first: one player's, or everyone's."""
        request = pb.ListBanRecordsRequest(player_id=player_id)
        async for page in self._channel.pages(request, pb.ListBanRecordsResponse):
            for record in page.records:
                yield record

    async def rotate_signing_key(self, *, revoke_old_keys: bool = False, reason: str = "") -> str:
        """Sign tokens with a new key from now on, and return its id."""
        request = pb.RotateSigningKeyRequest(revoke_old_keys=revoke_old_keys, reason=reason)
        return (await self.call(request, pb.RotateSigningKeyResponse)).key_id
