"""Ranking's wiring."""

from functools import partial
from pathlib import Path

from taheet_platform.feeds import follow_accounts, follow_results
from taheet_platform.harness import Definition
from taheet_platform.player_data import serve_player_data
from taheet_platform.service import Service
from taheet_proto.ranking.v1 import internal_pb2, operator_pb2, ranking_pb2
from taheet_ranking import events
from taheet_ranking.names import Names
from taheet_ranking.operator_rpc import OperatorHandlers
from taheet_ranking.rpc import Handlers
from taheet_ranking.scorekeeper import Scorekeeper
from taheet_ranking.settings import RankingSettings


async def wire(service: Service[RankingSettings]) -> None:
    keeper = Scorekeeper(
        service.database, service.settings.season_days, service.clock.now_ms, service.settings.threshold
    )
    # The first season begins with the first start, not with the first reader.
    await keeper.seasons()
    names = Names(service.peer("accounts"))
    handlers = Handlers(service.database, keeper, names)
    service.serve(ranking_pb2.DESCRIPTOR.services_by_name["RankingService"], handlers)
    service.serve(internal_pb2.DESCRIPTOR.services_by_name["RankingInternalService"], handlers)
    serve_player_data(service, handlers.export)
    operators = OperatorHandlers(handlers, keeper)
    service.serve(operator_pb2.DESCRIPTOR.services_by_name["RankingOperatorService"], operators)
    follow_results(service, partial(events.apply_results, keeper))
    follow_accounts(
        service, partial(events.apply_removals, keeper), partial(events.apply_restorations, keeper)
    )


DEFINITION = Definition("ranking", RankingSettings, wire, migrations=Path(__file__).with_name("migrations"))
