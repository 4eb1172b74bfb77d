"""gRPC between processes: the part of `grpc.aio` that the services use, at both ends.

Messages cross as bytes, and are served by the handlers that the harness made for the real server.
"""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Callable, Generator, Sequence
from dataclasses import dataclass, field
from functools import partial
from types import SimpleNamespace
from typing import Any, NoReturn

import grpc
from grpc import StatusCode

from taheet_simulator.core.faults import Fault, Faults, Overtaking
from taheet_simulator.core.process import Process
from taheet_simulator.core.trace import Mark, gist
from taheet_simulator.core.world import Wire, World

Metadata = Sequence[tuple[str, str | bytes]]

_ON_CALLS = (Fault.CALL_LOST, Fault.CALL_LATE, Fault.CALL_DOUBLED, Fault.CALL_REORDERED, Fault.WIRE_CUT)
_ON_ANSWERS = (Fault.ANSWER_LOST, Fault.CALL_LATE)
_ON_STREAMS = (Fault.STREAM_BROKEN, Fault.CALL_LATE, Fault.WIRE_CUT)
#: A copy can come long after its call, when the state that it was meant for has gone.
_COPY_SECONDS = (0.001, 45)


@dataclass(eq=False)
class Listener:
    process: Process
    handlers: Sequence[Any]
    refusing_until: float = 0
    serving: dict["_ServerEnd", None] = field(default_factory=dict)

    @property
    def accepts(self) -> bool:
        return self.process.alive and self.process.world.now >= self.refusing_until

    @property
    def seems_up(self) -> bool:
        return self.accepts or self.process.world.now < self.process.silent_until

    def refuse(self, seconds: float) -> None:
        """Reset every connection to it, and accept none for a while, though the process lives."""
        self.refusing_until = self.process.world.now + seconds
        for end in [*self.serving]:
            end.reset()


class Network:
    def __init__(self, world: World, faults: Faults) -> None:
        self.world = world
        self.faults = faults
        self.listeners: dict[str, Listener] = {}
        self.overtaking = Overtaking(world, faults, Fault.CALL_REORDERED, Fault.CALL_LATE)


class Channel:
    """To one address, or in turn to those of several that are up."""

    def __init__(
        self, network: Network, process: Process, addresses: str, silence_seconds: float | None = None
    ) -> None:
        self.silence_seconds = silence_seconds
        self.network = network
        self.process = process
        self.target = addresses
        self.calls: dict[Call, None] = {}
        self._turn = network.world.random.randrange(60) if process.alive else 0

    def next_listener(self) -> Listener | None:
        known = (self.network.listeners.get(address) for address in self.target.split(","))
        up = [listener for listener in known if listener and listener.seems_up]
        self._turn += 1
        return up[self._turn % len(up)] if up else None

    def unary_unary(self, method: str, request_serializer: Any, response_deserializer: Any, **_: Any) -> Any:
        return partial(Call, self, method, request_serializer, response_deserializer, True)

    def unary_stream(self, method: str, request_serializer: Any, response_deserializer: Any, **_: Any) -> Any:
        return partial(Call, self, method, request_serializer, response_deserializer, False)

    stream_stream = unary_stream

    def hears(self, other: Process) -> bool:
        """Whether a handshake or a ping would be answered."""
        return (
            other.alive and not other.paused and not self.network.world.is_cut(self.process.name, other.name)
        )

    async def channel_ready(self) -> None:
        await asyncio.sleep(0.005)
        while not ((listener := self.next_listener()) and listener.accepts and self.hears(listener.process)):
            await asyncio.sleep(0.1)

    async def renew(self) -> None:
        """Addresses never change."""

    async def close(self, grace: float | None = None) -> None:
        for call in [*self.calls]:
            call.cancel()


class _Inbox:
    def __init__(self) -> None:
        self._messages: deque[bytes] = deque()
        self._news = asyncio.Event()
        self.ended = False

    def put(self, message: bytes | None) -> None:
        """None ends it."""
        if message is None:
            self.ended = True
        elif not self.ended:
            self._messages.append(message)
        self._news.set()

    async def get(self) -> bytes | None:
        while not (self._messages or self.ended):
            self._news.clear()
            await self._news.wait()
        return self._messages.popleft() if self._messages else None


class Call:
    """The caller's end."""

    def __init__(
        self,
        channel: Channel,
        method: str,
        encode: Callable[[Any], bytes],
        decode: Callable[[bytes], Any],
        unary: bool,
        request: object = None,
        *,
        timeout: float | None = None,
        metadata: Metadata = (),
    ) -> None:
        self.network, self.process = channel.network, channel.process
        self.method, self.name, self.unary = method, method.rpartition("/")[2], unary
        self.timeout, self.metadata = timeout, metadata
        self.request = None if request is None else encode(request)
        self.inbox = _Inbox()
        self._channel, self._encode, self._decode = channel, encode, decode
        self._error: grpc.aio.AioRpcError | None = None
        self._server: _ServerEnd | None = None
        self._deadline = None
        if timeout is not None:
            self._deadline = self.process.call_later(timeout, self.finish, StatusCode.DEADLINE_EXCEEDED)
        if self.process.alive:
            channel.calls[self] = self.process.attached[self] = None
            self._start()

    def _start(self) -> None:
        world, faults, who = self.network.world, self.network.faults, self.process.name
        if (listener := self._channel.next_listener()) is None:
            world.note(Mark.STEP, who, f"{self.name} finds nobody at {self._channel.target}")
            world.at(world.arrival(who, ""), self.process.post, self.finish, StatusCode.UNAVAILABLE)
            return
        what = f"{self.name} to {listener.process.name} {gist(self.request or b'')}"
        world.note(Mark.STEP, who, f"calls {what}")
        server, late = _ServerEnd(self, listener), 0.0
        route = f"{who} {self._channel.target}"
        fault = None
        if self.unary and listener.accepts:
            fault = faults.draw(f"call {self.name}", _ON_CALLS, listener.process)
        if fault is Fault.CALL_LOST and faults.strike(fault, who, what):
            return
        if fault is Fault.CALL_REORDERED:
            self.network.overtaking.hold(route, who, what, server.start)
            return
        if fault is Fault.CALL_LATE:
            # Whatever holds it up also keeps the server from hearing that the caller has given up.
            late = faults.delay(fault, who, what, most=40)
        else:
            self._server = server
        if fault is Fault.CALL_DOUBLED:
            world.after(world.some_seconds(*_COPY_SECONDS), self._arrive_again, listener, what)
        elif fault is Fault.WIRE_CUT:
            faults.cut(who, listener.process.name, what)
        server.inward.carry(self._arrive, server, route, late=late)
        self._ping(listener.process, missed=False)

    def _ping(self, other: Process, *, missed: bool) -> None:
        if not (self._channel.silence_seconds and self.waiting):
            return
        silent = not self._channel.hears(other)
        if silent and missed:
            self.finish(StatusCode.UNAVAILABLE)
        else:
            self.process.call_later(self._channel.silence_seconds, partial(self._ping, other, missed=silent))

    def _arrive(self, server: "_ServerEnd", route: str) -> None:
        if server.start():
            self.network.overtaking.passed(route)

    def _arrive_again(self, listener: Listener, what: str) -> None:
        if listener.accepts and self.network.faults.strike(Fault.CALL_DOUBLED, self.process.name, what):
            _ServerEnd(self, listener, answers=False).start()

    @property
    def waiting(self) -> bool:
        return self.process.alive and not self.inbox.ended

    def finish(self, code: StatusCode, trailers: Metadata = (), answer: bytes | None = None) -> None:
        if self.inbox.ended:
            return
        if code is not StatusCode.OK:
            self._error = grpc.aio.AioRpcError(code, grpc.aio.Metadata(), grpc.aio.Metadata(*trailers), "")
        if answer is not None:
            self.inbox.put(answer)
        self.inbox.put(None)
        if self._deadline:
            self._deadline.cancel()
        if self.process.alive:
            del self._channel.calls[self], self.process.attached[self]
            self.sever()

    def sever(self) -> None:
        if (server := self._server) and not server.over:
            server.inward.carry(server.process.post, server.cancel)

    def cancel(self) -> None:
        self.finish(StatusCode.CANCELLED)

    async def read(self) -> Any:
        try:
            message = await self.inbox.get()
        except asyncio.CancelledError:
            self.cancel()
            raise
        if message is not None:
            return self._decode(message)
        if self._error:
            raise self._error
        return grpc.aio.EOF

    async def write(self, request: object) -> None:
        if self.inbox.ended:
            raise self._error or asyncio.InvalidStateError("the call has ended")
        if (server := self._server) and self.process.alive:
            server.stream(self.process, server.process, server.inward, server.inbox, self._encode(request))

    def __await__(self) -> Generator[Any, None, Any]:
        return self.read().__await__()

    def __aiter__(self) -> "Call":
        return self

    async def __anext__(self) -> Any:
        if (message := await self.read()) is grpc.aio.EOF:
            raise StopAsyncIteration
        return message


class _Aborted(Exception):
    pass


class _ServerEnd:
    """The server's end, which is also the handler's `context`."""

    def __init__(self, call: Call, listener: Listener, *, answers: bool = True) -> None:
        self.process = listener.process
        self.inbox = _Inbox()
        self.over = False
        self._call, self._listener, self._answers = call, listener, answers
        self._world, self._faults = call.network.world, call.network.faults
        self.inward = Wire(self._world, call.process.name, self.process.name)
        self._outward = Wire(self._world, self.process.name, call.process.name)
        self._task: asyncio.Task[None] | None = None

    def start(self) -> bool:
        if not self._listener.accepts:
            self._world.at(self.process.silent_until, self.sever)
            return False
        self._listener.serving[self] = self.process.attached[self] = None
        self.process.post(self._begin)
        return True

    def _begin(self) -> None:
        self._task = self.process.create_task(self._serve())
        if self._call.timeout is not None:
            deadline = self.process.call_later(self._call.timeout, self.cancel)
            self._task.add_done_callback(lambda _: deadline.cancel())

    async def _serve(self) -> None:
        details = SimpleNamespace(method=self._call.method)
        handler = next(filter(None, (each.service(details) for each in self._listener.handlers)), None)
        if handler is None:
            self._end(StatusCode.UNIMPLEMENTED)
            return
        self._encode = handler.response_serializer
        try:
            if handler.unary_unary:
                answer = self._encode(await handler.unary_unary(self._call.request, self))
                self._end(StatusCode.OK, answer=answer)
            elif handler.unary_stream:
                await handler.unary_stream(self._call.request, self)
            else:
                await handler.stream_stream(self._requests(handler.request_deserializer), self)
        except _Aborted:
            return
        self._end(StatusCode.OK)

    async def _requests(self, decode: Callable[[bytes], Any]) -> AsyncIterator[Any]:
        while (message := await self.inbox.get()) is not None:
            yield decode(message)

    def invocation_metadata(self) -> Metadata:
        return self._call.metadata

    async def send_initial_metadata(self, metadata: Metadata) -> None:
        """No caller reads it."""

    async def write(self, response: object) -> None:
        if self.process.alive and not self.over:
            call = self._call
            self.stream(self.process, call.process, self._outward, call.inbox, self._encode(response))

    async def abort(self, code: StatusCode, details: str, trailers: Metadata = ()) -> NoReturn:
        self._end(code, trailers, details=details)
        raise _Aborted

    def stream(self, sender: Process, receiver: Process, wire: Wire, inbox: _Inbox, message: bytes) -> None:
        """One message of a stream, either way."""
        what, late = f"{self._call.name} to {receiver.name} {gist(message)}", 0.0
        self._world.note(Mark.DETAIL, sender.name, f"streams {what}")
        if receiver.alive and self._call.waiting and not self.over:
            way = "in" if wire is self.inward else "out"
            fault = self._faults.draw(f"stream {self._call.name} {way}", _ON_STREAMS, sender)
            if fault is Fault.STREAM_BROKEN and self._faults.strike(fault, sender.name, what):
                self.reset()
                return
            if fault is Fault.CALL_LATE:
                late = self._faults.delay(fault, sender.name, what, most=5)
            elif fault is Fault.WIRE_CUT:
                self._faults.cut(sender.name, receiver.name, what)
        if not self.over:
            wire.carry(receiver.post, inbox.put, message, late=late)

    def cancel(self) -> None:
        self._close()
        if self._task:
            self._task.cancel()

    def reset(self) -> None:
        self.sever()
        self.inward.carry(self.process.post, self.cancel)

    def sever(self) -> None:
        if self._close() and self._answers:
            self._outward.carry(self._call.process.post, self._call.finish, StatusCode.UNAVAILABLE)

    def _close(self) -> bool:
        self._listener.serving.pop(self, None)
        self.process.attached.pop(self, None)
        was_open, self.over = not self.over, True
        return was_open

    def _end(
        self, code: StatusCode, trailers: Metadata = (), answer: bytes | None = None, details: str = ""
    ) -> None:
        if not (self.process.alive and self._close() and self._answers):
            return
        call, who, late = self._call, self.process.name, 0.0
        what = f"{call.name} of {call.process.name} with {code.name} {details or gist(answer or b'')}"
        self._world.note(Mark.STEP, who, f"answers {what}")
        if call.unary and call.waiting:
            fault = self._faults.draw(f"answer {call.name}", _ON_ANSWERS, call.process)
            if fault is Fault.ANSWER_LOST and self._faults.strike(fault, who, what):
                return
            if fault is Fault.CALL_LATE:
                late = self._faults.delay(fault, who, f"the answer to {what}")
        self._outward.carry(call.process.post, call.finish, code, trailers, answer, late=late)
