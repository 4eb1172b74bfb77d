"""An OTLP receiver that keeps the spans that it is sent."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import grpc
from opentelemetry.proto.collector.trace.v1 import trace_service_pb2, trace_service_pb2_grpc

from taheet_launcher.ports import LOOPBACK


@dataclass(frozen=True)
class Span:
    service: str
    name: str
    trace_id: str
    parent_id: bytes
    attributes: dict


class Receiver(trace_service_pb2_grpc.TraceServiceServicer):
    def __init__(self):
        self.spans = {}
        self._server = grpc.server(ThreadPoolExecutor(2))
        trace_service_pb2_grpc.add_TraceServiceServicer_to_server(self, self._server)
        self.url = f"http://{LOOPBACK}:{self._server.add_insecure_port(f'{LOOPBACK}:0')}"

    def __enter__(self):
        self._server.start()
        return self

    def __exit__(self, *_):
        self._server.stop(0).wait()

    def Export(self, request, context):
        for batch in request.resource_spans:
            service = _strings(batch.resource.attributes)["service.name"].removeprefix("taheet-")
            for span in (span for scope in batch.scope_spans for span in scope.spans):
                attributes = _strings(span.attributes)
                self.spans[span.span_id] = Span(
                    service, span.name, span.trace_id.hex(), span.parent_span_id, attributes
                )
        return trace_service_pb2.ExportTraceServiceResponse()

    def lineage(self, span):
        """From the root down to `span`. Empty if a parent is missing or belongs to another trace."""
        if not span.parent_id:
            return [span]
        parent = self.spans.get(span.parent_id)
        above = self.lineage(parent) if parent and parent.trace_id == span.trace_id else []
        return above and [*above, span]

    def paths_from(self, root_name):
        """For each trace that starts with this span, every path down from it, as `service: name > ...`."""
        paths = {}
        for span in list(self.spans.values()):
            line = self.lineage(span)
            if line and line[0].name.endswith(root_name):
                paths.setdefault(span.trace_id, []).append(" > ".join(f"{s.service}: {s.name}" for s in line))
        return paths


def _strings(attributes):
    return {each.key: each.value.string_value for each in attributes}
