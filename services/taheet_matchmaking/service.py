"""Matchmaking's wiring."""

from pathlib import Path

from taheet_matchmaking.api.events import follow_events
from taheet_matchmaking.api.lounge_service import LoungeHandlers
from taheet_matchmaking.api.matchmaking_service import MatchmakingHandlers
from taheet_matchmaking.api.status import StatusReader
from taheet_matchmaking.lounges.lounges import Lounges
from taheet_matchmaking.lounges.sweeper import LoungeSweeper
from taheet_matchmaking.practice import Practice
from taheet_matchmaking.queues.sweeper import TicketSweeper
from taheet_matchmaking.queues.ticket_queue import TicketQueue
from taheet_matchmaking.seating.seating import TIDY_SECONDS, Seating
from taheet_matchmaking.settings import MatchmakingSettings
from taheet_platform.harness import Definition
from taheet_platform.service import Service
from taheet_proto.matchmaking.v1 import lounge_pb2, matchmaking_pb2


async def wire(service: Service[MatchmakingSettings]) -> None:
    settings, seating = service.settings, Seating(service)
    tickets, lounges, practice = (
        TicketQueue(service, seating),
        Lounges(service, seating),
        Practice(service, seating),
    )
    seating.organisers += [tickets, lounges]
    for name, kind in (("tickets", TicketSweeper), ("lounges", LoungeSweeper)):
        sweeper = kind(seating.store, settings)
        service.every(f"sweep {name}", settings.sweep_seconds, sweeper.sweep)
        service.every(f"tidy {name}", TIDY_SECONDS, sweeper.tidy)
    follow_events(service, seating)
    statuses = StatusReader(service, seating, tickets, lounges, practice)
    service.serve(
        matchmaking_pb2.DESCRIPTOR.services_by_name["MatchmakingService"],
        MatchmakingHandlers(settings, service.clock, practice, tickets, statuses, seating.presence),
    )
    service.serve(lounge_pb2.DESCRIPTOR.services_by_name["LoungeService"], LoungeHandlers(service, lounges))


DEFINITION = Definition(
    "matchmaking",
    MatchmakingSettings,
    wire,
    migrations=Path(__file__).with_name("migrations"),
    # A frozen replica's locks hold up the tickets that it was claiming, so they must not last long.
    idle_transaction_ms=5_000,
)
