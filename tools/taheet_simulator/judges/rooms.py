"""What the table database has committed of each room, and the checks on each such commit."""

import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field

from taheet_rules import deal
from taheet_simulator.core.process import Process
from taheet_simulator.core.world import Check, World
from taheet_simulator.edges.sql.server import Server
from taheet_simulator.edges.sql.store import Change, Row

#: Verbs that are no move: with only these, a table stands still.
_IDLE_VERBS = ("prefer", "leave", "return")


@dataclass(eq=False)
class Room:
    """Read from the stored text, with none of the table's code."""

    room_id: str
    kind: str
    #: By seat; empty for a bot.
    people: list[str]
    seeds: list[bytes]
    lines: list[str] = field(default_factory=list)
    #: The archive's outcome, once it has one.
    outcome: str = ""
    #: By turn, the seat and the card.
    plays: dict[int, tuple[int, str]] = field(default_factory=dict)
    #: For each request, the asker and the giver; and for each that was answered, whether it was accepted.
    requests: list[tuple[int, int]] = field(default_factory=list)
    answers: dict[int, bool] = field(default_factory=dict)
    #: For each stage, the cards that have been on the table, and by seat those that it has held.
    face_up: list[set[str]] = field(default_factory=list)
    held: list[list[set[str]]] = field(default_factory=list)
    #: For how long a working owner has had it without a move.
    still_seconds: float = 0

    def append(self, line: str) -> None:
        self.lines.append(line)
        _, verb, *words = line.split()
        if verb not in _IDLE_VERBS:
            self.still_seconds = 0
        if verb == "deal":
            hands = deal(self.seeds[len(self.held)], len(self.people))
            self.held.append([set(map(str, hand)) for hand in hands])
            self.face_up.append(set())
        elif verb == "play":
            self.plays[int(words[1])] = int(words[0]), words[2]
            self.face_up[-1].add(words[2])
        elif verb == "ask":
            self.requests.append((int(words[0]), int(words[1])))
        elif verb == "answer":
            asker, giver = self.requests[int(words[1]) - 1]
            self.answers[int(words[1])] = words[2] == "1"
            if words[2] == "1":
                self.held[-1][asker] |= self.held[-1][giver]


class RoomJudge:
    def __init__(self, world: World, server: Server) -> None:
        self._world, self._server = world, server
        self.reload()

    def reload(self) -> None:
        """At the start, and after a restore, which takes back all that came after its backup."""
        query = self._server.stores["table"].query
        self.rooms: dict[str, Room] = {}
        self.barred: set[str] = set()
        self.to_void = {each for (each,) in query("SELECT room_id FROM rooms WHERE void_action_id NOTNULL")}
        self._workers: dict[str, Process] = {}
        for room_id, state, kind, terms in query("SELECT room_id, state, kind, terms FROM rooms"):
            self._add({"room_id": room_id, "state": state, "kind": kind, "terms": terms})
        for room_id, line in query("SELECT room_id, line FROM journal ORDER BY room_id, number"):
            self.rooms[room_id].append(line)
        for room_id, outcome, journal in query("SELECT room_id, outcome, journal FROM archive"):
            self._archive(self.rooms[room_id], outcome, journal)

    @property
    def open_rooms(self) -> list[Room]:
        return [room for room in self.rooms.values() if not room.outcome]

    def fate_of(self, room_id: str) -> str:
        if room := self.rooms.get(room_id):
            return room.outcome or "open"
        return "barred" if room_id in self.barred else "unknown"

    def owner_of(self, room_id: str, *, leased_at_ms: int = 0) -> Process | None:
        found = self._server.stores["table"].query(
            "SELECT worker_id FROM rooms JOIN partitions USING (partition) JOIN workers USING (worker_id) "
            "WHERE room_id = ? AND expires_at_ms > ?",
            room_id,
            leased_at_ms,
        )
        return self._workers.get(found[0][0]) if found else None

    def committed(self, writer: Process, changes: Sequence[Change]) -> None:
        shortened: dict[Room, None] = {}
        for table, old, new in changes:
            room = self.rooms.get((new or old or {}).get("room_id", ""))
            if table == "workers" and new and not old:
                self._workers[new["worker_id"]] = writer
            elif table == "rooms" and new:
                self._room_changed(old, new)
            elif table == "journal" and room and old:
                shortened[room] = None
            elif table == "journal" and room and new:
                if not self._is_owner(writer, room):
                    return
                if room.outcome or new["number"] != len(room.lines):
                    self._lost(room, f"line {new['number']} is written after {len(room.lines)} lines")
                    return
                room.append(new["line"])
            elif table == "archive" and room and new and self._is_owner(writer, room):
                self._archive(room, new["outcome"], new["journal"])
        for room in shortened:
            if not room.outcome:
                self._lost(room, "lines of its journal were removed, and it was not archived")

    def _is_owner(self, writer: Process, room: Room) -> bool:
        if (owner := self.owner_of(room.room_id)) is not writer:
            has = f"{owner.name} owns it" if owner else "it has no owner"
            self._world.violate(Check.OWNER, room.room_id, f"{writer.name} wrote to it, but {has}")
        return owner is writer

    def _room_changed(self, old: Row | None, new: Row) -> None:
        if new["void_action_id"]:
            self.to_void.add(new["room_id"])
        if old or not (room := self._add(new)) or room.kind == "practice":
            return
        for other in self.open_rooms:
            both = sorted(set(room.people) & set(other.people) - {""})
            if both and other is not room and other.kind != "practice":
                detail = f"is seated in {room.room_id} while {other.room_id} is still being played"
                self._world.violate(Check.SEAT, both[0], detail)

    def _add(self, row: Row) -> Room | None:
        if row["state"] == "barred":
            self.barred.add(row["room_id"])
            return None
        terms = json.loads(row["terms"])
        people, seeds = [seat["player_id"] for seat in terms["seats"]], [*map(bytes.fromhex, terms["seeds"])]
        room = self.rooms[row["room_id"]] = Room(row["room_id"], row["kind"], people, seeds)
        return room

    def _archive(self, room: Room, outcome: str, journal: bytes) -> None:
        lines = zlib.decompress(journal).decode().splitlines()
        if lines[: len(room.lines)] != room.lines:
            self._lost(room, "its archive lacks lines that its journal had")
            return
        for line in lines[len(room.lines) :]:
            room.append(line)
        room.outcome = outcome
        if outcome == "voided" and room.room_id not in self.to_void:
            self._lost(room, "it was voided, and no operator asked for that")

    def _lost(self, room: Room, detail: str) -> None:
        self._world.violate(Check.MOVES, room.room_id, detail)
