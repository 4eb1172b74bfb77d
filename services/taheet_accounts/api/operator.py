"""The handlers of AccountOperatorService."""

import logging
from dataclasses import dataclass

from taheet_accounts.api import messages
from taheet_accounts.moderation.bans import Bans
from taheet_accounts.tokens.keys import SigningKeys
from taheet_platform import paging
from taheet_platform.ids import checked_id
from taheet_proto.accounts.v1 import operator_pb2 as pb
from taheet_proto.accounts.v1.accounts_pb2 import Player
from taheet_proto.api.v1.caller_pb2 import Caller

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class OperatorHandlers:
    bans: Bans
    keys: SigningKeys

    async def find_player(self, request: pb.FindPlayerRequest, caller: Caller) -> pb.FindPlayerResponse:
        player = await self.bans.find(request.player)
        return pb.FindPlayerResponse(
            account=messages.account(player), banned=player.banned, deleted=player.deleted
        )

    async def ban_player(self, request: pb.BanPlayerRequest, caller: Caller) -> pb.BanPlayerResponse:
        return pb.BanPlayerResponse(player=await self._decide(request, caller, banned=True))

    async def unban_player(self, request: pb.UnbanPlayerRequest, caller: Caller) -> pb.UnbanPlayerResponse:
        return pb.UnbanPlayerResponse(player=await self._decide(request, caller, banned=False))

    async def list_ban_records(
        self, request: pb.ListBanRecordsRequest, caller: Caller
    ) -> pb.ListBanRecordsResponse:
        player_id = request.player_id and checked_id("player_id", request.player_id)
        size = paging.page_size(request.page_size)
        (before,) = paging.read_page_token(request.page_token, int) or (None,)
        records = await self.bans.records(player_id, before, size + 1)
        response = pb.ListBanRecordsResponse()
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
        self, request: pb.RotateSigningKeyRequest, caller: Caller
    ) -> pb.RotateSigningKeyResponse:
        key_id = await self.keys.rotate(revoke_old=request.revoke_old_keys)
        log.info("signing key rotated", extra={"key_id": key_id, "revoked_old": request.revoke_old_keys})
        return pb.RotateSigningKeyResponse(key_id=key_id)

    async def _decide(
        self,
        request: pb.BanPlayerRequest | pb.UnbanPlayerRequest,
        caller: Caller,
        *,
        banned: bool,
    ) -> Player:
        player_id = checked_id("player_id", request.player_id)
        return messages.public(
            await self.bans.decide(
                player_id, banned=banned, reason=request.reason, operator_address=caller.address
            )
        )
