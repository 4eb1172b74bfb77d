"""Which fault comes where.

Each place where one can strike has a name, such as `call HoldStakes` or `commit journal`, and every name is
due equally often. So a step that is taken once a minute is struck as much as a poll that never stops.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from enum import StrEnum

from taheet_simulator.core.process import Process
from taheet_simulator.core.trace import Mark
from taheet_simulator.core.world import World


class Fault(StrEnum):
    CRASH = "crash"
    POWER_LOSS = "power_loss"
    RESTART = "restart"
    PAUSE = "pause"
    PAUSE_PAST_LEASE = "pause_past_lease"
    SUSPEND = "suspend"
    CONNECTIONS_REFUSED = "connections_refused"
    WIRE_CUT = "wire_cut"
    CALL_LOST = "call_lost"
    CALL_LATE = "call_late"
    CALL_DOUBLED = "call_doubled"
    CALL_REORDERED = "call_reordered"
    ANSWER_LOST = "answer_lost"
    STREAM_BROKEN = "stream_broken"
    EVENT_LOST = "event_lost"
    EVENT_LATE = "event_late"
    EVENT_DOUBLED = "event_doubled"
    EVENT_REORDERED = "event_reordered"
    STATEMENT_LOST = "statement_lost"
    STATEMENT_LATE = "statement_late"
    COMMIT_UNANSWERED = "commit_unanswered"
    DATABASE_RESTART = "database_restart"
    CLOCK_STEP = "clock_step"
    RESTORE = "restore"


#: These strike the process that is at a place, a few awaits later.
OF_PROCESSES = (
    Fault.CRASH,
    Fault.POWER_LOSS,
    Fault.RESTART,
    Fault.PAUSE,
    Fault.PAUSE_PAST_LEASE,
    Fault.SUSPEND,
    Fault.CONNECTIONS_REFUSED,
)
#: These often strike the retry too.
_PERSISTENT = (Fault.CALL_LOST, Fault.ANSWER_LOST)
#: A rare step is due whenever it comes, and must still get through sometimes.
_CHANCE_WHEN_DUE = 0.5
_CHANCE_AGAIN = 0.5


class Faults:
    def __init__(
        self,
        world: World,
        wanted: int = 0,
        weights: Mapping[Fault, float] | None = None,
        *,
        place_seconds: float = 1,
        process_seconds: float = 1,
        only_at: tuple[str, ...] = (),
    ) -> None:
        """Each place is due every `place_seconds`, and some process at most every `process_seconds`.

        With `only_at`, the places whose names begin so are always due, and the others never.
        """
        self.struck: Counter[Fault] = Counter()
        self.left = wanted
        self.weights = weights or {}
        #: Until the system has started, none is dealt.
        self.begun = False
        self.strike_process: Callable[[Fault, Process], None] = lambda fault, process: None
        self._world = world
        self._place_seconds = place_seconds
        self._process_seconds = process_seconds
        self._only_at = only_at
        # Events are few: one for each match and follower.
        self._always_due = only_at or ("event",)
        self._due: dict[str, float] = {}
        self._again: dict[str, Fault] = {}
        self._process_due = 0.0

    def draw(self, place: str, kinds: Sequence[Fault], process: Process | None = None) -> Fault | None:
        """One of `kinds` for the caller to `strike` with, or nothing. `process` may be struck instead."""
        if not (self.left and self.begun) or (self._only_at and not place.startswith(self._only_at)):
            return None
        world, random = self._world, self._world.random
        if (fault := self._again.pop(place, None)) is None:
            if place not in self._due:
                self._due[place] = random.expovariate(1 / self._place_seconds)
            due = world.now >= self._due[place] or place.startswith(self._always_due)
            if not due or random.random() > _CHANCE_WHEN_DUE:
                return None
            self._due[place] = world.now + random.expovariate(1 / self._place_seconds)
            if process and process.mortal and world.now >= self._process_due:
                kinds = (*kinds, *OF_PROCESSES)
            if not any(weights := [self.weights.get(kind, 0) for kind in kinds]):
                return None
            (fault,) = random.choices(kinds, weights)
        if process and fault in OF_PROCESSES:
            self._process_due = world.now + random.expovariate(1 / self._process_seconds)
            self.strike_process(fault, process)
            return None
        if fault in _PERSISTENT and random.random() < _CHANCE_AGAIN:
            self._again[place] = fault
        return fault

    def strike(self, fault: Fault, who: str, what: str) -> bool:
        """Count a fault, at the moment when it has its effect. False if the run has had all of its own."""
        if not self.left:
            return False
        self.left -= 1
        self.struck[fault] += 1
        self._world.note(Mark.FAULT, who, f"{fault}: {what}")
        return True

    def delay(self, fault: Fault, who: str, what: str, most: float = 12) -> float:
        """Strike with a delay, and return its length."""
        seconds = self._world.some_seconds(0.05, most)
        return seconds if self.strike(fault, who, f"{what}, by {seconds:.2f} s") else 0

    def cut(self, one: str, other: str, what: str) -> None:
        """Cut the wire that a message is about to cross, and half the time the way back too."""
        seconds, both = self._world.some_seconds(0.5, 10), self._world.random.random() < 0.5
        way = "to and from" if both else "to"
        if self.strike(Fault.WIRE_CUT, one, f"{way} {other} for {seconds:.2f} s, at {what}"):
            self._world.cut(one, other, seconds)
            if both:
                self._world.cut(other, one, seconds)


class Overtaking:
    """Holds a message back until the next on its route has arrived. If none comes, it was only late."""

    WAIT_SECONDS = 8

    def __init__(self, world: World, faults: Faults, reordered: Fault, late: Fault) -> None:
        self._world = world
        self._faults = faults
        self._reordered = reordered
        self._late = late
        self._held: dict[str, list[tuple[str, str, Callable[[], bool]]]] = {}

    def hold(self, route: str, who: str, what: str, arrive: Callable[[], bool]) -> None:
        """`arrive` says whether anybody was there to get it."""
        self._held.setdefault(route, []).append((who, what, arrive))
        self._world.after(self.WAIT_SECONDS, self._release, route, self._late)

    def passed(self, route: str) -> None:
        self._release(route, self._reordered)

    def _release(self, route: str, fault: Fault) -> None:
        for who, what, arrive in self._held.pop(route, ()):
            if arrive():
                self._faults.strike(fault, who, what)
