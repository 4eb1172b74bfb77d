"""The wiring of the gateway."""

import logging
from contextlib import suppress

from taheet_gateway.auth.tokens import POLL_SECONDS, Tokens
from taheet_gateway.policy.routes import every_method, public_routes
from taheet_gateway.routing.dispatch import Dispatcher
from taheet_gateway.routing.player_events import PlayerEvents
from taheet_gateway.routing.readiness import Readiness
from taheet_gateway.routing.streams import Streams
from taheet_gateway.routing.tables import Tables
from taheet_gateway.settings import GatewaySettings
from taheet_gateway.transports.cors import Origins
from taheet_gateway.transports.front import Front
from taheet_gateway.transports.grpc_frames import largest_body
from taheet_gateway.transports.grpc_web import GrpcWeb
from taheet_gateway.transports.http.listener import TICK_SECONDS, Listener
from taheet_gateway.transports.web_client import WebClient
from taheet_platform.harness import Definition
from taheet_platform.refusals import Refusal
from taheet_platform.service import Service

log = logging.getLogger(__name__)


async def wire(service: Service[GatewaySettings]) -> None:
    settings = service.settings
    if settings.rate_limits == "off":
        log.warning("rate limits are off (TAHEET_RATE_LIMITS=off); use this only for local load tests")
    streams = Streams(settings.streams_per_player, settings.heartbeat_seconds, service.clock)
    tokens: Tokens = Tokens(
        service.peer("accounts"), service.clock, lambda players: streams.recheck(players, tokens.check)
    )
    tables = Tables(service)
    player_events = PlayerEvents(service)
    routes = public_routes(every_method())
    handlers = {"PlayerEventService/WatchPlayerEvents": player_events.watch}
    dispatcher = Dispatcher(service, routes, tokens, streams, tables, handlers)
    calls = GrpcWeb(routes, dispatcher, settings.max_message_bytes)
    front = Front(calls, Origins(settings.origins), Readiness(service, tables), WebClient())
    listener = Listener(settings, service.clock, front.handle, largest_body(settings.max_message_bytes))
    await listener.open()

    async def follow_token_rules() -> None:
        # Services start together, so at first accounts is expected to be away.
        while not tokens.loaded:
            with suppress(Refusal):
                await tokens.rules.fresh()
        service.every("token rules", POLL_SECONDS, tokens.rules.fresh)

    async def has_keys() -> bool:
        return tokens.loaded

    async def drain() -> None:
        listener.stop_accepting()
        streams.close()
        await listener.wait_for_answers()

    service.spawn("first token rules", follow_token_rules())
    service.spawn("table routes", tables.follow_routes())
    service.spawn("player rounds", player_events.go_round())
    service.spawn(
        "connection timer", listener.keep_time(service.watch_loop("connection timer", TICK_SECONDS))
    )
    service.ready_when("accounts has not yet given the token keys", has_keys)
    service.on_drain(drain)


DEFINITION = Definition("gateway", GatewaySettings, wire)
