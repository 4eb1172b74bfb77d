"""The way in to the whole public API."""

from collections.abc import AsyncGenerator
from typing import Self

import aiohttp
from google.protobuf.message import Message

from taheet_client.accounts import Accounts
from taheet_client.channel import Channel, Patience
from taheet_client.friends import Friends
from taheet_client.history import History
from taheet_client.inbox import Inbox
from taheet_client.lounges import Lounges
from taheet_client.matchmaking import Matchmaking
from taheet_client.operations import Operator
from taheet_client.player_events import PlayerEvents
from taheet_client.ranking import Ranking
from taheet_client.safety import Safety
from taheet_client.table import Table
from taheet_client.tournaments import Tournaments
from taheet_client.transport import VERSION, Response, Transport, TransportName
from taheet_client.wallet import Wallet
from taheet_proto.accounts.v1 import accounts_pb2

DEFAULT_URL = "http://127.0.0.1:8080"


class Client:
    """One player's, or one operator's, connection to a gateway.

    A guest made with an `operator_token` is a load-test player. Give `http` to share a connection pool among
    many clients; it is then the caller's to close. `version` is compared with the operators' minimum.
    """

    def __init__(
        self,
        url: str = DEFAULT_URL,
        *,
        operator_token: str | None = None,
        patience: Patience | None = None,
        http: aiohttp.ClientSession | None = None,
        transport: TransportName = "auto",
        version: str = VERSION,
    ) -> None:
        way = Transport(url, http, transport, version)
        self._channel = channel = Channel(way, patience or Patience(), operator_token)
        self.url = channel.transport.url
        self.accounts = Accounts(channel)
        self.safety = Safety(channel)
        self.events = PlayerEvents(channel)
        self.matchmaking = Matchmaking(channel)
        self.lounges = Lounges(channel)
        self.friends = Friends(channel)
        self.inbox = Inbox(channel)
        self.tournaments = Tournaments(channel)
        self.wallet = Wallet(channel)
        self.ranking = Ranking(channel)
        self.history = History(channel)
        self.operator = Operator(channel)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        await self._channel.close()

    @property
    def account(self) -> accounts_pb2.Account:
        """Who is signed in; empty before signing in."""
        return self._channel.account

    @property
    def player_id(self) -> str:
        return self.account.player_id

    @property
    def access_token(self) -> str:
        return self._channel.access_token

    @property
    def refresh_token(self) -> str:
        """Keep it secret, and give it to `accounts.resume` next time."""
        return self._channel.refresh_token

    def table(self, room_id: str) -> Table:
        """The player's seat in a room or, if they have none, a spectator's place."""
        return Table(self._channel, room_id)

    async def call(self, request: Message, response_type: type[Response], *, retry: bool = True) -> Response:
        """Any unary RPC, named by its request message."""
        return await self._channel.call(request, response_type, repeatable=retry)

    def stream(self, request: Message, response_type: type[Response]) -> AsyncGenerator[Response, None]:
        """Any server stream as it comes, heartbeats included. It does not resume."""
        return self._channel.attempt(request, response_type, self._channel.patience.silence)
