"""Calling another service: balanced over its replicas, with a deadline, failing only with a Refusal."""

import asyncio
from typing import TypeVar, cast

import grpc

from taheet_platform import tracing
from taheet_platform.channels import MutualTls, RenewedChannel
from taheet_platform.refusals import DETAILS_KEY, Common, Refusal
from taheet_platform.serving import CALLER_KEY, SERVICE_TOKEN_KEY, TRACES_KEY
from taheet_proto.accounts.v1.operator_log_pb2 import (
    BeginActionRequest,
    BeginActionResponse,
    EndActionRequest,
    EndActionResponse,
)
from taheet_proto.accounts.v1.operator_log_pb2_grpc import OperatorLogServiceStub
from taheet_proto.api.v1.caller_pb2 import Caller

Request = TypeVar("Request")
Response = TypeVar("Response")

_UNANSWERED = (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.DEADLINE_EXCEEDED, grpc.StatusCode.CANCELLED)


class Peer:
    """`await peer.call(EconomyInternalServiceStub(peer.channel).HoldStakes, request)`; make the stub once."""

    def __init__(
        self,
        address: str,
        service_token: str,
        tls: MutualTls | None = None,
        silence_seconds: float | None = None,
    ) -> None:
        renewed = RenewedChannel(address, tls, silence_seconds)
        self.channel = cast(grpc.aio.Channel, renewed)
        #: Call it every few seconds to follow a name's addresses and a renewed certificate.
        self.renew = renewed.renew
        self._credential = (SERVICE_TOKEN_KEY, service_token)

    def metadata(self, caller: Caller | None = None, trace: str = "") -> tuple[tuple[str, str | bytes], ...]:
        """What every call carries: the service credential, who it is for, and `trace` or the current ones."""
        parents = trace or ",".join(tracing.current())
        traces = ((TRACES_KEY, parents),) if parents else ()
        identity = () if caller is None else ((CALLER_KEY, caller.SerializeToString()),)
        return (self._credential, *identity, *traces)

    async def call(
        self,
        method: "grpc.aio.UnaryUnaryMultiCallable[Request, Response]",
        request: Request,
        *,
        caller: Caller | None = None,
        timeout: float = 3,
        attempts: int = 2,
    ) -> Response:
        """A call with no answer in `timeout` is sent again, to the next replica, so it must be idempotent."""
        while True:
            attempts -= 1
            try:
                with tracing.call_span("CLIENT", getattr(method, "name", "_OTHER")):
                    try:
                        return await method(request, timeout=timeout, metadata=self.metadata(caller))
                    except grpc.aio.AioRpcError as error:
                        raise refusal_of(error) from None
            except Refusal as refusal:
                if not attempts or not refusal.retryable:
                    raise

    async def connects(self, seconds: float) -> bool:
        """Only the handshake, which a process makes however busy its event loop is."""
        try:
            async with asyncio.timeout(seconds):
                await self.channel.channel_ready()
        except TimeoutError:
            return False
        return True

    async def close(self) -> None:
        await self.channel.close()


def refusal_of(error: grpc.aio.AioRpcError) -> Refusal:
    """The service's own refusal, or UNAVAILABLE if it never answered."""
    details = dict(tuple(error.trailing_metadata() or ())).get(DETAILS_KEY)
    if isinstance(details, bytes):
        return Refusal.decode(details)
    if error.code() is grpc.StatusCode.RESOURCE_EXHAUSTED:
        return Refusal(Common.OVERLOADED)
    return Refusal(Common.UNAVAILABLE if error.code() in _UNANSWERED else Common.INTERNAL)


class RemoteOperatorLog:
    """The operators' log, for every service but accounts."""

    def __init__(self, accounts: Peer) -> None:
        self._accounts = accounts
        self._stub = OperatorLogServiceStub(accounts.channel)

    async def begin_action(self, request: BeginActionRequest, caller: Caller) -> BeginActionResponse:
        return await self._accounts.call(self._stub.BeginAction, request)

    async def end_action(self, request: EndActionRequest, caller: Caller) -> EndActionResponse:
        return await self._accounts.call(self._stub.EndAction, request)
