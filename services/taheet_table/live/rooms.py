"""The rooms that a worker runs under one epoch of its lease: finding a call's room, and loading it.

A room is read from the database only while it is not in memory, and leaves memory only once all of it is
committed, so a rebuilt room is never behind. If that is ever in doubt, all of them are thrown away.
"""

import asyncio
import logging
from collections.abc import Callable, Collection, Set
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice

from taheet_bots import Level
from taheet_match.commands import Close, Command, Credit
from taheet_match.kinds import RoomKind
from taheet_match.partitions import partition_of
from taheet_match.terms import Terms, TooNew
from taheet_platform.database import is_outage
from taheet_platform.ids import is_id
from taheet_platform.logs import brief
from taheet_platform.refusals import Common, Refusal
from taheet_proto.api.v1.notice_pb2 import TOPIC_STATUS
from taheet_table import metrics
from taheet_table.live import recovery
from taheet_table.live.calls import Call, Dispatcher, still_wanted
from taheet_table.live.context import Context
from taheet_table.live.ended_rooms import EndedRooms
from taheet_table.live.link import Link
from taheet_table.live.room import LiveRoom
from taheet_table.refusals import TableReason
from taheet_table.storage.commits import Ending
from taheet_table.storage.rooms import RoomStore, StoredRoom
from taheet_table.storage.schema import RoomState

log = logging.getLogger(__name__)

LOAD_BATCH = 50
#: Calls that may wait for their rooms to load. More are refused as retryable.
MAX_WAITING = 100_000
#: The look for rooms that nobody has come to, and for orders left in rooms' rows.
SWEEP_SECONDS = 3
RETRY_SECONDS = 0.2


@dataclass(eq=False)
class _Ownership:
    """One stay of a partition with this worker."""

    unattended_since_ms: int


class LiveRooms:
    def __init__(self, context: Context, dispatcher: Dispatcher, store: RoomStore, ended: EndedRooms) -> None:
        self._context = context
        self._dispatcher = dispatcher
        self._store = store
        self._ended = ended
        self._partitions: dict[int, _Ownership] = {}
        self._rooms: dict[str, LiveRoom] = {}
        #: Rooms of a later release, each with when this worker will stop waiting for one that reads it.
        self._unreadable: dict[str, int] = {}
        self._links: dict[Link, None] = {}
        self._to_load: dict[str, list[Call]] = {}
        self._waiting = 0
        self._sweep_due = False
        self._work = asyncio.Event()
        self._loaded = asyncio.Event()

    @property
    def partitions(self) -> Set[int]:
        return self._partitions.keys()

    @property
    def room_count(self) -> int:
        return len(self._rooms)

    @property
    def unreadable(self) -> Set[str]:
        return self._unreadable.keys()

    @property
    def watch_count(self) -> int:
        return sum(link.watch_count for link in self._links)

    def count_of(self, kind: RoomKind) -> int:
        return sum(room.match.terms.kind is kind for room in self._rooms.values())

    def connect(self) -> Link:
        link = Link()
        self._links[link] = None
        return link

    def disconnect(self, link: Link) -> None:
        link.close()
        self._links.pop(link, None)

    def refuse(self, link: Link, call_id: int, refusal: Refusal) -> None:
        self._context.committer.batch.refuse(link, call_id, refusal)

    def submit(self, room_id: str, call: Call) -> None:
        if room := self._rooms.get(room_id) or self._ended.kept(room_id):
            self._dispatcher.serve(room, call)
        elif not is_id(room_id):
            self._dispatcher.refuse([call], Refusal(TableReason.ROOM_NOT_FOUND))
        elif partition_of(room_id) not in self._partitions:
            self._dispatcher.redirect([call])
        elif room_id in self._unreadable or self._waiting >= MAX_WAITING:
            self._dispatcher.refuse([call], Refusal(Common.UNAVAILABLE))
        else:
            if call.is_watch:
                call.link.track(call.call_id, call)
            self._to_load.setdefault(room_id, []).append(call)
            self._waiting += 1
            self._work.set()

    def adopt(self, partition: int, unattended_ms: int) -> None:
        self._partitions[partition] = _Ownership(self._context.clock.now_ms() - unattended_ms)
        self._sweep_due = True
        self._loaded.clear()
        self._work.set()

    async def settled(self) -> None:
        """Wait until the rooms of every adopted partition are running."""
        if self._partitions:
            await self._loaded.wait()

    async def give_up(self, partitions: Collection[int]) -> None:
        """Stop their rooms and send their streams away. On return nothing of them is left to commit."""
        for partition in partitions:
            self._partitions.pop(partition, None)
        for room_id in [*self._rooms, *self._unreadable]:
            if partition_of(room_id) not in self._partitions:
                self._unreadable.pop(room_id, None)
                if room := self._rooms.pop(room_id, None):
                    room.stop(moved=True)
        await self._context.committer.flush()

    def close(self) -> None:
        for link in self._links:
            link.close()
        for room in self._rooms.values():
            room.stop(moved=True)
        self._rooms.clear()
        self._partitions.clear()

    async def run(self, on_round: Callable[[], None]) -> None:
        """Load rooms as they are asked for, and those of new partitions at once."""
        loop = asyncio.get_running_loop()
        sweep_at = loop.time()
        while True:
            self._work.clear()
            try:
                if self._sweep_due or loop.time() >= sweep_at:
                    self._sweep_due, sweep_at = False, loop.time() + SWEEP_SECONDS
                    await self._sweep()
                    on_round()
                if self._to_load:
                    await self._load(list(islice(self._to_load, LOAD_BATCH)))
                    continue
            except Exception as error:
                if not is_outage(error):
                    raise
                # These are only reads, so the rooms that are running need not stop for them.
                log.warning("cannot load rooms", extra={"cause": brief(error)})
                self._sweep_due = True
                await asyncio.sleep(RETRY_SECONDS)
            if not self._sweep_due:
                self._loaded.set()
                with suppress(TimeoutError):
                    async with asyncio.timeout_at(sweep_at):
                        await self._work.wait()

    async def _sweep(self) -> None:
        found, now = await self._store.open_rooms(list(self._partitions)), self._context.clock.now_ms()
        for room_id in self._unreadable.keys() - {orders.room_id for orders in found}:
            del self._unreadable[room_id]
        for room_id, replaced, to_void, renamed_terms in found:
            if (room := self._rooms.get(room_id)) is None:
                if to_void or self._unreadable.get(room_id, now) <= now:
                    self._to_load.setdefault(room_id, [])
            elif to_void:
                room.void(by_staff=True)
            elif replaced:
                _apply_if_possible(room, Close())
            elif renamed_terms:
                with suppress(TooNew, ValueError):
                    room.rename(Terms.from_json(renamed_terms))

    async def _load(self, room_ids: list[str]) -> None:
        ownerships = [self._partitions.get(partition_of(room_id)) for room_id in room_ids]
        found = await self._store.load(room_ids)
        for room_id, ownership in zip(room_ids, ownerships, strict=True):
            stored = found.get(room_id)
            if ownership is None or self._partitions.get(partition_of(room_id)) is not ownership:
                self._dispatcher.redirect(self._take_calls(room_id))
            elif stored is None:
                self._dispatcher.refuse(self._take_calls(room_id), Refusal(TableReason.ROOM_NOT_FOUND))
            elif stored.state == RoomState.BARRED:
                self._dispatcher.refuse(self._take_calls(room_id), Refusal(TableReason.MATCH_REMOVED))
            elif stored.state != RoomState.OPEN:
                self._ended.submit(stored, self._take_calls(room_id))
            else:
                await self._resume(stored, ownership)
                for call in self._take_calls(room_id):
                    self.submit(room_id, call)
            # Rebuilding is all computation, and the rooms that are running must not wait for it.
            await asyncio.sleep(0)

    def _take_calls(self, room_id: str) -> list[Call]:
        waiting = self._to_load.pop(room_id)
        self._waiting -= len(waiting)
        return still_wanted(waiting)

    async def _resume(self, stored: StoredRoom, ownership: _Ownership) -> None:
        """Run the room, leave it for a later release, or void it."""
        context, room_id = self._context, stored.room_id
        if stored.to_void:
            await self._void(stored)
            return
        try:
            match = recovery.running_match(stored)
        except Exception as error:
            now = context.clock.now_ms()
            patience_ms = round(context.settings.stuck_room_seconds * 1000)
            if isinstance(error, TooNew) and now < self._unreadable.setdefault(room_id, now + patience_ms):
                log.warning("room left for a newer worker", extra={"room_id": room_id, "cause": str(error)})
                return
            log.error("room voided", extra={"room_id": room_id}, exc_info=error)
            await self._void(stored)
            return
        self._unreadable.pop(room_id, None)
        room = self._rooms[room_id] = LiveRoom(context, match, stored.lines, self._archive)
        if any(seat.bot is Level.HARD for seat in match.terms.seats):
            context.thinker.wake()
        if stored.entries:
            lost_ms = context.clock.now_ms() - max(ownership.unattended_since_ms, match.changed_at_ms)
            _apply_if_possible(room, Credit(max(0, lost_ms)))
        room.arm()

    async def _void(self, stored: StoredRoom) -> None:
        self._unreadable.pop(stored.room_id, None)
        self._archive(recovery.void_ending(stored, self._context.clock.now_ms()))
        await self._context.committer.flush()

    def _archive(self, ending: Ending) -> None:
        batch = self._context.committer.batch
        batch.endings.append(ending)
        batch.afterwards.append(partial(self._forget, ending))

    def _forget(self, ending: Ending) -> None:
        self._rooms.pop(ending.room_id, None)
        if ending.kind.is_real:
            self._context.on_result()
        else:
            self._context.notices.send(ending.people, TOPIC_STATUS)
        fields = {"room_id": ending.room_id, "kind": ending.kind, "outcome": ending.outcome}
        if ending.traceparent:
            fields["trace_id"] = ending.traceparent[3:35]
        log.info("match ended", extra=fields)


def _apply_if_possible(room: LiveRoom, command: Command) -> None:
    """A bug in one room must not stop the loop that loads all of them."""
    try:
        room.apply(command)
    except Exception:
        metrics.ROOM_FAULTS.inc()
        log.exception("a room's own move failed", extra={"room_id": room.match.terms.room_id})
