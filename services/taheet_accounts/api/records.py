"""What operators' handlers turn into messages, and back."""

from typing import Any

from taheet_accounts.api import messages
from taheet_accounts.storage.player import Player
from taheet_accounts.storage.sanctions import Sanction
from taheet_platform import paging
from taheet_platform.ids import checked_id
from taheet_proto.accounts.v1 import moderation_pb2 as pb
from taheet_proto.accounts.v1.accounts_pb2 import Ground
from taheet_proto.accounts.v1.operator_pb2 import ListBanRecordsRequest
from taheet_proto.accounts.v1.safety_pb2 import ReportKind


def page_asked(
    request: pb.ListReportsRequest | pb.ListSanctionsRequest | ListBanRecordsRequest,
) -> tuple[str, int | None, int]:
    """Whose rows, below which number, and how many."""
    (before,) = paging.read_page_token(request.page_token, int) or (None,)
    player_id = request.player_id and checked_id("player_id", request.player_id)
    return player_id, before, paging.page_size(request.page_size)


def summary(player: Player) -> pb.PlayerSummary:
    return pb.PlayerSummary(
        account=messages.account(player),
        email=player.email or "",
        banned=player.banned,
        deleted=player.deleted,
        load_test=player.load_test,
    )


def report(row: Any) -> pb.PlayerReport:
    return pb.PlayerReport(
        report_number=row.number,
        player_id=row.player_id,
        reporter_id=row.reporter_id,
        kind=ReportKind.Value(f"REPORT_KIND_{row.kind}"),
        ground=Ground.Value(f"GROUND_{row.ground}"),
        text=row.text,
        claimed_text=row.claimed_text,
        comment=row.comment,
        room_id=row.room_id,
        lounge_id=row.lounge_id,
        reporter_present=row.reporter_present,
        reported_at_ms=row.reported_at_ms,
        outcome=pb.ReportOutcome.Value(f"REPORT_OUTCOME_{row.outcome or 'UNSPECIFIED'}"),
        resolved_by=row.resolved_by,
        resolved_at_ms=row.resolved_at_ms,
    )


def sanction(given: Sanction, now_ms: int) -> pb.SanctionRecord:
    return pb.SanctionRecord(
        sanction=messages.sanction(given),
        player_id=given.player_id,
        given_by=given.given_by,
        in_force=given.in_force(now_ms),
        lifted_at_ms=given.lifted_at_ms or 0,
        lifted_by=given.lifted_by or "",
        former_name=given.former_name,
    )
