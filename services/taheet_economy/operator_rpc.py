"""The RPCs for operators."""

from taheet_economy import totals
from taheet_economy.bank import Bank
from taheet_economy.ledger import Grant
from taheet_economy.refusals import EconomyReason
from taheet_economy.rpc import PlayerHandlers, checked_request_id, coins_of
from taheet_economy.settings import MOST_COINS
from taheet_economy.wallet import DAY_MS
from taheet_platform.database import Database
from taheet_platform.ids import checked_id
from taheet_platform.peers import Peer
from taheet_platform.refusals import Refusal, invalid
from taheet_proto.accounts.v1.internal_pb2 import LookupPlayersRequest
from taheet_proto.accounts.v1.internal_pb2_grpc import AccountInternalServiceStub
from taheet_proto.api.v1.caller_pb2 import Caller
from taheet_proto.economy.v1 import operator_pb2 as pb
from taheet_proto.economy.v1.economy_pb2 import GetWalletRequest, ListEntriesRequest
from taheet_text import BadText, line

LONGEST_REASON = 200
USUAL_DAYS, MOST_DAYS = 30, 366


class OperatorHandlers:
    def __init__(self, database: Database, bank: Bank, accounts: Peer) -> None:
        self._database = database
        self._bank = bank
        self._players = PlayerHandlers(bank)
        self._accounts = accounts
        self._lookup_players = AccountInternalServiceStub(accounts.channel).LookupPlayers

    async def grant_coins(self, request: pb.GrantCoinsRequest, caller: Caller) -> pb.GrantCoinsResponse:
        coins = _checked_coins(request.coins, 1, self._bank.settings.largest_grant)
        grant = await self._grant("grant_id", request.grant_id, request.player_id, coins, request.reason)
        wallet, already_paid = await self._bank.grant(grant, caller.address, caller.action_id)
        return pb.GrantCoinsResponse(wallet=coins_of(wallet), already_paid=already_paid)

    async def take_back_coins(
        self, request: pb.TakeBackCoinsRequest, caller: Caller
    ) -> pb.TakeBackCoinsResponse:
        coins = _checked_coins(request.coins, 1, MOST_COINS)
        grant = await self._grant("take_id", request.take_id, request.player_id, -coins, request.reason)
        wallet, already_taken = await self._bank.grant(grant, caller.address, caller.action_id)
        return pb.TakeBackCoinsResponse(wallet=coins_of(wallet), already_taken=already_taken)

    async def get_player_ledger(
        self, request: pb.GetPlayerLedgerRequest, caller: Caller
    ) -> pb.GetPlayerLedgerResponse:
        await self._is_deleted(request.player_id)
        player = Caller(player_id=request.player_id)
        asked = ListEntriesRequest(page_size=request.page_size, page_token=request.page_token)
        page = await self._players.list_entries(asked, player)
        return pb.GetPlayerLedgerResponse(
            wallet=await self._players.get_wallet(GetWalletRequest(), player),
            entries=page.entries,
            next_page_token=page.next_page_token,
        )

    async def get_daily_bonus(
        self, request: pb.GetDailyBonusRequest, caller: Caller
    ) -> pb.GetDailyBonusResponse:
        await self._bank.bonus.refresh()
        return pb.GetDailyBonusResponse(coins=self._bank.bonus.coins, default_coins=self._bank.bonus.default)

    async def set_daily_bonus(
        self, request: pb.SetDailyBonusRequest, caller: Caller
    ) -> pb.SetDailyBonusResponse:
        coins = _checked_coins(request.coins, 0, self._bank.settings.largest_grant)
        await self._bank.bonus.override(coins, caller.action_id)
        return pb.SetDailyBonusResponse(coins=self._bank.bonus.coins)

    async def get_coin_chart(
        self, request: pb.GetCoinChartRequest, caller: Caller
    ) -> pb.GetCoinChartResponse:
        if request.days > MOST_DAYS:
            raise invalid("days", f"must be at most {MOST_DAYS}")
        days = await totals.last_days(self._database, request.days or USUAL_DAYS, self._bank.now_ms())
        return pb.GetCoinChartResponse(
            days=[
                pb.CoinDay(
                    starts_at_ms=each.day * DAY_MS,
                    created=each.created,
                    destroyed=each.destroyed,
                    from_house=each.from_house,
                    held_by_players=held,
                )
                for each, held in days
            ],
            at_stake=await self._bank.measure_holds() + await self._bank.measure_fees(),
        )

    async def _grant(self, id_field: str, grant_id: str, player_id: str, coins: int, reason: str) -> Grant:
        try:
            reason = line(reason, LONGEST_REASON)
        except BadText as error:
            raise invalid("reason", str(error)) from None
        grant = Grant(checked_request_id(id_field, grant_id), player_id, coins, reason)
        if await self._is_deleted(player_id):
            raise Refusal(EconomyReason.WALLET_CLOSED)
        return grant

    async def _is_deleted(self, player_id: str) -> bool:
        """Wallets open on first use, so a mistyped id must be refused before one is touched."""
        asking = LookupPlayersRequest(player_ids=[checked_id("player_id", player_id)])
        if not (found := (await self._accounts.call(self._lookup_players, asking)).players):
            raise Refusal(EconomyReason.NO_SUCH_WALLET)
        return found[0].deleted


def _checked_coins(coins: int, least: int, most: int) -> int:
    if not least <= coins <= most:
        raise invalid("coins", f"must be from {least} to {most}")
    return coins
