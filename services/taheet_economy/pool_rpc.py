"""The RPCs for matchmaking's tournaments."""

from collections.abc import Sequence

from taheet_economy.bank import Bank
from taheet_economy.internal_rpc import check_batch
from taheet_economy.pool import FeeRequest, PoolEnding, PoolState
from taheet_economy.settings import MOST_COINS
from taheet_platform.ids import checked_id
from taheet_platform.refusals import invalid
from taheet_proto.api.v1.caller_pb2 import Caller
from taheet_proto.economy.v1 import pools_pb2 as pb
from taheet_proto.economy.v1.economy_pb2 import Reason

MOST_ENTRANTS = 4096


class PoolHandlers:
    def __init__(self, bank: Bank) -> None:
        self._bank = bank

    async def hold_fees(self, request: pb.HoldFeesRequest, caller: Caller) -> pb.HoldFeesResponse:
        fees = _fees(request.fees)
        if not all(0 < fee.coins <= MOST_COINS and fee.refund_at_ms > 0 for fee in fees):
            raise invalid("fees", f"must each have from 1 to {MOST_COINS} coins, and a time for their refund")
        return pb.HoldFeesResponse(
            results=[
                pb.FeeResult(
                    held=held, refusal=Reason.Value(f"REASON_{obstacle.name if obstacle else 'UNSPECIFIED'}")
                )
                for held, obstacle in await self._bank.hold_fees(fees)
            ]
        )

    async def refund_fees(self, request: pb.RefundFeesRequest, caller: Caller) -> pb.RefundFeesResponse:
        await self._bank.refund_fees(_fees(request.fees))
        return pb.RefundFeesResponse()

    async def close_pool(self, request: pb.ClosePoolRequest, caller: Caller) -> pb.ClosePoolResponse:
        if max(len(request.fee_ids), len(request.prizes)) > MOST_ENTRANTS:
            raise invalid("fee_ids", f"and prizes must each number at most {MOST_ENTRANTS}")
        prizes = {checked_id("player_id", each.player_id): each.coins for each in request.prizes}
        if len(prizes) < len(request.prizes) or not all(0 < each <= MOST_COINS for each in prizes.values()):
            raise invalid("prizes", f"must be for different players, and from 1 to {MOST_COINS} coins")
        if not 0 <= request.added <= MOST_COINS:
            raise invalid("added", f"must be from 0 to {MOST_COINS}")
        fee_ids = frozenset(checked_id("fee_ids", each) for each in request.fee_ids)
        pool = await self._bank.close_pool(
            checked_id("tournament_id", request.tournament_id), PoolEnding(fee_ids, request.added, prizes)
        )
        return pb.ClosePoolResponse(
            paid=pool.state is PoolState.PAID, prizes=[pb.Prize(**each._asdict()) for each in pool.awards]
        )


def _fees(fees: Sequence[pb.Fee]) -> list[FeeRequest]:
    check_batch("fees", fees)
    return [
        FeeRequest(
            checked_id("fee_id", fee.fee_id),
            checked_id("tournament_id", fee.tournament_id),
            checked_id("player_id", fee.player_id),
            fee.coins,
            fee.refund_at_ms,
        )
        for fee in fees
    ]
