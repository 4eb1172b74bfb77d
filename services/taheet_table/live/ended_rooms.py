"""Calls to rooms that have ended: a late watcher, or a repeat of the last move.

To answer, the match must be played again from the archive. That is done only for a caller who may be in the
room and is within their limit, for one room at a time and in slices, and the outcome is kept for a while.
"""

import asyncio
from contextlib import suppress

from taheet_match.match import Match
from taheet_match.terms import Terms, TooNew
from taheet_platform.buckets import Buckets
from taheet_platform.database import is_outage
from taheet_platform.refusals import Common, Refusal
from taheet_table import metrics
from taheet_table.live.calls import Call, Dispatcher, still_wanted
from taheet_table.live.context import Context
from taheet_table.live.room import LiveRoom
from taheet_table.names import Names
from taheet_table.refusals import TableReason
from taheet_table.replaying import replay
from taheet_table.storage.archive import Archive, read_result
from taheet_table.storage.rooms import StoredRoom

KEEP_SECONDS = 10
MAX_KEPT = 100
#: Calls that may wait for their rooms to be rebuilt. More are refused as retryable.
MAX_WAITING = 2000


class EndedRooms:
    def __init__(self, context: Context, dispatcher: Dispatcher, archive: Archive, names: Names) -> None:
        self._context = context
        self._dispatcher = dispatcher
        self._archive = archive
        self._names = names
        self._rebuilds = Buckets(per_second=0.2, burst=5, clock=context.clock)
        self._kept: dict[str, LiveRoom] = {}
        self._queue: dict[str, tuple[Terms, list[Call]]] = {}
        self._waiting = 0
        self._wanted = asyncio.Event()

    def kept(self, room_id: str) -> LiveRoom | None:
        return self._kept.get(room_id)

    def submit(self, stored: StoredRoom, calls: list[Call]) -> None:
        try:
            terms = Terms.from_json(stored.terms)
        except (TooNew, ValueError) as error:
            self._dispatcher.refuse(calls, _refusal_for(error))
            return
        for call in calls:
            try:
                self._queue_up(terms, call)
            except Refusal as refusal:
                self._dispatcher.refuse([call], refusal)

    def _queue_up(self, terms: Terms, call: Call) -> None:
        if not call.is_admitted(terms):
            raise Refusal(TableReason.NOT_SEATED)
        if room := self._kept.get(terms.room_id):
            self._dispatcher.serve(room, call)
            return
        if self._waiting >= MAX_WAITING:
            raise Refusal(Common.UNAVAILABLE)
        if terms.room_id not in self._queue and self._context.settings.rate_limits == "on":
            self._rebuilds.take(call.player_id)
        if call.is_watch:
            call.link.track(call.call_id, call)
        self._queue.setdefault(terms.room_id, (terms, []))[1].append(call)
        self._waiting += 1
        self._wanted.set()

    async def run(self) -> None:
        while True:
            await self._wanted.wait()
            room_id, (terms, calls) = next(iter(self._queue.items()))
            try:
                room = LiveRoom(self._context, await self._rebuild(terms), [], None)
            except Exception as error:
                self._dispatcher.refuse(still_wanted(calls), _refusal_for(error))
            else:
                if len(self._kept) < MAX_KEPT:
                    self._kept[room_id] = room
                    asyncio.get_running_loop().call_later(KEEP_SECONDS, self._kept.pop, room_id)
                for call in still_wanted(calls):
                    self._dispatcher.serve(room, call)
            self._waiting -= len(calls)
            del self._queue[room_id]
            if not self._queue:
                self._wanted.clear()

    async def _rebuild(self, terms: Terms) -> Match:
        archived, match = await self._archive.find(terms.room_id), Match.open(terms)
        metrics.ENDED_ROOMS_REBUILT.inc()
        if archived.voided:
            result = read_result(archived.result)
            match.void(result.finished_at_ms, by_staff=result.voided_by_staff)
        else:
            async for _ in replay(match, archived.journal):
                pass
        with suppress(Refusal):
            match.terms = terms.named(await self._names.of(terms.people))
        return match


def _refusal_for(error: Exception) -> Refusal:
    if isinstance(error, TooNew) or is_outage(error):
        return Refusal(Common.UNAVAILABLE)
    return Refusal(TableReason.MATCH_VOIDED)
