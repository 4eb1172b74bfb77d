"""The handlers of RecoveryService."""

from dataclasses import dataclass

from taheet_accounts.api import messages
from taheet_accounts.api.messages import bearer
from taheet_accounts.players import names
from taheet_accounts.recovery.addresses import Addresses
from taheet_accounts.recovery.codes import RecoveryCodes
from taheet_accounts.recovery.resets import NewPassword, Resets
from taheet_accounts.tokens.access import AccessTokens
from taheet_proto.accounts.v1 import recovery_pb2 as pb
from taheet_proto.accounts.v1.accounts_pb2 import SignedIn
from taheet_proto.api.v1.caller_pb2 import Caller


@dataclass(frozen=True)
class RecoveryHandlers:
    addresses: Addresses
    codes: RecoveryCodes
    resets: Resets
    tokens: AccessTokens

    async def set_email(self, request: pb.SetEmailRequest, caller: Caller) -> pb.SetEmailResponse:
        address = await self.addresses.propose(
            bearer(caller), request.email, request.password, request.language
        )
        return pb.SetEmailResponse(pending_email=address)

    async def verify_email(self, request: pb.VerifyEmailRequest, caller: Caller) -> pb.VerifyEmailResponse:
        return pb.VerifyEmailResponse(email=await self.addresses.verify(request.token))

    async def remove_email(self, request: pb.RemoveEmailRequest, caller: Caller) -> pb.RemoveEmailResponse:
        await self.addresses.remove(bearer(caller), request.password)
        return pb.RemoveEmailResponse()

    async def request_password_reset(
        self, request: pb.RequestPasswordResetRequest, caller: Caller
    ) -> pb.RequestPasswordResetResponse:
        await self.resets.request_link(request.email, request.language)
        return pb.RequestPasswordResetResponse()

    async def check_password_reset(
        self, request: pb.CheckPasswordResetRequest, caller: Caller
    ) -> pb.CheckPasswordResetResponse:
        return pb.CheckPasswordResetResponse(
            username=(await self.resets.check_link(request.token)).username or ""
        )

    async def reset_password(
        self, request: pb.ResetPasswordRequest, caller: Caller
    ) -> pb.ResetPasswordResponse:
        signed_in = await self.resets.by_link(request.token, _new_password(request))
        return pb.ResetPasswordResponse(signed_in=SignedIn(**await messages.tokens(self.tokens, signed_in)))

    async def create_recovery_codes(
        self, request: pb.CreateRecoveryCodesRequest, caller: Caller
    ) -> pb.CreateRecoveryCodesResponse:
        return pb.CreateRecoveryCodesResponse(codes=await self.codes.create(bearer(caller), request.password))

    async def redeem_recovery_code(
        self, request: pb.RedeemRecoveryCodeRequest, caller: Caller
    ) -> pb.RedeemRecoveryCodeResponse:
        signed_in = await self.resets.by_code(request.code, _new_password(request))
        return pb.RedeemRecoveryCodeResponse(
            signed_in=SignedIn(**await messages.tokens(self.tokens, signed_in))
        )


def _new_password(request: pb.ResetPasswordRequest | pb.RedeemRecoveryCodeRequest) -> NewPassword:
    return NewPassword(
        request.new_password, names.request_id(request.request_id), names.device_name(request.device_name)
    )
