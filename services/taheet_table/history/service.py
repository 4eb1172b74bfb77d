"""The history service's wiring."""

from pathlib import Path

from taheet_platform.harness import Definition
from taheet_platform.service import Service
from taheet_proto.table.v1 import history_pb2
from taheet_table.history.handlers import HistoryHandlers
from taheet_table.history.settings import HistorySettings
from taheet_table.names import Names
from taheet_table.thinking import Thinker


async def wire(service: Service[HistorySettings]) -> None:
    thinker = Thinker(service.settings.bot_processes, clock=service.clock)
    history = HistoryHandlers(service, Names(service.peer("accounts")), thinker)
    service.serve(history_pb2.DESCRIPTOR.services_by_name["HistoryService"], history)
    service.on_drain(thinker.close)


DEFINITION = Definition(
    "history",
    HistorySettings,
    wire,
    migrations=Path(__file__).parent.with_name("migrations"),
    database_of="table",
)
