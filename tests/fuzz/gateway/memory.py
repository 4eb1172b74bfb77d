"""An event loop whose time passes only when it is told to, and a connection with no socket under it."""

import asyncio
import heapq
from contextlib import contextmanager
from types import SimpleNamespace

READ_BYTES = 256_000


class SteppedLoop(asyncio.BaseEventLoop):
    def __init__(self):
        super().__init__()
        self.now = 0.0
        #: What makes a connection's protocol, for each port in the order of their opening.
        self.ports = []
        self._selector = SimpleNamespace(select=lambda timeout: ())
        self._clock_resolution = 1e-5

    def time(self):
        return self.now

    async def create_server(self, factory, **_):
        self.ports.append(factory)

    def _process_events(self, events):
        pass

    @contextmanager
    def entered(self):
        asyncio._set_running_loop(self)
        try:
            yield
        finally:
            asyncio._set_running_loop(None)

    def settle(self):
        """Do all that can be done without time passing."""
        while self._ready or self._next_timer() <= self.now:
            self._run_once()

    def run_for(self, seconds, until=lambda: False):
        end = self.now + seconds
        self.settle()
        while self.now < end and not until():
            self.now = min(end, self._next_timer())
            self.settle()

    def _next_timer(self):
        while self._scheduled and self._scheduled[0].cancelled():
            self._timer_cancelled_count -= 1
            heapq.heappop(self._scheduled)._scheduled = False
        return self._scheduled[0].when() if self._scheduled else float("inf")


# picows first tries to write to the descriptor, and hands the transport what that does not take.
NO_SOCKET = SimpleNamespace(fileno=lambda: -1, setsockopt=lambda *_: None, getsockopt=lambda *_: 0)


class MemoryTransport(asyncio.Transport):
    """It is as strict as uvloop's about what may follow the end."""

    def __init__(self, loop, protocol):
        super().__init__({"socket": NO_SOCKET, "peername": ("192.0.2.1", 50_000)})
        #: What the gateway has written, each piece with the seconds since the connection was made.
        self.written = []
        #: "closed" or "aborted", and when.
        self.ending = self.ended_at = None
        self._loop, self._protocol, self._made_at = loop, protocol, loop.now
        self._unsent, self._high_water = 0, 64 * 1024
        self._reading = True
        self._stalled = self._congested = self._wrote_eof = self._closing = self._lost = False
        protocol.connection_made(self)

    # The client's end.

    def send(self, data):
        """One read, or as few as the protocol's buffer allows."""
        while data and self._reading and not self._closing:
            if isinstance(self._protocol, asyncio.BufferedProtocol):
                buffer = self._protocol.get_buffer(-1)
                size = min(len(buffer), len(data))
                buffer[:size] = data[:size]
                self._protocol.buffer_updated(size)
            else:
                self._protocol.data_received(data[: (size := READ_BYTES)])
            data = data[size:]
        self._loop.settle()

    def send_eof(self):
        if self._reading and not self._closing:
            self._reading = False
            if not self._protocol.eof_received():
                self.close()

    def stall(self):
        self._stalled = True

    def read_again(self):
        self._stalled, self._unsent = False, 0
        if self._congested and not self.ending:
            self._congested = False
            self._protocol.resume_writing()
        if self._closing and not self._unsent:
            self._end("closed")

    # The gateway's end.

    def write(self, data):
        if self._wrote_eof or self._lost:
            raise RuntimeError("a write after the end")
        if data and not self.ending:
            self.written.append((self._loop.now - self._made_at, bytes(data)))
            self._unsent += len(data) if self._stalled else 0
            if self._unsent > self._high_water and not self._congested:
                self._congested = True
                self._protocol.pause_writing()

    def write_eof(self):
        self._wrote_eof = True

    def close(self):
        self._closing = True
        if not self._unsent:
            self._end("closed")

    def abort(self):
        self._closing = True
        self._end("aborted")

    def is_closing(self):
        return self._closing

    def pause_reading(self):
        self._reading = False

    def resume_reading(self):
        self._reading = True

    def get_protocol(self):
        return self._protocol

    def set_protocol(self, protocol):
        self._protocol = protocol

    def get_write_buffer_size(self):
        return self._unsent

    def set_write_buffer_limits(self, high=None, low=None):
        self._high_water = high

    def _end(self, how):
        if not self.ending:
            self.ending, self.ended_at = how, self._loop.now - self._made_at
            self._loop.call_soon(self._lose)

    def _lose(self):
        self._protocol.connection_lost(None)
        self._lost = True
