"""A process, which is an asyncio event loop whose time and turn come from the world.

It can be paused or killed between any two of its callbacks, which is to say at any await.
"""

import asyncio
import logging
import sys
import traceback
import warnings
from collections import deque
from collections.abc import AsyncGenerator, Callable, Iterator
from contextlib import contextmanager
from contextvars import Context
from typing import Any, Protocol

from taheet_platform.clock import Clock
from taheet_platform.logs import brief
from taheet_simulator.core.trace import Mark, shortened
from taheet_simulator.core.world import START_MS, Check, World

#: Time passes even for code that waits for a moment that rounding has put just ahead.
TIMER_LATE_SECONDS = 0.0001
MOST_STEPS_AT_ONCE = 200_000
_UNWINDINGS = 20
_PLAIN_RECORD = {*logging.makeLogRecord({}).__dict__, "message", "asctime"}


class Attached(Protocol):
    def sever(self) -> None:
        """The process at one end has died."""


class _Task(asyncio.Task[Any]):
    """asyncio keeps tasks in sets, whose order would otherwise follow their addresses in memory."""

    def __init__(self, number: int, work: Any, **options: Any) -> None:
        self._number = number
        super().__init__(work, **options)

    def __hash__(self) -> int:
        return self._number


class ProcessClock(Clock):
    def __init__(self, world: World, process: "Process") -> None:
        self._world = world
        self._process = process
        self.ahead_ms = 0

    def now_ms(self) -> int:
        return START_MS + int(self._world.now * 1000) + self.ahead_ms

    def monotonic(self) -> float:
        return self._process.time()


class _Loop(asyncio.BaseEventLoop):
    """Only what sleeps, tasks and futures need. There is no selector, so nothing can open a socket."""

    def _write_to_self(self) -> None:
        raise RuntimeError("a simulated process has no threads")

    def run_in_executor(self, *arguments: Any) -> Any:  # type: ignore[override]
        self._write_to_self()

    def __del__(self) -> None:
        """It holds nothing that needs closing."""


class Process(_Loop):
    def __init__(self, world: World, name: str, *, mortal: bool = True) -> None:
        super().__init__()
        self.set_debug(False)
        self.world = world
        self.name = name
        #: Whether faults may strike the process itself.
        self.mortal = mortal
        self.clock = ProcessClock(world, self)
        self.alive = True
        self.paused = False
        #: When the others can first tell that it has died.
        self.silent_until = 0.0
        self.attached: dict[Attached, None] = {}
        #: Called once a killed process has been unwound, to free what its libraries still hold.
        self.leftovers: list[Callable[[], object]] = []
        self._steps: deque[asyncio.Handle] = deque()
        self._held_messages: list[asyncio.Handle] = []
        self._held_timers: list[asyncio.TimerHandle] = []
        self._tasks: dict[asyncio.Task[Any], None] = {}
        self._task_count = 0
        self._stood_still = 0.0
        self._steps_left = 0
        self._interrupt: Callable[[], object] | None = None

    def time(self) -> float:
        return self.world.now - self._stood_still

    def call_soon(self, callback: Any, *args: Any, context: Context | None = None) -> Any:  # type: ignore[override]
        self._steps.append(handle := asyncio.Handle(callback, args, self, context))
        return handle

    def call_at(self, when: float, callback: Any, *args: Any, context: Context | None = None) -> Any:  # type: ignore[override]
        timer = asyncio.TimerHandle(when, callback, args, self, context)
        if self.alive:
            self._set_timer(timer)
        return timer

    def create_task(self, coro: Any, *, name: object = None, context: Context | None = None) -> Any:
        self._task_count += 1
        task = _Task(self._task_count, coro, loop=self, name=name or "task", context=context)
        self._tasks[task] = None
        task.add_done_callback(self._tasks.pop)
        return task

    def call_exception_handler(self, context: dict[str, Any]) -> None:
        if self.alive:
            self.report(context["message"].partition("(")[0], context.get("exception"))

    def report(self, what: str, error: BaseException | None) -> None:
        """Something has gone wrong that no fault explains."""
        if error is not None:
            frames = traceback.extract_tb(error.__traceback__)
            ours = [frame.name for frame in frames if "taheet_" in frame.filename]
            what = f"{what}: {brief(error)}, in {' > '.join(ours[-3:])}"
        self.world.violate(Check.ERROR, self.name, what)

    def post(self, callback: Callable[..., object], *arguments: object) -> None:
        """A message arrives. Only the world calls this, never a process."""
        if self.alive:
            handle = asyncio.Handle(callback, arguments, self)
            (self._held_messages if self.paused else self._steps).append(handle)
            self._work()

    def interrupt(self, steps: int, act: Callable[[], object]) -> None:
        """Call `act` between two callbacks, after so many more."""
        self._steps_left, self._interrupt = steps, act

    def pause(self, seconds: float, *, clock_stops: bool = False) -> None:
        """SIGSTOP; or with `clock_stops` a suspended machine, whose monotonic clock misses the time."""
        self.paused = True
        self.world.after(seconds, self._resume, seconds if clock_stops else 0)

    def kill(self, silent_seconds: float = 0) -> None:
        """From here on the edges drop whatever it sends. Its tasks are unwound only to free their memory."""
        self.alive, self.paused, self._interrupt = False, False, None
        self.silent_until = self.world.now + silent_seconds
        for each in [*self.attached]:
            self.world.at(self.silent_until, each.sever)
        with warnings.catch_warnings(action="ignore"):
            for _ in range(_UNWINDINGS):
                for task in [*self._tasks]:
                    task.cancel()
                self._work()
            while self.leftovers:
                self.call_soon(self.leftovers.pop())
            self._work()

    def _set_timer(self, timer: asyncio.TimerHandle) -> None:
        due = max(timer.when() + self._stood_still, self.world.now)
        self.world.at(due + TIMER_LATE_SECONDS, self._ring, timer)

    def _ring(self, timer: asyncio.TimerHandle) -> None:
        if timer.cancelled() or not self.alive:
            return
        if self.paused:
            self._held_timers.append(timer)
        elif timer.when() > self.time():
            self._set_timer(timer)
        else:
            self._steps.append(timer)
            self._work()

    def _resume(self, missed: float) -> None:
        if not self.alive:
            return
        self.paused = False
        self._stood_still += missed
        due: list[asyncio.Handle] = []
        for timer in self._held_timers:
            if timer.when() <= self.time():
                due.append(timer)
            else:
                self._set_timer(timer)
        # uvloop runs timers before it reads, unless the pause fell between the two.
        first = self.world.random.random() < 0.5
        self._steps += due + self._held_messages if first else self._held_messages + due
        self._held_messages, self._held_timers = [], []
        self._work()

    def _work(self) -> None:
        steps, taken = self._steps, 0
        while steps and not self.paused:
            asyncio._set_running_loop(self)
            try:
                if not (step := steps.popleft()).cancelled():
                    step._run()
            finally:
                asyncio._set_running_loop(None)
            self._steps_left -= 1
            if self._interrupt and self._steps_left <= 0:
                act, self._interrupt = self._interrupt, None
                act()
            if (taken := taken + 1) == MOST_STEPS_AT_ONCE:
                self.world.violate(Check.STALL, self.name, "it spins, and never waits")
                return


def _current() -> Process | None:
    loop: object = asyncio._get_running_loop()
    return loop if isinstance(loop, Process) and loop.alive else None


class _LogToTrace(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if (process := _current()) is None or not record.name.startswith("taheet"):
            return
        values = (f"{key}={value}" for key, value in vars(record).items() if key not in _PLAIN_RECORD)
        text = " ".join((record.getMessage(), *values))
        # The services attach a traceback only to what they do not expect.
        if record.levelno >= logging.ERROR or record.exc_info:
            process.report(text, record.exc_info[1] if record.exc_info else None)
        else:
            process.world.note(Mark.LOG, process.name, shortened(text))


def _close_generator(generator: AsyncGenerator[Any, Any]) -> None:
    if process := _current():
        process.create_task(generator.aclose())


@contextmanager
def hosting_processes() -> Iterator[None]:
    """Takes over what Python keeps once for all event loops: the log, and the end of async generators."""
    root, hooks = logging.getLogger(), sys.get_asyncgen_hooks()
    handlers, level = root.handlers, root.level
    root.handlers = [_LogToTrace()]
    root.setLevel(logging.INFO)
    sys.set_asyncgen_hooks(firstiter=None, finalizer=_close_generator)
    try:
        yield
    finally:
        sys.set_asyncgen_hooks(*hooks)
        root.handlers = handlers
        root.setLevel(level)
