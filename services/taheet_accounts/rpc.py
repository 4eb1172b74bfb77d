"""The handlers of the accounts API."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypedDict

from taheet_accounts import events
from taheet_accounts.account import Accounts, Bearer
from taheet_accounts.bans import Bans
from taheet_accounts.player import Player
from taheet_accounts.sessions import Sessions
from taheet_accounts.tokens import Tokens
from taheet_platform import paging
from taheet_platform.database import Database
from taheet_platform.ids import checked_id, is_id
from taheet_platform.refusals import invalid
from taheet_proto.accounts.v1 import accounts_pb2 as pb
from taheet_proto.accounts.v1 import internal_pb2 as internal
from taheet_proto.accounts.v1 import operator_pb2 as operator
from taheet_proto.api.v1.caller_pb2 import Caller

log = logging.getLogger(__name__)

MAX_PUBLIC_LOOKUP = 100
MAX_INTERNAL_LOOKUP = 1000


class _Access(TypedDict):
    account: pb.Account
    access_token: str
    expires_in_ms: int


@dataclass(frozen=True)
class AccountHandlers:
    sessions: Sessions
    accounts: Accounts
    tokens: Tokens

    async def create_guest(self, request: pb.CreateGuestRequest, caller: Caller) -> pb.CreateGuestResponse:
        player, refresh_token = await self.sessions.create_guest(
            request.display_name, request.request_id, load_test=caller.operator
        )
        return pb.CreateGuestResponse(refresh_token=refresh_token, **await self._access(player))

    async def refresh_token(self, request: pb.RefreshTokenRequest, caller: Caller) -> pb.RefreshTokenResponse:
        player = await self.sessions.refresh(request.refresh_token)
        return pb.RefreshTokenResponse(**await self._access(player))

    async def register(self, request: pb.RegisterRequest, caller: Caller) -> pb.RegisterResponse:
        player = await self.accounts.register(_bearer(caller), request.username, request.password)
        return pb.RegisterResponse(**await self._access(player))

    async def sign_in(self, request: pb.SignInRequest, caller: Caller) -> pb.SignInResponse:
        player, refresh_token = await self.sessions.sign_in(request.username, request.password)
        return pb.SignInResponse(refresh_token=refresh_token, **await self._access(player))

    async def sign_out(self, request: pb.SignOutRequest, caller: Caller) -> pb.SignOutResponse:
        await self.sessions.sign_out(request.refresh_token)
        return pb.SignOutResponse()

    async def sign_out_everywhere(
        self, request: pb.SignOutEverywhereRequest, caller: Caller
    ) -> pb.SignOutEverywhereResponse:
        await self.accounts.sign_out_everywhere(_bearer(caller))
        return pb.SignOutEverywhereResponse()

    async def change_password(
        self, request: pb.ChangePasswordRequest, caller: Caller
    ) -> pb.ChangePasswordResponse:
        player, refresh_token = await self.accounts.change_password(
            _bearer(caller), request.current_password, request.new_password
        )
        return pb.ChangePasswordResponse(refresh_token=refresh_token, **await self._access(player))

    async def rename(self, request: pb.RenameRequest, caller: Caller) -> pb.RenameResponse:
        player = await self.accounts.rename(_bearer(caller), request.display_name)
        return pb.RenameResponse(**await self._access(player))

    async def delete_account(
        self, request: pb.DeleteAccountRequest, caller: Caller
    ) -> pb.DeleteAccountResponse:
        await self.accounts.delete(_bearer(caller), request.password)
        return pb.DeleteAccountResponse()

    async def get_me(self, request: pb.GetMeRequest, caller: Caller) -> pb.GetMeResponse:
        return pb.GetMeResponse(account=_account(await self.accounts.get(_bearer(caller))))

    async def get_players(self, request: pb.GetPlayersRequest, caller: Caller) -> pb.GetPlayersResponse:
        return pb.GetPlayersResponse(
            players=await _lookup(self.accounts, request.player_ids, MAX_PUBLIC_LOOKUP)
        )

    async def get_sign_in_options(
        self, request: pb.GetSignInOptionsRequest, caller: Caller
    ) -> pb.GetSignInOptionsResponse:
        return pb.GetSignInOptionsResponse()

    async def _access(self, player: Player) -> _Access:
        return {
            "account": _account(player),
            "access_token": await self.tokens.issue(player),
            "expires_in_ms": self.tokens.lifetime_seconds * 1000,
        }


@dataclass(frozen=True)
class InternalHandlers:
    database: Database
    accounts: Accounts
    tokens: Tokens

    async def lookup_players(
        self, request: internal.LookupPlayersRequest, caller: Caller
    ) -> internal.LookupPlayersResponse:
        players = await _lookup(self.accounts, request.player_ids, MAX_INTERNAL_LOOKUP)
        return internal.LookupPlayersResponse(players=players)

    async def get_token_rules(
        self, request: internal.GetTokenRulesRequest, caller: Caller
    ) -> internal.GetTokenRulesResponse:
        rules = await self.tokens.rules(request.cursor)
        response = internal.GetTokenRulesResponse(
            cursor=rules.cursor, withdrawn_key_ids=rules.withdrawn_key_ids
        )
        for key_id, key in rules.public_keys.items():
            response.keys.add(key_id=key_id, ed25519=key)
        for player_id, generation, forget_at_ms in rules.revocations:
            response.revocations.add(player_id=player_id, generation=generation, forget_at_ms=forget_at_ms)
        return response

    async def list_account_changes(
        self, request: internal.ListAccountChangesRequest, caller: Caller
    ) -> internal.ListAccountChangesResponse:
        return await events.listed_after(self.database, request.cursor)


@dataclass(frozen=True)
class OperatorHandlers:
    bans: Bans
    tokens: Tokens

    async def find_player(
        self, request: operator.FindPlayerRequest, caller: Caller
    ) -> operator.FindPlayerResponse:
        player = await self.bans.find(request.player)
        return operator.FindPlayerResponse(
            account=_account(player), banned=player.banned, deleted=player.deleted
        )

    async def ban_player(
        self, request: operator.BanPlayerRequest, caller: Caller
    ) -> operator.BanPlayerResponse:
        return operator.BanPlayerResponse(player=await self._decide(request, caller, banned=True))

    async def unban_player(
        self, request: operator.UnbanPlayerRequest, caller: Caller
    ) -> operator.UnbanPlayerResponse:
        return operator.UnbanPlayerResponse(player=await self._decide(request, caller, banned=False))

    async def list_ban_records(
        self, request: operator.ListBanRecordsRequest, caller: Caller
    ) -> operator.ListBanRecordsResponse:
        player_id = request.player_id and checked_id("player_id", request.player_id)
        size = paging.page_size(request.page_size)
        (before,) = paging.read_page_token(request.page_token, int) or (None,)
        records = await self.bans.records(player_id, before, size + 1)
        response = operator.ListBanRecordsResponse()
        for record in records[:size]:
            response.records.add(
                player_id=record.player_id,
                banned=record.banned,
                reason=record.reason,
                operator_address=record.operator_address,
                recorded_at_ms=record.recorded_at_ms,
            )
        if len(records) > size:
            response.next_page_token = paging.page_token(records[size - 1].id)
        return response

    async def rotate_signing_key(
        self, request: operator.RotateSigningKeyRequest, caller: Caller
    ) -> operator.RotateSigningKeyResponse:
        key_id = await self.tokens.rotate(revoke_old=request.revoke_old_keys)
        log.info("signing key rotated", extra={"key_id": key_id, "revoked_old": request.revoke_old_keys})
        return operator.RotateSigningKeyResponse(key_id=key_id)

    async def _decide(
        self,
        request: operator.BanPlayerRequest | operator.UnbanPlayerRequest,
        caller: Caller,
        *,
        banned: bool,
    ) -> pb.Player:
        player_id = checked_id("player_id", request.player_id)
        return _public(
            await self.bans.decide(
                player_id, banned=banned, reason=request.reason, operator_address=caller.address
            )
        )


async def _lookup(accounts: Accounts, player_ids: Sequence[str], most: int) -> list[pb.Player]:
    if len(player_ids) > most:
        raise invalid("player_ids", f"must be at most {most}")
    return [_public(player) for player in await accounts.lookup(list(filter(is_id, player_ids)))]


def _bearer(caller: Caller) -> Bearer:
    return Bearer(caller.player_id, caller.token_generation)


def _account(player: Player) -> pb.Account:
    return pb.Account(
        player_id=player.player_id,
        display_name=player.display_name,
        username=player.username or "",
        registered=player.registered,
        created_at_ms=player.created_at_ms,
    )


def _public(player: Player) -> pb.Player:
    return pb.Player(
        player_id=player.player_id,
        display_name=player.display_name,
        deleted=player.deleted,
        banned=player.banned,
    )
