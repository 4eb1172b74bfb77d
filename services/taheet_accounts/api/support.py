"""The handlers of SupportService."""

from dataclasses import dataclass

from taheet_accounts.api import messages, records
from taheet_accounts.moderation.reports import Reports
from taheet_accounts.moderation.sanctions import Sanctions
from taheet_accounts.openid.identities import Identities
from taheet_accounts.players import renames
from taheet_accounts.players.accounts import Accounts
from taheet_accounts.players.sessions import DAY_MS, Sessions
from taheet_accounts.storage import players
from taheet_accounts.storage.store import Store
from taheet_accounts.support.activity import RETURNS, Activity
from taheet_accounts.support.privacy import Privacy
from taheet_accounts.support.search import Search
from taheet_platform import paging
from taheet_platform.ids import checked_id
from taheet_platform.refusals import invalid
from taheet_proto.accounts.v1 import moderation_pb2 as pb
from taheet_proto.api.v1.caller_pb2 import Caller

MAX_SUMMARIES = 200
ON_A_RECORD = 20
USUAL_DAYS = 30
MOST_DAYS = 366


@dataclass(frozen=True)
class SupportHandlers:
    store: Store
    accounts: Accounts
    sessions: Sessions
    identities: Identities
    search: Search
    reports: Reports
    sanctions: Sanctions
    privacy: Privacy
    activity: Activity

    async def search_players(
        self, request: pb.SearchPlayersRequest, caller: Caller
    ) -> pb.SearchPlayersResponse:
        size = paging.page_size(request.page_size)
        found, after = await self.search.page(request.query, _position(request.page_token), size)
        return pb.SearchPlayersResponse(
            players=map(records.summary, found),
            next_page_token=paging.page_token(after[0].encode().hex(), after[1]) if after else "",
        )

    async def get_player_summaries(
        self, request: pb.GetPlayerSummariesRequest, caller: Caller
    ) -> pb.GetPlayerSummariesResponse:
        found = await self.accounts.lookup(messages.some_ids(request.player_ids, MAX_SUMMARIES))
        return pb.GetPlayerSummariesResponse(players=map(records.summary, found))

    async def get_player_record(
        self, request: pb.GetPlayerRecordRequest, caller: Caller
    ) -> pb.GetPlayerRecordResponse:
        player_id, now = checked_id("player_id", request.player_id), self.store.clock.now_ms()
        async with self.store.database.read() as connection:
            player = await players.existing(connection, player_id)
            devices = await self.sessions.devices_of(connection, player_id)
            former = await renames.former_names(connection, player_id)
        reports = await self.reports.listed(player_id, None, ON_A_RECORD, open_only=False)
        sanctions = await self.sanctions.listed(player_id, None, ON_A_RECORD)
        return pb.GetPlayerRecordResponse(
            player=records.summary(player),
            devices=map(messages.device, devices.values()),
            identities=map(messages.identity, await self.identities.of(player_id)),
            reports=map(records.report, reports),
            sanctions=[records.sanction(each, now) for each in sanctions],
            former_names=[pb.FormerName(display_name=name, until_ms=until_ms) for name, until_ms in former],
            last_active_day_ms=await self.activity.last_day(player_id) * DAY_MS,
            open_reports=await self.reports.open_count(player_id),
        )

    async def export_player(self, request: pb.ExportPlayerRequest, caller: Caller) -> pb.ExportPlayerResponse:
        file = await self.privacy.export(checked_id("player_id", request.player_id), request.part_token)
        return pb.ExportPlayerResponse(file=messages.export_file(file))

    async def erase_player(self, request: pb.ErasePlayerRequest, caller: Caller) -> pb.ErasePlayerResponse:
        await self.privacy.erase(checked_id("player_id", request.player_id), caller.action_id)
        return pb.ErasePlayerResponse()

    async def get_player_chart(
        self, request: pb.GetPlayerChartRequest, caller: Caller
    ) -> pb.GetPlayerChartResponse:
        if request.days > MOST_DAYS:
            raise invalid("days", f"must be at most {MOST_DAYS}")
        totals = await self.activity.totals(request.days or USUAL_DAYS)
        chart, today = pb.GetPlayerChartResponse(), max(totals)
        for day, figures in totals.items():
            back = {after: figures[f"back_{after}"] for after in RETURNS if day + after <= today}
            chart.days.add(
                starts_at_ms=day * DAY_MS,
                daily_players=figures["daily"],
                monthly_players=figures["monthly"],
                new_players=figures["made"],
                back_after_1_day=back.get(1),
                back_after_7_days=back.get(7),
                back_after_30_days=back.get(30),
            )
        return chart


def _position(page_token: str) -> tuple[str, str] | None:
    if not (key := paging.read_page_token(page_token, str, str)):
        return None
    try:
        return bytes.fromhex(key[0]).decode().replace("\0", ""), key[1]
    except ValueError:
        raise invalid("page_token", "is not one that this list gave out") from None
