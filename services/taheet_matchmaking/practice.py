"""Practice needs table and nothing else: no economy, no ranking, no NATS, not even matchmaking's database."""

import hashlib

from taheet_match.kinds import RoomKind
from taheet_matchmaking.batches import batched
from taheet_matchmaking.refusals import Reason
from taheet_matchmaking.seating.room import BotLevel, Player, Room, RoomState, Speed
from taheet_matchmaking.seating.seating import Seating
from taheet_platform.refusals import Refusal
from taheet_platform.service import Service
from taheet_platform.settings import ServiceSettings


def practice_room(
    player: Player, request_id: str, seats: int, stages: int, speed: Speed, level: BotLevel, *, clock: bool
) -> Room:
    # Derived, so that a repeat names the same room and nobody can name another player's.
    room_id = hashlib.sha256(f"practice {player.player_id} {request_id}".encode()).hexdigest()[:32]
    return Room(
        room_id, RoomKind.PRACTICE, (player, *[level] * (seats - 1)), stages, speed, practice_clock=clock
    )


class Practice:
    def __init__(self, service: Service[ServiceSettings], seating: Seating) -> None:
        self._opener = seating.opener
        self._live = seating.live
        #: A player's unfinished room, or an empty string.
        self.room_of = batched(service, "find practice", seating.table.practices)

    async def start(self, room: Room, *, keep_unfinished: bool) -> str:
        """The id of the room in which to play."""
        player_id = room.people[0].player_id
        # In maintenance, the repeat of a call that opened its room just before must still get it.
        if keep_unfinished or self._live.maintenance:
            unfinished = await self.room_of(player_id)
            if unfinished and (keep_unfinished or unfinished == room.room_id):
                return unfinished
        self._live.require_no_maintenance()
        if (await self._opener.open_one(room)).state is RoomState.BARRED:
            raise Refusal(Reason.ID_IN_USE)
        return room.room_id
