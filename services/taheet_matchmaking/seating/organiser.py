"""What seating asks of whatever gathers players for rooms, as queues, Lounges and tournaments do."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

from taheet_matchmaking.seating.places import Place
from taheet_matchmaking.seating.room import Room, RoomStatus
from taheet_matchmaking.storage.transaction import Transaction


class RoomNews(NamedTuple):
    room: Room
    status: RoomStatus
    #: It had opened, and has now ended or been lost with table's database.
    over: bool


class Organiser(Protocol):
    async def apply_news(self, transaction: Transaction, news: Sequence[RoomNews]) -> None:
        """Seat or free the players of its own rooms. Each change of a room is told once."""

    async def give_way(self, player_id: str, place: Place) -> bool:
        """The player wants to go elsewhere. Free them if the place is its own and need not hold them."""

    async def rename(self, places: Mapping[str, Place | None]) -> None:
        """Show these players by their `NewNames`."""

    async def evict(self, places: Mapping[str, Place | None]) -> None:
        """Take out these players, who were banned or deleted. A running match plays on."""
