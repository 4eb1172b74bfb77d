"""The way of a gRPC-web request: decoded, its caller established, counted against the limits, passed on."""

import asyncio
import hmac
import logging
from collections.abc import Coroutine
from typing import Any

from taheet_gateway import grpc_web, metrics
from taheet_gateway.addresses import Proxies
from taheet_gateway.call import Call
from taheet_gateway.connection import Connection, Request
from taheet_gateway.limits import Limits
from taheet_gateway.player_events import PlayerEvents
from taheet_gateway.proxy import Proxy
from taheet_gateway.routes import Route, public_routes
from taheet_gateway.settings import GatewaySettings
from taheet_gateway.streams import Streams
from taheet_gateway.tables import Tables
from taheet_gateway.tokens import Identity, Tokens, UnknownKey
from taheet_platform import tracing
from taheet_platform.refusals import Common, Refusal
from taheet_platform.service import Service
from taheet_proto.api.v1.api_pb2 import ACCESS_OPERATOR, ACCESS_PLAYER
from taheet_proto.api.v1.caller_pb2 import Caller

log = logging.getLogger(__name__)


class Api:
    def __init__(
        self, service: Service[GatewaySettings], tokens: Tokens, streams: Streams, tables: Tables
    ) -> None:
        self._settings = settings = service.settings
        self._tokens = tokens
        self._streams = streams
        self._tables = tables
        self._routes = public_routes()
        self._player_events = PlayerEvents(service)
        service.spawn("player rounds", self._player_events.go_round())
        self._proxy = Proxy(
            [route for route in self._routes.values() if not route.link_field and route.owner != "gateway"],
            lambda name: service.peer(
                "table" if name == "history" and not settings.history_address else name
            ),
            tokens,
        )
        self._limits = Limits(settings) if settings.rate_limits == "on" else None
        self._proxies = Proxies(settings.proxy_networks)
        self._operator_token = settings.operator_token.get_secret_value().strip().encode()
        self._tasks: set[asyncio.Task[None]] = set()

    def handle(self, connection: Connection, request: Request, text: bool, cors_headers: bytes) -> None:
        headers = request.headers
        route = self._routes.get(request.target) or self._routes.get(request.target.partition(b"?")[0])
        call = Call(connection, route, text or b"grpc-web-text" in headers.get(b"accept", b""), cors_headers)
        try:
            if route is None:
                raise Refusal(Common.UNKNOWN_METHOD)
            if request.too_large:
                metrics.LIMITED.labels("message_size").inc()
                raise grpc_web.too_large(self._settings.max_message_bytes)
            message = grpc_web.read_request(
                request.body, text=text, max_bytes=self._settings.max_message_bytes
            )
            self._set_deadline(call, route, headers.get(b"grpc-timeout"))
            try:
                self._admit(call, route, message, headers, connection.peer)
            except UnknownKey:
                self._spawn(call, self._admit_with_new_keys(call, route, message, headers, connection.peer))
        except Refusal as refusal:
            call.refuse(refusal)

    def _set_deadline(self, call: Call, route: Route, header: bytes | None) -> None:
        if header is not None:
            asked = grpc_web.read_timeout(header)
            call.end_within(asked if route.streams else min(asked, self._settings.call_timeout_seconds))
        elif not route.streams:
            call.end_within(self._settings.call_timeout_seconds)

    def _admit(
        self, call: Call, route: Route, message: bytes, headers: dict[bytes, bytes], peer: str
    ) -> None:
        operator = self._is_operator(route, headers.get(b"x-taheet-operator"))
        identity = (
            self._tokens.identify(headers.get(b"authorization")) if route.access == ACCESS_PLAYER else None
        )
        call.identity = identity
        player_id = identity.player_id if identity else ""
        # A move has no use for the address, so it is spared the parsing.
        address = (
            "" if route.link_field else self._proxies.client_address(peer, headers.get(b"x-forwarded-for"))
        )
        if self._limits and not operator and not (identity and identity.load_test):
            self._limits.count(route, player_id, address)
        self._tables.admission.check(route)
        if tracing.sampled():
            call.span = tracing.OpenSpan(route.name, headers.get(b"traceparent", b"").decode("latin-1"))
        if route.streams:
            self._streams.open(call)
            if call.done:
                return
        if route.link_field:
            self._tables.submit(call, route.link_field, message, player_id)
        elif route.owner == "gateway":
            self._player_events.watch_player_events(call, _caller(identity, operator=False, address=address))
        else:
            caller = _caller(identity, operator, address)
            if operator:
                caller.operator_credential = self._operator_token.decode()
            self._spawn(call, self._proxy.forward(call, route, message, caller))

    async def _admit_with_new_keys(
        self, call: Call, route: Route, message: bytes, headers: dict[bytes, bytes], peer: str
    ) -> None:
        await self._tokens.rules.fresh()
        try:
            if not call.done:
                self._admit(call, route, message, headers, peer)
        except UnknownKey:
            raise Refusal(Common.TOKEN_INVALID) from None

    def _is_operator(self, route: Route, shown: bytes | None) -> bool:
        if shown is None and route.access != ACCESS_OPERATOR:
            return False
        # Even where it is not needed: a load test with a wrong credential must not make real players.
        if (
            not shown
            or not hmac.compare_digest(shown.strip(), self._operator_token)
            or not self._operator_token
        ):
            raise Refusal(Common.OPERATOR_ONLY, "The operator credential is missing or wrong.")
        return True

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


def _caller(identity: Identity | None, operator: bool, address: str) -> Caller:
    caller = Caller(operator=operator, address=address)
    if identity:
        caller.player_id = identity.player_id
        caller.display_name = identity.display_name
        caller.registered = identity.registered
        caller.load_test = identity.load_test
        caller.token_generation = identity.generation
    return caller
