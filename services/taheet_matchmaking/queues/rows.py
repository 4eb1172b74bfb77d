"""Tickets in the database."""

from dataclasses import replace
from functools import lru_cache

from taheet_matchmaking.queues.ticket import Ticket, TicketState
from taheet_matchmaking.seating.places import Place, Places
from taheet_matchmaking.seating.room import Player
from taheet_matchmaking.settings import Queue
from taheet_matchmaking.storage.schema import TICKETS
from taheet_matchmaking.storage.store import Store
from taheet_matchmaking.storage.transaction import LockedRows, Row, Transaction


@lru_cache(maxsize=256)
def read_queue(text: str) -> Queue:
    return Queue.model_validate_json(text)


class TicketRows(LockedRows[Ticket]):
    table = TICKETS

    def __init__(self, transaction: Transaction) -> None:
        super().__init__(transaction)
        self.places = transaction.part(Places)

    @staticmethod
    def read(row: Row) -> Ticket:
        column = row._mapping
        return Ticket(
            column["ticket_id"],
            Player(column["player_id"], column["player_name"], load_test=column["load_test"]),
            read_queue(column["queue"]),
            column["rating"],
            column["may_meet_bots"],
            column["created_at_ms"],
            column["traceparent"],
            TicketState(column["state"]),
            column["room_id"],
            column["refusal"],
            column["cancel_wanted"],
            column["ended_at_ms"],
            column["version"],
        )

    def fixed_columns(self, value: Ticket) -> dict[str, object]:
        return {
            "ticket_id": value.ticket_id,
            "player_id": value.player.player_id,
            "load_test": value.player.load_test,
            "queue": value.queue.model_dump_json(),
            "rating": value.rating,
            "created_at_ms": value.created_at_ms,
            "traceparent": value.trace,
        }

    def changing_columns(self, value: Ticket) -> dict[str, object]:
        return {
            # The name is only for the room, and must not outlast an account.
            "player_name": "" if value.final else value.player.name,
            "may_meet_bots": value.may_meet_bots,
            "state": value.state.value,
            "room_id": value.room_id,
            "refusal": value.refusal,
            "cancel_wanted": value.cancel_wanted,
            "ended_at_ms": value.ended_at_ms,
            "version": value.version,
        }

    def put(self, ticket: Ticket) -> Ticket:
        """Store it, and with it its player's place."""
        player_id, place = ticket.player.player_id, Place(ticket_id=ticket.ticket_id)
        before = self.get(ticket.ticket_id)
        if before is None:
            self.places.take(player_id, place)
        elif ticket == before:
            return before
        else:
            ticket = replace(ticket, version=before.version + 1)
            if ticket.final and ticket.state is not TicketState.SEATED:
                self.places.free(player_id)
            if ticket.reason:
                self.places.note_lapse(player_id, place, ticket.reason)
        self._values[ticket.ticket_id] = ticket
        self.transaction.changes.append(ticket)
        # The room's opening, or its failure, follows at once, and one notice will do for both.
        if ticket.state is not TicketState.MATCHED:
            self.transaction.concerned.add(player_id)
        return ticket


async def tickets_of(store: Store, player_id: str, most: int) -> list[Ticket]:
    """Newest first."""
    query = TICKETS.select().where(TICKETS.c.player_id == player_id).order_by(TICKETS.c.created_at_ms.desc())
    return [TicketRows.read(row) for row in await store.read(query.limit(most))]
