"""Double-entry bookkeeping.

A transfer is the entries that share a cause and a cause id, and they sum to zero. Coins change only through
`Ledger.transfer`, so a wallet always equals the sum of its entries.

The treasury, which issues coins, and the house, which backs the bots, have entries but no wallet: their
balance is their sum and may be negative. With no row of theirs to lock, matches never wait for each other.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from taheet_economy.wallet import Wallet

# Neither is hexadecimal, so no player can have these ids.
TREASURY = "treasury"
HOUSE = "house"
SYSTEM_ACCOUNTS = (TREASURY, HOUSE)


class Cause(StrEnum):
    STARTING_COINS = "starting_coins"
    DAILY_BONUS = "daily_bonus"
    GRANT = "grant"
    HOLD = "hold"
    SETTLEMENT = "settlement"
    REFUND = "refund"
    CLOSURE = "closure"


class Change(NamedTuple):
    available: int
    held: int = 0


@dataclass(frozen=True, slots=True)
class Entry:
    """One account's side of a transfer. The number and the balances are 0 for the treasury and the house."""

    cause: Cause
    cause_id: str
    account: str
    number: int
    available_change: int
    held_change: int
    available: int
    held: int
    created_at_ms: int


@dataclass(frozen=True, slots=True)
class Grant:
    """Coins between the treasury and a wallet that need a recorded reason. Negative ones leave the wallet."""

    grant_id: str
    player_id: str
    coins: int
    reason: str
    room_id: str | None = None


def withholding_id(room_id: str, player_id: str) -> str:
    """Not hexadecimal, so no operator's grant can have it."""
    return f"{room_id}:{player_id}"


class Ledger:
    """The wallets that one transaction has locked, and the entries that it will write."""

    def __init__(self, wallets: Iterable[Wallet], now_ms: int) -> None:
        self.wallets = {wallet.player_id: wallet for wallet in wallets}
        self.now_ms = now_ms
        self.entries: list[Entry] = []
        self.withheld: list[Grant] = []

    def open_new_wallets(self, starting_coins: int) -> None:
        for wallet in self.wallets.values():
            if wallet.entries == 0 and not wallet.closed:
                self.issue(Cause.STARTING_COINS, wallet.player_id, wallet.player_id, starting_coins)

    def issue(self, cause: Cause, cause_id: str, player_id: str, coins: int) -> None:
        self.transfer(cause, cause_id, {player_id: Change(coins), TREASURY: Change(-coins)})

    def withhold(self, room_id: str, player_id: str, coins: int) -> None:
        grant = Grant(withholding_id(room_id, player_id), player_id, -coins, "", room_id)
        self.withheld.append(grant)
        self.issue(Cause.GRANT, grant.grant_id, player_id, grant.coins)

    def close_wallet(self, player_id: str) -> None:
        self.wallets[player_id].closed = True
        self.empty_closed_wallets([player_id])

    def empty_closed_wallets(self, player_ids: Iterable[str]) -> None:
        """A stake can come back to a deleted player long after the deletion, so this may happen again."""
        for player_id in player_ids:
            wallet = self.wallets[player_id]
            if wallet.closed and wallet.available:
                self.issue(Cause.CLOSURE, f"{player_id}:{wallet.entries}", player_id, -wallet.available)

    def transfer(self, cause: Cause, cause_id: str, changes: Mapping[str, Change]) -> None:
        assert sum(map(sum, changes.values())) == 0, f"{cause} {cause_id} does not balance"
        for account, change in changes.items():
            number, available, held = (0, 0, 0) if account in SYSTEM_ACCOUNTS else self._move(account, change)
            self.entries.append(
                Entry(
                    cause,
                    cause_id,
                    account,
                    number,
                    change.available,
                    change.held,
                    available,
                    held,
                    self.now_ms,
                )
            )

    def _move(self, player_id: str, change: Change) -> tuple[int, int, int]:
        wallet = self.wallets[player_id]
        wallet.available += change.available
        wallet.held += change.held
        wallet.entries += 1
        assert wallet.available >= 0 and wallet.held >= 0, f"wallet {player_id} is overdrawn"
        return wallet.entries, wallet.available, wallet.held
