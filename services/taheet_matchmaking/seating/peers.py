"""What matchmaking asks of table, economy, ranking and accounts, in its own words."""

import asyncio
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from taheet_matchmaking.seating.room import BotLevel, Funds, Player, Room, RoomState, Speed, StakeRefusal
from taheet_platform.peers import Peer
from taheet_proto.accounts.v1.internal_pb2 import LookupPlayersRequest
from taheet_proto.accounts.v1.internal_pb2_grpc import AccountInternalServiceStub
from taheet_proto.economy.v1 import economy_pb2
from taheet_proto.economy.v1 import internal_pb2 as economy
from taheet_proto.economy.v1.internal_pb2_grpc import EconomyInternalServiceStub
from taheet_proto.game.v1 import game_pb2
from taheet_proto.ranking.v1.internal_pb2 import GetRatingsRequest
from taheet_proto.ranking.v1.internal_pb2_grpc import RankingInternalServiceStub
from taheet_proto.table.v1 import internal_pb2 as table
from taheet_proto.table.v1.internal_pb2_grpc import TableInternalServiceStub

# For an answer that matchmaking can do without.
BRIEF_SECONDS = 1.5

SPEEDS = {speed: game_pb2.Speed.Value(f"SPEED_{speed.name}") for speed in Speed}
BOT_LEVELS = {level: game_pb2.BotLevel.Value(f"BOT_LEVEL_{level.name}") for level in BotLevel}
ROOM_STATES = {
    table.ROOM_STATE_OPEN: RoomState.OPEN,
    table.ROOM_STATE_ENDED: RoomState.ENDED,
    table.ROOM_STATE_BARRED: RoomState.BARRED,
}
_STAKE_REFUSALS = {
    economy_pb2.REASON_WALLET_CLOSED: StakeRefusal.PLAYER_REMOVED,
    economy_pb2.REASON_REGISTRATION_REQUIRED: StakeRefusal.ACCOUNT_REQUIRED,
    economy_pb2.REASON_DAILY_WINNINGS_LIMIT: StakeRefusal.DAILY_WINNINGS_REACHED,
}


class Table:
    def __init__(self, peer: Peer) -> None:
        self._call = peer.call
        self._stub = TableInternalServiceStub(peer.channel)

    async def open(self, rooms: Sequence[Room]) -> dict[str, RoomState]:
        request = table.OpenRoomsRequest(rooms=map(_spec, rooms))
        return _states((await self._call(self._stub.OpenRooms, request)).rooms)

    async def resolve(self, room_ids: Sequence[str], *, bar_missing: bool) -> dict[str, RoomState]:
        """Without `bar_missing`, a room that may yet open is left out."""
        request = table.ResolveRoomsRequest(room_ids=room_ids, bar_missing=bar_missing)
        return _states((await self._call(self._stub.ResolveRooms, request, timeout=BRIEF_SECONDS)).rooms)

    async def practices(self, player_ids: Sequence[str]) -> list[str]:
        """Each player's open Practice room, or an empty string."""
        answer = await self._find_practice(
            table.FindPracticeRequest(player_id=player_ids[0], player_ids=player_ids)
        )
        if answer.room_ids:
            return [*answer.room_ids]
        # A worker of release 0.1.0 answers only for `player_id`.
        others = (self._find_practice(table.FindPracticeRequest(player_id=each)) for each in player_ids[1:])
        return [each.room_id for each in (answer, *await asyncio.gather(*others))]

    async def _find_practice(self, request: table.FindPracticeRequest) -> table.FindPracticeResponse:
        return await self._call(self._stub.FindPractice, request, timeout=BRIEF_SECONDS)


class Economy:
    def __init__(self, peer: Peer) -> None:
        self._call = peer.call
        self._stub = EconomyInternalServiceStub(peer.channel)

    async def funds(self, player_ids: Sequence[str]) -> list[Funds]:
        request = economy.CheckPlayersRequest(player_ids=player_ids)
        answer = await self._call(self._stub.CheckPlayers, request, timeout=BRIEF_SECONDS)
        return [Funds(player.available, player.daily_winnings_limit_reached) for player in answer.players]

    async def hold(self, rooms: Sequence[Room]) -> dict[str, dict[str, StakeRefusal]]:
        """The rooms whose stakes are not held, each with the players at fault."""
        answer = await self._call(self._stub.HoldStakes, economy.HoldStakesRequest(rooms=map(_stakes, rooms)))
        return {
            result.room_id: {
                player.player_id: _STAKE_REFUSALS.get(player.reason, StakeRefusal.CANNOT_COVER_STAKE)
                for player in result.refused
            }
            for result in answer.results
            if result.outcome != economy.HOLD_OUTCOME_HELD
        }

    async def release(self, room_ids: Sequence[str]) -> None:
        await self._call(self._stub.ReleaseStakes, economy.ReleaseStakesRequest(room_ids=room_ids))


class Ranking:
    def __init__(self, peer: Peer) -> None:
        self._call = peer.call
        self._stub = RankingInternalServiceStub(peer.channel)

    async def ratings(self, player_ids: Sequence[str]) -> list[int]:
        request = GetRatingsRequest(player_ids=player_ids)
        answer = await self._call(self._stub.GetRatings, request, timeout=BRIEF_SECONDS)
        return [player.rating for player in answer.ratings]


class Account(NamedTuple):
    #: Empty once it is deleted.
    name: str
    #: Banned or deleted.
    removed: bool


class Accounts:
    def __init__(self, peer: Peer) -> None:
        self._call = peer.call
        self._stub = AccountInternalServiceStub(peer.channel)

    async def look_up(self, player_ids: Sequence[str]) -> dict[str, Account]:
        answer = await self._call(self._stub.LookupPlayers, LookupPlayersRequest(player_ids=player_ids))
        return {
            each.player_id: Account(each.display_name, each.deleted or each.banned) for each in answer.players
        }


def _states(statuses: Iterable[table.RoomStatus]) -> dict[str, RoomState]:
    return {status.room_id: ROOM_STATES[status.state] for status in statuses if status.state in ROOM_STATES}


def _spec(room: Room) -> table.RoomSpec:
    return table.RoomSpec(
        room_id=room.room_id,
        kind=room.kind.number,
        name=room.name,
        name_author_id=room.author_id,
        seats=[
            game_pb2.Seat(player_id=seat.player_id, display_name=seat.name)
            if isinstance(seat, Player)
            else game_pb2.Seat(bot=BOT_LEVELS[seat], bot_number=room.bot_numbers.get(number, 0))
            for number, seat in enumerate(room.seats)
        ],
        stages=room.stages,
        speed=SPEEDS[room.speed],
        stake=room.stake,
        spectators_allowed=room.spectators_allowed,
        practice_clock=room.practice_clock,
        load_test=room.people[0].load_test,
    )


def _stakes(room: Room) -> economy.RoomStakes:
    people = room.people
    return economy.RoomStakes(
        room_id=room.room_id,
        kind=room.kind.number,
        stake=room.stake,
        stages=room.stages,
        players=[economy.Staker(player_id=each.player_id, registered=each.registered) for each in people],
        bots=len(room.seats) - len(people),
    )
