"""The one stream between this gateway and one table worker, which carries commands in batches."""

import asyncio
import logging
from collections.abc import Callable

import grpc

from taheet_gateway import metrics
from taheet_platform.batching import Pacer
from taheet_platform.peers import Peer
from taheet_proto.table.v1.internal_pb2 import Command, LinkRequest, LinkResponse
from taheet_proto.table.v1.internal_pb2_grpc import TableInternalServiceStub

log = logging.getLogger(__name__)

MAX_BATCH = 1000
# A worker that leaves this much unread is stuck: the link is ended, and its calls are routed again.
MAX_UNSENT = 50_000
_LINK_ENDED = (grpc.RpcError, grpc.aio.BaseError, asyncio.InvalidStateError)


class Link:
    def __init__(self, address: str, pacer: Pacer) -> None:
        self.address = address
        #: Whether the worker has said anything yet.
        self.answered = False
        self._pacer = pacer
        self._unsent: list[Command] = []
        self._wanted = asyncio.Event()
        self._closed = asyncio.Event()

    def send(self, command: Command) -> None:
        self._unsent.append(command)
        self._wanted.set()
        if len(self._unsent) > MAX_UNSENT:
            self.close()

    def close(self) -> None:
        self._closed.set()

    async def run(self, peer: Peer, receive: Callable[[LinkResponse], None]) -> str:
        """Returns when the link has ended, at either end, and says why. It closes `peer`."""
        stream = TableInternalServiceStub(peer.channel).Link(metadata=peer.metadata())
        work = (self._read(stream, receive), self._write(stream), self._closed.wait())
        tasks = [asyncio.create_task(each) for each in work]
        try:
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
            outcomes = await asyncio.gather(*tasks, return_exceptions=True)
            await peer.close()
        for outcome in outcomes:
            if isinstance(outcome, Exception) and not isinstance(outcome, _LINK_ENDED):
                log.error("a link failed", extra={"worker": self.address}, exc_info=outcome)
        errors = (each for each in outcomes if isinstance(each, grpc.aio.AioRpcError))
        return next((f"{error.code().name}: {error.details()}" for error in errors), "closed")

    async def _read(
        self,
        stream: "grpc.aio.StreamStreamCall[LinkRequest, LinkResponse]",
        receive: Callable[[LinkResponse], None],
    ) -> None:
        async for response in stream:
            self.answered = True
            receive(response)

    async def _write(self, stream: "grpc.aio.StreamStreamCall[LinkRequest, LinkResponse]") -> None:
        while True:
            await self._wanted.wait()
            if len(self._unsent) < MAX_BATCH and (delay := self._pacer.delay()):
                await asyncio.sleep(delay)
            batch, self._unsent = self._unsent[:MAX_BATCH], self._unsent[MAX_BATCH:]
            if not self._unsent:
                self._wanted.clear()
            self._pacer.flushed(len(batch))
            metrics.LINK_BATCH.observe(len(batch))
            await stream.write(LinkRequest(commands=batch))
