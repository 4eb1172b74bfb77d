"""Where traces go and how many are kept: the `TAHEET_*` settings, or else OpenTelemetry's own variables."""

import os
from importlib.metadata import version
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import SpanExporter

_FIXED_SAMPLERS = {"always_on": 1.0, "always_off": 0.0}


class BadVariable(ValueError):
    """An `OTEL_*` variable asks for what cannot be done."""


def _variable(*names: str) -> str:
    return next(filter(None, (os.environ.get(f"OTEL_{name}", "").strip() for name in names)), "")


def sample_ratio(default: float) -> float:
    """What OTEL_TRACES_SAMPLER asks for. A client has no say, so `parentbased_` changes nothing."""
    sampler = _variable("TRACES_SAMPLER").lower().removeprefix("parentbased_")
    if not sampler or sampler in _FIXED_SAMPLERS:
        return _FIXED_SAMPLERS.get(sampler, default)
    if sampler != "traceidratio":
        raise BadVariable("OTEL_TRACES_SAMPLER must be always_on, always_off or traceidratio")
    try:
        if 0 <= (ratio := float(_variable("TRACES_SAMPLER_ARG") or 1)) <= 1:
            return ratio
    except ValueError:
        pass
    raise BadVariable("OTEL_TRACES_SAMPLER_ARG must be a number from 0 to 1")


def new_provider(service: str, endpoint: str) -> "TracerProvider | None":
    """None if tracing is off. The SDK takes a while to import, and most processes never need it."""
    exporter = _variable("TRACES_EXPORTER").lower()
    asked = endpoint or exporter or _variable("EXPORTER_OTLP_TRACES_ENDPOINT", "EXPORTER_OTLP_ENDPOINT")
    if not asked or exporter == "none" or _variable("SDK_DISABLED").lower() == "true":
        return None
    if exporter not in ("", "otlp"):
        raise BadVariable("OTEL_TRACES_EXPORTER must be otlp or none")
    from opentelemetry.sdk.resources import OTELResourceDetector, Resource
    from opentelemetry.sdk.trace import TracerProvider, sampling
    from opentelemetry.sdk.trace.export import BatchSpanProcessor

    own = Resource.create({"service.name": f"taheet-{service}", "service.version": version("taheet")})
    resource = own.merge(OTELResourceDetector().detect())
    provider = TracerProvider(sampling.ALWAYS_ON, resource, shutdown_on_exit=False)
    processor = BatchSpanProcessor(
        _new_exporter(endpoint),
        max_queue_size=None if _variable("BSP_MAX_QUEUE_SIZE") else 8192,
        schedule_delay_millis=None if _variable("BSP_SCHEDULE_DELAY") else 1000,
    )
    provider.add_span_processor(processor)
    return provider


def _new_exporter(endpoint: str) -> "SpanExporter":
    # The default of 10 s would hold up a stopping process whose collector is away.
    timeout = None if _variable("EXPORTER_OTLP_TRACES_TIMEOUT", "EXPORTER_OTLP_TIMEOUT") else 2
    protocol = _variable("EXPORTER_OTLP_TRACES_PROTOCOL", "EXPORTER_OTLP_PROTOCOL")
    if endpoint or protocol in ("", "grpc"):
        from opentelemetry.exporter.otlp.proto.grpc import trace_exporter as over_grpc

        return over_grpc.OTLPSpanExporter(endpoint or None, timeout=timeout)
    if protocol != "http/protobuf":
        raise BadVariable("OTEL_EXPORTER_OTLP_PROTOCOL must be grpc or http/protobuf")
    from opentelemetry.exporter.otlp.proto.http import trace_exporter as over_http

    return over_http.OTLPSpanExporter(timeout=timeout)
