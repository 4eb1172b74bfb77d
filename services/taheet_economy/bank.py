"""Everything that can be done with coins, each in one transaction and each safe to repeat."""

import logging
from collections.abc import Callable, Sequence

from taheet_economy import metrics, store
from taheet_economy.daily_bonus import DailyBonus
from taheet_economy.escrow import Ending, HoldRequest, HoldResult, State, WinningsLimit, conclude, hold
from taheet_economy.ledger import SYSTEM_ACCOUNTS, Cause, Entry, Grant, Ledger
from taheet_economy.pool import (
    CANCELLED,
    FeeRequest,
    FeeResult,
    Pool,
    PoolEnding,
    PoolState,
    adds_up,
    close_pool,
    hold_fee,
    refund_fee,
)
from taheet_economy.refusals import EconomyReason
from taheet_economy.settings import EconomySettings
from taheet_economy.wallet import DAY_MS, Wallet, day_of, next_day_ms
from taheet_platform.database import Database
from taheet_platform.metrics import unknown_on_failure
from taheet_platform.refusals import Refusal

log = logging.getLogger(__name__)

POOLS_A_ROUND = 20


class Bank:
    def __init__(
        self,
        database: Database,
        settings: EconomySettings,
        now_ms: Callable[[], int],
        on_change: Callable[[set[str]], None] = lambda players: None,
    ) -> None:
        """`on_change` gets the players whose coins have moved, after the commit."""
        self._on_change = on_change
        self._database = database
        self._check_after_ms = round(settings.hold_check_seconds * 1000)
        self.settings = settings
        self.now_ms = now_ms
        self.bonus = DailyBonus(database, settings.daily_bonus)

    async def wallet(self, player_id: str) -> Wallet:
        """A wallet is opened, with the starting coins, the first time that it is needed."""
        async with self._database.read() as connection:
            if found := await store.read_wallets(connection, [player_id]):
                return found[player_id]
        async with (
            store.transaction(self._database) as writing,
            writing.ledger([player_id], self.now_ms()) as ledger,
        ):
            ledger.open_new_wallets(self.settings.starting_coins)
        self._report(ledger)
        return ledger.wallets[player_id]

    async def peek(self, player_ids: Sequence[str]) -> list[Wallet]:
        """The wallets as they are or would be opened, with nothing written."""
        async with self._database.read() as connection:
            found = await store.read_wallets(connection, player_ids)
        return [found.get(each) or Wallet(each, self.settings.starting_coins) for each in player_ids]

    async def history(self, player_id: str, before: int | None, limit: int) -> list[store.HistoryLine]:
        await self.wallet(player_id)
        async with self._database.read() as connection:
            return await store.read_history(connection, player_id, before, limit)

    async def room_entries(self, room_id: str, player_id: str) -> dict[Cause, Entry]:
        async with self._database.read() as connection:
            return await store.read_room_entries(connection, room_id, player_id)

    async def claim_bonus(self, player_id: str, claim_id: str) -> Wallet:
        now = self.now_ms()
        async with store.transaction(self._database) as writing, writing.ledger([player_id], now) as ledger:
            ledger.open_new_wallets(self.settings.starting_coins)
            wallet = _unless_closed(ledger.wallets[player_id])
            if wallet.may_claim_bonus(now):
                wallet.bonus_day, wallet.bonus_claim_id = day_of(now), claim_id
                ledger.issue(Cause.DAILY_BONUS, f"{player_id}:{day_of(now)}", player_id, self.bonus.coins)
            elif not claim_id or claim_id != wallet.bonus_claim_id:
                raise Refusal(EconomyReason.BONUS_ALREADY_CLAIMED, next_at_ms=next_day_ms(now))
        self._report(ledger)
        return wallet

    async def grant(
        self, grant: Grant, operator_address: str = "", action_id: str = ""
    ) -> tuple[Wallet, bool]:
        """The wallet, and whether an earlier call had paid the grant."""
        now = self.now_ms()
        async with store.transaction(self._database) as writing:
            earlier = await writing.add_grant(grant, operator_address, action_id, now)
            if earlier not in (None, grant):
                raise Refusal(EconomyReason.GRANT_ID_REUSED)
            async with writing.ledger([grant.player_id], now) as ledger:
                ledger.open_new_wallets(self.settings.starting_coins)
                wallet = _unless_closed(ledger.wallets[grant.player_id])
                if earlier is None:
                    if wallet.available + grant.coins < 0:
                        message = f"The player has only {wallet.available} coins that are not at stake."
                        raise Refusal(EconomyReason.NOT_ENOUGH_COINS, message, available=wallet.available)
                    ledger.issue(Cause.GRANT, grant.grant_id, grant.player_id, grant.coins)
        self._report(ledger)
        if earlier is None:
            log.info(
                "coins granted",
                extra={"grant_id": grant.grant_id, "player_id": grant.player_id, "coins": grant.coins},
            )
        return wallet, earlier is not None

    async def hold(self, requests: Sequence[HoldRequest]) -> list[HoldResult]:
        players = (player_id for request in requests for player_id in request.terms.players)
        async with (
            store.transaction(self._database) as writing,
            writing.escrows(request.room_id for request in requests) as escrows,
            writing.ledger(players, self.now_ms()) as ledger,
        ):
            ledger.open_new_wallets(self.settings.starting_coins)
            results = [
                hold(
                    ledger,
                    escrows[request.room_id],
                    request,
                    winnings_limit=self.settings.daily_winnings_limit,
                    check_after_ms=self._check_after_ms,
                )
                for request in requests
            ]
        self._report(ledger)
        for result in results:
            metrics.HOLDS.labels(result.outcome).inc()
        return results

    async def conclude(self, endings: Sequence[Ending]) -> None:
        """Settle or refund each room that has not been. If one raises UnfitResult, none is applied."""
        if not endings:
            return
        async with (
            store.transaction(self._database) as writing,
            writing.escrows(ending.room_id for ending in endings) as escrows,
        ):
            held = [
                escrow.terms for escrow in escrows.values() if escrow.terms and escrow.state is State.HELD
            ]
            async with writing.ledger(
                (each for terms in held for each in terms.players), self.now_ms()
            ) as ledger:
                limit = WinningsLimit(
                    self.settings.daily_winnings_limit, await self._new_players(writing, ledger)
                )
                done = [
                    escrows[each.room_id]
                    for each in endings
                    if conclude(ledger, escrows[each.room_id], each, limit)
                ]
        self._report(ledger)
        for escrow in done:
            metrics.MATCHES.labels(escrow.state).inc()
            if escrow.state is State.REFUNDED:
                log.info("room refunded", extra={"room_id": escrow.room_id})

    async def hold_fees(self, requests: Sequence[FeeRequest]) -> list[FeeResult]:
        async with (
            store.transaction(self._database) as writing,
            writing.pools(each.tournament_id for each in requests) as pools,
            writing.fees(requests) as fees,
            writing.ledger((fee.player_id for fee in fees.values()), self.now_ms()) as ledger,
        ):
            ledger.open_new_wallets(self.settings.starting_coins)
            limit = self.settings.daily_winnings_limit
            results = [
                hold_fee(ledger, pools[each.tournament_id], fees[each.fee_id], each, limit)
                for each in requests
            ]
        self._report(ledger)
        return results

    async def refund_fees(self, requests: Sequence[FeeRequest]) -> None:
        async with (
            store.transaction(self._database) as writing,
            writing.pools(each.tournament_id for each in requests) as pools,
            writing.fees(requests) as fees,
        ):
            owed = (fee.player_id for fee in fees.values() if fee.state is State.HELD)
            async with writing.ledger(owed, self.now_ms()) as ledger:
                for fee in fees.values():
                    refund_fee(ledger, pools[fee.tournament_id], fee)
        self._report(ledger)

    async def close_pool(self, tournament_id: str, ending: PoolEnding) -> Pool:
        """The pool as this call, or an earlier one, has closed it."""
        async with store.transaction(self._database) as writing, writing.pools([tournament_id]) as pools:
            pool = pools[tournament_id]
            if pool.state is not PoolState.OPEN:
                return pool
            async with writing.fees(pool) as fees:
                if not adds_up(ending, fees.values()):
                    log.error(
                        "a pool does not add up, and is refunded", extra={"tournament_id": tournament_id}
                    )
                    ending = CANCELLED
                players = [*(fee.player_id for fee in fees.values()), *ending.prizes]
                async with writing.ledger(players, self.now_ms()) as ledger:
                    ledger.open_new_wallets(self.settings.starting_coins)
                    limit = WinningsLimit(
                        self.settings.daily_winnings_limit, await self._new_players(writing, ledger)
                    )
                    close_pool(ledger, pool, fees.values(), ending, limit)
        self._report(ledger)
        metrics.POOLS.labels(pool.state).inc()
        return pool

    async def refund_overdue_pools(self) -> None:
        """Matchmaking has lost them, as after a restore or a rollback."""
        async with self._database.read() as connection:
            overdue = await store.overdue_pools(connection, self.now_ms(), POOLS_A_ROUND)
        for tournament_id in overdue:
            log.warning("a pool was never closed, and is refunded", extra={"tournament_id": tournament_id})
            await self.close_pool(tournament_id, CANCELLED)

    async def close_wallets(self, player_ids: Sequence[str]) -> None:
        """Deleted players' coins go back to the treasury. Their entries stay, so the ledger balances."""
        if not player_ids:
            return
        async with (
            store.transaction(self._database) as writing,
            writing.ledger(player_ids, self.now_ms()) as ledger,
        ):
            for player_id in player_ids:
                ledger.close_wallet(player_id)
            await writing.forget_reasons(player_ids)

    async def rooms_to_check(self, limit: int) -> list[str]:
        async with self._database.read() as connection:
            return await store.rooms_to_check(connection, self.now_ms(), limit)

    async def check_later(self, room_ids: Sequence[str]) -> None:
        async with store.transaction(self._database) as writing, writing.escrows(room_ids) as escrows:
            for escrow in escrows.values():
                if escrow.state is State.HELD:
                    escrow.check_at_ms = self.now_ms() + self._check_after_ms

    async def measure_holds(self) -> int:
        """Returns the coins at stake."""
        with unknown_on_failure(metrics.HOLDS_OPEN, metrics.COINS_IN_ESCROW, metrics.OLDEST_HOLD):
            async with self._database.read() as connection:
                rooms, coins, oldest_at_ms = await store.open_holds(connection)
        metrics.HOLDS_OPEN.set(rooms)
        metrics.COINS_IN_ESCROW.set(coins)
        metrics.OLDEST_HOLD.set((self.now_ms() - oldest_at_ms) / 1000 if oldest_at_ms else 0)
        return coins

    async def measure_fees(self) -> int:
        """Returns the coins that are held as entry fees."""
        with unknown_on_failure(metrics.FEES_HELD):
            async with self._database.read() as connection:
                coins = await store.fees_held(connection)
        metrics.FEES_HELD.set(coins)
        return coins

    async def _new_players(self, writing: store.Transaction, ledger: Ledger) -> frozenset[str]:
        settings = self.settings
        used = [
            each.player_id for each in ledger.wallets.values() if each.entries >= settings.new_wallet_entries
        ]
        old = await writing.opened_before(used, ledger.now_ms - round(settings.new_wallet_days * DAY_MS))
        return frozenset(ledger.wallets.keys() - old)

    def _report(self, committed: Ledger) -> None:
        metrics.count_entries(committed.entries)
        # A wallet that has only been opened reads as it would have before.
        moved = (entry.account for entry in committed.entries if entry.cause is not Cause.STARTING_COINS)
        if players := set(moved).difference(SYSTEM_ACCOUNTS):
            self._on_change(players)


def _unless_closed(wallet: Wallet) -> Wallet:
    if wallet.closed:
        raise Refusal(EconomyReason.WALLET_CLOSED)
    return wallet
