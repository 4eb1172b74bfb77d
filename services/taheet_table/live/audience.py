"""The streams that follow one room: what each is sent, who is present, and table talk."""

import asyncio
from collections.abc import Callable, Iterable, Sequence, Set
from dataclasses import dataclass

from taheet_match import views
from taheet_match.events import Event
from taheet_match.match import Match
from taheet_platform.clock import Clock
from taheet_proto.table.v1 import room_pb2
from taheet_proto.table.v1.table_pb2 import WatchRoomResponse
from taheet_table.live.committer import Committer
from taheet_table.live.link import Link


@dataclass(slots=True, eq=False)
class Watch:
    audience: "Audience"
    link: Link
    call_id: int
    player_id: str
    seat: int | None
    """None for a spectator."""

    def cancel(self) -> None:
        self.audience.remove(self)


#: Encoded WatchRoomResponses, each with the streams that are to get it.
Updates = list[tuple[list[Watch], bytes]]


class Audience:
    __slots__ = ("_clock", "_committer", "_event_number", "_on_change", "_presence_due", "_watches", "seats")

    def __init__(self, committer: Committer, clock: Clock, on_change: Callable[[], None] | None) -> None:
        self._committer = committer
        self._clock = clock
        self._on_change = on_change
        self._event_number = 0
        self._presence_due = False
        self._watches: list[Watch] = []
        #: The seats whose person has a stream open.
        self.seats: set[int] = set()

    def __len__(self) -> int:
        return len(self._watches)

    @property
    def spectators(self) -> int:
        return sum(watch.seat is None for watch in self._watches)

    @property
    def player_ids(self) -> set[str]:
        return {watch.player_id for watch in self._watches}

    def add(
        self,
        link: Link,
        call_id: int,
        player_id: str,
        seat: int | None,
        match: Match,
        after_event: int | None,
    ) -> None:
        """Bring a new stream up to date, and from then on tell it everything."""
        message, watch = self._catch_up(match, seat, after_event), Watch(self, link, call_id, player_id, seat)
        self._watches.append(watch)
        link.track(call_id, watch)
        arrived = seat is not None and seat not in self.seats
        if seat is not None and arrived:
            self.seats.add(seat)
            self._presence_changed()
        if not arrived or match.result is not None:
            message += self._presence()  # Two encoded messages, joined, are one with the fields of both.
        self.tell([([watch], message)], match.event_number)

    def remove(self, watch: Watch) -> None:
        self._watches.remove(watch)
        if watch.seat is not None and all(other.seat != watch.seat for other in self._watches):
            self.seats.remove(watch.seat)
            self._presence_changed()

    def updates(self, match: Match, events: Sequence[Event], now: int) -> Updates:
        """What `tell` is to send of the match's latest events. Nothing is changed yet."""
        if not self._watches or not events:
            return []
        if (move := views.move_updates(match, events, now)) is not None:
            public, seat, private = move
            return [
                ([watch for watch in self._watches if watch.seat != seat], public),
                ([watch for watch in self._watches if watch.seat == seat], private),
            ]
        public, insiders = views.public_update(match, events, now), views.insiders(events)
        others: list[Watch] = []
        updates = [(others, public)]
        for watch in self._watches:
            if watch.seat is not None and watch.seat in insiders:
                updates.append(([watch], views.private_update(public, events, watch.seat)))
            else:
                others.append(watch)
        return updates

    def tell(self, updates: Updates, event_number: int) -> None:
        self._event_number = event_number
        for watches, message in updates:
            self._deliver(watches, message)

    def start_over(self, match: Match) -> None:
        """Send everyone a snapshot."""
        snapshots = [([watch], self._catch_up(match, watch.seat, None)) for watch in self._watches]
        self.tell(snapshots, match.event_number)

    def say(self, match: Match, seat: int, phrase: room_pb2.Phrase.ValueType, to: Set[str]) -> None:
        """To those players, but for any who have muted this seat here."""
        hearers = (
            each
            for each in self._watches
            if each.player_id in to and (each.seat is None or not match.seats[each.seat].muted >> seat & 1)
        )
        talk = [room_pb2.Talk(seat=seat, phrase=phrase)]
        message = WatchRoomResponse(talk=talk, server_time_ms=self._clock.now_ms())
        self._deliver(hearers, message.SerializeToString())

    def dismiss(self, *, moved: bool) -> None:
        """End every stream: because the match is over, or because the room is going to another worker."""
        for watch in self._watches:
            watch.link.forget(watch.call_id)
            if moved:
                self._committer.batch.redirect(watch.link, watch.call_id)
            else:
                self._committer.batch.reply(watch.link, watch.call_id)
        self._watches.clear()
        self.seats.clear()
        # With no cycle left, the room is freed at once. The collector seldom looks at objects this old.
        self._on_change = None

    def _catch_up(self, match: Match, seat: int | None, after_event: int | None) -> bytes:
        missed, now = None if after_event is None else match.events_after(after_event), self._clock.now_ms()
        if missed is None:
            return WatchRoomResponse(
                snapshot=views.snapshot(match, seat), server_time_ms=now
            ).SerializeToString()
        public = views.public_update(match, missed, now)
        return public if seat is None else views.private_update(public, missed, seat)

    def _deliver(self, watches: Iterable[Watch], message: bytes) -> None:
        by_link: dict[Link, list[int]] = {}
        for watch in watches:
            by_link.setdefault(watch.link, []).append(watch.call_id)
        for link, call_ids in by_link.items():
            self._committer.batch.deliver(link, call_ids, message, self._event_number)

    def _presence(self) -> bytes:
        presence = room_pb2.Presence(connected=sorted(self.seats))
        return WatchRoomResponse(presence=presence, server_time_ms=self._clock.now_ms()).SerializeToString()

    def _presence_changed(self) -> None:
        # Deferred, so that a whole table that reattaches in one batch does not see its seats flicker.
        if not self._presence_due:
            self._presence_due = True
            asyncio.get_running_loop().call_soon(self._tell_presence)

    def _tell_presence(self) -> None:
        self._presence_due = False
        self._deliver(self._watches, self._presence())
        if self._on_change is not None:
            self._on_change()
