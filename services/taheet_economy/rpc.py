"""The RPCs for players."""

import re
from collections.abc import Iterable

from google.protobuf.message import Message

from taheet_economy.bank import Bank
from taheet_economy.ledger import Cause, Entry
from taheet_economy.refusals import EconomyReason
from taheet_economy.wallet import Wallet, next_day_ms
from taheet_platform import paging
from taheet_platform.ids import checked_id
from taheet_platform.refusals import Refusal, invalid
from taheet_proto.api.v1.caller_pb2 import Caller
from taheet_proto.economy.v1 import economy_pb2 as pb

_REQUEST_ID = re.compile(r"[0-9a-f]{1,64}")
_ROOM_CAUSES = (Cause.HOLD, Cause.SETTLEMENT, Cause.REFUND)
_TOURNAMENT_CAUSES = {
    Cause.HOLD: pb.CAUSE_ENTRY_FEE,
    Cause.REFUND: pb.CAUSE_ENTRY_REFUND,
    Cause.SETTLEMENT: pb.CAUSE_TOURNAMENT_RESULT,
}


class PlayerHandlers:
    def __init__(self, bank: Bank) -> None:
        self._bank = bank

    async def get_wallet(self, request: pb.GetWalletRequest, caller: Caller) -> pb.GetWalletResponse:
        wallet, now = await self._bank.wallet(caller.player_id), self._bank.now_ms()
        winnings = pb.DailyWinnings(
            coins=wallet.won_today(now),
            limit=self._bank.settings.daily_winnings_limit,
            resets_at_ms=next_day_ms(now),
        )
        return pb.GetWalletResponse(
            wallet=coins_of(wallet), daily_bonus=self._bonus(wallet), daily_winnings=winnings
        )

    async def list_entries(self, request: pb.ListEntriesRequest, caller: Caller) -> pb.ListEntriesResponse:
        size = paging.page_size(request.page_size)
        (before,) = paging.read_page_token(request.page_token, int) or (None,)
        found = await self._bank.history(caller.player_id, before, size + 1)
        entries = [_entry(*each) for each in found[:size]]
        token = paging.page_token(entries[-1].number) if len(found) > size else ""
        return pb.ListEntriesResponse(entries=entries, next_page_token=token)

    async def claim_daily_bonus(
        self, request: pb.ClaimDailyBonusRequest, caller: Caller
    ) -> pb.ClaimDailyBonusResponse:
        claim_id = request.claim_id and checked_request_id("claim_id", request.claim_id)
        wallet = await self._bank.claim_bonus(caller.player_id, claim_id)
        return pb.ClaimDailyBonusResponse(
            coins=self._bank.bonus.coins, wallet=coins_of(wallet), daily_bonus=self._bonus(wallet)
        )

    async def get_settlement(
        self, request: pb.GetSettlementRequest, caller: Caller
    ) -> pb.GetSettlementResponse:
        entries = await self._bank.room_entries(checked_id("room_id", request.room_id), caller.player_id)
        if Cause.HOLD not in entries:
            raise Refusal(EconomyReason.NO_STAKE_IN_ROOM)
        state = pb.STAKE_STATE_HELD
        if Cause.SETTLEMENT in entries:
            state = pb.STAKE_STATE_SETTLED
        elif Cause.REFUND in entries:
            state = pb.STAKE_STATE_REFUNDED
        return pb.GetSettlementResponse(
            state=state,
            staked=entries[Cause.HOLD].held_change,
            coins=sum(entry.available_change + entry.held_change for entry in entries.values()),
            withheld=-entries[Cause.GRANT].available_change if Cause.GRANT in entries else 0,
            wallet=coins_of(await self._bank.wallet(caller.player_id)),
        )

    async def export(self, player_id: str, page_token: str) -> tuple[dict[str, Iterable[Message]], str]:
        """Each entry shows the balance after it, so the newest has the wallet."""
        asked = pb.ListEntriesRequest(page_size=paging.MAX_PAGE_SIZE, page_token=page_token)
        page = await self.list_entries(asked, Caller(player_id=player_id))
        return {"ledger_entries": page.entries}, page.next_page_token

    def _bonus(self, wallet: Wallet) -> pb.DailyBonus:
        now = self._bank.now_ms()
        claimable = wallet.may_claim_bonus(now)
        return pb.DailyBonus(
            coins=self._bank.bonus.coins,
            claimable=claimable,
            next_at_ms=0 if claimable else next_day_ms(now),
        )


def checked_request_id(field: str, text: str) -> str:
    if not _REQUEST_ID.fullmatch(text):
        raise invalid(field, "must be 1 to 64 lowercase hex digits")
    return text


def coins_of(balance: Wallet | Entry) -> pb.Wallet:
    return pb.Wallet(available=balance.available, held=balance.held)


def _entry(entry: Entry, note: str, withheld_in: str, tournament_id: str) -> pb.Entry:
    cause = pb.Cause.Value(f"CAUSE_{entry.cause.name}")
    if entry.cause is Cause.GRANT and entry.available_change < 0:
        cause = pb.CAUSE_WITHHELD if withheld_in else pb.CAUSE_TAKEN_BACK
    room_id = entry.cause_id if entry.cause in _ROOM_CAUSES else withheld_in
    if tournament_id:
        cause, room_id = _TOURNAMENT_CAUSES.get(entry.cause, cause), ""
    return pb.Entry(
        number=entry.number,
        cause=cause,
        room_id=room_id,
        tournament_id=tournament_id,
        grant_id=entry.cause_id if entry.cause is Cause.GRANT and not withheld_in else "",
        note=note,
        available_change=entry.available_change,
        held_change=entry.held_change,
        wallet=coins_of(entry),
        created_at_ms=entry.created_at_ms,
    )
