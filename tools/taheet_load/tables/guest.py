"""One signed-in player's calls, retried as any good client would."""

import asyncio
import random
import time
from collections.abc import Callable
from enum import StrEnum
from functools import cache
from typing import TypeVar

from google.protobuf.descriptor import Descriptor
from google.protobuf.message import Message

from taheet_client import Refused
from taheet_client.transport import VERSION
from taheet_load.tables.socket_wire import SocketWire
from taheet_load.tables.tally import Tally
from taheet_load.tables.wire import Server, Wire
from taheet_platform.ids import new_id
from taheet_proto.accounts.v1 import accounts_pb2

Response = TypeVar("Response", bound=Message)

#: A call that has failed for this long is an error. Chaos runs take parts away for several seconds.
PATIENCE_SECONDS = 60
#: Longer than the gateway's own deadline and than the gap between its heartbeats.
SILENCE_SECONDS = 30


@cache
def _path_of(request: Descriptor) -> bytes:
    methods = (method for service in request.file.services_by_name.values() for method in service.methods)
    method = next(method for method in methods if method.input_type is request)
    return f"/{method.containing_service.full_name}/{method.name}".encode()


class Transport(StrEnum):
    GRPC_WEB = "grpc-web"
    SOCKET = "socket"


class Guest:
    def __init__(
        self,
        server: Server,
        tally: Tally,
        operator_token: str,
        patience: float = PATIENCE_SECONDS,
        transport: Transport = Transport.GRPC_WEB,
        *,
        waits_out_limits: bool = True,
        calls_while_following: bool = True,
    ) -> None:
        self._waits_out_limits = waits_out_limits
        self._patience = patience
        self.moves = 0
        self._tally = tally
        self._operator = f"x-taheet-operator: {operator_token}\r\n".encode() if operator_token else b""
        self._calls = self._streams = SocketWire(server) if transport is Transport.SOCKET else Wire(server)
        if calls_while_following and transport is Transport.GRPC_WEB:
            self._streams = Wire(server)
        self._beside = self._calls if transport is Transport.SOCKET else Wire(server)
        self._one_call = asyncio.Lock()
        # Until it signs up, a guest that has the token calls as an operator.
        self._headers = self._operator
        self._refresh_token = ""

    async def sign_up(self) -> None:
        self._headers = self._operator
        request = accounts_pb2.CreateGuestRequest(display_name="Load test", request_id=new_id())
        session = await self.call(request, accounts_pb2.CreateGuestResponse)
        self._refresh_token = session.refresh_token
        self._use(session.access_token)

    async def call(self, request: Message, kind: type[Response]) -> Response:
        answers: list[bytes] = []
        async with self._one_call:
            await self._persist(self._calls, lambda: request, answers.append, lambda: 0)
        return kind.FromString(answers[-1])

    async def follow(
        self, request: Callable[[], Message], on_message: Callable[[bytes], object], *, beside: bool = False
    ) -> None:
        """Read a stream to its end, opening it again with a fresh `request()` whenever it breaks.

        One more can be followed `beside` it.
        """
        heard = 0

        def count(message: bytes) -> None:
            nonlocal heard
            if message:
                heard += 1
                on_message(message)

        await self._persist(self._beside if beside else self._streams, request, count, lambda: heard)

    def drop_stream(self) -> None:
        self._streams.close()

    def drop_silent(self, now: float) -> None:
        for wire in (self._calls, self._streams, self._beside):
            wire.close_if_silent_since(now - SILENCE_SECONDS)

    def close(self) -> None:
        for wire in (self._calls, self._streams, self._beside):
            wire.close()

    async def _persist(
        self,
        wire: Wire | SocketWire,
        request: Callable[[], Message],
        on_message: Callable[[bytes], object],
        progress: Callable[[], int],
    ) -> None:
        failures, failing_since = 0, 0.0
        while True:
            message, before = request(), progress()
            try:
                path = _path_of(message.DESCRIPTOR)
                await wire.call(path, self._headers, message.SerializeToString(), on_message)
            except Refused as refusal:
                # A full system has answered as it should, and may go on saying so for the whole run.
                overloaded = refusal.reason == "OVERLOADED"
                if not failures or progress() != before or overloaded:
                    failures, failing_since = 0, time.monotonic()
                failures += 1
                expired = refusal.reason == "TOKEN_EXPIRED"
                if not (refusal.retryable or expired) or time.monotonic() - failing_since > self._patience:
                    raise
                if refusal.reason == "RATE_LIMITED" and not self._waits_out_limits:
                    raise
                self._tally.retries[refusal.reason] += 1
                if expired:
                    await self._refresh(wire)
                pause = 3 if overloaded else min(0.01 * 2**failures, 0.5)
                await asyncio.sleep(refusal.retry_after + pause * random.uniform(0.5, 1))
                failures = min(failures, 10)
            else:
                return

    async def _refresh(self, wire: Wire | SocketWire) -> None:
        answers: list[bytes] = []
        request = accounts_pb2.RefreshTokenRequest(refresh_token=self._refresh_token)
        await self._persist(wire, lambda: request, answers.append, lambda: 0)
        self._use(accounts_pb2.RefreshTokenResponse.FromString(answers[-1]).access_token)

    def _use(self, access_token: str) -> None:
        self._headers = (
            f"authorization: Bearer {access_token}\r\nx-taheet-client-version: {VERSION}\r\n".encode()
        )
