"""Entry fees and prizes on both databases, with the audit's own checks of the ledger after each test."""

import asyncio

import pytest
from tests.economy.results import ALI, BADR, CARA, DINA, numbered
from tests.economy.rig import TOKEN, dump, migrated

from taheet_audit.ledger import check_ledger
from taheet_audit.report import Report
from taheet_audit.tournaments import check_pools
from taheet_economy.bank import Bank
from taheet_economy.escrow import Obstacle
from taheet_economy.pool import CANCELLED, Award, FeeRequest, FeeResult, PoolEnding, PoolState
from taheet_economy.pool_rpc import MOST_ENTRANTS
from taheet_economy.service import DEFINITION
from taheet_economy.settings import EconomySettings
from taheet_economy.wallet import DAY_MS

CUP, NEXT_CUP, TODAY_MS = numbered(1), numbered(2), 10 * DAY_MS
NEW_ACCOUNTS = EconomySettings(service_token=TOKEN, daily_winnings_limit=150)
SETTINGS = NEW_ACCOUNTS.model_copy(update={"new_wallet_days": 0, "new_wallet_entries": 0})
HELD, CLOSED = FeeResult(True), FeeResult(False)


@pytest.fixture
async def database(database_url):
    async with migrated(DEFINITION, database_url) as database:
        yield database
        report = Report(0, 0)
        async with database.snapshot() as connection:
            await check_ledger(connection, report)
            await check_pools(connection, None, report)
        assert report.findings == []


@pytest.fixture
def bank(database):
    return Bank(database, SETTINGS, lambda: TODAY_MS)


def fee(player_id, coins=100, cup=CUP):
    return FeeRequest(f"{cup}:{player_id}", cup, player_id, coins, TODAY_MS + DAY_MS)


def ending(fees, prizes, added=0):
    return PoolEnding(frozenset(each.fee_id for each in fees), added, prizes)


async def coins(bank, *players):
    return [(wallet.available, wallet.held) for wallet in await bank.peek(players)]


async def test_a_pool_is_paid_once_and_a_fee_that_it_leaves_out_goes_back(bank, database):
    fees = [fee(ALI), fee(BADR), fee(CARA)]
    assert await bank.hold_fees([*fees, fee(ALI), fee(DINA, 1001)]) == [
        *[HELD] * 4,
        FeeResult(False, Obstacle.NOT_ENOUGH_COINS),
    ]
    assert (await coins(bank, ALI), await bank.measure_fees()) == ([(900, 100)], 300)
    result = ending(fees[:2], {ALI: 200, BADR: 30}, added=30)
    first, second = await asyncio.gather(bank.close_pool(CUP, result), bank.close_pool(CUP, result))
    assert first == second and first.state is PoolState.PAID
    assert await coins(bank, ALI, BADR, CARA) == [(1100, 0), (930, 0), (1000, 0)]
    assert [line.tournament_id for line in await bank.history(ALI, None, 9)] == [CUP, CUP, ""]

    paid = await dump(database)
    await bank.close_pool(CUP, CANCELLED), await bank.refund_fees(fees)
    assert await bank.hold_fees([fee(DINA)]) == [CLOSED]
    assert (await dump(database), await bank.measure_fees()) == (paid, 0)


async def test_a_refund_is_made_once_and_bars_a_hold_that_comes_after_it(bank):
    await bank.hold_fees([fee(ALI)])
    await asyncio.gather(*(bank.refund_fees([fee(ALI), fee(BADR)]) for _ in range(2)))
    assert await bank.hold_fees([fee(ALI), fee(BADR)]) == [CLOSED, CLOSED]
    assert await coins(bank, ALI, BADR) == [(1000, 0)] * 2


@pytest.mark.parametrize(
    "wrong",
    [CANCELLED, ending([fee(ALI), fee(BADR)], {ALI: 201}), ending([fee(ALI), fee(CARA)], {ALI: 100})],
    ids=["cancelled", "a coin too many", "a fee that was never held"],
)
async def test_a_pool_that_is_cancelled_or_does_not_add_up_is_refunded(bank, wrong):
    await bank.hold_fees([fee(ALI), fee(BADR)])
    assert (await bank.close_pool(CUP, wrong)).state is PoolState.REFUNDED
    assert await coins(bank, ALI, BADR) == [(1000, 0)] * 2


async def test_a_pool_that_nobody_closes_is_refunded_when_its_time_is_up(bank, database):
    await bank.hold_fees([fee(ALI)])
    await bank.refund_overdue_pools()
    assert await coins(bank, ALI) == [(900, 100)]
    await Bank(database, SETTINGS, lambda: TODAY_MS + DAY_MS).refund_overdue_pools()
    assert (await bank.close_pool(CUP, ending([fee(ALI)], {ALI: 100}))).state is PoolState.REFUNDED
    assert await coins(bank, ALI) == [(1000, 0)]


@pytest.mark.parametrize(("settings", "withheld"), [(NEW_ACCOUNTS, 150), (SETTINGS, 0)])
async def test_new_accounts_feed_a_winner_only_up_to_the_days_limit(database, settings, withheld):
    bank, fees = Bank(database, settings, lambda: TODAY_MS), [*map(fee, (ALI, BADR, CARA, DINA))]
    await bank.hold_fees(fees)
    assert (await bank.close_pool(CUP, ending(fees, {ALI: 400}))).awards == (Award(ALI, 400, withheld),)
    assert await coins(bank, ALI) == [(1300 - withheld, 0)]
    assert await bank.hold_fees([fee(ALI, cup=NEXT_CUP)]) == [FeeResult(False, Obstacle.DAILY_WINNINGS_LIMIT)]


async def test_a_deleted_players_fee_or_prize_goes_to_the_treasury(bank):
    fees = [fee(ALI), fee(BADR), fee(CARA)]
    await bank.hold_fees(fees)
    await bank.close_wallets([ALI, BADR])
    await bank.refund_fees([fee(BADR)])
    await bank.close_pool(CUP, ending([fee(ALI), fee(CARA)], {ALI: 120, CARA: 80}))
    assert await coins(bank, ALI, BADR, CARA) == [(0, 0), (0, 0), (980, 0)]
    assert await bank.hold_fees([fee(ALI, cup=NEXT_CUP)]) == [FeeResult(False, Obstacle.WALLET_CLOSED)]


@pytest.mark.slow
@pytest.mark.long
@pytest.mark.parametrize("paid", [True, False])
async def test_the_largest_pool_closes_in_one_transaction(bank, paid):
    fees = [fee(numbered(number)) for number in range(100, 100 + MOST_ENTRANTS)]
    for start in range(0, len(fees), 512):
        await bank.hold_fees(fees[start : start + 512])
    winner = fees[0].player_id
    await bank.close_pool(CUP, ending(fees, {winner: 100 * len(fees)}) if paid else CANCELLED)
    assert await coins(bank, winner) == [(900 + 100 * len(fees) if paid else 1000, 0)]
