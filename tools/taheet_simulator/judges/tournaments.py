"""Each commit of a tournament or its fees, against the other stores. It reads the JSON that is stored."""

import json
from collections import Counter
from collections.abc import Sequence
from typing import Any

from taheet_simulator.core.world import Check, World
from taheet_simulator.edges.sql.server import Server
from taheet_simulator.edges.sql.store import Change, Row
from taheet_simulator.judges.rooms import RoomJudge

_DECIDED = ("finished", "bye", "voided")
_PAID_UP = ("entered", "waiting", "drawn", "playing", "resting")


class TournamentJudge:
    def __init__(self, world: World, server: Server, rooms: RoomJudge) -> None:
        self._world, self._server, self._rooms = world, server, rooms

    def committed(self, changes: Sequence[Change]) -> None:
        for table, old, new in changes:
            if new is None:
                continue
            if table == "fees":
                self._check_fee(old["state"] if old else "unknown", new)
            elif table == "pools" and old and old["state"] != "open" and old != new:
                self._fail(Check.COINS, new, f"its pool was {old['state']}, and has changed since")
            elif table == "tournament_entries":
                self._check_paid(new)
                self._check_score(new)
            elif table == "tournament_tables" and old:
                self._check_table(old, new)
            elif table == "tournaments" and new["ended"] and not (old and old["ended"]):
                self._check_champion(new)

    def counts(self) -> Counter[str]:
        kinds = (("knockout", "finished"), ("arena", "finished"))
        ended = Counter((each["terms"]["format"], each["state"]) for each in self._stored("tournaments"))
        fees = Counter(self._server.stores["economy"].query("SELECT state FROM fees WHERE coins"))
        return Counter(
            {f"{name}s": ended[name, state] for name, state in kinds}
            | {"cancelled_tournaments": ended.total() - sum(ended[each] for each in kinds)}
            | {f"fees_{state}": fees[state,] for state in ("settled", "refunded")}
        )

    def _stored(self, table: str, of: Row | None = None) -> list[Any]:
        """The documents of every tournament, or of the one that a row names."""
        query = f"SELECT document FROM {table} WHERE tournament_id = coalesce(?, tournament_id)"
        found = self._server.stores["matchmaking"].query(query, of and of["tournament_id"])
        return [json.loads(document) for (document,) in found]

    def _check_fee(self, before: str, fee: Row) -> None:
        state, what = fee["state"], f"the fee of {fee['player_id']}"
        if state == before:
            return
        fate = next((each["state"] for each in self._stored("tournaments", fee)), "unknown")
        stands = any(each.get("fee_id") == fee["fee_id"] for each in self._stored("tournament_entries", fee))
        if before in ("settled", "refunded"):
            self._fail(Check.COINS, fee, f"{what} was {before}, and is now {state}")
        elif (state == "settled" and not (stands and fate == "finished")) or (
            state == "refunded" and stands and fate != "cancelled"
        ):
            entry = "stands" if stands else "was given up"
            self._fail(Check.COINS, fee, f"{what} is {state}, but it is {fate} and the entry {entry}")

    def _check_paid(self, entry: Row) -> None:
        (tournament,) = self._stored("tournaments", entry)
        if entry["state"] in _PAID_UP and tournament["terms"]["fee"] and tournament["state"] != "cancelled":
            query = "SELECT coins FROM fees WHERE fee_id = ? AND state = 'held'"
            held = self._server.stores["economy"].query(query, json.loads(entry["document"]).get("fee_id"))
            if held != [(tournament["terms"]["fee"],)]:
                self._fail(Check.COINS, entry, f"{entry['player_id']} is {entry['state']} with no fee held")

    def _check_table(self, old: Row, new: Row) -> None:
        name, room = f"table {new['number']} of round {new['round']}", self._rooms.rooms.get(old["room_id"])
        fate, players = self._rooms.fate_of(old["room_id"]), json.loads(new["document"])["players"]
        if old["state"] in _DECIDED:
            self._fail(Check.TOURNAMENT, new, f"{name} was decided, and has changed since")
        elif new["state"] == "finished":
            if not (room and fate == "finished" and sorted(room.people) == sorted(players)):
                self._fail(Check.TOURNAMENT, new, f"{name} is finished, but no such match is")
        elif (
            old["room_id"]
            and fate not in ("voided", "barred")
            and (new["room_id"] != old["room_id"] or new["state"] in _DECIDED)
        ):
            self._fail(Check.TOURNAMENT, new, f"{name} has given up {old['room_id']}, which is {fate}")

    def _check_score(self, row: Row) -> None:
        (tournament,), entry = self._stored("tournaments", row), json.loads(row["document"])
        played = (
            each["players"] for each in self._stored("tournament_tables", row) if each["state"] == "finished"
        )
        beaten = [order[::-1].index(row["player_id"]) for order in played if row["player_id"] in order]
        has = entry.get("matches", 0), entry.get("points", 0)
        if has != (due := (len(beaten), sum(beaten) if tournament["terms"]["format"] == "arena" else 0)):
            detail = f"{row['player_id']} has {has} as matches and points, but their tables give {due}"
            self._fail(Check.TOURNAMENT, row, detail)

    def _check_champion(self, row: Row) -> None:
        tournament, entries = json.loads(row["document"]), self._stored("tournament_entries", row)
        champions = sum(entry.get("place") == 1 for entry in entries)
        if (tournament["state"], tournament["terms"]["format"]) == (
            "finished",
            "knockout",
        ) and champions != 1:
            self._fail(Check.TOURNAMENT, row, f"it has {champions} champions")

    def _fail(self, check: Check, row: Row, detail: str) -> None:
        self._world.violate(check, row["tournament_id"], detail)
