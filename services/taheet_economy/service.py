"""Economy's wiring."""

from functools import partial
from pathlib import Path

from taheet_economy import daily_bonus, events
from taheet_economy.bank import Bank
from taheet_economy.internal_rpc import InternalHandlers
from taheet_economy.operator_rpc import OperatorHandlers
from taheet_economy.pool_rpc import PoolHandlers
from taheet_economy.recovery import Recovery
from taheet_economy.rpc import PlayerHandlers
from taheet_economy.settings import EconomySettings
from taheet_platform.feeds import follow_accounts, follow_results
from taheet_platform.harness import Definition
from taheet_platform.player_data import serve_player_data
from taheet_platform.service import Service
from taheet_proto.api.v1.notice_pb2 import TOPIC_WALLET
from taheet_proto.economy.v1 import economy_pb2, internal_pb2, operator_pb2, pools_pb2

MEASURE_SECONDS = 10
POOLS_SECONDS = 30


async def wire(service: Service[EconomySettings]) -> None:
    bank = Bank(
        service.database,
        service.settings,
        service.clock.now_ms,
        partial(service.notices.send, topic=TOPIC_WALLET),
    )
    await bank.bonus.refresh()
    recovery = Recovery(bank, service.peer("table"))
    players = PlayerHandlers(bank)
    service.serve(economy_pb2.DESCRIPTOR.services_by_name["EconomyService"], players)
    serve_player_data(service, players.export)
    service.serve(
        internal_pb2.DESCRIPTOR.services_by_name["EconomyInternalService"], InternalHandlers(bank, recovery)
    )
    service.serve(
        operator_pb2.DESCRIPTOR.services_by_name["EconomyOperatorService"],
        OperatorHandlers(service.database, bank, service.peer("accounts")),
    )
    service.serve(pools_pb2.DESCRIPTOR.services_by_name["PoolInternalService"], PoolHandlers(bank))
    follow_results(service, partial(events.apply_results, bank))
    follow_accounts(service, partial(events.apply_removals, bank))
    service.every("check old holds", service.settings.hold_check_seconds / 6, recovery.check_old_holds)
    service.every("daily bonus", daily_bonus.REFRESH_SECONDS, bank.bonus.refresh)
    service.every("measure holds", MEASURE_SECONDS, bank.measure_holds)
    service.every("measure fees", POOLS_SECONDS, bank.measure_fees)
    service.every("overdue pools", POOLS_SECONDS, bank.refund_overdue_pools)


DEFINITION = Definition("economy", EconomySettings, wire, migrations=Path(__file__).with_name("migrations"))
