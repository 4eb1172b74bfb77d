"""Sending the calls that come at about the same moment to one replica, in one stream.

A call that comes alone is not held back, and goes by itself. So do all, for a while, after a replica of
release 0.1.0 has been sent a bundle, which it refuses before it starts any of the calls.
"""

import asyncio
from collections.abc import AsyncIterator, Callable
from typing import NamedTuple

import grpc

from taheet_gateway.settings import GatewaySettings
from taheet_platform.batching import Batcher
from taheet_platform.peers import refusal_of
from taheet_platform.refusals import Common, Refusal
from taheet_platform.service import Service
from taheet_proto.platform.v1 import bundle_pb2 as pb
from taheet_proto.platform.v1.bundle_pb2_grpc import BundleServiceStub

#: A longer request goes by itself, so that no bundle comes near the size limit of a message.
MAX_BUNDLED_BYTES = 4096
TRY_AGAIN_SECONDS = 60


class _Wanted(NamedTuple):
    call: pb.BundledCall
    on_message: Callable[[bytes], None]


class Bundled(NamedTuple):
    #: The response, or nothing at a stream's end; None if the call must be made by itself after all.
    result: asyncio.Future[bytes | None]
    cancel: Callable[[], None]


class _Bundle:
    def __init__(self, wanted: list[_Wanted]) -> None:
        loop = asyncio.get_running_loop()
        self._wanted = wanted
        self._results: list[asyncio.Future[bytes | None]] = [loop.create_future() for _ in wanted]
        self._cancelled: asyncio.Queue[int | None] = asyncio.Queue()

    def place(self, number: int) -> Bundled:
        result = self._results[number]
        return Bundled(result, lambda: None if result.done() else self._cancelled.put_nowait(number))

    async def requests(self) -> AsyncIterator[pb.CarryCallsRequest]:
        yield pb.CarryCallsRequest(calls=[each.call for each in self._wanted])
        while (number := await self._cancelled.get()) is not None:
            yield pb.CarryCallsRequest(cancelled=[number])

    def hear(self, answer: pb.BundledAnswer) -> None:
        kind, result = answer.WhichOneof("kind"), self._results[answer.call]
        if result.done():
            return
        if kind == "message":
            self._wanted[answer.call].on_message(answer.message)
        elif kind == "result":
            result.set_result(answer.result)
        else:
            result.set_exception(Refusal.decode(answer.refusal))

    def end(self, refusal: Refusal | None) -> None:
        """Refuse the calls that are still open, or with None have them made by themselves."""
        self._cancelled.put_nowait(None)
        for result in self._results:
            if result.done():
                continue
            if refusal:
                result.set_exception(refusal)
            else:
                result.set_result(None)


class Bundler:
    def __init__(self, service: Service[GatewaySettings], name: str) -> None:
        self._service = service
        self._peer = service.peer(name)
        self._carry_calls = BundleServiceStub(self._peer.channel).CarryCalls
        self._refused_at = -float(TRY_AGAIN_SECONDS)
        self._batcher = Batcher[_Wanted, Bundled | None](
            "bundle calls", self._send, longest=service.settings.link_batch_ms / 1000, clock=service.clock
        )
        service.spawn(f"bundles for {name}", self._batcher.run())

    async def add(self, call: pb.BundledCall, on_message: Callable[[bytes], None]) -> Bundled | None:
        """None if the call is to be made by itself."""
        lately_refused = self._service.clock.monotonic() < self._refused_at + TRY_AGAIN_SECONDS
        if lately_refused or len(call.request) > MAX_BUNDLED_BYTES:
            return None
        return await self._batcher.submit(_Wanted(call, on_message))

    async def _send(self, wanted: list[_Wanted]) -> list[Bundled | None]:
        if len(wanted) == 1:
            return [None]
        bundle = _Bundle(wanted)
        self._service.spawn("a bundle", self._carry(bundle))
        return [bundle.place(number) for number in range(len(wanted))]

    async def _carry(self, bundle: _Bundle) -> None:
        refusal: Refusal | None = Refusal(Common.UNAVAILABLE)
        stream = self._carry_calls(bundle.requests(), metadata=self._peer.metadata())
        answered = False
        try:
            async for response in stream:
                answered = True
                for answer in response.answers:
                    bundle.hear(answer)
        except grpc.aio.AioRpcError as error:
            # If the refusal overtakes the first write, grpc.aio reports that write's failure in its place.
            overtaken = error.code() is grpc.StatusCode.INTERNAL and not answered
            if error.code() is grpc.StatusCode.UNIMPLEMENTED or overtaken:
                refusal, self._refused_at = None, self._service.clock.monotonic()
            elif (named := refusal_of(error)).reason != Common.INTERNAL.name:
                # gRPC also calls it INTERNAL when a write meets a broken connection.
                refusal = named
        finally:
            bundle.end(refusal)
