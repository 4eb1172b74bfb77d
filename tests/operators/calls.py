"""Every operator's call, as the API declares it."""

from taheet_gateway.policy.routes import every_method
from taheet_platform.policy import access_of
from taheet_proto.api.v1.api_pb2 import ACCESS_OPERATOR

CALLS = [method for method in every_method() if access_of(method) == ACCESS_OPERATOR]
