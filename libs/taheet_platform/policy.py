"""What each RPC declares beside itself in `proto/`: who may call it, what it costs, and where it goes."""

from dataclasses import dataclass
from typing import Any

from google.protobuf.descriptor import MethodDescriptor

from taheet_proto.api.v1 import api_pb2


class NoPolicy(Exception):
    """An RPC does not say who may call it, or says two things."""


@dataclass(frozen=True, slots=True)
class Policy:
    """`Access`, `Policy` and `Route` of `api.proto`, with their defaults filled in."""

    access: api_pb2.Access.ValueType
    internal: bool
    cost: int
    address_limit: api_pb2.AddressLimit.ValueType
    starts_match: bool
    revokes_tokens: bool
    served_by: str
    over_link: bool
    accepts_revoked_token: bool
    role: api_pb2.Role.ValueType
    changes: bool
    on_public_port: bool


def access_of(method: MethodDescriptor) -> api_pb2.Access.ValueType:
    options: Any = method.GetOptions()
    return api_pb2.Access.ValueType(options.Extensions[api_pb2.access])


def policy_of(method: MethodDescriptor) -> Policy:
    method_options: Any = method.GetOptions()
    service_options: Any = method.containing_service.GetOptions()
    declared, route = method_options.Extensions[api_pb2.policy], service_options.Extensions[api_pb2.route]
    access = access_of(method)
    if declared.internal == (access != api_pb2.ACCESS_UNSPECIFIED):
        raise NoPolicy(f"{method.full_name} needs one of the options `access` and `(policy).internal`")
    if bool(declared.role) != (access == api_pb2.ACCESS_OPERATOR):
        raise NoPolicy(f"{method.full_name} needs `(policy).role` if it is an operator's, and only then")
    return Policy(
        access=access,
        internal=declared.internal,
        cost=declared.cost or 1,
        address_limit=declared.address_limit,
        starts_match=declared.starts_match,
        revokes_tokens=declared.revokes_tokens,
        served_by=route.served_by or method.full_name.split(".")[1],
        over_link=route.over_link,
        accepts_revoked_token=declared.accepts_revoked_token,
        role=declared.role,
        changes=declared.changes,
        on_public_port=declared.on_public_port,
    )
