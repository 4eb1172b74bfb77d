"""How a call fails."""

import base64
import contextlib
from collections.abc import Mapping
from enum import IntEnum
from urllib.parse import unquote

from google.protobuf.message import DecodeError
from google.rpc import error_details_pb2, status_pb2


class Code(IntEnum):
    """The gRPC status codes."""

    OK = 0
    CANCELLED = 1
    UNKNOWN = 2
    INVALID_ARGUMENT = 3
    DEADLINE_EXCEEDED = 4
    NOT_FOUND = 5
    ALREADY_EXISTS = 6
    PERMISSION_DENIED = 7
    RESOURCE_EXHAUSTED = 8
    FAILED_PRECONDITION = 9
    ABORTED = 10
    OUT_OF_RANGE = 11
    UNIMPLEMENTED = 12
    INTERNAL = 13
    UNAVAILABLE = 14
    DATA_LOSS = 15
    UNAUTHENTICATED = 16


class Refused(Exception):
    """A call that did not succeed. Branch on `reason`, such as "MUST_FOLLOW_SUIT"; `message` is for logs."""

    def __init__(
        self, code: Code, reason: str, message: str = "", metadata: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(code, reason, message, metadata)
        self.code = code
        self.reason = reason
        self.message = message
        self.metadata = dict(metadata or {})

    def __str__(self) -> str:
        return f"{self.reason}: {self.message}" if self.message else self.reason

    @property
    def retryable(self) -> bool:
        """Whether the same request may succeed later with nothing else changed."""
        return self.code in _PASSING or self.reason in ("RATE_LIMITED", "COACH_BUSY")

    @property
    def retry_after(self) -> float:
        """How many seconds the server asked the caller to wait; 0 if it did not say."""
        milliseconds = self.metadata.get("retry_after_ms", "")
        return int(milliseconds) / 1000 if milliseconds.isdecimal() else 0.0


class Unreachable(Refused):
    """No answer came. The request may have been carried out all the same, unless `sent` is false."""

    sent = True


_PASSING = (Code.UNAVAILABLE, Code.DEADLINE_EXCEEDED, Code.ABORTED)


def unreachable(message: str, *, sent: bool = True) -> Unreachable:
    refusal = Unreachable(Code.UNAVAILABLE, "UNREACHABLE", message)
    refusal.sent = sent
    return refusal


def refusal_in(trailers: Mapping[str, str]) -> Refused | None:
    """Read a call's status from its trailers; None means OK."""
    status = trailers.get("grpc-status", "")
    if status == "0":
        return None
    details = status_pb2.Status()
    # A proxy's own status has no details, and then the code has to do as the reason.
    with contextlib.suppress(ValueError, DecodeError):
        details.ParseFromString(base64.b64decode(trailers.get("grpc-status-details-bin", "") + "=="))
    return _refusal(status, unquote(trailers.get("grpc-message", "")), details)


def refusal_from(encoded: bytes) -> Refused | None:
    """Read a call's status from a `google.rpc.Status`; None means OK."""
    status = status_pb2.Status.FromString(encoded)
    return _refusal(status.code, status.message, status) if status.code else None


def _refusal(number: int | str, message: str, status: status_pb2.Status) -> Refused:
    try:
        code = Code(int(number))
    except ValueError:
        code = Code.UNKNOWN
    info = error_details_pb2.ErrorInfo()
    with contextlib.suppress(DecodeError):
        for detail in status.details:
            detail.Unpack(info)
    return Refused(code, info.reason or code.name, message, info.metadata)
