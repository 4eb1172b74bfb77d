"""Passing a call to the service that owns it, as bytes. None of the client's headers goes along."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import grpc

from taheet_gateway.auth.tokens import Tokens
from taheet_gateway.policy.routes import Route
from taheet_gateway.routing.bundles import Bundler
from taheet_gateway.routing.call import Call
from taheet_gateway.settings import GatewaySettings
from taheet_platform import tracing
from taheet_platform.peers import Peer, refusal_of
from taheet_platform.refusals import Common, Refusal
from taheet_platform.service import CannotStart, Service
from taheet_proto.api.v1.caller_pb2 import Caller
from taheet_proto.platform.v1.bundle_pb2 import BundledCall

# A client's short deadline ends its own wait, but must not let it cut a service off in mid-transaction.
SHORTEST_DEADLINE_SECONDS = 3
#: Its calls come in crowds, and it answers them in batches anyway.
BUNDLED_SERVICE = "matchmaking"


class Proxy:
    def __init__(self, service: Service[GatewaySettings], tokens: Tokens) -> None:
        self._service = service
        self._tokens = tokens
        self._methods: dict[Route, tuple[Peer, Any]] = {}
        self._bundler = Bundler(service, BUNDLED_SERVICE)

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
        timeout = None if route.streams else max(call.seconds_left(), SHORTEST_DEADLINE_SECONDS)
        with tracing.call_span("CLIENT", route.path[1:], [call.span.traceparent] if call.span else []):
            response = None
            if route.policy.served_by == BUNDLED_SERVICE and not caller.operator:
                response = await self._in_bundle(call, route, message, caller, timeout)
            if response is None:
                response = await self._alone(call, route, message, caller, timeout)
        # Polled before the answer, so that the caller's next call already meets the change.
        if route.policy.revokes_tokens:
            with suppress(Refusal):
                await self._tokens.rules.fresh()
        call.succeed(response)

    async def _alone(
        self, call: Call, route: Route, message: bytes, caller: Caller, timeout: float | None
    ) -> bytes:
        peer, method = self._methods[route]
        upstream = method(message, metadata=peer.metadata(caller), timeout=timeout)
        try:
            if not route.streams:
                response: bytes = await upstream
                return response
            _cancel_at_end(call, upstream.cancel)
            async for each in upstream:
                call.send(each)
        except grpc.aio.AioRpcError as error:
            raise refusal_of(error) from None
        return b""

    async def _in_bundle(
        self, call: Call, route: Route, message: bytes, caller: Caller, timeout: float | None
    ) -> bytes | None:
        """None if it was not made."""
        wanted = BundledCall(
            path=route.path,
            request=message,
            caller=caller,
            traceparent=",".join(tracing.current()),
            timeout_ms=round((timeout or 0) * 1000),
        )
        if (bundled := await self._bundler.add(wanted, call.send)) is None:
            return None
        if route.streams:
            _cancel_at_end(call, bundled.cancel)
        try:
            async with asyncio.timeout(timeout):
                return await bundled.result
        except TimeoutError:
            raise Refusal(Common.UNAVAILABLE) from None


def _cancel_at_end(call: Call, cancel: Callable[[], object]) -> None:
    if call.done:
        cancel()
    else:
        call.on_end = cancel
