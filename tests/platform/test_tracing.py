"""OpenTelemetry's variables and conventions, as a collector sees them."""

import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from opentelemetry.proto.trace.v1.trace_pb2 import Span, Status

from taheet_launcher.ports import LOOPBACK
from taheet_platform import trace_export

METHOD = "taheet.economy.v1.EconomyOperatorService/GrantCoins"
TRACED = """
import asyncio
from contextlib import suppress
from taheet_platform import tracing
from taheet_platform.refusals import Refusal
from taheet_proto.api.v1.caller_pb2 import Caller
from tests.platform.test_calls import call, serving

async def main():
    root = tracing.OpenSpan("root")
    async with serving() as server:
        with tracing.message_span("process", "taheet.any.v1", [root.traceparent]):
            await call(server)
            with suppress(Refusal):
                await call(server, Caller())
            with tracing.message_span("publish", "taheet.any.v1", tracing.current()):
                pass

tracing.start("economy", "", 1)
asyncio.run(main())
tracing.stop()
"""


@pytest.fixture
def collector():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            server.received.append((self.path, self.headers, ExportTraceServiceRequest.FromString(body)))
            self.send_response(200)
            self.end_headers()

    with HTTPServer((LOOPBACK, 0), Handler) as server:
        server.received = []
        threading.Thread(target=server.serve_forever, args=(0.05,)).start()
        yield server
        server.shutdown()


def strings(attributes):
    return {each.key: each.value.string_value for each in attributes}


@pytest.mark.slow
def test_the_standard_variables_send_conventional_spans(collector):
    variables = {
        "OTEL_EXPORTER_OTLP_ENDPOINT": f"http://{LOOPBACK}:{collector.server_port}",
        "OTEL_EXPORTER_OTLP_PROTOCOL": "http/protobuf",
        "OTEL_EXPORTER_OTLP_HEADERS": "x-team=cards",
        "OTEL_EXPORTER_OTLP_TIMEOUT": "30",
        "OTEL_SERVICE_NAME": "coins",
        "OTEL_RESOURCE_ATTRIBUTES": "deployment.environment.name=staging",
    }
    subprocess.run([sys.executable, "-c", TRACED], env=os.environ | variables, check=True, timeout=120)
    path, headers, first = collector.received[0]
    assert (path, headers["x-team"]) == ("/v1/traces", "cards")
    resource = strings(first.resource_spans[0].resource.attributes)
    assert (resource["service.name"], resource["deployment.environment.name"]) == ("coins", "staging")
    spans = [s for *_, sent in collector.received for s in sent.resource_spans[0].scope_spans[0].spans]
    assert [(span.name, span.kind, span.status.code) for span in spans] == [
        (METHOD, Span.SPAN_KIND_SERVER, Status.STATUS_CODE_UNSET),
        (METHOD, Span.SPAN_KIND_CLIENT, Status.STATUS_CODE_UNSET),
        (METHOD, Span.SPAN_KIND_CLIENT, Status.STATUS_CODE_ERROR),
        ("publish taheet.any.v1", Span.SPAN_KIND_PRODUCER, Status.STATUS_CODE_UNSET),
        ("process taheet.any.v1", Span.SPAN_KIND_CONSUMER, Status.STATUS_CODE_UNSET),
    ]
    served, called, refused, published, _ = spans
    assert served.parent_span_id == called.span_id
    wanted = {"rpc.system.name": "grpc", "rpc.method": METHOD, "rpc.status_code": "OK"}
    assert wanted.items() <= strings(served.attributes).items()
    assert strings(refused.attributes)["error.type"] == "PERMISSION_DENIED"
    assert strings(published.attributes)["messaging.destination.name"] == "taheet.any.v1"


@pytest.mark.parametrize(
    ("sampler", "argument", "ratio"),
    [("", "", 0.01), ("always_on", "", 1), ("parentbased_always_off", "", 0), ("traceidratio", "0.25", 0.25)],
)
def test_the_standard_samplers_set_the_ratio(monkeypatch, sampler, argument, ratio):
    monkeypatch.setenv("OTEL_TRACES_SAMPLER", sampler)
    monkeypatch.setenv("OTEL_TRACES_SAMPLER_ARG", argument)
    assert trace_export.sample_ratio(0.01) == ratio


@pytest.mark.parametrize(("name", "value"), [("SDK_DISABLED", "TRUE"), ("TRACES_EXPORTER", "none")])
def test_the_standard_switches_turn_tracing_off(monkeypatch, name, value):
    monkeypatch.setenv(f"OTEL_{name}", value)
    assert trace_export.new_provider("economy", f"http://{LOOPBACK}:4317") is None


@pytest.mark.parametrize(
    ("name", "value"),
    [("TRACES_SAMPLER", "xray"), ("TRACES_SAMPLER_ARG", "half"), ("TRACES_EXPORTER", "zipkin")],
)
def test_a_variable_that_cannot_be_followed_is_named(monkeypatch, name, value):
    monkeypatch.setenv("OTEL_TRACES_SAMPLER", "traceidratio")
    monkeypatch.setenv(f"OTEL_{name}", value)
    with pytest.raises(trace_export.BadVariable, match=f"OTEL_{name} must"):
        trace_export.sample_ratio(0.01)
        trace_export.new_provider("economy", "")
