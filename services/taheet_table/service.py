"""The table service's wiring."""

from collections.abc import Callable
from pathlib import Path

from taheet_platform.feeds import MATCH_FINISHED
from taheet_platform.harness import Definition
from taheet_platform.outbox import Relay
from taheet_platform.service import CannotStart, Service
from taheet_proto.table.v1 import history_pb2, internal_pb2
from taheet_table import metrics
from taheet_table.hall import Hall
from taheet_table.history.handlers import HistoryHandlers
from taheet_table.history.relay import HistoryRelay
from taheet_table.names import Names
from taheet_table.rpc import InternalHandlers
from taheet_table.settings import TableSettings
from taheet_table.terms import Kind
from taheet_table.thinking import Thinker
from taheet_table.worker import Worker


async def wire(service: Service[TableSettings]) -> None:
    settings = service.settings
    if (settings.advertise_host or settings.host) in ("0.0.0.0", "::"):
        raise CannotStart("set TAHEET_ADVERTISE_HOST to the address at which gateways reach this worker")
    names, thinker = Names(service.peer("accounts")), Thinker(settings.bot_processes)
    worker = Worker(settings, service.database, thinker, names, Relay(service, MATCH_FINISHED).wake)
    history = (
        HistoryRelay(service.peer("history"))
        if settings.history_address
        else HistoryHandlers(worker.store, names, thinker, rate_limits=settings.rate_limits == "on")
    )
    service.serve(history_pb2.DESCRIPTOR.services_by_name["HistoryService"], history)
    service.serve(
        internal_pb2.DESCRIPTOR.services_by_name["TableInternalService"], InternalHandlers(service, worker)
    )
    service.spawn("worker", worker.run())

    async def has_lease() -> bool:
        return worker.tenure is not None

    service.ready_when("the worker holds no lease", has_lease)
    service.on_drain(worker.drain)
    service.on_drain(thinker.close)
    _count_on_scrape(worker)


def _count_on_scrape(worker: Worker) -> None:
    def of_hall(count: Callable[[Hall], int]) -> Callable[[], float]:
        return lambda: count(worker.tenure.hall) if worker.tenure else 0

    def rooms(kind: Kind) -> Callable[[Hall], int]:
        return lambda hall: sum(table.room.terms.kind is kind for table in hall.tables.values())

    metrics.PARTITIONS_OWNED.set_function(of_hall(lambda hall: len(hall.partitions)))
    metrics.WATCHES.set_function(of_hall(lambda hall: sum(len(link.watches) for link in hall.links)))
    for kind in Kind:
        metrics.ROOMS.labels(kind.value).set_function(of_hall(rooms(kind)))


# A paused worker's open transaction must end before its lease does, or its lock would hold up the takeover.
DEFINITION = Definition(
    "table", TableSettings, wire, migrations=Path(__file__).with_name("migrations"), idle_transaction_ms=2000
)
