"""The handlers of AccountOperatorService."""

import logging
from dataclasses import dataclass

from taheet_accounts.api import messages, records
from taheet_accounts.moderation.sanctions import Sanctions
from taheet_accounts.storage.player import Player
from taheet_accounts.support.search import Search
from taheet_accounts.tokens.keys import SigningKeys
from taheet_platform import paging
from taheet_platform.ids import checked_id
from taheet_proto.accounts.v1 import accounts_pb2
from taheet_proto.accounts.v1 import operator_pb2 as pb
from taheet_proto.api.v1.caller_pb2 import Caller

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class OperatorHandlers:
    search: Search
    sanctions: Sanctions
    keys: SigningKeys

    async def find_player(self, request: pb.FindPlayerRequest, caller: Caller) -> pb.FindPlayerResponse:
        player = await self.search.by_id_or_username(request.player)
        return pb.FindPlayerResponse(
            account=messages.account(player), banned=player.banned, deleted=player.deleted
        )

    async def ban_player(self, request: pb.BanPlayerRequest, caller: Caller) -> pb.BanPlayerResponse:
        player_id = checked_id("player_id", request.player_id)
        player = await self.sanctions.ban(player_id, messages.action(caller, request.reason))
        return pb.BanPlayerResponse(player=_named(player))

    async def unban_player(self, request: pb.UnbanPlayerRequest, caller: Caller) -> pb.UnbanPlayerResponse:
        player_id = checked_id("player_id", request.player_id)
        player = await self.sanctions.unban(player_id, messages.action(caller, request.reason))
        return pb.UnbanPlayerResponse(player=_named(player))

    async def list_ban_records(
        self, request: pb.ListBanRecordsRequest, caller: Caller
    ) -> pb.ListBanRecordsResponse:
        player_id, before, size = records.page_asked(request)
        rows = await self.sanctions.ban_records(player_id, before, size + 1)
        response = pb.ListBanRecordsResponse()
        for record in rows[:size]:
            response.records.add(
                player_id=record.player_id,
                banned=record.banned,
                reason=record.reason,
                operator_address=record.operator_address,
                recorded_at_ms=record.recorded_at_ms,
            )
        if len(rows) > size:
            response.next_page_token = paging.page_token(rows[size - 1].id)
        return response

    async def rotate_signing_key(
        self, request: pb.RotateSigningKeyRequest, caller: Caller
    ) -> pb.RotateSigningKeyResponse:
        key_id = await self.keys.rotate(revoke_old=request.revoke_old_keys)
        log.info("signing key rotated", extra={"key_id": key_id, "revoked_old": request.revoke_old_keys})
        return pb.RotateSigningKeyResponse(key_id=key_id)


def _named(player: Player) -> accounts_pb2.Player:
    """An operator is told whom they have banned."""
    message = messages.public(player)
    message.display_name = player.display_name
    return message
