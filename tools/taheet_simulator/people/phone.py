"""One person's calls to the public API, with the patience of a client."""

import asyncio
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from random import Random
from typing import Any, NamedTuple

import grpc
from google.protobuf import message_factory
from google.protobuf.descriptor import Descriptor
from google.protobuf.message import Message

from taheet_platform.clock import Clock
from taheet_platform.peers import Peer, refusal_of
from taheet_platform.policy import policy_of
from taheet_platform.refusals import Common, Refusal
from taheet_proto.api.v1.caller_pb2 import Caller

CALL_SECONDS = 4
ATTEMPTS = 5


class _Rpc(NamedTuple):
    service: str
    codec: tuple[str, Any, Any]


@cache
def _rpc_of(request: Descriptor) -> _Rpc:
    methods = (method for each in request.file.services_by_name.values() for method in each.methods)
    method = next(method for method in methods if method.input_type is request)
    policy, path = policy_of(method), f"/{method.containing_service.full_name}/{method.name}"
    encode = message_factory.GetMessageClass(request).SerializeToString
    decode = message_factory.GetMessageClass(method.output_type).FromString
    # A gateway only passes the other calls on, so they go straight to their services.
    return _Rpc("gateway" if policy.over_link else policy.served_by, (path, encode, decode))


class Phone:
    def __init__(self, peers: Mapping[str, Peer], caller: Caller, random: Random, clock: Clock) -> None:
        self.caller = caller
        self.player_id = caller.player_id
        self.random = random
        self.now_ms = clock.now_ms
        self._peers = peers

    def new_id(self) -> str:
        return self.random.randbytes(16).hex()

    def now(self) -> float:
        return asyncio.get_running_loop().time()

    def sometimes(self, chance: float) -> bool:
        return self.random.random() < chance

    async def rest(self, least: float, most: float) -> None:
        await asyncio.sleep(self.random.uniform(least, most))

    async def call(self, request: Message) -> Any:
        """The response. The same request is sent again while it gets no answer. Raises Refusal."""
        service, codec = _rpc_of(request.DESCRIPTOR)
        peer = self._peers[service]
        for attempt in range(ATTEMPTS):
            try:
                method = peer.channel.unary_unary(*codec)
                return await peer.call(method, request, caller=self.caller, timeout=CALL_SECONDS, attempts=1)
            except Refusal as refusal:
                if not refusal.retryable:
                    raise
            await self.rest(0.05, 0.4 * 2**attempt)
        raise Refusal(Common.UNAVAILABLE)

    @contextmanager
    def stream(self, request: Message, seconds: float) -> Iterator[AsyncIterator[Any]]:
        """Its messages, for `seconds` at most. Raises Refusal if it is refused or breaks."""
        service, codec = _rpc_of(request.DESCRIPTOR)
        peer = self._peers[service]
        call = peer.channel.unary_stream(*codec)(
            request, timeout=seconds, metadata=peer.metadata(self.caller)
        )
        try:
            yield aiter(call)
        except grpc.aio.AioRpcError as error:
            if error.code() is not grpc.StatusCode.DEADLINE_EXCEEDED:
                raise refusal_of(error) from None
        finally:
            call.cancel()
