"""The public RPCs, read from the API's descriptors. One that cannot be served stops the gateway's start."""

import importlib
import pkgutil
from collections.abc import Iterable, Iterator

from google.protobuf.descriptor import FileDescriptor, MethodDescriptor

import taheet_proto
from taheet_gateway import metrics
from taheet_platform.policy import NoPolicy, policy_of
from taheet_platform.service import CannotStart
from taheet_proto.api.v1.api_pb2 import ACCESS_OPERATOR
from taheet_proto.table.v1.internal_pb2 import Command

_LINK_FIELDS: dict[object, str] = {field.message_type: field.name for field in Command.DESCRIPTOR.fields}


class Route:
    def __init__(self, method: MethodDescriptor) -> None:
        if method.client_streaming:
            raise CannotStart(f"{method.full_name} streams its requests, which a public RPC cannot")
        self.method = method
        self.policy = policy_of(method)
        self.path = path_of(method)
        self.name = f"{method.containing_service.name}/{method.name}"
        self.streams: bool = method.server_streaming
        #: The field of `Command` that carries it over a worker's link; empty if it goes another way.
        self.link_field = _link_field(method) if self.policy.over_link else ""
        #: An operator's call, or one by which operators sign in.
        self.on_console = self.policy.access == ACCESS_OPERATOR or self.name.startswith("Operator")
        self.count_ok = metrics.CALLS.labels(self.name, "OK").inc
        self.observe_seconds = None if self.streams else metrics.CALL_SECONDS.labels(self.name).observe


def every_file() -> Iterator[FileDescriptor]:
    for module in pkgutil.walk_packages(taheet_proto.__path__, "taheet_proto."):
        if module.name.endswith("_pb2"):
            yield importlib.import_module(module.name).DESCRIPTOR


def every_method() -> Iterator[MethodDescriptor]:
    """All RPCs of the API, the internal ones too."""
    for file in every_file():
        for service in file.services_by_name.values():
            yield from service.methods


def path_of(method: MethodDescriptor) -> str:
    return f"/{method.containing_service.full_name}/{method.name}"


def public_routes(methods: Iterable[MethodDescriptor]) -> list[Route]:
    try:
        return [Route(method) for method in methods if not policy_of(method).internal]
    except NoPolicy as error:
        raise CannotStart(str(error)) from None


def on_public_port(routes: Iterable[Route], *, operator_calls: bool) -> list[Route]:
    return [each for each in routes if not each.on_console or (operator_calls and each.policy.on_public_port)]


def _link_field(method: MethodDescriptor) -> str:
    if method.input_type not in _LINK_FIELDS:
        raise CannotStart(f"{method.full_name} needs a field of type {method.input_type.name} in Command")
    if "room_id" not in method.input_type.fields_by_name:
        raise CannotStart(f"{method.full_name} needs a `room_id` in its request, to find its worker by")
    return _LINK_FIELDS[method.input_type]
