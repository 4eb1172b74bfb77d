"""A player's place in a Ranked queue.

WAITING → MATCHED → SEATED
   │         ├→ WAITING      the room did not open, and the ticket keeps its place
   │         └→ REFUSED, or CANCELLED if the player asked meanwhile
   └→ CANCELLED, EXPIRED or REFUSED
"""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from taheet_match.kinds import RoomKind
from taheet_matchmaking.refusals import Reason
from taheet_matchmaking.seating.names import NameList, numbered
from taheet_matchmaking.seating.room import BotLevel, Player, Room, RoomState, RoomStatus, Speed, StakeRefusal
from taheet_matchmaking.settings import Queue


class TicketState(StrEnum):
    WAITING = "waiting"
    MATCHED = "matched"
    SEATED = "seated"
    CANCELLED = "cancelled"
    EXPIRED = "expired"
    REFUSED = "refused"


@dataclass(frozen=True, slots=True)
class Ticket:
    ticket_id: str
    player: Player
    # The queue as it was on offer, so that a change of settings cannot change a waiting player's stake.
    queue: Queue
    rating: int
    may_meet_bots: bool
    created_at_ms: int
    trace: str = ""
    state: TicketState = TicketState.WAITING
    room_id: str | None = None
    # The name of the refusal, in lower case.
    refusal: str | None = None
    cancel_wanted: bool = False
    ended_at_ms: int | None = None
    version: int = 1

    @property
    def final(self) -> bool:
        return self.state not in (TicketState.WAITING, TicketState.MATCHED)

    @property
    def reason(self) -> Reason | None:
        """Why it ended against its player's will."""
        if self.state is TicketState.EXPIRED:
            return Reason.ABSENT
        return Reason[self.refusal.upper()] if self.refusal else None

    def renamed(self, name: str) -> "Ticket":
        return self if self.final else replace(self, player=replace(self.player, name=name))

    def refused(self, reason: Reason, now_ms: int) -> "Ticket":
        return self.dropped(TicketState.REFUSED, now_ms, reason.name.lower())

    def matched(self, room_id: str) -> "Ticket":
        assert self.state is TicketState.WAITING
        return replace(self, state=TicketState.MATCHED, room_id=room_id)

    def cancelled(self, now_ms: int) -> "Ticket":
        if self.state is TicketState.MATCHED:
            return replace(self, cancel_wanted=True)
        return self.dropped(TicketState.CANCELLED, now_ms)

    def dropped(self, state: TicketState, now_ms: int, refusal: str | None = None) -> "Ticket":
        """Out of the queue, unless it is too late for that."""
        if self.state is not TicketState.WAITING:
            return self
        return replace(self, state=state, refusal=refusal, ended_at_ms=now_ms)

    def after(self, status: RoomStatus, now_ms: int) -> "Ticket":
        """What its room's status makes of a matched ticket."""
        if self.state is not TicketState.MATCHED:
            return self
        if status.state is not RoomState.BARRED:
            return replace(self, state=TicketState.SEATED, ended_at_ms=now_ms)
        back = replace(self, state=TicketState.WAITING, room_id=None)
        refusal = status.refusals.get(self.player.player_id)
        if self.cancel_wanted:
            return back.cancelled(now_ms)
        if refusal is StakeRefusal.DAILY_WINNINGS_REACHED and self.may_meet_bots:
            return replace(back, may_meet_bots=False)
        return back.dropped(TicketState.REFUSED, now_ms, refusal) if refusal else back


def ranked_room(room_id: str, tickets: Sequence[Ticket], rng: random.Random) -> Room:
    """The room for some tickets of one queue: random seats, with hard bots in those left over."""
    queue, names = tickets[0].queue, NameList()
    seats: list[Player | BotLevel] = [
        replace(each.player, name=numbered(each.player.name, names.add(each.player.name))) for each in tickets
    ]
    seats += [BotLevel.HARD] * (queue.seats - len(seats))
    rng.shuffle(seats)
    return Room(
        room_id,
        RoomKind.RANKED,
        tuple(seats),
        queue.stages,
        Speed(queue.speed),
        queue.stake,
        ticket_ids=tuple(ticket.ticket_id for ticket in tickets),
        traces=tuple(ticket.trace for ticket in tickets if ticket.trace),
    )
