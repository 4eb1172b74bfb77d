"""A player's call on its way to a room, and the one place where it meets that room."""

import asyncio
import logging
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from google.protobuf.message import Message

from taheet_match.refusals import Refused
from taheet_match.terms import Terms
from taheet_platform import tracing
from taheet_platform.buckets import Buckets
from taheet_platform.refusals import Common, Refusal
from taheet_table import metrics
from taheet_table.live.context import Context
from taheet_table.live.link import Link
from taheet_table.live.room import LiveRoom
from taheet_table.refusals import TableReason

log = logging.getLogger(__name__)

#: How long a player is turned away after several of their calls met a bug, each at the price of a rebuild.
COOL_OFF_SECONDS = 5

#: Takes the room, the call and its request. Returns the response, or None if it answers by itself.
Handler = Callable[[LiveRoom, "Call", Any], Message | None]


@dataclass(slots=True, eq=False)
class Call:
    link: Link
    call_id: int
    player_id: str
    name: str
    request: Any
    handler: Handler
    is_watch: bool
    traceparent: str
    #: The caller's, once the call has reached its room; SPECTATOR for a watcher who has none.
    seat: int = -1
    cancelled: bool = False

    SPECTATOR = -1

    def cancel(self) -> None:
        self.cancelled = True

    def is_admitted(self, terms: Terms) -> bool:
        seat = terms.seat_of(self.player_id)
        self.seat = self.SPECTATOR if seat is None else seat
        return seat is not None or (self.is_watch and terms.spectators_allowed)


def still_wanted(waiting: Iterable[Call]) -> list[Call]:
    """Ends the wait of these calls, and gives those whose callers are still there."""
    wanted = [call for call in waiting if not call.cancelled and not call.link.closed]
    for call in wanted:
        call.link.forget(call.call_id)
    return wanted


class Dispatcher:
    def __init__(self, context: Context) -> None:
        self._committer = context.committer
        self._faults = Buckets(per_second=1 / COOL_OFF_SECONDS, burst=3, clock=context.clock)
        self._cooling_off: set[str] = set()

    def serve(self, room: LiveRoom, call: Call) -> None:
        terms = room.match.terms
        if call.traceparent:
            span = tracing.OpenSpan(f"table {call.name}", call.traceparent, room_id=terms.room_id)
            self._committer.batch.spans.append(span)
            call.traceparent = span.traceparent
        try:
            if not call.is_admitted(terms):
                raise Refusal(TableReason.NOT_SEATED)
            if self._cooling_off and call.player_id in self._cooling_off:
                raise Refusal(Common.RATE_LIMITED, retry_after_ms=COOL_OFF_SECONDS * 1000)
            if (response := call.handler(room, call, call.request)) is not None:
                self._committer.batch.reply(call.link, call.call_id, response.SerializeToString())
        except Refused as refused:
            self.refuse([call], Refusal(TableReason[refused.reason.name]))
        except Refusal as refusal:
            self.refuse([call], refusal)
        except Exception:
            log.exception("a call failed", extra={"room_id": terms.room_id, "method": call.name})
            self.refuse([call], Refusal(Common.INTERNAL))
            call.link.cancel(call.call_id)
            self._count_fault(call.player_id)

    def refuse(self, calls: Iterable[Call], refusal: Refusal) -> None:
        for call in calls:
            self._committer.batch.refuse(call.link, call.call_id, refusal)

    def redirect(self, calls: Iterable[Call]) -> None:
        for call in calls:
            self._committer.batch.redirect(call.link, call.call_id)

    def _count_fault(self, player_id: str) -> None:
        metrics.ROOM_FAULTS.inc()
        try:
            self._faults.take(player_id)
        except Refusal:
            self._cooling_off.add(player_id)
            asyncio.get_running_loop().call_later(COOL_OFF_SECONDS, self._cooling_off.discard, player_id)
