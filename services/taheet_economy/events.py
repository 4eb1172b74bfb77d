"""The facts that economy follows: matches that ended and accounts that were deleted."""

import logging
from collections.abc import Sequence

from taheet_economy import metrics
from taheet_economy.bank import Bank
from taheet_economy.escrow import Ending, UnfitResult
from taheet_economy.payout import payout_of
from taheet_match.kinds import RoomKind
from taheet_platform.ids import checked_id, is_id
from taheet_proto.accounts.v1.events_pb2 import PlayerRemoved
from taheet_proto.game.v1 import game_pb2

log = logging.getLogger(__name__)


async def apply_results(bank: Bank, results: Sequence[game_pb2.MatchResult]) -> None:
    endings = []
    for result in results:
        if result.kind == game_pb2.ROOM_KIND_PRACTICE:
            # Dropped and not parked: a parked event would be a trace of Practice in this database.
            metrics.PRACTICE_REFUSED.inc()
            log.warning("a Practice result was refused", extra={"room_id": result.room_id})
        else:
            endings.append(ending_of(result))
    await bank.conclude(endings)


async def apply_removals(bank: Bank, removals: Sequence[PlayerRemoved]) -> None:
    # A ban can be lifted, so it leaves the coins alone.
    await bank.close_wallets([checked_id("player_id", each.player_id) for each in removals if each.deleted])


def ending_of(result: game_pb2.MatchResult) -> Ending:
    kind = RoomKind.of(result.kind)
    if not (is_id(result.room_id) and kind and kind.is_real):
        raise UnfitResult("the result is not of a Lounge or a Ranked room")
    if result.outcome == game_pb2.OUTCOME_VOIDED:
        return Ending(result.room_id)
    if result.outcome != game_pb2.OUTCOME_FINISHED:
        raise UnfitResult(f"room {result.room_id} was neither finished nor voided")
    if not all(not seat.player_id if seat.bot else is_id(seat.player_id) for seat in result.seats):
        raise UnfitResult(f"room {result.room_id} has a seat that is not one person's or one bot's")
    seats = [seat.player_id or None for seat in result.seats]
    stages = [stage.coins for stage in result.stages]
    try:
        return Ending(result.room_id, payout_of(kind, result.stake, seats, stages))
    except UnfitResult as error:
        raise UnfitResult(f"room {result.room_id}: {error}") from None
