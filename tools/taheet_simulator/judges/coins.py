"""Each commit of economy and ranking, against the ledger's sums and what the table has decided."""

from collections.abc import Sequence

from taheet_simulator.core.world import Check, World
from taheet_simulator.edges.sql.server import Server
from taheet_simulator.edges.sql.store import Change, Row
from taheet_simulator.judges.rooms import RoomJudge

_UNBALANCED = """
    SELECT player_id FROM wallets WHERE (available, held) != (
        SELECT total(available_change), total(held_change) FROM entries WHERE account = player_id)
"""
_ALL_COINS = """
    SELECT (SELECT total(available + held) FROM wallets)
        + (SELECT total(available_change) FROM entries WHERE account IN ('treasury', 'house'))
"""


class CoinJudge:
    def __init__(self, world: World, server: Server, rooms: RoomJudge) -> None:
        self._world, self._server, self._rooms = world, server, rooms

    def committed(self, store: str, changes: Sequence[Change]) -> None:
        for table, old, new in changes:
            if new and (store in ("economy", "ranking") or table in ("feed", "outbox")):
                self._check_not_practice(store, table, new)
            if store == "economy" and table == "escrows" and new:
                self._check_escrow(old["state"] if old else "unknown", new)
            elif store == "economy" and table == "entries" and old:
                self._world.violate(Check.COINS, old["cause_id"], "an entry of the ledger was changed")
        if store == "economy" and any(change.table in ("wallets", "entries") for change in changes):
            query = self._server.stores[store].query
            for (player_id,) in query(_UNBALANCED):
                self._world.violate(Check.COINS, player_id, "the wallet is not the sum of its entries")
            if made := query(_ALL_COINS)[0][0]:
                self._world.violate(Check.COINS, "economy", f"{made:+.0f} coins came from nowhere")

    def _check_not_practice(self, store: str, table: str, row: Row) -> None:
        for value in row.values():
            if (room := self._rooms.rooms.get(value)) and room.kind == "practice":
                self._world.violate(Check.PRACTICE, value, f"it is Practice, and is in {store}'s {table}")

    def _check_escrow(self, before: str, escrow: Row) -> None:
        room_id, state = escrow["room_id"], escrow["state"]
        fate = self._rooms.fate_of(room_id)
        if state != before and before in ("settled", "refunded"):
            self._world.violate(Check.COINS, room_id, f"its stakes were {before}, and are now {state}")
        elif (state == "settled" and fate != "finished") or (
            state == "refunded" and fate not in ("voided", "barred")
        ):
            self._world.violate(Check.COINS, room_id, f"its stakes are {state}, but the room is {fate}")
