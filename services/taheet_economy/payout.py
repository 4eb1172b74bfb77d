"""From a match's result to what each player is owed.

The table shares the stakes out, by the rules that the match began under, which need not be today's. So only
what holds under any rules is checked: the coins sum to zero, and no seat loses more than was held for it.
"""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction

from taheet_economy.escrow import Payout, Terms, UnfitResult
from taheet_economy.ledger import HOUSE
from taheet_match.kinds import RoomKind

SEATS = range(2, 14)
STAGES = range(1, 10)


def payout_of(
    kind: RoomKind, stake: int, seats: Sequence[str | None], stages: Sequence[Sequence[int]]
) -> Payout:
    """`seats` holds each seat's player, or None for a bot, and `stages` each stage's coins by seat."""
    people = {seat: player_id for seat, player_id in enumerate(seats) if player_id is not None}
    if len(seats) not in SEATS or len(stages) not in STAGES or stake < 0:
        raise UnfitResult(f"no match has {len(seats)} seats, {len(stages)} stages and a stake of {stake}")
    if len(set(people.values())) != len(people):
        raise UnfitResult("a player has two seats")
    # With no stake, a stage need not list its zeros.
    paid = [coins for coins in stages if stake or any(coins)]
    for coins in paid:
        if len(coins) != len(seats) or sum(coins) != 0:
            raise UnfitResult(f"a stage's coins, {list(coins)}, are not one for each seat with a sum of zero")
    totals = [sum(coins[seat] for coins in paid) for seat in range(len(seats))]
    if -min(totals) > stake * len(stages):
        raise UnfitResult(f"a seat loses {-min(totals)}, but only {stake * len(stages)} was held for it")

    terms = Terms(kind, stake, len(stages), frozenset(people.values()), len(seats) - len(people))
    owed = {player_id: totals[seat] for seat, player_id in people.items()}
    won_from = {
        player_id: _won_from(seat, seats, paid) for seat, player_id in people.items() if totals[seat] > 0
    }
    return Payout(terms, owed, won_from)


def _won_from(seat: int, seats: Sequence[str | None], stages: Sequence[Sequence[int]]) -> dict[str, Fraction]:
    """Each stage's winnings come from its losers, in proportion to what they lost."""
    won: defaultdict[str, Fraction] = defaultdict(Fraction)
    for coins in (coins for coins in stages if coins[seat] > 0):
        losses = [(sitter or HOUSE, -each) for sitter, each in zip(seats, coins, strict=True) if each < 0]
        for loser, lost in losses:
            won[loser] += Fraction(coins[seat] * lost, sum(each for _, each in losses))
    return won
