"""A player's coins, and the allowances that start again each UTC day."""

from dataclasses import dataclass

DAY_MS = 24 * 60 * 60 * 1000
NEVER = -1


def day_of(at_ms: int) -> int:
    return at_ms // DAY_MS


def next_day_ms(at_ms: int) -> int:
    return (day_of(at_ms) + 1) * DAY_MS


@dataclass(slots=True)
class Wallet:
    player_id: str
    available: int = 0
    held: int = 0
    entries: int = 0
    bonus_day: int = NEVER
    bonus_claim_id: str = ""
    winnings_day: int = NEVER
    winnings: int = 0
    closed: bool = False

    # Days are compared by order, not equality: a replica whose clock is still in yesterday must not start
    # an allowance again.

    def may_claim_bonus(self, now_ms: int) -> bool:
        return self.bonus_day < day_of(now_ms)

    def won_today(self, now_ms: int) -> int:
        """Coins won from Lounges, the house and new accounts."""
        return self.winnings if self.winnings_day >= day_of(now_ms) else 0

    def count_winnings(self, coins: int, now_ms: int) -> None:
        self.winnings = self.won_today(now_ms) + coins
        self.winnings_day = max(self.winnings_day, day_of(now_ms))
