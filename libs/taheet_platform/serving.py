"""Serving gRPC: every call gets the same credential check, metrics, trace and refusals.

Handlers are methods named for their RPC in snake case, `async def create_guest(self, request, caller)`, which
return the response or, for a stream, yield them. A bidirectional handler's request is an async iterator.
"""

import asyncio
import hmac
import logging
import re
import time
from collections.abc import AsyncGenerator, Callable, Iterator
from contextlib import AbstractAsyncContextManager, aclosing, contextmanager, nullcontext
from typing import Any

import grpc
from google.protobuf import message_factory
from google.protobuf.descriptor import MethodDescriptor, ServiceDescriptor

from taheet_platform import metrics, tracing
from taheet_platform.channels import MAX_MESSAGE_BYTES as MAX_MESSAGE_BYTES
from taheet_platform.database import is_outage
from taheet_platform.logs import brief
from taheet_platform.operators import OperatorGate
from taheet_platform.policy import access_of as access_of
from taheet_platform.policy import policy_of
from taheet_platform.refusals import DETAILS_KEY, Common, Refusal
from taheet_proto.api.v1 import api_pb2
from taheet_proto.api.v1.caller_pb2 import Caller

log = logging.getLogger(__name__)

SERVICE_TOKEN_KEY = "taheet-service-token"
CALLER_KEY = "taheet-caller-bin"
# A batch belongs to several traces, and gRPC keeps only the last of several `traceparent` headers.
TRACES_KEY = "taheet-traceparents"

Context = grpc.aio.ServicerContext[Any, Any]


def new_server() -> grpc.aio.Server:
    return grpc.aio.server(
        options=[
            ("grpc.so_reuseport", 0),
            ("grpc.max_receive_message_length", MAX_MESSAGE_BYTES),
            # Callers of release 0.1.0 find new replicas only when a connection closes. Streams outlive it.
            ("grpc.max_connection_age_ms", 60_000),
            ("grpc.keepalive_time_ms", 15_000),
            ("grpc.keepalive_timeout_ms", 5_000),
            ("grpc.http2.min_ping_interval_without_data_ms", 1_000),
            ("grpc.http2.max_pings_without_data", 0),
            ("grpc.http2.bdp_probe", 0),
            # Bursts of new calls wait for the event loop here; the default sheds them past a thousand.
            ("grpc.server.max_pending_requests", 10_000),
            ("grpc.server.max_pending_requests_hard_limit", 20_000),
        ]
    )


class NoHandler(AttributeError):
    """A service was given nothing to answer one of its RPCs with."""


def handlers_for(
    descriptor: ServiceDescriptor,
    handlers: object,
    service_token: str,
    *,
    service_token_also: str = "",
    operator_token: str = "",
    gate: OperatorGate | None = None,
) -> grpc.GenericRpcHandler:
    """Raises NoPolicy or NoHandler.

    Operators' calls go through `gate`. On any other call, a claim to be an operator is checked against
    `operator_token`, or believed if there is none.
    """
    methods, tokens = {}, [token for token in (service_token, service_token_also) if token]
    for method in descriptor.methods:
        name = re.sub(r"(?<!^)(?=[A-Z])", "_", method.name).lower()
        if (handle := getattr(handlers, name, None)) is None:
            raise NoHandler(f"{method.full_name} needs the handler {type(handlers).__name__}.{name}")
        gated = gate if access_of(method) == api_pb2.ACCESS_OPERATOR else None
        methods[method.name] = _Method(method, handle, tokens, operator_token, gated).handler()
    return grpc.method_handlers_generic_handler(descriptor.full_name, methods)


class _Method:
    def __init__(
        self,
        method: MethodDescriptor,
        handle: Callable[..., Any],
        tokens: list[str],
        operator_token: str,
        gate: OperatorGate | None,
    ) -> None:
        self._gate = gate
        self._method = method
        self._handle = handle
        self._tokens = [token.encode() for token in tokens]
        self._operator_token = operator_token.encode()
        self._access = policy_of(method).access
        self._name = f"{method.containing_service.name}/{method.name}"
        self._full_name = f"{method.containing_service.full_name}/{method.name}"
        self._request_type = message_factory.GetMessageClass(method.input_type)
        # Series that exist from the start let a rate over them see the first call.
        self._served = metrics.RPCS.labels(self._name, "OK")
        if not method.server_streaming:
            self._seconds = metrics.RPC_SECONDS.labels(self._name)

    def handler(self) -> "grpc.RpcMethodHandler[Any, Any]":
        encode = message_factory.GetMessageClass(self._method.output_type).SerializeToString
        if self._method.client_streaming:
            return grpc.stream_stream_rpc_method_handler(self._stream, self._request_type.FromString, encode)
        if self._method.server_streaming:
            return grpc.unary_stream_rpc_method_handler(self._stream, None, encode)
        return grpc.unary_unary_rpc_method_handler(self._unary, None, encode)

    async def _unary(self, request: bytes, context: Context) -> Any:
        started = time.perf_counter()
        try:
            with self._call(context) as caller:
                argument = self._decode(request)
                async with self._action(argument, caller):
                    return await self._handle(argument, caller)
        except Refusal as refusal:
            await _abort(context, refusal)
        finally:
            self._seconds.observe(time.perf_counter() - started)

    async def _stream(self, request: Any, context: Context) -> None:
        try:
            with self._call(context) as caller:
                argument = request if self._method.client_streaming else self._decode(request)
                responses: AsyncGenerator[Any, None] = self._handle(argument, caller)
                async with aclosing(responses), self._action(argument, caller):
                    async for response in responses:
                        try:
                            await context.write(response)
                        except (grpc.aio.BaseError, asyncio.InvalidStateError):
                            return  # The caller has gone.
        except Refusal as refusal:
            await _abort(context, refusal)

    def _action(self, request: Any, caller: Caller) -> AbstractAsyncContextManager[None]:
        return self._gate.action(self._method, request, caller) if self._gate else nullcontext()

    def _decode(self, request: bytes) -> Any:
        try:
            return self._request_type.FromString(request)
        except Exception:
            raise Refusal(Common.MALFORMED_REQUEST) from None

    @contextmanager
    def _call(self, context: Context) -> Iterator[Caller]:
        """Admits the call, and lets nothing out of it but a Refusal."""
        try:
            caller, parents = self._admit(context)
            with tracing.call_span("SERVER", self._full_name, parents):
                try:
                    yield caller
                except Refusal:
                    raise
                except Exception as error:
                    raise self._refusal_for(error) from None
        except Refusal as refusal:
            metrics.RPCS.labels(self._name, refusal.status.name).inc()
            raise
        except asyncio.CancelledError:
            metrics.RPCS.labels(self._name, "CANCELLED").inc()
            raise
        self._served.inc()

    def _admit(self, context: Context) -> tuple[Caller, list[str]]:
        token, caller, parents = "", Caller(), []
        metadata: Any = context.invocation_metadata() or ()
        for key, value in metadata:
            if key == SERVICE_TOKEN_KEY:
                token = value
            elif key == CALLER_KEY:
                caller = Caller.FromString(value)
            elif key == TRACES_KEY:
                parents = value.split(",")
        if not any(hmac.compare_digest(token.encode(), each) for each in self._tokens):
            raise Refusal(Common.SERVICE_ONLY)
        if caller.operator and not self._gate:
            shown, caller.operator_credential = caller.operator_credential.encode(), ""
            if self._operator_token and not hmac.compare_digest(shown, self._operator_token):
                raise Refusal(Common.OPERATOR_ONLY)
        if self._access == api_pb2.ACCESS_PLAYER and not caller.player_id:
            raise Refusal(Common.TOKEN_MISSING)
        if self._access == api_pb2.ACCESS_OPERATOR and not caller.operator:
            raise Refusal(Common.OPERATOR_ONLY)
        return caller, parents

    def _refusal_for(self, error: Exception) -> Refusal:
        if is_outage(error):
            log.warning("call met an outage", extra={"method": self._name, "cause": brief(error)})
            return Refusal(Common.UNAVAILABLE)
        log.error("call failed", extra={"method": self._name}, exc_info=error)
        return Refusal(Common.INTERNAL)


async def _abort(context: Context, refusal: Refusal) -> None:
    await context.abort(refusal.status, refusal.message, ((DETAILS_KEY, refusal.encode()),))
