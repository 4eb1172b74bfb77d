"""The handlers of AccountService."""

from dataclasses import dataclass

from taheet_accounts.api import messages
from taheet_accounts.api.messages import bearer
from taheet_accounts.moderation.sanctions import Sanctions
from taheet_accounts.openid.identities import Identities
from taheet_accounts.players import names
from taheet_accounts.players.accounts import Accounts
from taheet_accounts.players.sessions import Sessions
from taheet_accounts.players.sign_in import SignIns
from taheet_accounts.recovery.codes import RecoveryCodes
from taheet_accounts.storage.store import Store
from taheet_accounts.support.activity import Activity
from taheet_accounts.tokens.access import AccessTokens
from taheet_proto.accounts.v1 import accounts_pb2 as pb
from taheet_proto.api.v1.caller_pb2 import Caller

MAX_LOOKUP = 100


@dataclass(frozen=True)
class AccountHandlers:
    store: Store
    sign_ins: SignIns
    sessions: Sessions
    accounts: Accounts
    codes: RecoveryCodes
    identities: Identities
    sanctions: Sanctions
    activity: Activity
    tokens: AccessTokens
    options: pb.GetSignInOptionsResponse

    async def create_guest(self, request: pb.CreateGuestRequest, caller: Caller) -> pb.CreateGuestResponse:
        signed_in = await self.sign_ins.as_guest(
            request.display_name,
            names.request_id(request.request_id),
            names.device_name(request.device_name),
            load_test=caller.operator,
        )
        return pb.CreateGuestResponse(**await messages.tokens(self.tokens, signed_in))

    async def refresh_token(self, request: pb.RefreshTokenRequest, caller: Caller) -> pb.RefreshTokenResponse:
        signed_in = await self.sessions.refresh(request.refresh_token, names.device_name(request.device_name))
        return pb.RefreshTokenResponse(
            **await messages.access(self.tokens, signed_in.player, signed_in.session_id)
        )

    async def register(self, request: pb.RegisterRequest, caller: Caller) -> pb.RegisterResponse:
        player = await self.accounts.register(bearer(caller), request.username, request.password)
        return pb.RegisterResponse(**await messages.access(self.tokens, player, caller.session_id))

    async def sign_in(self, request: pb.SignInRequest, caller: Caller) -> pb.SignInResponse:
        device_name = names.device_name(request.device_name)
        signed_in = await self.sign_ins.with_password(request.username, request.password, device_name)
        return pb.SignInResponse(**await messages.tokens(self.tokens, signed_in))

    async def sign_out(self, request: pb.SignOutRequest, caller: Caller) -> pb.SignOutResponse:
        await self.sessions.sign_out(request.refresh_token)
        return pb.SignOutResponse()

    async def sign_out_everywhere(
        self, request: pb.SignOutEverywhereRequest, caller: Caller
    ) -> pb.SignOutEverywhereResponse:
        await self.accounts.sign_out_everywhere(bearer(caller))
        return pb.SignOutEverywhereResponse()

    async def change_password(
        self, request: pb.ChangePasswordRequest, caller: Caller
    ) -> pb.ChangePasswordResponse:
        signed_in = await self.accounts.change_password(
            bearer(caller), request.current_password, request.new_password
        )
        return pb.ChangePasswordResponse(**await messages.tokens(self.tokens, signed_in))

    async def rename(self, request: pb.RenameRequest, caller: Caller) -> pb.RenameResponse:
        player = await self.accounts.rename(bearer(caller), request.display_name)
        return pb.RenameResponse(**await messages.access(self.tokens, player, caller.session_id))

    async def delete_account(
        self, request: pb.DeleteAccountRequest, caller: Caller
    ) -> pb.DeleteAccountResponse:
        await self.accounts.delete(bearer(caller), request.password)
        return pb.DeleteAccountResponse()

    async def get_me(self, request: pb.GetMeRequest, caller: Caller) -> pb.GetMeResponse:
        player = await self.store.caller(bearer(caller))
        me = pb.GetMeResponse(
            account=messages.account(player),
            email=player.email or "",
            pending_email=player.pending_email or "",
            sanctions=map(messages.sanction, await self.sanctions.in_force(player.player_id)),
        )
        if player.username:
            me.recovery_codes_left = await self.codes.left(player.player_id)
        if player.linked:
            me.identities.extend(map(messages.identity, await self.identities.of(player.player_id)))
        self.activity.note(player.player_id)
        return me

    async def get_players(self, request: pb.GetPlayersRequest, caller: Caller) -> pb.GetPlayersResponse:
        return pb.GetPlayersResponse(
            players=await messages.look_up(self.accounts, request.player_ids, MAX_LOOKUP)
        )

    async def get_sign_in_options(
        self, request: pb.GetSignInOptionsRequest, caller: Caller
    ) -> pb.GetSignInOptionsResponse:
        return self.options
