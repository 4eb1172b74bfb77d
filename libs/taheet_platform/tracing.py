"""Traces that survive batching.

A trace context here is a W3C `traceparent` string, and only sampled ones exist, so unsampled work costs a
test for emptiness. A batch belongs to several traces at once: the current context is therefore a tuple,
`span` opens one span in each, and calls to other services carry them all.

Spans of calls and messages follow OpenTelemetry's semantic conventions.
"""

import random
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from typing import TYPE_CHECKING, Literal, Self

from taheet_platform import trace_export
from taheet_platform.refusals import Refusal

if TYPE_CHECKING:
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.trace import Span, Tracer

MAX_TRACES_PER_BATCH = 32
_TRACEPARENT = re.compile(r"00-(?!0{32})([0-9a-f]{32})-(?!0{16})([0-9a-f]{16})-[0-9a-f]{2}")

#: Any other refusal is the caller's fault, and so no error of the server's span.
_SERVER_FAULTS = ("UNKNOWN", "DEADLINE_EXCEEDED", "UNIMPLEMENTED", "INTERNAL", "UNAVAILABLE", "DATA_LOSS")

Kind = Literal["INTERNAL", "SERVER", "CLIENT", "PRODUCER", "CONSUMER"]

_current: ContextVar[tuple[str, ...]] = ContextVar("traceparents", default=())
_provider: "TracerProvider | None" = None
_tracer: "Tracer | None" = None
_ratio = 0.0
_UNTRACED = nullcontext()


def start(service: str, endpoint: str, ratio: float) -> None:
    global _provider, _tracer, _ratio
    if (provider := trace_export.new_provider(service, endpoint)) is not None:
        _provider, _tracer, _ratio = provider, provider.get_tracer("taheet"), ratio


def stop() -> None:
    if _provider is not None:
        _provider.shutdown()


def sampled() -> bool:
    """Whether to start a trace for a piece of work that has none. A client's own flag has no say."""
    return _ratio > 0 and random.random() < _ratio


def current() -> tuple[str, ...]:
    return _current.get()


class OpenSpan:
    """A span for callback code, which has no `with` block to put it in. With no valid parent it is a root."""

    __slots__ = ("_kind", "_span", "traceparent")

    def __init__(self, name: str, parent: str = "", **attributes: str | int) -> None:
        self._open(name, parent, "INTERNAL", attributes)

    @classmethod
    def of(cls, kind: Kind, name: str, parent: str, attributes: Mapping[str, str | int]) -> Self:
        opened = cls.__new__(cls)
        opened._open(name, parent, kind, attributes)
        return opened

    @classmethod
    def of_call(cls, method: str, parent: str = "") -> Self:
        """For serving `package.Service/Method`. End it with `end(reason, status)` if the call is refused."""
        return cls.of("SERVER", method, parent, _call_attributes(method))

    def _open(self, name: str, parent: str, kind: Kind, attributes: Mapping[str, str | int]) -> None:
        self._kind = kind
        self._span: Span | None = None
        self.traceparent = parent
        if _tracer is None:
            return
        from opentelemetry import context, trace

        within = context.Context()
        if match := _TRACEPARENT.fullmatch(parent):
            ids = trace.SpanContext(int(match[1], 16), int(match[2], 16), True, trace.TraceFlags(1))
            within = trace.set_span_in_context(trace.NonRecordingSpan(ids), within)
        self._span = _tracer.start_span(name, within, trace.SpanKind[kind], attributes)
        own = self._span.get_span_context()
        self.traceparent = f"00-{own.trace_id:032x}-{own.span_id:016x}-01"

    def end(self, error: str = "", status: str = "") -> None:
        """`error` is a refusal's reason or an exception's class, and `status` the name of a gRPC status."""
        if self._span is None:
            return
        if self._kind in ("SERVER", "CLIENT"):
            status = status or ("UNKNOWN" if error else "OK")
            self._span.set_attribute("rpc.status_code", status)
        if error and self._kind == "SERVER" and status not in _SERVER_FAULTS:
            self._span.set_attribute("taheet.refusal", error)
        elif error:
            from opentelemetry.trace import StatusCode

            self._span.set_attribute("error.type", status or error)
            self._span.set_status(StatusCode.ERROR, error)
        self._span.end()


def span(
    name: str, parents: Iterable[str] | None = None, **attributes: str | int
) -> AbstractContextManager[None]:
    """Run a block as a child of each of `parents` that is not empty, by default of the current spans."""
    return _spans("INTERNAL", name, parents, attributes)


def call_span(
    kind: Literal["SERVER", "CLIENT"], method: str, parents: Iterable[str] | None = None
) -> AbstractContextManager[None]:
    """As `span`, for serving or making a call to `package.Service/Method`."""
    return _spans(kind, method, parents, _call_attributes(method))


def message_span(
    operation: Literal["publish", "process"], subject: str, parents: Iterable[str]
) -> AbstractContextManager[None]:
    """As `span`, for an event on its way into NATS or out of it."""
    attributes = {
        # The first is the older name, which many backends still read.
        "messaging.system": "nats",
        "messaging.system.name": "nats",
        "messaging.destination.name": subject,
        "messaging.operation.name": operation,
        "messaging.operation.type": "send" if operation == "publish" else "process",
    }
    return _spans(
        "PRODUCER" if operation == "publish" else "CONSUMER", f"{operation} {subject}", parents, attributes
    )


def _call_attributes(method: str) -> dict[str, str]:
    # The first is the older name, which many backends still read.
    return {"rpc.system": "grpc", "rpc.system.name": "grpc", "rpc.method": method}


def _spans(
    kind: Kind, name: str, parents: Iterable[str] | None, attributes: Mapping[str, str | int]
) -> AbstractContextManager[None]:
    before = _current.get()
    distinct = before if parents is None else tuple(dict.fromkeys(filter(None, parents)))
    return _within(kind, name, distinct, attributes) if distinct or before else _UNTRACED


@contextmanager
def _within(
    kind: Kind, name: str, parents: tuple[str, ...], attributes: Mapping[str, str | int]
) -> Iterator[None]:
    before = _current.get()
    spans = [OpenSpan.of(kind, name, parent, attributes) for parent in parents[:MAX_TRACES_PER_BATCH]]
    _current.set(tuple(each.traceparent for each in spans))
    failure = status = ""
    try:
        yield
    except Refusal as refusal:
        failure, status = refusal.reason, refusal.status.name
        raise
    except Exception as error:
        failure = type(error).__name__
        raise
    finally:
        _current.set(before)
        for each in spans:
            each.end(failure, status)
