"""The handlers of AccountInternalService."""

from dataclasses import dataclass

from taheet_accounts.api import messages
from taheet_accounts.players.accounts import Accounts
from taheet_accounts.storage import changes
from taheet_accounts.storage.store import Store
from taheet_accounts.tokens.access import AccessTokens
from taheet_accounts.tokens.keys import SigningKeys
from taheet_proto.accounts.v1 import internal_pb2 as pb
from taheet_proto.api.v1.caller_pb2 import Caller

MAX_LOOKUP = 1000


@dataclass(frozen=True)
class InternalHandlers:
    store: Store
    accounts: Accounts
    keys: SigningKeys
    tokens: AccessTokens

    async def lookup_players(
        self, request: pb.LookupPlayersRequest, caller: Caller
    ) -> pb.LookupPlayersResponse:
        return pb.LookupPlayersResponse(
            players=await messages.look_up(self.accounts, request.player_ids, MAX_LOOKUP)
        )

    async def get_token_rules(
        self, request: pb.GetTokenRulesRequest, caller: Caller
    ) -> pb.GetTokenRulesResponse:
        good, withdrawn = await self.keys.public()
        revoked = await self.tokens.revocations(request.cursor)
        rules = pb.GetTokenRulesResponse(cursor=revoked.cursor, withdrawn_key_ids=withdrawn)
        for key_id, key in good.items():
            rules.keys.add(key_id=key_id, ed25519=key)
        for player_id, generation, forget_at_ms in revoked.players:
            rules.revocations.add(player_id=player_id, generation=generation, forget_at_ms=forget_at_ms)
        for session_id, player_id, forget_at_ms in revoked.sessions:
            rules.session_revocations.add(
                player_id=player_id, session_id=session_id, forget_at_ms=forget_at_ms
            )
        return rules

    async def list_open_sessions(
        self, request: pb.ListOpenSessionsRequest, caller: Caller
    ) -> pb.ListOpenSessionsResponse:
        player_ids = messages.some_ids(request.player_ids, MAX_LOOKUP)
        return pb.ListOpenSessionsResponse(session_ids=await self.accounts.sessions.open_ids(player_ids))

    async def list_account_changes(
        self, request: pb.ListAccountChangesRequest, caller: Caller
    ) -> pb.ListAccountChangesResponse:
        return await changes.listed_after(self.store, request.cursor)
