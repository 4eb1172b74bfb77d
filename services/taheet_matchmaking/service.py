"""Matchmaking's wiring."""

from functools import partial
from pathlib import Path

from taheet_matchmaking.api.events import follow_events
from taheet_matchmaking.api.internal_service import InternalHandlers
from taheet_matchmaking.api.lounge_service import LoungeHandlers
from taheet_matchmaking.api.maintenance import MaintenanceHandlers
from taheet_matchmaking.api.matchmaking_service import MatchmakingHandlers
from taheet_matchmaking.api.operator_service import OperatorHandlers
from taheet_matchmaking.api.status import StatusReader
from taheet_matchmaking.api.tournament_operator_service import TournamentOperatorHandlers
from taheet_matchmaking.api.tournament_service import TournamentHandlers
from taheet_matchmaking.lounges.lounges import Lounges
from taheet_matchmaking.lounges.sweeper import LoungeSweeper
from taheet_matchmaking.practice import Practice
from taheet_matchmaking.queues.sweeper import TicketSweeper
from taheet_matchmaking.queues.ticket_queue import TicketQueue
from taheet_matchmaking.seating.restrictions import Restrictions
from taheet_matchmaking.seating.seating import TIDY_SECONDS, Seating
from taheet_matchmaking.settings import MatchmakingSettings
from taheet_matchmaking.tournaments import news
from taheet_matchmaking.tournaments.counting import count_happenings
from taheet_matchmaking.tournaments.director import Director
from taheet_matchmaking.tournaments.organiser import TournamentOrganiser
from taheet_matchmaking.tournaments.peers import Pools
from taheet_matchmaking.tournaments.schedules import LOOK_SECONDS, Schedules
from taheet_matchmaking.tournaments.tournaments import Tournaments
from taheet_matchmaking.tournaments.treasurer import Treasurer
from taheet_platform.feeds import TOURNAMENT_NEWS
from taheet_platform.harness import Definition
from taheet_platform.outbox import Relay
from taheet_platform.service import Service
from taheet_platform.statements import keep_to_indexes
from taheet_proto.matchmaking.v1 import (
    internal_pb2,
    lounge_pb2,
    maintenance_pb2,
    matchmaking_pb2,
    operator_pb2,
    tournament_operator_pb2,
    tournament_pb2,
)
from taheet_proto.platform.v1 import player_data_pb2
from taheet_proto.social.v1 import news_pb2


async def wire(service: Service[MatchmakingSettings]) -> None:
    await keep_to_indexes(service.database)
    settings, seating = service.settings, Seating(service)
    store, live = seating.store, seating.live
    # First, or a replica that starts during maintenance would start matches.
    await live.refresh()
    tickets, lounges, practice = (
        TicketQueue(service, seating),
        Lounges(service, seating),
        Practice(service, seating),
    )
    tournaments, organiser, schedules = _tournaments(service, seating)
    seating.organisers += [tickets, lounges, organiser]
    ticket_sweeper, lounge_sweeper = TicketSweeper(store, settings, live), LoungeSweeper(store, settings)
    sweep_wanted = service.every("sweep tickets", settings.sweep_seconds, ticket_sweeper.sweep)
    live.on_change.append(lambda _: sweep_wanted.set())
    service.every("sweep lounges", settings.sweep_seconds, lounge_sweeper.sweep)
    service.every("tidy tickets", TIDY_SECONDS, ticket_sweeper.tidy)
    service.every("tidy lounges", TIDY_SECONDS, lounge_sweeper.tidy)
    follow_events(service, seating, lounges, organiser)
    statuses = StatusReader(service, seating, tickets, lounges, practice)
    matchmaking = MatchmakingHandlers(
        settings, live, service.clock, practice, tickets, statuses, seating.presence
    )
    internal = InternalHandlers(store, lounges, tournaments.reader)
    for module, name, handlers in (
        (matchmaking_pb2, "MatchmakingService", matchmaking),
        (lounge_pb2, "LoungeService", LoungeHandlers(service, lounges)),
        (maintenance_pb2, "MaintenanceService", MaintenanceHandlers(service, live, tickets, lounges)),
        (tournament_pb2, "TournamentService", TournamentHandlers(service, seating, tournaments)),
        (news_pb2, "TournamentNewsService", internal),
        (internal_pb2, "MatchmakingInternalService", internal),
        (player_data_pb2, "PlayerDataService", internal),
    ):
        service.serve(module.DESCRIPTOR.services_by_name[name], handlers)
    # Accounts says who is an operator. A set-up made for release 0.1.0 does not say where accounts is.
    if settings.accounts_address:
        service.serve(
            operator_pb2.DESCRIPTOR.services_by_name["MatchmakingOperatorService"],
            OperatorHandlers(settings, service.clock, live, tickets),
        )
        service.serve(
            tournament_operator_pb2.DESCRIPTOR.services_by_name["TournamentOperatorService"],
            TournamentOperatorHandlers(live, tournaments, schedules),
        )


def _tournaments(
    service: Service[MatchmakingSettings], seating: Seating
) -> tuple[Tournaments, TournamentOrganiser, Schedules]:
    store, pools, director = seating.store, Pools(service.peer("economy")), Director(service, seating)
    schedules, relay = Schedules(store, service.settings.daily_tournament), Relay(service, TOURNAMENT_NEWS)
    Treasurer(service, store, pools)
    count_happenings(store)
    store.on_change(news.NewsAdded, lambda _: relay.wake())
    service.every("announce tournaments", LOOK_SECONDS, schedules.announce_due)
    service.every("tidy news", news.TIDY_SECONDS, partial(news.forget_old_news, store))
    organiser = TournamentOrganiser(store, director, service.part(Restrictions))
    return Tournaments(service, seating, director, pools), organiser, schedules


DEFINITION = Definition(
    "matchmaking",
    MatchmakingSettings,
    wire,
    migrations=Path(__file__).with_name("migrations"),
    # A frozen replica's locks hold up the tickets that it was claiming, so they must not last long.
    idle_transaction_ms=5_000,
)
