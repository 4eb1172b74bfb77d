"""A stand-in for a service."""

from contextlib import asynccontextmanager

from google.protobuf import message_factory
from grpc import method_handlers_generic_handler, unary_unary_rpc_method_handler
from tests.gateway.wire import METHODS
from tests.support.waiting import eventually

from taheet_platform import serving


class Owner:
    """Answers one RPC with `answer`, which a test changes in place."""

    def __init__(self, request_type):
        self.method = METHODS[request_type.DESCRIPTOR]
        self.answer = message_factory.GetMessageClass(self.method.output_type)()
        self.reads = 0

    async def read(self, request, context):
        self.reads += 1
        return self.answer.SerializeToString()

    @asynccontextmanager
    async def serving(self, services):
        server = serving.new_server()
        handlers = {self.method.name: unary_unary_rpc_method_handler(self.read)}
        name = self.method.containing_service.full_name
        server.add_generic_rpc_handlers([method_handlers_generic_handler(name, handlers)])
        server.add_insecure_port(services.address(name.split(".")[1]))
        await server.start()
        try:
            yield self
        finally:
            await server.stop(None)

    async def reached(self, wire, request, headers):
        """The answer to a call, once the gateway has found that this service is there."""

        async def answered():
            return await (await wire.start(request, headers)).rest()

        return (await eventually(answered))[0]
