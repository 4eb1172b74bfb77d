"""What tournaments ask of table and economy, in their own words."""

from collections.abc import Iterable, Sequence

from taheet_matchmaking.refusals import Reason
from taheet_matchmaking.seating.peers import ROOM_STATES
from taheet_matchmaking.tournaments.draft import Refund
from taheet_matchmaking.tournaments.play import Outcome
from taheet_matchmaking.tournaments.tournament import Entry, State, Tournament
from taheet_platform.peers import Peer
from taheet_proto.economy.v1 import economy_pb2, pools_pb2
from taheet_proto.economy.v1.pools_pb2_grpc import PoolInternalServiceStub
from taheet_proto.game.v1.game_pb2 import MatchResult
from taheet_proto.table.v1.internal_pb2 import ResolveRoomsRequest
from taheet_proto.table.v1.internal_pb2_grpc import TableInternalServiceStub

ROOMS_A_CALL = 500
#: Closing a pool moves the coins of up to 4,096 wallets in one transaction.
CLOSE_SECONDS = 30
#: How long after a tournament's start economy waits for its pool to be closed.
POOL_MS = 7 * 24 * 3_600_000

_FEE_REFUSALS = {
    economy_pb2.REASON_WALLET_CLOSED: Reason.PLAYER_REMOVED,
    economy_pb2.REASON_DAILY_WINNINGS_LIMIT: Reason.DAILY_WINNINGS_REACHED,
    economy_pb2.REASON_NOT_ENOUGH_COINS: Reason.CANNOT_COVER_FEE,
}


class Results:
    def __init__(self, table: Peer) -> None:
        self._call = table.call
        self._resolve = TableInternalServiceStub(table.channel).ResolveRooms

    async def of(self, room_ids: Sequence[str]) -> dict[str, Outcome]:
        """Only for rooms whose opening is over, as any that is missing is barred."""
        outcomes = {}
        for start in range(0, len(room_ids), ROOMS_A_CALL):
            request = ResolveRoomsRequest(room_ids=room_ids[start : start + ROOMS_A_CALL], bar_missing=True)
            for room in (await self._call(self._resolve, request)).rooms:
                state, result = ROOM_STATES[room.state], room.result
                outcomes[room.room_id] = Outcome(state, finishing_order(result), result.finished_at_ms)
        return outcomes


def finishing_order(result: MatchResult) -> tuple[str, ...]:
    """Of seats that the match's standings leave equal, the better placed in its last stage comes first."""
    if not result.stages:
        return ()
    last = [*result.stages[-1].order]
    standings = sorted(result.standings, key=lambda each: (each.place, last.index(each.seat)))
    return tuple(result.seats[each.seat].player_id for each in standings)


class Pools:
    def __init__(self, economy: Peer) -> None:
        self._call = economy.call
        self._stub = PoolInternalServiceStub(economy.channel)

    async def hold(self, entries: Sequence[tuple[Tournament, Entry]]) -> list[Reason | None]:
        """For each, why its fee is not held, or None if it is."""
        fees = (
            pools_pb2.Fee(
                fee_id=entry.fee_id,
                tournament_id=tournament.tournament_id,
                player_id=entry.player_id,
                coins=tournament.terms.fee,
                refund_at_ms=max(tournament.starts_at_ms, entry.entered_at_ms) + POOL_MS,
            )
            for tournament, entry in entries
        )
        answer = await self._call(self._stub.HoldFees, pools_pb2.HoldFeesRequest(fees=fees))
        return [
            None if each.held else _FEE_REFUSALS.get(each.refusal, Reason.TOURNAMENT_CLOSED)
            for each in answer.results
        ]

    async def refund(self, refunds: Iterable[Refund]) -> None:
        request = pools_pb2.RefundFeesRequest(fees=(pools_pb2.Fee(**each._asdict()) for each in refunds))
        await self._call(self._stub.RefundFees, request, timeout=CLOSE_SECONDS, attempts=1)

    async def close(self, tournament: Tournament, entries: Sequence[Entry]) -> dict[str, int] | None:
        """What was withheld from each winner, or None if the pool was refunded."""
        request = pools_pb2.ClosePoolRequest(tournament_id=tournament.tournament_id)
        if tournament.state is State.FINISHED:
            request.added = tournament.terms.added_prize
            request.fee_ids.extend(each.fee_id for each in entries if each.took_part and each.fee_id)
            request.prizes.extend(
                pools_pb2.Prize(player_id=each.player_id, coins=each.prize) for each in entries if each.prize
            )
        answer = await self._call(self._stub.ClosePool, request, timeout=CLOSE_SECONDS, attempts=1)
        return {each.player_id: each.withheld for each in answer.prizes} if answer.paid else None
