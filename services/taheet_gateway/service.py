"""The wiring of the gateway."""

import asyncio
import logging
from collections.abc import Iterable
from contextlib import suppress

from taheet_gateway import metrics
from taheet_gateway.auth.operators import AnyCredential, Operators, SharedToken
from taheet_gateway.auth.tokens import POLL_SECONDS, Tokens
from taheet_gateway.policy.public_api import descriptor_set
from taheet_gateway.policy.routes import Route, every_method, on_public_port, public_routes
from taheet_gateway.routing.bulletin import Bulletin
from taheet_gateway.routing.dispatch import Dispatcher
from taheet_gateway.routing.player_events import PlayerEvents
from taheet_gateway.routing.readiness import Readiness
from taheet_gateway.routing.streams import Streams
from taheet_gateway.routing.tables import Tables
from taheet_gateway.settings import GatewaySettings
from taheet_gateway.transports.cors import Origins
from taheet_gateway.transports.front import Front
from taheet_gateway.transports.grpc_frames import largest_body
from taheet_gateway.transports.http.listener import (
    CONSOLE_CONNECTIONS,
    TICK_SECONDS,
    Listener,
    allow_connections,
)
from taheet_gateway.transports.socket.sockets import Sockets
from taheet_gateway.transports.web_client import CONSOLE_FILES, WebClient
from taheet_platform.harness import Definition
from taheet_platform.refusals import Refusal
from taheet_platform.service import Service

log = logging.getLogger(__name__)


async def wire(service: Service[GatewaySettings]) -> None:
    settings = service.settings
    if settings.rate_limits == "off":
        log.warning("rate limits are off (TAHEET_RATE_LIMITS=off); use this only for local load tests")
    streams = Streams(settings.streams_per_player, settings.heartbeat_seconds, service.clock)

    def recheck(player_ids: Iterable[str] | None) -> None:
        # Sockets first: a client that hears of its stream's end must already know not to use the socket.
        sockets.close_revoked(player_ids, tokens.is_revoked)
        streams.recheck(player_ids, tokens.check)

    tokens = Tokens(service.peer("accounts"), service.clock, recheck)
    tables = Tables(service)
    bulletin = Bulletin(service)
    player_events = PlayerEvents(service, bulletin)
    readiness = Readiness(service, tables)
    # A set-up made before social existed does not say where it is.
    routes = [
        route
        for route in public_routes(every_method())
        if settings.social_address or route.policy.served_by != "social"
    ]
    handlers = {"PlayerEventService/WatchPlayerEvents": player_events.watch}
    listeners: list[Listener] = []

    def dispatcher_for(served: list[Route], operators: Operators) -> Dispatcher:
        return Dispatcher(service, served, operators, tokens, bulletin, streams, tables, handlers)

    async def listen(name: str, front: Front, host: str, port: int, connections: int) -> None:
        body_bytes = largest_body(settings.max_message_bytes)
        listeners.append(listener := Listener(settings, service.clock, front.handle, body_bytes, connections))
        await listener.open(host, port)
        service.spawn(name, listener.keep_time(service.watch_loop(name, TICK_SECONDS)))

    public = on_public_port(routes, operator_calls=settings.public_operator_calls == "on")
    dispatcher = dispatcher_for(public, SharedToken(settings, service.clock))
    origins, max_bytes = Origins(settings.origins), settings.max_message_bytes
    sockets = Sockets(dispatcher, origins, max_bytes)
    descriptors = descriptor_set(on_public_port(routes, operator_calls=False))
    game = WebClient(public_url=settings.public_url, well_known=settings.well_known)
    front = Front(dispatcher, max_bytes, origins, readiness, game, descriptors, sockets)
    connections = allow_connections(settings.max_connections)
    await listen("connection timer", front, settings.host, settings.port, connections)
    if settings.console_port:
        private = [route for route in routes if route.on_console]
        dispatcher = dispatcher_for(private, AnyCredential(settings, service.clock))
        pages = WebClient(CONSOLE_FILES)
        front = Front(dispatcher, max_bytes, Origins(()), readiness, pages, descriptor_set(private))
        host = settings.console_host or settings.host
        await listen("console timer", front, host, settings.console_port, CONSOLE_CONNECTIONS)
    metrics.CONNECTIONS.set_function(lambda: sum(listener.connections for listener in listeners))

    async def follow_token_rules() -> None:
        # Services start together, so at first accounts is expected to be away.
        while not tokens.loaded:
            with suppress(Refusal):
                await tokens.rules.fresh()
        service.every("token rules", POLL_SECONDS, tokens.rules.fresh)
        service.every("bulletin", POLL_SECONDS, bulletin.poll)

    async def has_keys() -> bool:
        return tokens.loaded

    async def drain() -> None:
        for listener in listeners:
            listener.stop_accepting()
        streams.close()
        await player_events.social.leave()
        await asyncio.gather(*(listener.wait_for_answers() for listener in listeners))

    service.spawn("first token rules", follow_token_rules())
    service.spawn("table routes", tables.follow_routes())
    service.spawn("player rounds", player_events.go_round())
    service.ready_when("accounts has not yet given the token keys", has_keys)
    service.on_drain(drain)


DEFINITION = Definition("gateway", GatewaySettings, wire)
