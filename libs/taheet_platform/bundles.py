"""The handler of BundleService. Each call goes to the same gRPC handler that it would have met alone."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from types import SimpleNamespace
from typing import Any, NoReturn

from google.protobuf.message import Message

from taheet_platform.refusals import DETAILS_KEY, Common, Refusal
from taheet_platform.service import Service
from taheet_platform.serving import CALLER_KEY, SERVICE_TOKEN_KEY, TRACES_KEY
from taheet_platform.settings import ServiceSettings
from taheet_proto.api.v1.caller_pb2 import Caller
from taheet_proto.platform.v1 import bundle_pb2 as pb

#: Past this, the calls of a bundle wait for its caller to read.
MAX_UNSENT_ANSWERS = 500
#: A response takes no further answer once it is this long.
FULL_RESPONSE_BYTES = 1024 * 1024

Metadata = Sequence[tuple[str, str | bytes]]


class _Aborted(Exception):
    def __init__(self, refusal: bytes) -> None:
        self.refusal = refusal


class _Context:
    """What `serving` asks of gRPC's context."""

    def __init__(self, number: int, metadata: Metadata, answers: asyncio.Queue[pb.BundledAnswer]) -> None:
        self.invocation_metadata: Callable[[], Metadata] = lambda: metadata
        self._number = number
        self._answers = answers

    async def write(self, message: Message) -> None:
        await self._answers.put(pb.BundledAnswer(call=self._number, message=message.SerializeToString()))

    async def abort(self, status: object, text: str, trailers: Sequence[tuple[str, bytes]]) -> NoReturn:
        raise _Aborted(dict(trailers)[DETAILS_KEY])


class BundleHandlers:
    def __init__(self, service: Service[ServiceSettings]) -> None:
        self._served = service.rpc_handlers
        self._credential = (SERVICE_TOKEN_KEY, service.settings.service_token.get_secret_value())

    async def carry_calls(
        self, requests: AsyncIterator[pb.CarryCallsRequest], caller: Caller
    ) -> AsyncIterator[pb.CarryCallsResponse]:
        calls = (await anext(requests, pb.CarryCallsRequest())).calls
        answers: asyncio.Queue[pb.BundledAnswer] = asyncio.Queue(MAX_UNSENT_ANSWERS)
        deadlines: dict[int, asyncio.Timeout] = {}
        work = [self._run(number, call, answers, deadlines) for number, call in enumerate(calls)]
        tasks = [asyncio.create_task(each) for each in (*work, _hear_cancellations(requests, deadlines))]
        unfinished = len(calls)
        try:
            while unfinished:
                taken = [await answers.get()]
                size = taken[0].ByteSize()
                while not answers.empty() and size < FULL_RESPONSE_BYTES:
                    taken.append(answers.get_nowait())
                    size += taken[-1].ByteSize()
                unfinished -= sum(not each.HasField("message") for each in taken)
                yield pb.CarryCallsResponse(answers=taken)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def _run(
        self,
        number: int,
        call: pb.BundledCall,
        answers: asyncio.Queue[pb.BundledAnswer],
        deadlines: dict[int, asyncio.Timeout],
    ) -> None:
        metadata: list[tuple[str, str | bytes]] = [self._credential]
        metadata.append((CALLER_KEY, call.caller.SerializeToString()))
        if call.traceparent:
            metadata.append((TRACES_KEY, call.traceparent))
        end = pb.BundledAnswer(call=number)
        try:
            async with asyncio.timeout(call.timeout_ms / 1000 or None) as deadlines[number]:
                end.result = await self._answer(call, _Context(number, metadata, answers))
        except _Aborted as aborted:
            end.refusal = aborted.refusal
        except TimeoutError:
            end.refusal = Refusal(Common.UNAVAILABLE).encode()
        del deadlines[number]
        await answers.put(end)

    async def _answer(self, call: pb.BundledCall, context: _Context) -> bytes:
        wanted = SimpleNamespace(method=call.path)
        handler: Any = next(filter(None, (each.service(wanted) for each in self._served)), None)
        if handler is None or handler.request_streaming:
            raise _Aborted(Refusal(Common.UNKNOWN_METHOD).encode())
        if handler.response_streaming:
            await handler.unary_stream(call.request, context)
            return b""
        response: bytes = handler.response_serializer(await handler.unary_unary(call.request, context))
        return response


async def _hear_cancellations(
    requests: AsyncIterator[pb.CarryCallsRequest], deadlines: dict[int, asyncio.Timeout]
) -> None:
    async for request in requests:
        for number in request.cancelled:
            if (deadline := deadlines.get(number)) and not deadline.expired():
                deadline.reschedule(0)
