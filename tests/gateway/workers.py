"""Table workers that do only what a test tells them to, on the real Link protocol."""

import asyncio

from taheet_match.partitions import PARTITION_COUNT
from taheet_platform import serving
from taheet_proto.table.v1 import internal_pb2 as pb
from taheet_proto.table.v1.table_pb2 import WatchRoomResponse

SERVICE = pb.DESCRIPTOR.services_by_name["TableInternalService"]


class ScriptedWorker:
    """`routes` is repeated to make the list that GetRoutes gives. Tests change it in place."""

    def __init__(self, routes):
        self.routes = routes
        self.commands = asyncio.Queue()
        self.reported = []
        self._responses = None

    def __getattr__(self, name):
        """The service's other RPCs, which a gateway never calls."""
        return NotImplemented

    async def start(self, service_token, address="127.0.0.1:0"):
        self.server = serving.new_server()
        self.server.add_generic_rpc_handlers([serving.handlers_for(SERVICE, self, service_token)])
        self.address = f"{address.rpartition(':')[0]}:{self.server.add_insecure_port(address)}"
        await self.server.start()
        return self

    async def get_routes(self, request, caller):
        return pb.GetRoutesResponse(addresses=self.routes * (PARTITION_COUNT // len(self.routes)))

    async def report_unreachable(self, request, caller):
        self.reported.append(request.address)
        return pb.ReportUnreachableResponse(has_lease=request.address in self.routes)

    async def link(self, requests, caller):
        self._responses = responses = asyncio.Queue()

        async def read():
            async for request in requests:
                for command in request.commands:
                    self.commands.put_nowait(command)

        reader = asyncio.create_task(read())
        try:
            while True:
                yield await responses.get()
        finally:
            reader.cancel()

    async def expect(self, kind):
        async with asyncio.timeout(30):
            while (command := await self.commands.get()).WhichOneof("call") != kind:
                pass
        return command

    def send(self, **fields):
        self._responses.put_nowait(pb.LinkResponse(**fields))

    def deliver(self, watches, number, **fields):
        message = WatchRoomResponse(events=[{"number": number}], **fields).SerializeToString()
        call_ids = [watch.call_id for watch in watches]
        self.send(deliveries=[pb.Delivery(call_ids=call_ids, message=message, event_number=number)])

    def reply(self, command, response=None, refusal=None):
        message = response.SerializeToString() if response else b""
        encoded = refusal.encode() if refusal else b""
        self.send(replies=[pb.Reply(call_id=command.call_id, message=message, refusal=encoded)])
