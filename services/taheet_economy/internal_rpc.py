"""The RPCs for matchmaking."""

from collections.abc import Sequence, Sized

from taheet_economy.bank import Bank
from taheet_economy.escrow import HoldRequest, HoldResult, Terms
from taheet_economy.payout import SEATS, STAGES
from taheet_economy.recovery import Recovery
from taheet_economy.settings import MOST_COINS
from taheet_match.kinds import RoomKind
from taheet_platform.ids import checked_id
from taheet_platform.refusals import invalid
from taheet_proto.api.v1.caller_pb2 import Caller
from taheet_proto.economy.v1 import internal_pb2 as pb
from taheet_proto.economy.v1.economy_pb2 import Reason

LARGEST_BATCH = 1000


class InternalHandlers:
    def __init__(self, bank: Bank, recovery: Recovery) -> None:
        self._bank = bank
        self._recovery = recovery

    async def check_players(self, request: pb.CheckPlayersRequest, caller: Caller) -> pb.CheckPlayersResponse:
        wallets = await self._bank.peek(_checked_ids("player_ids", request.player_ids))
        now, limit = self._bank.now_ms(), self._bank.settings.daily_winnings_limit
        return pb.CheckPlayersResponse(
            players=[
                pb.Means(
                    player_id=wallet.player_id,
                    available=wallet.available,
                    daily_winnings_limit_reached=wallet.won_today(now) >= limit,
                )
                for wallet in wallets
            ]
        )

    async def hold_stakes(self, request: pb.HoldStakesRequest, caller: Caller) -> pb.HoldStakesResponse:
        check_batch("rooms", request.rooms)
        results = await self._bank.hold([_hold_request(room) for room in request.rooms])
        return pb.HoldStakesResponse(results=map(_hold_result, request.rooms, results))

    async def release_stakes(
        self, request: pb.ReleaseStakesRequest, caller: Caller
    ) -> pb.ReleaseStakesResponse:
        released = await self._recovery.resolve(_checked_ids("room_ids", request.room_ids))
        return pb.ReleaseStakesResponse(released_room_ids=released)


def check_batch(field: str, batch: Sized) -> None:
    if len(batch) > LARGEST_BATCH:
        raise invalid(field, f"must have at most {LARGEST_BATCH} items")


def _checked_ids(field: str, ids: Sequence[str]) -> list[str]:
    check_batch(field, ids)
    return [checked_id(field, each) for each in ids]


def _hold_request(room: pb.RoomStakes) -> HoldRequest:
    players = frozenset(checked_id("player_id", player.player_id) for player in room.players)
    kind = RoomKind.of(room.kind)
    if not (kind and kind.is_real):
        raise invalid("kind", "must be Lounge or Ranked")
    if not 0 <= room.stake <= MOST_COINS:
        raise invalid("stake", f"must be from 0 to {MOST_COINS}")
    if room.stages not in STAGES:
        raise invalid("stages", "must be from 1 to 9")
    if not players or len(players) != len(room.players) or len(players) + room.bots not in SEATS:
        raise invalid(
            "players", "must be one or more different people who, with the bots, fill 2 to 13 seats"
        )
    if room.bots and room.stake and kind is RoomKind.LOUNGE:
        raise invalid("bots", "cannot sit in a Lounge with a stake")
    return HoldRequest(
        checked_id("room_id", room.room_id),
        Terms(kind, room.stake, room.stages, players, room.bots),
        guests=frozenset(player.player_id for player in room.players if not player.registered),
    )


def _hold_result(room: pb.RoomStakes, result: HoldResult) -> pb.HoldResult:
    return pb.HoldResult(
        room_id=room.room_id,
        outcome=pb.HoldOutcome.Value(f"HOLD_OUTCOME_{result.outcome.name}"),
        refused=[
            pb.RefusedPlayer(player_id=player_id, reason=Reason.Value(f"REASON_{obstacle.name}"))
            for player_id, obstacle in result.refused
        ],
    )
