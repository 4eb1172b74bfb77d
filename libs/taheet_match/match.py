"""A match as a state machine: a command and the time go in, numbered events come out.

The same terms and the same commands at the same times give the same match, which is how another worker
rebuilds it. Every check comes before the first change, so a refusal leaves the match as it was.
"""

from collections import deque
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import assert_never

import taheet_rules as rules
from taheet_match import commands as do
from taheet_match import events as saw
from taheet_match.commands import Command, Mover
from taheet_match.events import Event
from taheet_match.kinds import RoomKind
from taheet_match.refusals import Reason, Refused
from taheet_match.scoring import CloseReason, Outcome, Result, StageResult, is_decided, score
from taheet_match.terms import Terms

#: A client that is further behind than this gets a snapshot.
RECENT_EVENTS = 256
TIMEOUTS_BEFORE_STAND_IN = 2
DECLINES_PER_STAGE = 2


class Phase(Enum):
    GATHERING = auto()
    PLAYING = auto()
    BETWEEN_STAGES = auto()
    OVER = auto()


@dataclass(slots=True)
class SeatState:
    timeouts: int = 0
    """Turns counted as missed since the person last played a card."""
    excused: bool = field(default=False, compare=False)
    """The person has acted since, so two more misses are needed for the stand-in and the next is not counted.

    That card is journaled as a bot's, which no release counts. So every release rebuilds the same match, and
    none depends on this flag, which is lost with the worker if the act itself changed nothing.
    """
    stand_in: bool = False
    left: bool = False
    declines_requests: bool = False
    muted: int = 0
    requests_declined: int = 0


@dataclass(slots=True, repr=False)
class Match:
    terms: Terms
    seats: list[SeatState]
    since_ms: int
    """When the present wait began: for the players, the turn or the next deal. Pauses push it forward."""
    changed_at_ms: int
    phase: Phase = Phase.GATHERING
    stage: rules.Stage | None = None
    stage_number: int = 0
    stage_results: list[StageResult] = field(default_factory=list)
    turn: int = 0
    request: saw.CardsRequested | None = None
    requests_by_key: dict[str, int] = field(default_factory=dict)
    last_trick: saw.TrickEnded | None = None
    result: Result | None = None
    event_number: int = 0
    recent: deque[Event] = field(default_factory=lambda: deque(maxlen=RECENT_EVENTS))

    @staticmethod
    def open(terms: Terms) -> "Match":
        return Match(terms, [SeatState() for _ in terms.seats], terms.opened_at_ms, terms.opened_at_ms)

    @property
    def turn_deadline_at_ms(self) -> int:
        clock = self.terms.timings.turn_ms
        return self.since_ms + clock if clock and self.phase is Phase.PLAYING else 0

    @property
    def closes_at_ms(self) -> int:
        """When a room with no clock closes for want of its person's card; 0 unless it waits for one."""
        timings, stage = self.terms.timings, self.stage
        if timings.turn_ms or self.phase is not Phase.PLAYING or stage is None or stage.turn is None:
            return 0
        return 0 if self.terms.seats[stage.turn].bot else self.since_ms + timings.idle_ms

    def returns_on_arrival(self, seat: int) -> bool:
        """Whether opening the room afresh takes this seat back from the stand-in.

        A device can do that with nobody at it, so it works once until the person plays a card.
        """
        state = self.seats[seat]
        return state.stand_in and not state.left and state.timeouts <= TIMEOUTS_BEFORE_STAND_IN

    def apply(self, command: Command, now: int) -> list[Event] | None:
        """The events that follow, or None if the command was a repeat and changed nothing. Raises Refused."""
        match command:
            case do.PlayCard():
                events = self._play(command, now)
            case do.Ask():
                events = self._ask(command, now)
            case do.AnswerRequest():
                events = self._answer(command, now)
            case _ if self.phase is Phase.OVER:
                if not isinstance(command, do.Leave | do.Close):
                    raise Refused(Reason.MATCH_OVER)
                events = None
            case do.Deal():
                events = self._deal(now)
            case do.Prefer(seat, decline, muted):
                events = self._change_seat(seat, declines_requests=decline, muted=muted)
            case do.Leave(seat) if self.terms.kind is not RoomKind.PRACTICE:
                events = self._change_seat(seat, stand_in=True, left=True)
            case do.Return(seat):
                self.seats[seat].excused = self.seats[seat].timeouts > 0
                events = self._change_seat(seat, stand_in=False, left=False)
            case do.Credit(lost_ms):
                events = self._credit(lost_ms)
            case do.Leave():
                events = self._close(CloseReason.LEFT, now)
            case do.Close():
                idle = now >= self.since_ms + self.terms.timings.idle_ms
                events = self._close(CloseReason.IDLE if idle else CloseReason.REPLACED, now)
            case _:
                assert_never(command)
        if events is not None:
            self.changed_at_ms = now
            self.event_number += len(events)
            self.recent.extend(events)
        return events

    def void(self, now: int, *, by_staff: bool = False) -> None:
        """End with no result and no history: a viewer can only be given a snapshot."""
        self._end(Result(Outcome.VOIDED, now, voided_by_staff=by_staff))
        self.stage = None
        self.recent.clear()

    def events_after(self, number: int) -> list[Event] | None:
        """None if they are not all held."""
        missed = self.event_number - number
        if not self.recent or not 0 <= missed <= len(self.recent):
            return None
        return list(self.recent)[len(self.recent) - missed :]

    def number_of_play(self, play: do.PlayCard) -> int:
        """The number of the recent event in which this card was played for this turn, or 0."""
        for back, event in enumerate(reversed(self.recent)):
            if isinstance(event, saw.CardPlayed) and event.turn == play.turn:
                return self.event_number - back if (event.seat, event.card) == (play.seat, play.card) else 0
        return 0

    def playing(self) -> rules.Stage:
        """The stage being played, or the refusal that says why there is none."""
        if self.stage is None or self.phase is not Phase.PLAYING:
            raise Refused(Reason.MATCH_OVER if self.phase is Phase.OVER else rules.Refusal.STAGE_OVER)
        return self.stage

    def _deal(self, now: int) -> list[Event]:
        assert self.phase is not Phase.PLAYING
        hands = rules.deal(self.terms.seeds[self.stage_number], len(self.seats))
        self.stage = rules.Stage.start(hands, lounge=self.terms.kind is RoomKind.LOUNGE)
        self.phase, self.last_trick = Phase.PLAYING, None
        self.stage_number += 1
        for seat in self.seats:
            seat.requests_declined = 0
        self.turn, self.since_ms = self.turn + 1, now
        return [saw.StageStarted(self.stage_number, hands), self._turn_started(self.stage)]

    def _play(self, play: do.PlayCard, now: int) -> list[Event] | None:
        if (play.turn != self.turn or self.phase is not Phase.PLAYING) and self.number_of_play(play):
            return None
        stage = self.playing()
        if play.turn != self.turn:
            raise Refused(Reason.TURN_PASSED if play.turn < self.turn else rules.Refusal.NOT_YOUR_TURN)
        after, happened = _step(stage, rules.Play(play.seat, play.card))
        seat, mover = self.seats[play.seat], play.mover
        if mover is Mover.BOT and not seat.stand_in and self.terms.seats[play.seat].bot is None:
            mover = Mover.CLOCK  # A miss that was excused.
        seat.excused = False
        events: list[Event] = [saw.CardPlayed(play.turn, play.seat, play.card, mover)]
        if play.mover is Mover.PLAYER:
            seat.timeouts = 0
            if seat.stand_in:
                events += self._change_seat(play.seat, stand_in=False, left=False) or ()
        elif play.mover is Mover.CLOCK:
            seat.timeouts += 1
            if seat.timeouts >= TIMEOUTS_BEFORE_STAND_IN:
                events += self._change_seat(play.seat, stand_in=True) or ()
        trick = () if after.table else (*stage.table, rules.TableCard(play.seat, play.card, play.seat))
        return self._advance(after, happened, trick, events, now, new_turn=True)

    def _ask(self, ask: do.Ask, now: int) -> list[Event] | None:
        if ask.key in self.requests_by_key:
            return None
        after, _ = _step(self.playing(), rules.Request(ask.seat, ask.giver))
        if self.seats[ask.seat].requests_declined >= DECLINES_PER_STAGE:
            raise Refused(Reason.DECLINED_TWICE)
        self.stage = after
        number = self.requests_by_key[ask.key] = len(self.requests_by_key) + 1
        self.request = saw.CardsRequested(number, ask.seat, ask.giver, now + self.terms.timings.request_ms)
        return [self.request]

    def _answer(self, answer: do.AnswerRequest, now: int) -> list[Event] | None:
        request = self.request
        if request is None or request.request != answer.request:
            given = (answer.request, answer.seat, answer.accept)
            answers = (event for event in self.recent if isinstance(event, saw.RequestAnswered))
            if any((event.request, event.giver, event.accepted) == given for event in answers):
                return None
            self.playing()
            raise Refused(rules.Refusal.NO_REQUEST)
        stage = self.playing()
        after, happened = _step(stage, rules.Answer(answer.seat, answer.accept))
        asker, giver = request.asker, request.giver
        cards = stage.hands[giver] if answer.accept else rules.NO_CARDS
        self.request = None
        self.seats[asker].requests_declined += not answer.accept
        # The turn's clock stood still while the request was open.
        self.since_ms += max(0, now - (request.deadline_at_ms - self.terms.timings.request_ms))
        trick = tuple(replace(card, owner=asker) if card.owner == giver else card for card in stage.table)
        events: list[Event] = [
            saw.RequestAnswered(request.request, asker, giver, answer.accept, answer.mover, cards)
        ]
        return self._advance(after, happened, trick, events, now, new_turn=after.turn != stage.turn)

    def _advance(
        self,
        stage: rules.Stage,
        happened: tuple[rules.Event, ...],
        trick: tuple[rules.TableCard, ...],
        events: list[Event],
        now: int,
        *,
        new_turn: bool,
    ) -> list[Event]:
        """Take up the position after an action, and add what came of it to `events`."""
        self.stage = stage
        for event in happened[1:]:
            if isinstance(event, rules.Taheet | rules.Burn):
                seat = event.taker if isinstance(event, rules.Taheet) else event.winner
                self.last_trick = saw.TrickEnded(isinstance(event, rules.Taheet), seat, trick)
                events.append(self.last_trick)
            elif isinstance(event, rules.WentOut):
                events.append(saw.WentOut(event.seat, stage.out.index(event.seat) + 1))
        if not is_decided(stage):
            if new_turn:
                self.turn, self.since_ms = self.turn + 1, now
            events.append(self._turn_started(stage))
            return events
        self.stage_results.append(score(stage, self.terms.stake))
        self.phase, self.since_ms = Phase.BETWEEN_STAGES, now
        events.append(saw.StageEnded(self.stage_number, self.stage_results[-1]))
        if self.stage_number == len(self.terms.seeds):
            events.append(self._end(Result(Outcome.FINISHED, now, tuple(self.stage_results))))
        return events

    def _turn_started(self, stage: rules.Stage) -> saw.TurnStarted:
        assert stage.turn is not None
        return saw.TurnStarted(
            self.turn, stage.turn, self.turn_deadline_at_ms, stage.legal, self.closes_at_ms
        )

    def _change_seat(self, number: int, **changes: int) -> list[Event] | None:
        before = self.seats[number]
        seat = self.seats[number] = replace(before, **changes)  # type: ignore[arg-type]
        if seat == before:
            return None
        if (seat.stand_in, seat.declines_requests) == (before.stand_in, before.declines_requests):
            return []
        return [saw.SeatChanged(number, seat.stand_in, seat.declines_requests)]

    def _credit(self, lost_ms: int) -> list[Event]:
        self.since_ms += lost_ms
        if self.request:
            self.request = replace(self.request, deadline_at_ms=self.request.deadline_at_ms + lost_ms)
        if not self.turn_deadline_at_ms:
            return []
        return [
            saw.ClocksCredited(self.turn_deadline_at_ms, self.request.deadline_at_ms if self.request else 0)
        ]

    def _close(self, reason: CloseReason, now: int) -> list[Event]:
        return [self._end(Result(Outcome.CLOSED, now, close_reason=reason))]

    def _end(self, result: Result) -> saw.MatchEnded:
        self.phase, self.result, self.request = Phase.OVER, result, None
        return saw.MatchEnded(result)


def _step(stage: rules.Stage, action: rules.Action) -> tuple[rules.Stage, tuple[rules.Event, ...]]:
    step = stage.apply(action)
    if isinstance(step, rules.Refusal):
        raise Refused(step)
    return step
