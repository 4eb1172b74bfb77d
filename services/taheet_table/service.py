"""The table service's wiring."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from taheet_match.kinds import RoomKind
from taheet_platform.database import Database
from taheet_platform.feeds import MATCH_FINISHED
from taheet_platform.harness import Definition
from taheet_platform.outbox import Relay
from taheet_platform.service import Service
from taheet_platform.settings import DatabaseSettings
from taheet_proto.table.v1 import history_pb2, internal_pb2
from taheet_table import metrics
from taheet_table.api.internal import InternalHandlers
from taheet_table.api.link_reader import LinkReader
from taheet_table.api.table_calls import TableCalls
from taheet_table.api.talk import TableTalk
from taheet_table.cluster.address import advertised_address
from taheet_table.history.relay import HistoryRelay
from taheet_table.history.serving import serve_history
from taheet_table.live.rooms import LiveRooms
from taheet_table.live.worker import RESERVED_CONNECTIONS, Worker
from taheet_table.names import Names
from taheet_table.settings import TableSettings
from taheet_table.thinking import Thinker


async def wire(service: Service[TableSettings]) -> None:
    settings = service.settings
    address = advertised_address(settings)
    reader = LinkReader(TableCalls(settings, service.clock, TableTalk(service.peer("accounts"))).handlers())
    names, thinker = Names(service.peer("accounts")), Thinker(settings.bot_processes, clock=service.clock)
    worker = Worker(service, address, thinker, names, Relay(service, MATCH_FINISHED).wake)
    internal = InternalHandlers(service, worker, reader)
    service.serve(internal_pb2.DESCRIPTOR.services_by_name["TableInternalService"], internal)
    if settings.history_address:
        relay = HistoryRelay(service.peer("history"))
        service.serve(history_pb2.DESCRIPTOR.services_by_name["HistoryService"], relay)
    else:
        serve_history(service, names, thinker)
    service.spawn("worker", worker.run())

    async def has_lease() -> bool:
        return worker.epoch is not None

    service.ready_when("the worker holds no lease", has_lease)
    service.on_drain(worker.drain)
    service.on_drain(thinker.close)
    _count_on_scrape(worker)


def _count_on_scrape(worker: Worker) -> None:
    def of_rooms(count: Callable[[LiveRooms], int]) -> Callable[[], float]:
        return lambda: count(worker.epoch.rooms) if worker.epoch else 0

    metrics.PARTITIONS_OWNED.set_function(of_rooms(lambda rooms: len(rooms.partitions)))
    metrics.WATCHES.set_function(of_rooms(lambda rooms: rooms.watch_count))
    metrics.UNREADABLE_ROOMS.set_function(of_rooms(lambda rooms: len(rooms.unreadable)))
    for kind in RoomKind:
        metrics.ROOMS.labels(kind.value).set_function(of_rooms(partial(LiveRooms.count_of, kind=kind)))


class _TableDefinition(Definition[TableSettings]):
    def open_database(self, settings: DatabaseSettings) -> Database:
        """The pool size counts all of a worker's connections, so the shared pool has what is not reserved."""
        shared = settings.database_pool_size - RESERVED_CONNECTIONS
        return super().open_database(settings.model_copy(update={"database_pool_size": shared}))


# A paused worker's open transaction must end before its lease does, or its lock would hold up the takeover.
DEFINITION = _TableDefinition(
    "table", TableSettings, wire, migrations=Path(__file__).with_name("migrations"), idle_transaction_ms=2000
)
