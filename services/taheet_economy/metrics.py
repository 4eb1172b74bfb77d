"""Coins granted, held and settled. Counters move only after a commit."""

from collections.abc import Iterable

from prometheus_client import Counter, Gauge

from taheet_economy.escrow import HoldOutcome, State
from taheet_economy.ledger import HOUSE, TREASURY, Cause, Entry
from taheet_economy.pool import PoolState

GRANTED = Counter("taheet_coins_granted_total", "Coins issued by the treasury.", ["cause"])
HELD = Counter("taheet_coins_held_total", "Coins set aside as stakes.")
SETTLED = Counter("taheet_coins_settled_total", "Held coins released by a settlement.")
REFUNDED = Counter("taheet_coins_refunded_total", "Held coins released by a refund.")
HOUSE_COINS = Counter(
    "taheet_house_coins_total", "Coins that the house won or lost for its bots.", ["result"]
)
HOLDS = Counter("taheet_holds_total", "Requests to hold one room's stakes.", ["outcome"])
MATCHES = Counter("taheet_matches_settled_total", "Real rooms settled or refunded.", ["outcome"])
PRACTICE_REFUSED = Counter("taheet_economy_practice_refused_total", "Practice results that reached economy.")
HOLDS_OPEN = Gauge("taheet_holds_open", "Rooms whose stakes are held. Every replica gives the whole figure.")
OLDEST_HOLD = Gauge("taheet_oldest_hold_age_seconds", "Age of the oldest open hold.")
COINS_IN_ESCROW = Gauge("taheet_coins_in_escrow", "Coins held now. Every replica gives the whole figure.")
POOLS = Counter("taheet_pools_closed_total", "Tournaments' pools that were paid or refunded.", ["outcome"])
FEES_HELD = Gauge("taheet_fees_held", "Coins held as entry fees. Every replica gives the whole figure.")

# Series that exist from the start let a rate over them see the first event.
for counter, values in (
    (GRANTED, (Cause.STARTING_COINS, Cause.DAILY_BONUS, Cause.GRANT)),
    (HOUSE_COINS, ("won", "lost")),
    (HOLDS, tuple(HoldOutcome)),
    (MATCHES, (State.SETTLED, State.REFUNDED)),
    (POOLS, (PoolState.PAID, PoolState.REFUNDED)),
):
    for value in values:
        counter.labels(value)

_BY_CAUSE = {Cause.HOLD: HELD, Cause.SETTLEMENT: SETTLED, Cause.REFUND: REFUNDED}


def count_entries(entries: Iterable[Entry]) -> None:
    for entry in entries:
        if entry.held_change:
            _BY_CAUSE[entry.cause].inc(abs(entry.held_change))
        elif entry.account == HOUSE:
            HOUSE_COINS.labels("won" if entry.available_change > 0 else "lost").inc(
                abs(entry.available_change)
            )
        elif entry.account == TREASURY and entry.available_change < 0:
            GRANTED.labels(entry.cause).inc(-entry.available_change)
