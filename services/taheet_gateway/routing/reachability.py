"""Telling the table workers of one that this gateway cannot reach.

Such a worker may still reach the database, and would keep its lease and its rooms for ever. While it is
reported it hands them to the others.
"""

import logging
from contextlib import suppress

from taheet_gateway.settings import GatewaySettings
from taheet_platform.refusals import Refusal
from taheet_platform.service import Service
from taheet_proto.table.v1.internal_pb2 import ReportUnreachableRequest
from taheet_proto.table.v1.internal_pb2_grpc import TableInternalServiceStub

log = logging.getLogger(__name__)

PROBE_SECONDS = 1
#: A worker that no other can be told of is tried this often. Its next link, if any, starts that again.
MAX_UNHEARD_REPORTS = 10


class Reachability:
    def __init__(self, service: Service[GatewaySettings]) -> None:
        self._service = service
        self._table = service.peer("table")
        self._report = TableInternalServiceStub(self._table.channel).ReportUnreachable
        self._suspects: set[str] = set()

    def suspect(self, address: str) -> None:
        if address not in self._suspects:
            self._suspects.add(address)
            self._service.spawn(f"probe {address}", self._report_while_unreachable(address))

    async def _report_while_unreachable(self, address: str) -> None:
        request, unheard, logged = ReportUnreachableRequest(address=address), 0, False
        while unheard < MAX_UNHEARD_REPORTS and not await self._connects(address):
            unheard += 1
            # The report may be sent to the very worker that it is about, so each try gives up early.
            with suppress(Refusal):
                if not (await self._table.call(self._report, request, timeout=0.5, attempts=4)).has_lease:
                    break
                if not logged:
                    log.warning("cannot reach a table worker that has a lease", extra={"worker": address})
                unheard, logged = 0, True
        self._suspects.remove(address)

    async def _connects(self, address: str) -> bool:
        peer = self._service.dial(address)
        try:
            return await peer.connects(PROBE_SECONDS)
        finally:
            await peer.close()
