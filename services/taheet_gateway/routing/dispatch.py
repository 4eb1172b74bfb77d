"""The way of every call, whatever carried it: given a deadline, admitted, and passed to whoever answers."""

import asyncio
import logging
from collections.abc import Callable, Coroutine, Iterable, Mapping
from functools import partial
from typing import Any, TypeAlias

from taheet_gateway.auth.callers import Callers, Metadata
from taheet_gateway.auth.operators import Operators
from taheet_gateway.auth.tokens import Identity, Tokens, UnknownKey
from taheet_gateway.policy import versions
from taheet_gateway.policy.routes import Route
from taheet_gateway.routing.bulletin import Bulletin
from taheet_gateway.routing.call import Call
from taheet_gateway.routing.proxy import Proxy
from taheet_gateway.routing.streams import Streams
from taheet_gateway.routing.tables import Tables
from taheet_gateway.settings import GatewaySettings
from taheet_platform import tracing
from taheet_platform.refusals import Common, Refusal
from taheet_platform.service import CannotStart, Service
from taheet_proto.api.v1.caller_pb2 import Caller

log = logging.getLogger(__name__)

#: Answers an RPC that the gateway serves by itself, given its request's bytes.
Handler: TypeAlias = Callable[[Call, bytes, Caller], None]


class Dispatcher:
    def __init__(
        self,
        service: Service[GatewaySettings],
        routes: Iterable[Route],
        operators: Operators,
        tokens: Tokens,
        bulletin: Bulletin,
        streams: Streams,
        tables: Tables,
        handlers: Mapping[str, Handler],
    ) -> None:
        """`handlers` is keyed by `Route.name`."""
        #: By path.
        self.routes = {route.path.encode(): route for route in routes}
        self._clock = service.clock
        self._longest_call = service.settings.call_timeout_seconds
        self._callers = Callers(service.settings, service.clock, tokens, operators)
        self._bulletin = bulletin
        self._tokens = tokens
        self._streams = streams
        self._tables = tables
        self._proxy = Proxy(service, tokens)
        self._handlers: dict[Route, Handler] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        for route in self.routes.values():
            if route.policy.served_by == service.name:
                if route.name not in handlers:
                    raise CannotStart(f"{route.method.full_name} needs a handler in the gateway")
                self._handlers[route] = handlers[route.name]
            elif not route.link_field:
                self._proxy.add(route)

    def start(self, call: Call, message: bytes, metadata: Metadata, peer: str, timeout: float | None) -> None:
        """Take a call from a transport. `peer` is its socket's address. A Refusal is the transport's to pass
        to `call.refuse`, as are its own.
        """
        route = call.route
        assert route is not None
        if not route.streams:
            call.end_within(self._longest_call if timeout is None else min(timeout, self._longest_call))
        elif timeout is not None:
            call.end_within(timeout)
        try:
            self._pass_on(call, route, message, metadata, peer)
        except UnknownKey:
            again = partial(self._pass_on, call, route, message, metadata, peer)
            self._spawn(call, self._with_fresh_keys(call, again))

    def authenticate(
        self, call: Call, metadata: Metadata, peer: str, renew: Callable[[Identity, float], None]
    ) -> None:
        """Judge a socket's new token, and give `renew` its holder and the seconds that it has left."""

        def judge(fresh_keys: bool = False) -> None:
            if b"authorization" in metadata:
                identity = self._callers.authenticate(metadata, peer, keys_are_fresh=fresh_keys)
                renew(identity, (identity.expires_at_ms - self._clock.now_ms()) / 1000)
            call.succeed()

        call.end_within(self._longest_call)
        try:
            judge()
        except UnknownKey:
            self._spawn(call, self._with_fresh_keys(call, judge))

    def _pass_on(
        self,
        call: Call,
        route: Route,
        message: bytes,
        metadata: Metadata,
        peer: str,
        fresh_keys: bool = False,
    ) -> None:
        call.identity = identity = self._callers.admit(
            route.policy, metadata, peer, keys_are_fresh=fresh_keys
        )
        if route.policy.starts_match:
            versions.check(metadata.get(versions.HEADER), self._bulletin.current.minimum_client_version)
            self._tables.overload.check()
        message = call.decode(message)
        if tracing.sampled():
            parent = metadata.get(b"traceparent", b"").decode("latin-1")
            call.span = tracing.OpenSpan.of_call(route.path[1:], parent)
        if route.streams:
            self._streams.open(call)
            if call.done:
                return
        if route.link_field:
            self._tables.submit(call, route.link_field, message, identity.player_id if identity else "")
            return
        caller = self._callers.describe(route.policy, identity, metadata, peer)
        if handler := self._handlers.get(route):
            handler(call, message, caller)
        else:
            forward = self._forward_for_operator if caller.operator else self._proxy.forward
            self._spawn(call, forward(call, route, message, caller))

    async def _forward_for_operator(self, call: Call, route: Route, message: bytes, caller: Caller) -> None:
        if call.done:
            return  # Nobody would judge the credential.
        try:
            await self._proxy.forward(call, route, message, caller)
        except Refusal as refusal:
            if refusal.reason == Common.OPERATOR_ONLY.name:
                self._callers.operators.judged(caller, right=False)
            raise
        self._callers.operators.judged(caller, right=True)

    async def _with_fresh_keys(self, call: Call, again: Callable[[bool], None]) -> None:
        await self._tokens.rules.fresh()
        if not call.done:
            again(True)

    def _spawn(self, call: Call, work: Coroutine[Any, Any, None]) -> None:
        def reap(task: asyncio.Task[None]) -> None:
            self._tasks.discard(task)
            error = Refusal(Common.UNAVAILABLE) if task.cancelled() else task.exception()
            if isinstance(error, Refusal):
                call.refuse(error)
            elif error is not None:
                log.error("call failed", exc_info=error)
                call.refuse(Refusal(Common.INTERNAL))

        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(reap)
