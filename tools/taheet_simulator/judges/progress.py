"""That no table stands still, and that no work is left once the faults have stopped."""

from collections.abc import Iterator

from taheet_simulator.core.world import Check, World
from taheet_simulator.edges.sql.server import DATABASE, Server
from taheet_simulator.judges.rooms import RoomJudge

#: The longest wait of a room (12 s), clocks that differ (20 s), and two statements that time out (20 s).
STILL_SECONDS = 60

#: By store, what must not be found at the end, and the check that fails if it is.
_LEFT_OVER = (
    ("economy", Check.COINS, "SELECT room_id FROM escrows WHERE state = 'held'", "its stakes are still held"),
    ("economy", Check.COINS, "SELECT tournament_id FROM fees WHERE state = 'held'", "a fee is still held"),
    ("economy", Check.COINS, "SELECT player_id FROM wallets WHERE held > 0", "has coins still at stake"),
    ("table", Check.SETTLES, "SELECT room_id FROM rooms WHERE state = 'open'", "the room is still open"),
    ("table", Check.SETTLES, "SELECT key FROM outbox", "its result is still in the outbox"),
    (
        "table",
        Check.SETTLES,
        "SELECT 'partition ' || partition FROM partitions WHERE worker_id IS NULL OR worker_id NOT IN "
        "(SELECT worker_id FROM workers WHERE expires_at_ms > simulated_now_ms())",
        "it has no owner",
    ),
    (
        "matchmaking",
        Check.SETTLES,
        "SELECT tournament_id FROM tournaments WHERE NOT ended OR unsettled_since_ms NOTNULL "
        "UNION SELECT tournament_id FROM fee_refunds "
        "UNION SELECT tournament_id FROM tournament_tables WHERE state IN ('unseated', 'opening', 'playing')",
        "the tournament is not over and settled",
    ),
    ("matchmaking", Check.SETTLES, "SELECT key FROM outbox", "its news is still in the outbox"),
    ("matchmaking", Check.SETTLES, "SELECT room_id FROM rooms", "its players are still claimed"),
    ("matchmaking", Check.SETTLES, "SELECT player_id FROM places", "is not free to play"),
)
_COUNTED = {"economy": "SELECT room_id FROM escrows", "ranking": "SELECT room_id FROM matches"}


class ProgressJudge:
    def __init__(self, world: World, server: Server, rooms: RoomJudge) -> None:
        self._world, self._server, self._rooms = world, server, rooms

    def time_passed(self, seconds: float) -> None:
        """It counts against a room only while its owner runs, has a lease and reaches the database."""
        for room in self._rooms.open_rooms:
            owner = self._rooms.owner_of(room.room_id, leased_at_ms=self._server.now_ms())
            if owner and owner.alive and not owner.paused and not self._world.is_cut(owner.name, DATABASE):
                room.still_seconds += seconds
                if room.still_seconds > STILL_SECONDS:
                    detail = f"{owner.name} has had it for {STILL_SECONDS} s, and nothing has moved"
                    self._world.violate(Check.STALL, room.room_id, detail)

    def left_over(self) -> Iterator[tuple[Check, str, str]]:
        stores = self._server.stores
        for store, check, query, detail in _LEFT_OVER:
            for (subject,) in stores[store].query(f"{query} LIMIT 3"):
                yield check, subject, detail
        for store, query in _COUNTED.items():
            counted = {room_id for (room_id,) in stores[store].query(query)}
            for room in self._rooms.rooms.values():
                if room.outcome and room.kind != "practice" and room.room_id not in counted:
                    yield Check.SETTLES, room.room_id, f"{store} has not applied its result"
