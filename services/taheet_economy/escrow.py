"""The life of one room's stakes: held once, then settled or refunded once.

An escrow only ever moves forward, and it is kept for good. That is what makes a repeated result harmless and
keeps a hold that arrives late from being taken for a room that was already given up.
"""

from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction

from taheet_economy.ledger import HOUSE, Cause, Change, Ledger
from taheet_economy.wallet import Wallet
from taheet_match.kinds import RoomKind


class State(StrEnum):
    # Economy knows nothing of the room. Such an escrow is never committed.
    UNKNOWN = "unknown"
    HELD = "held"
    SETTLED = "settled"
    REFUNDED = "refunded"


@dataclass(frozen=True, slots=True)
class Terms:
    kind: RoomKind
    stake: int
    stages: int
    players: frozenset[str]
    bots: int

    def __post_init__(self) -> None:
        assert self.kind.is_real, "Practice never touches coins"

    @property
    def per_player(self) -> int:
        return self.stake * self.stages


@dataclass(slots=True)
class Escrow:
    room_id: str
    state: State = State.UNKNOWN
    terms: Terms | None = None
    held_at_ms: int | None = None
    # While held: when next to ask the table what became of the room.
    check_at_ms: int | None = None
    closed_at_ms: int | None = None

    def close(self, state: State, now_ms: int) -> None:
        self.state, self.closed_at_ms, self.check_at_ms = state, now_ms, None


@dataclass(frozen=True, slots=True)
class HoldRequest:
    room_id: str
    terms: Terms
    guests: frozenset[str] = frozenset()


class Obstacle(StrEnum):
    WALLET_CLOSED = "wallet_closed"
    REGISTRATION_REQUIRED = "registration_required"
    DAILY_WINNINGS_LIMIT = "daily_winnings_limit"
    NOT_ENOUGH_COINS = "not_enough_coins"


class HoldOutcome(StrEnum):
    HELD = "held"
    REFUSED = "refused"
    CLOSED = "closed"
    CONFLICT = "conflict"


@dataclass(frozen=True, slots=True)
class HoldResult:
    outcome: HoldOutcome
    refused: tuple[tuple[str, Obstacle], ...] = ()


def hold(
    ledger: Ledger, escrow: Escrow, request: HoldRequest, *, winnings_limit: int, check_after_ms: int
) -> HoldResult:
    """Set aside every player's stake, or nobody's. The house is always good for the bots' share."""
    terms = request.terms
    if escrow.state is State.HELD:
        return HoldResult(HoldOutcome.HELD if escrow.terms == terms else HoldOutcome.CONFLICT)
    if escrow.state is not State.UNKNOWN:
        return HoldResult(HoldOutcome.CLOSED)
    refused = tuple(
        (player_id, obstacle)
        for player_id in sorted(terms.players)
        if (obstacle := _obstacle(ledger.wallets[player_id], request, winnings_limit, ledger.now_ms))
    )
    if refused:
        return HoldResult(HoldOutcome.REFUSED, refused)
    if terms.stake:
        set_aside = Change(-terms.per_player, terms.per_player)
        ledger.transfer(Cause.HOLD, escrow.room_id, dict.fromkeys(terms.players, set_aside))
        escrow.state, escrow.terms = State.HELD, terms
        escrow.held_at_ms, escrow.check_at_ms = ledger.now_ms, ledger.now_ms + check_after_ms
    return HoldResult(HoldOutcome.HELD)


def _obstacle(wallet: Wallet, request: HoldRequest, winnings_limit: int, now_ms: int) -> Obstacle | None:
    terms = request.terms
    if wallet.closed:
        return Obstacle.WALLET_CLOSED
    if not terms.stake:
        return None
    if terms.kind is RoomKind.LOUNGE and wallet.player_id in request.guests:
        return Obstacle.REGISTRATION_REQUIRED
    if (terms.kind is RoomKind.LOUNGE or terms.bots) and wallet.won_today(now_ms) >= winnings_limit:
        return Obstacle.DAILY_WINNINGS_LIMIT
    if wallet.available < terms.per_player:
        return Obstacle.NOT_ENOUGH_COINS
    return None


@dataclass(frozen=True, slots=True)
class Payout:
    """What a finished match owes."""

    terms: Terms
    coins: dict[str, int]
    # For each player who gained: what their stages' winnings were paid by, a player or the house.
    won_from: dict[str, dict[str, Fraction]]


@dataclass(frozen=True, slots=True)
class Ending:
    """A real room that is over: played to the end, or with no payout if it was voided or never opened."""

    room_id: str
    payout: Payout | None = None


@dataclass(frozen=True, slots=True)
class WinningsLimit:
    coins: int
    # Accounts are free, so what a new one loses may be a gift from its owner's other hand.
    new_players: frozenset[str]


class UnfitResult(Exception):
    """A result that contradicts itself or the ledger. Nothing of it was applied."""


def conclude(ledger: Ledger, escrow: Escrow, ending: Ending, limit: WinningsLimit) -> bool:
    """Settle or refund a room. False if that was done before."""
    state = State.SETTLED if ending.payout else State.REFUNDED
    if escrow.state is state:
        return False
    if escrow.state in (State.SETTLED, State.REFUNDED):
        raise UnfitResult(f"room {escrow.room_id} cannot be {state}: it was {escrow.state}")
    if ending.payout:
        _settle(ledger, escrow, ending.payout, limit)
    elif escrow.terms:
        returned = Change(escrow.terms.per_player, -escrow.terms.per_player)
        ledger.transfer(Cause.REFUND, escrow.room_id, dict.fromkeys(escrow.terms.players, returned))
    if escrow.terms and escrow.terms.stake:
        ledger.empty_closed_wallets(escrow.terms.players)
    escrow.close(state, ledger.now_ms)
    return True


def _settle(ledger: Ledger, escrow: Escrow, payout: Payout, limit: WinningsLimit) -> None:
    terms = payout.terms
    if escrow.terms is None:
        if terms.stake:
            raise UnfitResult(f"room {escrow.room_id} claims a stake that was never held")
        escrow.terms = terms
        return
    if escrow.terms != terms:
        raise UnfitResult(f"room {escrow.room_id} was held on other terms than its result gives")
    changes = {
        player_id: Change(terms.per_player + coins, -terms.per_player)
        for player_id, coins in payout.coins.items()
    }
    if terms.bots:
        changes[HOUSE] = Change(-sum(payout.coins.values()))
    ledger.transfer(Cause.SETTLEMENT, escrow.room_id, changes)
    for player_id in payout.won_from:
        _count_winnings(ledger, escrow.room_id, player_id, payout, limit)


def _count_winnings(
    ledger: Ledger, room_id: str, player_id: str, payout: Payout, limit: WinningsLimit
) -> None:
    gained, sources = payout.coins[player_id], payout.won_from[player_id]
    from_new = sum(coins for source, coins in sources.items() if source in limit.new_players)
    counted = gained
    if payout.terms.kind is RoomKind.RANKED:
        counted = min(gained, int(from_new + sources.get(HOUSE, 0)))
    count_winnings(ledger, room_id, player_id, counted, int(from_new), limit.coins)


def count_winnings(ledger: Ledger, won_in: str, player_id: str, coins: int, from_new: int, limit: int) -> int:
    """Withhold, and return, what new accounts paid beyond the day's limit.

    Losses in other matches do not lower the count, or coins could be passed on and won all over again.
    """
    wallet = ledger.wallets[player_id]
    over = wallet.won_today(ledger.now_ms) + coins - limit
    if withheld := max(0, min(from_new, coins, over)):
        ledger.withhold(won_in, player_id, withheld)
    wallet.count_winnings(coins - withheld, ledger.now_ms)
    return withheld
