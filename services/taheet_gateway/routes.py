"""The public RPCs, read from the API's descriptors. An RPC with no `access` option has no route."""

import importlib
import pkgutil
from collections.abc import Iterator

from google.protobuf.descriptor import MethodDescriptor

import taheet_proto
from taheet_gateway import metrics
from taheet_platform.policy import access_of, policy_of
from taheet_proto.api.v1 import api_pb2
from taheet_proto.table.v1 import internal_pb2, table_pb2

_TABLE_SERVICE = table_pb2.DESCRIPTOR.services_by_name["TableService"]
_LINK_FIELDS: dict[object, str] = {
    field.message_type: field.name for field in internal_pb2.Command.DESCRIPTOR.fields
}


class Route:
    def __init__(self, method: MethodDescriptor) -> None:
        assert not method.client_streaming, f"gRPC-web cannot carry {method.full_name}"
        self.path = path_of(method)
        self.name = f"{method.containing_service.name}/{method.name}"
        #: The service that answers it.
        self.owner = policy_of(method).served_by
        self.access = access_of(method)
        self.streams: bool = method.server_streaming
        #: The field of `Command` that carries it over a worker's link; empty if it is proxied.
        self.link_field = (
            _LINK_FIELDS[method.input_type] if method.containing_service is _TABLE_SERVICE else ""
        )
        self.count_ok = metrics.CALLS.labels(self.name, "OK").inc
        self.observe_seconds = None if self.streams else metrics.CALL_SECONDS.labels(self.name).observe


def every_method() -> Iterator[MethodDescriptor]:
    """All RPCs of the API, the internal ones too."""
    for module in pkgutil.walk_packages(taheet_proto.__path__, "taheet_proto."):
        if module.name.endswith("_pb2"):
            for service in importlib.import_module(module.name).DESCRIPTOR.services_by_name.values():
                yield from service.methods


def path_of(method: MethodDescriptor) -> str:
    return f"/{method.containing_service.full_name}/{method.name}"


def public_routes() -> dict[bytes, Route]:
    public = (method for method in every_method() if access_of(method) != api_pb2.ACCESS_UNSPECIFIED)
    return {path_of(method).encode(): Route(method) for method in public}
