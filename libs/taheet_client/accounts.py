"""Signing in and looking after one's account."""

from collections.abc import Iterable

from taheet_client.channel import Channel, new_id
from taheet_proto.accounts.v1 import accounts_pb2 as pb
from taheet_proto.accounts.v1 import announcements_pb2, devices_pb2, openid_pb2, recovery_pb2

_PLAYERS_A_CALL = 100


class Accounts:
    """Each way of signing in leaves the client signed in, and it refreshes its token from then on."""

    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        #: What the player's list of devices calls this one. Set it before signing in.
        self.device_name = "Python client"

    async def create_guest(self, display_name: str = "") -> pb.Account:
        """Become a new player. Keep `client.refresh_token`: it is a guest's only way back."""
        request = pb.CreateGuestRequest(
            display_name=display_name, request_id=new_id(), device_name=self.device_name
        )
        return self._signed_in(await self._channel.call(request, pb.CreateGuestResponse, signed=False))

    async def sign_in(self, username: str, password: str) -> pb.Account:
        request = pb.SignInRequest(username=username, password=password, device_name=self.device_name)
        return self._signed_in(await self._channel.call(request, pb.SignInResponse, signed=False))

    async def resume(self, refresh_token: str) -> pb.Account:
        """Go on with an earlier sign-in."""
        request = pb.RefreshTokenRequest(refresh_token=refresh_token, device_name=self.device_name)
        reply = await self._channel.call(request, pb.RefreshTokenResponse, signed=False)
        self._channel.refresh_token = refresh_token
        return self._renewed(reply)

    async def register(self, username: str, password: str) -> pb.Account:
        """Give this guest a username and a password. They keep their coins, rating and history."""
        request = pb.RegisterRequest(username=username, password=password)
        return self._renewed(await self._channel.call(request, pb.RegisterResponse))

    async def rename(self, display_name: str) -> pb.Account:
        request = pb.RenameRequest(display_name=display_name)
        return self._renewed(await self._channel.call(request, pb.RenameResponse))

    async def change_password(self, current: str, new: str) -> pb.Account:
        """Set a new password, which signs every other device out."""
        request = pb.ChangePasswordRequest(current_password=current, new_password=new)
        return self._signed_in(await self._channel.call(request, pb.ChangePasswordResponse))

    async def sign_out(self) -> None:
        request = pb.SignOutRequest(refresh_token=self._channel.refresh_token)
        await self._channel.call(request, pb.SignOutResponse, signed=False)
        self._channel.forget()

    async def sign_out_everywhere(self) -> None:
        await self._channel.call(pb.SignOutEverywhereRequest(), pb.SignOutEverywhereResponse)
        self._channel.forget()

    async def delete(self, password: str = "") -> None:
        """Delete the account for good. A player who has no password gives none."""
        request = pb.DeleteAccountRequest(password=password)
        await self._channel.call(request, pb.DeleteAccountResponse)
        self._channel.forget()

    async def announcements(self) -> announcements_pb2.GetAnnouncementsResponse:
        """What the operators tell every player now, and the minimum client version. It needs no sign-in."""
        return await self._channel.call(
            announcements_pb2.GetAnnouncementsRequest(),
            announcements_pb2.GetAnnouncementsResponse,
            signed=False,
        )

    async def me(self) -> pb.Account:
        return (await self._channel.call(pb.GetMeRequest(), pb.GetMeResponse)).account

    async def players(self, player_ids: Iterable[str]) -> list[pb.Player]:
        """What anyone may know of these players; unknown ids are left out."""
        ids = list(dict.fromkeys(player_ids))
        players: list[pb.Player] = []
        for start in range(0, len(ids), _PLAYERS_A_CALL):
            request = pb.GetPlayersRequest(player_ids=ids[start : start + _PLAYERS_A_CALL])
            players += (await self._channel.call(request, pb.GetPlayersResponse)).players
        return players

    async def options(self) -> pb.GetSignInOptionsResponse:
        """Whether this installation sends mail, and its providers."""
        return await self._channel.call(
            pb.GetSignInOptionsRequest(), pb.GetSignInOptionsResponse, signed=False
        )

    async def details(self) -> pb.GetMeResponse:
        """The account with its e-mail address, its count of recovery codes and its linked providers."""
        return await self._channel.call(pb.GetMeRequest(), pb.GetMeResponse)

    async def devices(self) -> list[devices_pb2.Device]:
        reply = await self._channel.call(devices_pb2.ListDevicesRequest(), devices_pb2.ListDevicesResponse)
        return list(reply.devices)

    async def sign_out_device(self, device_id: str) -> None:
        request = devices_pb2.SignOutDeviceRequest(device_id=device_id)
        await self._channel.call(request, devices_pb2.SignOutDeviceResponse)

    async def set_email(self, email: str, password: str, language: str = "en") -> str:
        """Have a link mailed, for `verify_email`. Returns the address as it was understood."""
        request = recovery_pb2.SetEmailRequest(email=email, password=password, language=language)
        return (await self._channel.call(request, recovery_pb2.SetEmailResponse)).pending_email

    async def verify_email(self, link: str) -> str:
        request = recovery_pb2.VerifyEmailRequest(token=link)
        return (await self._channel.call(request, recovery_pb2.VerifyEmailResponse, signed=False)).email

    async def remove_email(self, password: str) -> None:
        await self._channel.call(
            recovery_pb2.RemoveEmailRequest(password=password), recovery_pb2.RemoveEmailResponse
        )

    async def request_password_reset(self, email: str, language: str = "") -> None:
        """Have a link mailed, for `reset_password`, if an account has the address."""
        request = recovery_pb2.RequestPasswordResetRequest(email=email, language=language)
        await self._channel.call(request, recovery_pb2.RequestPasswordResetResponse, signed=False)

    async def check_password_reset(self, link: str) -> str:
        """The username of a link that is still good."""
        request = recovery_pb2.CheckPasswordResetRequest(token=link)
        return (
            await self._channel.call(request, recovery_pb2.CheckPasswordResetResponse, signed=False)
        ).username

    async def reset_password(self, link: str, new_password: str) -> pb.Account:
        request = recovery_pb2.ResetPasswordRequest(
            token=link, new_password=new_password, request_id=new_id(), device_name=self.device_name
        )
        reply = await self._channel.call(request, recovery_pb2.ResetPasswordResponse, signed=False)
        return self._signed_in(reply.signed_in)

    async def create_recovery_codes(self, password: str) -> list[str]:
        """They replace any earlier ones, and cannot be shown again."""
        request = recovery_pb2.CreateRecoveryCodesRequest(password=password)
        return list((await self._channel.call(request, recovery_pb2.CreateRecoveryCodesResponse)).codes)

    async def redeem_recovery_code(self, code: str, new_password: str) -> pb.Account:
        request = recovery_pb2.RedeemRecoveryCodeRequest(
            code=code, new_password=new_password, request_id=new_id(), device_name=self.device_name
        )
        reply = await self._channel.call(request, recovery_pb2.RedeemRecoveryCodeResponse, signed=False)
        return self._signed_in(reply.signed_in)

    async def start_provider_sign_in(
        self, provider_id: str, display_name: str = ""
    ) -> openid_pb2.ProviderVisit:
        """Open the visit's URL in a browser, then call `finish_provider_visit`."""
        request = openid_pb2.StartProviderSignInRequest(provider_id=provider_id, display_name=display_name)
        return (await self._channel.call(request, openid_pb2.StartProviderSignInResponse, signed=False)).visit

    async def start_provider_link(self, provider_id: str, password: str = "") -> openid_pb2.ProviderVisit:
        request = openid_pb2.StartProviderLinkRequest(provider_id=provider_id, password=password)
        return (await self._channel.call(request, openid_pb2.StartProviderLinkResponse)).visit

    async def finish_provider_visit(self, visit: openid_pb2.ProviderVisit, return_url: str) -> pb.Account:
        """`return_url` is where the provider sent the browser back to."""
        request = openid_pb2.FinishProviderVisitRequest(
            secret=visit.secret, return_url=return_url, request_id=new_id(), device_name=self.device_name
        )
        reply = await self._channel.call(request, openid_pb2.FinishProviderVisitResponse, signed=False)
        return self._signed_in(reply.signed_in)

    async def unlink_provider(self, provider_id: str, password: str = "") -> None:
        request = openid_pb2.UnlinkProviderRequest(provider_id=provider_id, password=password)
        await self._channel.call(request, openid_pb2.UnlinkProviderResponse)

    def _signed_in(
        self, reply: pb.CreateGuestResponse | pb.SignInResponse | pb.ChangePasswordResponse | pb.SignedIn
    ) -> pb.Account:
        self._channel.refresh_token = reply.refresh_token or self._channel.refresh_token
        self._channel.adopt(reply.account, reply.access_token, reply.expires_in_ms)
        return reply.account

    def _renewed(
        self, reply: pb.RefreshTokenResponse | pb.RegisterResponse | pb.RenameResponse
    ) -> pb.Account:
        self._channel.adopt(reply.account, reply.access_token, reply.expires_in_ms)
        return reply.account
