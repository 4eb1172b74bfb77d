"""What a room is for."""

from enum import StrEnum

from taheet_proto.game.v1 import game_pb2


class RoomKind(StrEnum):
    """The values are what the databases store."""

    PRACTICE = "practice"
    LOUNGE = "lounge"
    RANKED = "ranked"

    @property
    def number(self) -> game_pb2.RoomKind.ValueType:
        """As in the API."""
        return game_pb2.RoomKind.Value(f"ROOM_KIND_{self.name}")

    @property
    def is_real(self) -> bool:
        """Whether it may touch coins, ratings or statistics."""
        return self is not RoomKind.PRACTICE

    @staticmethod
    def of(number: int) -> "RoomKind | None":
        """None for an API value that is unspecified or unknown."""
        return _BY_NUMBER.get(number)


_BY_NUMBER: dict[int, RoomKind] = {kind.number: kind for kind in RoomKind}
