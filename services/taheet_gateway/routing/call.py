"""One call in progress, and when it must end. A transport subclasses it to say how it is answered."""

import asyncio
import math
from abc import ABC, abstractmethod
from collections.abc import Callable

from taheet_gateway import metrics
from taheet_gateway.auth.tokens import Identity
from taheet_gateway.policy.routes import Route
from taheet_platform.refusals import Common, Refusal, Status
from taheet_platform.tracing import OpenSpan

# A transport's shared timer is up to a second late, which only a short deadline would notice.
OWN_TIMER_BELOW_SECONDS = 5


class Call(ABC):
    """Its times are the event loop's."""

    #: What the metrics call one that has no route.
    UNROUTED_NAME = "unknown"
    __slots__ = (
        "_clock",
        "_deadline",
        "_forget_stream",
        "_started_at",
        "_timer",
        "_token_ends_at",
        "_written_at",
        "done",
        "heartbeat_seconds",
        "identity",
        "on_end",
        "route",
        "span",
    )

    def __init__(self, route: Route | None, clock: Callable[[], float]) -> None:
        self.route = route
        self.identity: Identity | None = None
        self.span: OpenSpan | None = None
        #: Set by whoever works on the call, to learn that it has ended for any cause.
        self.on_end: Callable[[], object] | None = None
        self.done = False
        self._clock = clock
        self._started_at = self._written_at = clock()
        self._deadline = self._token_ends_at = self.heartbeat_seconds = math.inf
        self._timer: asyncio.TimerHandle | None = None
        # Set once it streams: tells the register of streams that it has ended.
        self._forget_stream: Callable[[Call], None] | None = None

    # A transport provides these.

    @abstractmethod
    def _write_response(self, message: bytes) -> None:
        """Answer a unary call."""

    @abstractmethod
    def _write_refusal(self, refusal: Refusal) -> None:
        """Refuse a unary call, or a stream that has not started."""

    @abstractmethod
    def _write_stream_start(self) -> None: ...

    @abstractmethod
    def _write_stream_message(self, message: bytes) -> None:
        """Must not wait: a client that falls too far behind is dropped."""

    @abstractmethod
    def _write_stream_end(self, refusal: Refusal | None) -> None: ...

    @abstractmethod
    def _attend_at(self, due: float) -> None:
        """Have `attend` called within a second after this time, in place of any time given before."""

    def decode(self, request: bytes) -> bytes:
        """The request as protobuf. It is asked for after admission, so strangers cannot make this work."""
        return request

    # A transport calls these.

    def renew(self, identity: Identity, seconds: float) -> None:
        """Let a stream of this player's last as long as their new token."""
        if self._forget_stream and self.identity and self.identity.player_id == identity.player_id:
            self.identity = identity
            self._token_ends_at = self._clock() + seconds
            self._attend_at(self._clock())

    def attend(self, now: float) -> None:
        if now >= self._deadline:
            self._time_out()
        elif now >= self._token_ends_at:
            self.refuse(Refusal(Common.TOKEN_EXPIRED))
        else:
            if now >= self._written_at + self.heartbeat_seconds:
                self.send(b"", now)
            self._attend_at(
                min(self._deadline, self._token_ends_at, self._written_at + self.heartbeat_seconds)
            )

    def abandon(self) -> None:
        """The client has gone."""
        if not self.done:
            self._ended(Status.CANCELLED)

    # Whoever works on the call uses these.

    def end_within(self, seconds: float) -> None:
        self._deadline = self._started_at + seconds
        if seconds < OWN_TIMER_BELOW_SECONDS:
            self._timer = asyncio.get_running_loop().call_later(seconds, self._time_out)
        self._attend_at(self._deadline)

    def age(self, now: float) -> float:
        return now - self._started_at

    def seconds_left(self) -> float:
        return self._deadline - self._clock()

    def start_stream(
        self, heartbeat_seconds: float, token_seconds: float, forget: Callable[["Call"], None]
    ) -> None:
        now = self._clock()
        self.heartbeat_seconds = heartbeat_seconds
        self._token_ends_at = now + token_seconds
        self._forget_stream = forget
        self._write_stream_start()
        self.attend(now)

    def send(self, message: bytes, now: float = 0) -> None:
        """One message of a stream. Whoever sends many at once gives the time, to save reading it for each."""
        if not self.done:
            self._written_at = now or self._clock()
            self._write_stream_message(message)

    def succeed(self, message: bytes = b"") -> None:
        """End with OK: a unary call with its response, a stream with nothing more."""
        if not self.done:
            if self._forget_stream:
                self._write_stream_end(None)
            else:
                self._write_response(message)
            self._ended(Status.OK)

    def refuse(self, refusal: Refusal) -> None:
        if not self.done:
            if self._forget_stream:
                self._write_stream_end(refusal)
            else:
                self._write_refusal(refusal)
            self._ended(refusal.status, refusal.reason)

    def _time_out(self) -> None:
        refusal = Refusal(Common.UNAVAILABLE, "The call was not answered before its deadline.")
        refusal.status = Status.DEADLINE_EXCEEDED
        self.refuse(refusal)

    def _ended(self, status: Status, reason: str = "") -> None:
        self.done = True
        route, on_end, self.on_end = self.route, self.on_end, None
        if route is None:
            metrics.CALLS.labels(self.UNROUTED_NAME, status.name).inc()
        else:
            if status is Status.OK:
                route.count_ok()
            else:
                metrics.CALLS.labels(route.name, status.name).inc()
            if route.observe_seconds:
                route.observe_seconds(self._clock() - self._started_at)
        if self._timer:
            self._timer.cancel()
            self._timer = None
        if self.span:
            self.span.end(reason, status.name)
        if self._forget_stream:
            self._forget_stream(self)
        if on_end:
            on_end()
