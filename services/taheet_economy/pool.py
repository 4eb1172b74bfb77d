"""The life of a tournament's coins: each fee is held once, and then refunded or paid into the prizes once.

Fees and pools only move forward and are kept for good, as escrows are. Their entries have the causes of a
room's, so that an older release reads a wallet's history whole.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from taheet_economy.escrow import Obstacle, State, WinningsLimit, count_winnings
from taheet_economy.ledger import HOUSE, Cause, Change, Ledger


class PoolState(StrEnum):
    OPEN = "open"
    PAID = "paid"
    REFUNDED = "refunded"


class Award(NamedTuple):
    player_id: str
    coins: int
    withheld: int


@dataclass(slots=True)
class Pool:
    tournament_id: str
    state: PoolState = PoolState.OPEN
    held: int = 0
    # While it is open and has had a fee: when to stop waiting for matchmaking to close it.
    refund_at_ms: int | None = None
    closed_at_ms: int | None = None
    awards: tuple[Award, ...] = ()


@dataclass(slots=True)
class Fee:
    fee_id: str
    tournament_id: str
    player_id: str
    # 0 for one that was given up before it was held.
    coins: int = 0
    state: State = State.UNKNOWN
    held_at_ms: int = 0


class FeeRequest(NamedTuple):
    fee_id: str
    tournament_id: str
    player_id: str
    coins: int = 0
    refund_at_ms: int = 0


class FeeResult(NamedTuple):
    held: bool
    obstacle: Obstacle | None = None


@dataclass(frozen=True, slots=True)
class PoolEnding:
    """With no fees and no prizes, the tournament was cancelled."""

    fee_ids: frozenset[str]
    added: int
    prizes: Mapping[str, int]


CANCELLED = PoolEnding(frozenset(), 0, {})


def hold_fee(ledger: Ledger, pool: Pool, fee: Fee, request: FeeRequest, winnings_limit: int) -> FeeResult:
    if fee.state is not State.UNKNOWN:
        return FeeResult(fee.state is State.HELD)
    if pool.state is not PoolState.OPEN:
        return FeeResult(False)
    wallet = ledger.wallets[fee.player_id]
    if wallet.closed:
        return FeeResult(False, Obstacle.WALLET_CLOSED)
    if wallet.won_today(ledger.now_ms) >= winnings_limit:
        return FeeResult(False, Obstacle.DAILY_WINNINGS_LIMIT)
    if wallet.available < request.coins:
        return FeeResult(False, Obstacle.NOT_ENOUGH_COINS)
    ledger.transfer(Cause.HOLD, fee.fee_id, {fee.player_id: Change(-request.coins, request.coins)})
    fee.coins, fee.state, fee.held_at_ms = request.coins, State.HELD, ledger.now_ms
    pool.held += fee.coins
    pool.refund_at_ms = max(pool.refund_at_ms or 0, request.refund_at_ms)
    return FeeResult(True)


def refund_fee(ledger: Ledger, pool: Pool, fee: Fee) -> None:
    if fee.state is State.HELD:
        ledger.transfer(Cause.REFUND, fee.fee_id, {fee.player_id: Change(fee.coins, -fee.coins)})
        ledger.empty_closed_wallets([fee.player_id])
        pool.held -= fee.coins
    if fee.state is not State.SETTLED:
        fee.state = State.REFUNDED


def adds_up(ending: PoolEnding, held: Iterable[Fee]) -> bool:
    """It may not after a restore, if either database has forgotten an entry."""
    paid_in = [fee.coins for fee in held if fee.fee_id in ending.fee_ids]
    return len(paid_in) == len(ending.fee_ids) and sum(paid_in) + ending.added == sum(ending.prizes.values())


def close_pool(
    ledger: Ledger, pool: Pool, held: Collection[Fee], ending: PoolEnding, limit: WinningsLimit
) -> None:
    assert pool.state is PoolState.OPEN and adds_up(ending, held)
    for fee in held:
        if fee.fee_id not in ending.fee_ids:
            refund_fee(ledger, pool, fee)
    if ending.prizes:
        _pay(ledger, pool, [fee for fee in held if fee.fee_id in ending.fee_ids], ending, limit)
    pool.state = PoolState.PAID if ending.prizes else PoolState.REFUNDED
    pool.held, pool.refund_at_ms, pool.closed_at_ms = 0, None, ledger.now_ms


def _pay(ledger: Ledger, pool: Pool, fees: Sequence[Fee], ending: PoolEnding, limit: WinningsLimit) -> None:
    paid_in: Counter[str] = Counter()
    for fee in fees:
        paid_in[fee.player_id] += fee.coins
        fee.state = State.SETTLED
    players = sorted({*paid_in, *ending.prizes})
    changes = {each: Change(ending.prizes.get(each, 0), -paid_in[each]) for each in players}
    house = {HOUSE: Change(-ending.added)} if ending.added else {}
    ledger.transfer(Cause.SETTLEMENT, pool.tournament_id, changes | house)

    total = sum(ending.prizes.values())
    paid_by_new = sum(coins for each, coins in paid_in.items() if each in limit.new_players)
    awards = []
    for player_id, prize in ending.prizes.items():
        # Every fee has its share in every prize. As in a Lounge, all that is gained counts.
        own = paid_in[player_id] if player_id in limit.new_players else 0
        from_new, gained = prize * (paid_by_new - own) // total, max(0, prize - paid_in[player_id])
        withheld = count_winnings(ledger, pool.tournament_id, player_id, gained, from_new, limit.coins)
        awards.append(Award(player_id, prize, withheld))
    pool.awards = tuple(awards)
    ledger.empty_closed_wallets(players)
