"""Which files of `proto/` someone who writes a client needs."""

from collections.abc import Iterable

from google.protobuf import descriptor_pb2
from google.protobuf.descriptor import FileDescriptor
from google.rpc import error_details_pb2, status_pb2

from taheet_gateway.policy.routes import Route, every_file


def files_for(routes: Iterable[Route]) -> list[FileDescriptor]:
    """Those of the RPCs, of their refusals and of all that these import, each after its imports."""
    wanted = {route.method.containing_service.file for route in routes}
    packages = {file.package for file in wanted}
    wanted |= {f for f in every_file() if f.package in packages and "Reason" in f.enum_types_by_name}
    wanted |= {status_pb2.DESCRIPTOR, error_details_pb2.DESCRIPTOR}
    ordered: dict[FileDescriptor, None] = {}

    def add(file: FileDescriptor) -> None:
        for imported in file.dependencies:
            add(imported)
        ordered[file] = None

    for file in sorted(wanted, key=lambda each: each.name):
        add(file)
    return list(ordered)


def descriptor_set(routes: Iterable[Route]) -> bytes:
    files = [descriptor_pb2.FileDescriptorProto.FromString(file.serialized_pb) for file in files_for(routes)]
    return descriptor_pb2.FileDescriptorSet(file=files).SerializeToString()
