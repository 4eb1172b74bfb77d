"""A match at work: its journal, its audience and its timer. People, bots and clocks all act through `apply`.

A command either reaches the batch whole, or leaves no mark: if a bug interrupts it, the match is rebuilt
from its journal.
"""

import asyncio
import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from taheet_match import agenda, journal
from taheet_match.commands import Command, Credit, Mover, PlayCard, Return
from taheet_match.events import CardPlayed, TurnStarted
from taheet_match.match import Match, Phase
from taheet_match.messages import result_message
from taheet_match.refusals import Refused
from taheet_match.terms import Terms
from taheet_platform import tracing
from taheet_proto.api.v1.notice_pb2 import TOPIC_TURN
from taheet_table import metrics
from taheet_table.live.audience import Audience
from taheet_table.live.context import Context
from taheet_table.storage.commits import Ending

log = logging.getLogger(__name__)

#: After a fault in the room's own move, the first and the longest wait before it tries again.
RETRY_MS = (250, 30_000)


class _Stuck(NamedTuple):
    turn: int
    since_ms: int
    retry_at_ms: int


class LiveRoom:
    __slots__ = (
        "_lines",
        "_on_end",
        "_running",
        "_searching",
        "_skipped_stage",
        "_stuck",
        "_timer",
        "_timer_at",
        "audience",
        "context",
        "match",
    )

    def __init__(
        self, context: Context, match: Match, lines: list[str], on_end: Callable[[Ending], None] | None
    ) -> None:
        """A match that is already over needs neither its lines nor `on_end`."""
        self.context = context
        self.match = match
        self._lines = lines
        self._on_end = on_end
        self._running = match.result is None
        self.audience = Audience(context.committer, context.clock, self.arm if self._running else None)
        self._searching = False
        self._skipped_stage = 0
        self._stuck: _Stuck | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._timer_at = 0

    def apply(self, command: Command, traceparent: str = "") -> bool:
        """False if the command was a repeat. Raises Refused."""
        match, now = self.match, self.context.clock.now_ms()
        try:
            events = match.apply(command, now)
            if events is None:
                return False
            line = journal.line_of(command, now - match.terms.opened_at_ms)
            updates = self.audience.updates(match, events, now)
            ending = None if match.result is None else self._ending([*self._lines, line], traceparent)
        except Refused:
            raise
        except Exception:
            self._rebuild()
            raise
        batch = self.context.committer.batch
        batch.entries.append((match.terms.room_id, len(self._lines), line))
        self._lines.append(line)
        if events and isinstance(played := events[0], CardPlayed):
            batch.moves[played.mover] += 1
        self.audience.tell(updates, match.event_number)
        if ending is not None:
            self._end(ending)
            return True
        if events and isinstance(turn := events[-1], TurnStarted) and turn.seat not in self.audience.seats:
            self._call_to_table(turn.seat)
        self.arm()
        return True

    def attend(self, seat: int) -> None:
        """The person in this seat has acted."""
        self.apply(Return(seat))
        idle_ms = self.context.clock.now_ms() - self.match.since_ms
        if self.match.closes_at_ms and idle_ms > 0:
            self.apply(Credit(idle_ms))
            self.audience.start_over(self.match)

    def skip_rest_of_stage(self) -> None:
        self._skipped_stage = self.match.stage_number
        self.arm()

    def void(self, *, by_staff: bool) -> None:
        """Unless the match has ended. Its stakes are refunded, and no other room is touched."""
        if self._running:
            self.match = Match.open(self.match.terms)
            self.match.void(self.context.clock.now_ms(), by_staff=by_staff)
            self.audience.start_over(self.match)
            self._end(self._ending(self._lines, ""))

    def rename(self, terms: Terms) -> None:
        """Take the names and the title from these terms."""
        if self._running and terms != self.match.terms:
            self.match.terms = replace(self.match.terms, seats=terms.seats, name=terms.name)
            self.audience.start_over(self.match)

    def stop(self, *, moved: bool) -> None:
        """Make no more moves, and end the streams."""
        self._running = False
        if self._timer is not None:
            self._timer.cancel()
            self._timer = None
        self.audience.dismiss(moved=moved)

    def arm(self) -> None:
        """Make sure that the room wakes no later than its next move is due.

        A move nearly always pushes that back, so the timer is left alone and looks again when it fires.
        """
        if not self._running or self._searching:
            return
        if self._hurried():
            due: int | None = self.context.next_hurried_move_ms()
        else:
            due = agenda.due_at_ms(self.match, all_here=self._all_here())
        if due is None:
            return
        if self._stuck is not None:
            due = max(due, self._stuck.retry_at_ms)
        if self._timer is not None:
            if self._timer_at <= due:
                return
            self._timer.cancel()
        self._timer_at = due
        wait_ms = max(0, due - self.context.clock.now_ms())
        self._timer = asyncio.get_running_loop().call_later(wait_ms / 1000, self._wake)

    def _hurried(self) -> bool:
        """A match that nobody plays or watches is played out at once, which frees its people for another."""
        match = self.match
        if match.stage_number == self._skipped_stage and match.phase is Phase.PLAYING:
            return True
        return not self.audience and agenda.is_deserted(match)

    def _all_here(self) -> bool:
        match = self.match
        return match.phase is Phase.GATHERING and len(self.audience.seats) == len(match.terms.people)

    def _call_to_table(self, seat: int) -> None:
        terms = self.match.terms
        if terms.seats[seat].bot is None and not self.match.seats[seat].stand_in:
            send, player_id = self.context.notices.send, terms.seats[seat].player_id
            self.context.committer.batch.afterwards.append(
                partial(send, [player_id], TOPIC_TURN, terms.room_id)
            )

    def _wake(self) -> None:
        self._timer = None
        if self._searching:
            return
        match, context = self.match, self.context
        try:
            all_here = self._all_here()
            due = agenda.due_at_ms(match, all_here=all_here)
            if due is None or (due > context.clock.now_ms() and not self._hurried()):
                self.arm()
            elif self._stuck is not None and self._stuck.turn == match.turn:
                self.apply(agenda.next_command(match, context.random, all_here=all_here, any_card=True))
                self._stuck = None
            elif agenda.wants_search(match):
                self._searching = True
                context.spawn(self._search())
            else:
                self.apply(agenda.next_command(match, context.random, all_here=all_here))
        except Exception as error:
            self._try_again_later(error)

    async def _search(self) -> None:
        stage, context = self.match.stage, self.context
        try:
            if stage is not None and stage.turn is not None and agenda.wants_search(self.match):
                card = await context.thinker.choose(stage.view(stage.turn), context.random.getrandbits(63))
                # A card request, or the end of the room, may have come while the bot thought.
                if self._running and self.match.stage is stage:
                    self.apply(PlayCard(stage.turn, self.match.turn, card, Mover.BOT))
        except Exception as error:
            self._try_again_later(error)
        self._searching = False
        self.arm()

    def _try_again_later(self, error: Exception) -> None:
        """A mended release may still save the match, but its players and stakes cannot wait for ever."""
        metrics.ROOM_FAULTS.inc()
        log.error("a room's own move failed", extra={"room_id": self.match.terms.room_id}, exc_info=error)
        now, turn = self.context.clock.now_ms(), self.match.turn
        since = self._stuck.since_ms if self._stuck is not None and self._stuck.turn == turn else now
        if now - since >= self.context.settings.stuck_room_seconds * 1000:
            self._give_up(error)
        self._stuck = _Stuck(turn, since, now + min(max(now - since, RETRY_MS[0]), RETRY_MS[1]))
        self.arm()

    def _rebuild(self) -> None:
        if self._running:
            try:
                self.match = journal.rebuild(self.match.terms, self._lines)
            except Exception as error:
                self._give_up(error)

    def _give_up(self, error: Exception) -> None:
        if self._running:
            log.error("room voided", extra={"room_id": self.match.terms.room_id}, exc_info=error)
            self.void(by_staff=False)

    def _ending(self, lines: Sequence[str], traceparent: str) -> Ending:
        result, terms = self.match.result, self.match.terms.named({})
        assert result is not None
        if not traceparent and tracing.sampled():
            span = tracing.OpenSpan("end of match", room_id=terms.room_id)
            self.context.committer.batch.spans.append(span)
            traceparent = span.traceparent
        return Ending(
            room_id=terms.room_id,
            kind=terms.kind,
            outcome=result.outcome,
            finished_at_ms=result.finished_at_ms,
            people=terms.people,
            terms=terms.to_json(),
            result=result_message(terms, result).SerializeToString(),
            journal=journal.pack(lines),
            traceparent=traceparent,
        )

    def _end(self, ending: Ending) -> None:
        assert self._on_end is not None
        self.stop(moved=False)
        self._on_end(ending)
