"""Named refusals, and their form on the wire: a gRPC status whose details hold an ErrorInfo."""

from enum import Enum

from google.protobuf.any_pb2 import Any
from google.rpc import error_details_pb2, status_pb2
from grpc import StatusCode as Status

__all__ = ["Common", "Reason", "Refusal", "Status", "invalid"]

DOMAIN = "taheet"
DETAILS_KEY = "grpc-status-details-bin"
_STATUS_BY_NUMBER = {status.value[0]: status for status in Status}


class Reason(Enum):
    """A service's refusals subclass this: `NAME_TAKEN = Status.ALREADY_EXISTS, "The name is taken."`."""

    def __init__(self, status: Status, text: str) -> None:
        self.status = status
        self.text = text


class Common(Reason):
    """The values of `taheet.api.v1.Reason`."""

    TOKEN_MISSING = Status.UNAUTHENTICATED, "Sign in first: this call needs an access token."
    TOKEN_INVALID = Status.UNAUTHENTICATED, "The access token is not valid here."
    TOKEN_EXPIRED = Status.UNAUTHENTICATED, "The access token has expired."
    TOKEN_REVOKED = Status.UNAUTHENTICATED, "The access token was revoked."
    OPERATOR_ONLY = Status.PERMISSION_DENIED, "This call needs the operator credential."
    ROLE_TOO_LOW = Status.PERMISSION_DENIED, "Your role may not do this."
    CLIENT_TOO_OLD = Status.FAILED_PRECONDITION, "This version of the app is too old. Update it."
    SERVICE_ONLY = Status.UNAUTHENTICATED, "This call needs the service credential."
    INVALID_FIELD = Status.INVALID_ARGUMENT, "A field of the request is not valid."
    MALFORMED_REQUEST = Status.INVALID_ARGUMENT, "The request could not be decoded."
    MESSAGE_TOO_LARGE = Status.RESOURCE_EXHAUSTED, "The request is too large."
    RATE_LIMITED = Status.RESOURCE_EXHAUSTED, "Too many calls. Wait a little."
    TOO_MANY_STREAMS = Status.RESOURCE_EXHAUSTED, "Too many open streams."
    UNKNOWN_METHOD = Status.UNIMPLEMENTED, "There is no such method."
    UNAVAILABLE = Status.UNAVAILABLE, "A part of the system is away. Try again."
    OVERLOADED = Status.UNAVAILABLE, "The system is full for now. Try again later."
    INTERNAL = Status.INTERNAL, "The server met a fault."


class Refusal(Exception):
    """Raise it anywhere under a handler: `raise Refusal(Common.RATE_LIMITED, retry_after_ms=500)`."""

    def __init__(self, reason: Reason, message: str = "", **metadata: object) -> None:
        self.status = reason.status
        self.reason = reason.name
        self.message = message or reason.text
        self.metadata = {key: str(value) for key, value in metadata.items()}

    def __str__(self) -> str:
        return f"{self.reason}: {self.message}"

    @property
    def retryable(self) -> bool:
        return self.status is Status.UNAVAILABLE

    def encode(self) -> bytes:
        """As a `google.rpc.Status`, the value of the `grpc-status-details-bin` trailer."""
        detail = Any()
        detail.Pack(error_details_pb2.ErrorInfo(reason=self.reason, domain=DOMAIN, metadata=self.metadata))
        status = status_pb2.Status(code=self.status.value[0], message=self.message, details=[detail])
        encoded: bytes = status.SerializeToString()
        return encoded

    @classmethod
    def decode(cls, encoded: bytes) -> "Refusal":
        """Another service's refusal, whose reasons this one need not know."""
        status = status_pb2.Status.FromString(encoded)
        refusal = cls(Common.INTERNAL, status.message)
        refusal.status = _STATUS_BY_NUMBER.get(status.code, Status.INTERNAL)
        info = error_details_pb2.ErrorInfo()
        if any(detail.Unpack(info) for detail in status.details):
            refusal.reason, refusal.metadata = info.reason, dict(info.metadata)
        return refusal


def invalid(field: str, problem: str) -> Refusal:
    """`raise invalid("stages", "must be from 1 to 9")`."""
    return Refusal(Common.INVALID_FIELD, f"{field} {problem}.", field=field)
