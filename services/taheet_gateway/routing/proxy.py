"""Passing a call to the service that owns it, as bytes. None of the client's headers goes along."""

from contextlib import suppress
from typing import Any

import grpc

from taheet_gateway.auth.tokens import Tokens
from taheet_gateway.policy.routes import Route
from taheet_gateway.routing.call import Call
from taheet_gateway.settings import GatewaySettings
from taheet_platform import tracing
from taheet_platform.peers import Peer, refusal_of
from taheet_platform.refusals import Refusal
from taheet_platform.service import CannotStart, Service
from taheet_proto.api.v1.caller_pb2 import Caller

# A client's short deadline ends its own wait, but must not let it cut a service off in mid-transaction.
SHORTEST_DEADLINE_SECONDS = 3


class Proxy:
    def __init__(self, service: Service[GatewaySettings], tokens: Tokens) -> None:
        self._service = service
        self._tokens = tokens
        self._methods: dict[Route, tuple[Peer, Any]] = {}

    def add(self, route: Route) -> None:
        name, settings = route.policy.served_by, self._service.settings
        if f"{name}_address" not in type(settings).model_fields:
            raise CannotStart(f"{route.method.full_name} is served by {name}, which has no address setting")
        peer = self._service.peer(name)
        kind = peer.channel.unary_stream if route.streams else peer.channel.unary_unary
        self._methods[route] = peer, kind(route.path)

    async def forward(self, call: Call, route: Route, message: bytes, caller: Caller) -> None:
        if call.done:
            return
        peer, method = self._methods[route]
        with tracing.call_span("CLIENT", route.path[1:], [call.span.traceparent] if call.span else []):
            try:
                if route.streams:
                    await _relay(call, method(message, metadata=peer.metadata(caller)))
                    return
                timeout = max(call.seconds_left(), SHORTEST_DEADLINE_SECONDS)
                response = await method(message, metadata=peer.metadata(caller), timeout=timeout)
            except grpc.aio.AioRpcError as error:
                raise refusal_of(error) from None
        # Polled before the answer, so that the caller's next call already meets the change.
        if route.policy.revokes_tokens:
            with suppress(Refusal):
                await self._tokens.rules.fresh()
        call.succeed(response)


async def _relay(call: Call, upstream: "grpc.aio.UnaryStreamCall[bytes, bytes]") -> None:
    call.on_end = upstream.cancel
    async for message in upstream:
        call.send(message)
    call.succeed()
