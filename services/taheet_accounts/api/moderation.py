"""The handlers of ModerationService."""

from dataclasses import dataclass

from taheet_accounts.api import messages, records
from taheet_accounts.api.messages import name_in
from taheet_accounts.moderation.reports import Reports
from taheet_accounts.moderation.sanctions import Order, Sanctions
from taheet_accounts.players.accounts import Accounts
from taheet_accounts.storage.sanctions import Kind
from taheet_accounts.storage.store import Store
from taheet_platform import paging
from taheet_platform.ids import checked_id
from taheet_platform.refusals import invalid
from taheet_proto.accounts.v1 import moderation_pb2 as pb
from taheet_proto.accounts.v1.accounts_pb2 import GROUND_OTHER, Ground, SanctionKind
from taheet_proto.api.v1.caller_pb2 import Caller


@dataclass(frozen=True)
class ModerationHandlers:
    store: Store
    accounts: Accounts
    reports: Reports
    sanctions: Sanctions

    async def list_report_groups(
        self, request: pb.ListReportGroupsRequest, caller: Caller
    ) -> pb.ListReportGroupsResponse:
        size = paging.page_size(request.page_size)
        after = paging.read_page_token(request.page_token, int, int)
        if after and abs(after[0]) >= 2**31:
            raise invalid("page_token", "is not one that this list gave out")
        rows = await self.reports.groups(after, size + 1)
        subjects = await self.accounts.lookup([row.player_id for row in rows[:size]])
        response = pb.ListReportGroupsResponse()
        for row, subject in zip(rows, subjects, strict=False):
            response.groups.add(
                player=records.summary(subject),
                reports=row.reports,
                reporters=-row.minus_reporters,
                first_at_ms=row.first_at_ms,
                latest=records.report(row),
            )
        if len(rows) > size:
            last = rows[size - 1]
            response.next_page_token = paging.page_token(last.minus_reporters, last.first_number)
        return response

    async def list_reports(self, request: pb.ListReportsRequest, caller: Caller) -> pb.ListReportsResponse:
        player_id, before, size = records.page_asked(request)
        rows = await self.reports.listed(player_id, before, size + 1, open_only=request.open_only)
        return pb.ListReportsResponse(
            reports=map(records.report, rows[:size]),
            next_page_token=paging.page_token(rows[size - 1].number) if len(rows) > size else "",
        )

    async def resolve_reports(
        self, request: pb.ResolveReportsRequest, caller: Caller
    ) -> pb.ResolveReportsResponse:
        resolved = await self.reports.resolve(
            checked_id("player_id", request.player_id),
            request.through_report_number,
            name_in(pb.ReportOutcome, request.outcome, "outcome"),
            messages.action(caller, request.reason),
        )
        return pb.ResolveReportsResponse(resolved=resolved)

    async def give_sanction(self, request: pb.GiveSanctionRequest, caller: Caller) -> pb.GiveSanctionResponse:
        order = Order(
            checked_id("sanction_id", request.sanction_id or self.store.new_id()),
            Kind(name_in(SanctionKind, request.kind, "kind")),
            name_in(Ground, request.ground or GROUND_OTHER, "ground"),
            request.duration_ms,
        )
        player_id = checked_id("player_id", request.player_id)
        given = await self.sanctions.give(player_id, order, messages.action(caller, request.reason))
        return pb.GiveSanctionResponse(record=records.sanction(given, self.store.clock.now_ms()))

    async def lift_sanction(self, request: pb.LiftSanctionRequest, caller: Caller) -> pb.LiftSanctionResponse:
        lifted = await self.sanctions.lift(
            checked_id("player_id", request.player_id),
            checked_id("sanction_id", request.sanction_id),
            messages.action(caller, request.reason),
        )
        return pb.LiftSanctionResponse(record=records.sanction(lifted, self.store.clock.now_ms()))

    async def list_sanctions(
        self, request: pb.ListSanctionsRequest, caller: Caller
    ) -> pb.ListSanctionsResponse:
        player_id, before, size = records.page_asked(request)
        found = await self.sanctions.listed(player_id, before, size + 1)
        return pb.ListSanctionsResponse(
            records=[records.sanction(each, self.store.clock.now_ms()) for each in found[:size]],
            next_page_token=paging.page_token(found[size - 1].number) if len(found) > size else "",
        )
