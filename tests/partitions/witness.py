"""All that the players were shown, and when."""

import time
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import pairwise

from tests.cluster.commands import expect
from tests.partitions.asking import until

from taheet_load.tables.witness import Move
from taheet_proto.economy.v1.economy_pb2 import Entry
from taheet_proto.game.v1.game_pb2 import MatchResult

#: A stage has at least 52 plays.
EARLY_MOVES = 40


@dataclass
class SeenRoom:
    #: Each card that was acknowledged to its player or shown to any, and when that first happened.
    moves: dict[Move, float] = field(default_factory=dict)
    result: MatchResult | None = None
    ended_at: float = 0
    in_knockout: bool = False

    def first_news_after(self, moment: float) -> float | None:
        return min((at for at in (*self.moves.values(), self.ended_at) if at > moment), default=None)


class Witness:
    def __init__(self) -> None:
        self.rooms: defaultdict[str, SeenRoom] = defaultdict(SeenRoom)
        #: By player and the entry's number.
        self.entries: dict[tuple[str, int], Entry] = {}
        #: The coins of each player's daily bonus.
        self.bonuses: dict[str, int] = {}
        self.accounts: set[str] = set()
        #: A place and a prize, by tournament and player.
        self.places: dict[tuple[str, str], tuple[int, int]] = {}
        self.knockouts_paid_at: list[float] = []
        #: What no retry mended.
        self.errors: Counter[str] = Counter()
        #: How long each move took to be acknowledged, and when each settlement was seen.
        self.waits: list[float] = []
        self.settled_at: dict[str, float] = {}

    def saw(self, room_id: str, move: Move) -> None:
        self.rooms[room_id].moves.setdefault(move, time.monotonic())

    def saw_end(self, room_id: str, result: MatchResult) -> None:
        if not (room := self.rooms[room_id]).result:
            room.result, room.ended_at = result, time.monotonic()

    def playing(self) -> list[str]:
        return [room_id for room_id, room in self.rooms.items() if room.moves and not room.result]

    def under_full_load(self) -> bool:
        """Whether both Ranked and a knockout have a match that is not about to end."""
        rooms = (self.rooms[room_id] for room_id in self.playing())
        return len({room.in_knockout for room in rooms if len(room.moves) < EARLY_MOVES}) == 2

    def seated_twice(self) -> int:
        """Players with two matches at one time, by the results that they were shown."""
        spans = defaultdict(list)
        for result in filter(None, (room.result for room in self.rooms.values())):
            for seat in result.seats:
                spans[seat.player_id].append((result.opened_at_ms, result.finished_at_ms))
        return sum(any(b[0] < a[1] for a, b in pairwise(sorted(each))) for each in spans.values())

    async def all_go_on(self, after: float) -> float:
        """The moment by which every match that was running at `after` had shown its players more."""
        rooms = [
            room
            for room in self.rooms.values()
            if room.moves and min(room.moves.values()) < after and not 0 < room.ended_at <= after
        ]
        expect(rooms, "no match was running")
        await until(lambda: all(room.first_news_after(after) for room in rooms), "every match to go on")
        return max(room.first_news_after(after) or 0 for room in rooms)

    async def a_match_settles(self, after: float) -> float:
        """Waits for a match that ended after that moment to be paid, and gives how long that took."""

        def delays() -> list[float]:
            ends = ((self.rooms[room_id].ended_at, at) for room_id, at in self.settled_at.items())
            return [at - ended_at for ended_at, at in ends if ended_at > after]

        return float(max(await until(delays, "a match to end and be settled")))
