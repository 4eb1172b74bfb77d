"""The handlers of SafetyService and PrivacyService."""

from dataclasses import dataclass

from taheet_accounts.api import messages
from taheet_accounts.api.messages import bearer, name_in
from taheet_accounts.api.peers import Peers
from taheet_accounts.moderation.avoidance import Avoidances
from taheet_accounts.moderation.reports import MAX_COMMENT_LENGTH, MAX_SEEN_LENGTH, Complaint, Reports
from taheet_accounts.moderation.sanctions import Sanctions
from taheet_accounts.players import names
from taheet_accounts.players.accounts import Accounts
from taheet_accounts.support.privacy import Privacy, Proof
from taheet_accounts.support.search import Search
from taheet_platform.ids import checked_id
from taheet_proto.accounts.v1 import accounts_pb2
from taheet_proto.accounts.v1 import safety_pb2 as pb
from taheet_proto.api.v1.caller_pb2 import Caller


@dataclass(frozen=True)
class SafetyHandlers:
    accounts: Accounts
    reports: Reports
    avoidances: Avoidances
    sanctions: Sanctions
    search: Search
    peers: Peers

    async def report(self, request: pb.ReportRequest, caller: Caller) -> pb.ReportResponse:
        usual = accounts_pb2.GROUND_OFFENSIVE_NAME
        if request.kind == pb.REPORT_KIND_PLAYER:
            usual = accounts_pb2.GROUND_OTHER
        complaint = Complaint(
            name_in(pb.ReportKind, request.kind, "kind"),
            name_in(accounts_pb2.Ground, request.ground or usual, "ground"),
            names.line("comment", request.comment, MAX_COMMENT_LENGTH, optional=True),
            names.line("seen_text", request.seen_text, MAX_SEEN_LENGTH, optional=True),
        )
        room_id = request.room_id and checked_id("room_id", request.room_id)
        if request.kind == pb.REPORT_KIND_TITLE:
            lounge_id = checked_id("lounge_id", request.lounge_id)
            scene = await self.peers.scene_of_title(lounge_id, request.lounge_code, caller.player_id, room_id)
        else:
            scene = await self.peers.scene_of_player(checked_id("player_id", request.player_id), room_id)
        await self.reports.add(bearer(caller), complaint, scene)
        return pb.ReportResponse()

    async def set_blocked(self, request: pb.SetBlockedRequest, caller: Caller) -> pb.SetBlockedResponse:
        other_id = checked_id("player_id", request.player_id)
        await self.avoidances.set(bearer(caller), other_id, "blocked", request.blocked)
        return pb.SetBlockedResponse()

    async def set_muted(self, request: pb.SetMutedRequest, caller: Caller) -> pb.SetMutedResponse:
        other_id = checked_id("player_id", request.player_id)
        await self.avoidances.set(bearer(caller), other_id, "muted", request.muted)
        return pb.SetMutedResponse()

    async def list_avoided(self, request: pb.ListAvoidedRequest, caller: Caller) -> pb.ListAvoidedResponse:
        avoided = {each.other_id: each for each in await self.avoidances.of(caller.player_id)}
        response = pb.ListAvoidedResponse()
        for other in await self.accounts.lookup(list(avoided)):
            each = avoided[other.player_id]
            response.players.add(
                player=messages.public(other), blocked=each.blocked, muted=each.muted, since_ms=each.since_ms
            )
        return response

    async def find_player_by_code(
        self, request: pb.FindPlayerByCodeRequest, caller: Caller
    ) -> pb.FindPlayerByCodeResponse:
        return pb.FindPlayerByCodeResponse(
            player=messages.public(await self.search.by_code(request.player_code))
        )

    async def acknowledge_sanction(
        self, request: pb.AcknowledgeSanctionRequest, caller: Caller
    ) -> pb.AcknowledgeSanctionResponse:
        await self.sanctions.acknowledge(bearer(caller), checked_id("sanction_id", request.sanction_id))
        return pb.AcknowledgeSanctionResponse()


@dataclass(frozen=True)
class PrivacyHandlers:
    privacy: Privacy

    async def export_my_data(
        self, request: pb.ExportMyDataRequest, caller: Caller
    ) -> pb.ExportMyDataResponse:
        file = await self.privacy.export_own(_proof(request.proof), request.part_token)
        return pb.ExportMyDataResponse(file=messages.export_file(file))

    async def erase_my_account(
        self, request: pb.EraseMyAccountRequest, caller: Caller
    ) -> pb.EraseMyAccountResponse:
        await self.privacy.erase_own(_proof(request.proof))
        return pb.EraseMyAccountResponse()


def _proof(proof: pb.Proof) -> Proof:
    return Proof(proof.refresh_token, proof.username, proof.password)
