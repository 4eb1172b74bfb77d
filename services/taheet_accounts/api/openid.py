"""The handlers of OpenIdService."""

from dataclasses import dataclass

from taheet_accounts.api import messages
from taheet_accounts.api.messages import bearer
from taheet_accounts.openid.identities import Identities
from taheet_accounts.openid.visits import Visits
from taheet_accounts.players import names
from taheet_accounts.tokens.access import AccessTokens
from taheet_proto.accounts.v1 import openid_pb2 as pb
from taheet_proto.accounts.v1.accounts_pb2 import SignedIn
from taheet_proto.api.v1.caller_pb2 import Caller


@dataclass(frozen=True)
class OpenIdHandlers:
    visits: Visits
    identities: Identities
    tokens: AccessTokens

    async def start_provider_sign_in(
        self, request: pb.StartProviderSignInRequest, caller: Caller
    ) -> pb.StartProviderSignInResponse:
        url, secret = await self.visits.start_sign_in(request.provider_id, request.display_name)
        return pb.StartProviderSignInResponse(visit=pb.ProviderVisit(url=url, secret=secret))

    async def start_provider_link(
        self, request: pb.StartProviderLinkRequest, caller: Caller
    ) -> pb.StartProviderLinkResponse:
        url, secret = await self.visits.start_link(bearer(caller), request.provider_id, request.password)
        return pb.StartProviderLinkResponse(visit=pb.ProviderVisit(url=url, secret=secret))

    async def finish_provider_visit(
        self, request: pb.FinishProviderVisitRequest, caller: Caller
    ) -> pb.FinishProviderVisitResponse:
        signed_in, created = await self.visits.finish(
            request.secret,
            request.return_url,
            names.request_id(request.request_id),
            names.device_name(request.device_name),
        )
        return pb.FinishProviderVisitResponse(
            signed_in=SignedIn(**await messages.tokens(self.tokens, signed_in)), created=created
        )

    async def unlink_provider(
        self, request: pb.UnlinkProviderRequest, caller: Caller
    ) -> pb.UnlinkProviderResponse:
        await self.identities.unlink(bearer(caller), request.provider_id, request.password)
        return pb.UnlinkProviderResponse()
