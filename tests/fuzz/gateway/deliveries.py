"""The real gateway, wired by its own `wire`, and the three ways in which each input is sent to it."""

import atexit
import logging
import math
import zlib
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise
from logging.handlers import BufferingHandler
from random import Random
from unittest import mock

from tests.fuzz.gateway.memory import MemoryTransport, SteppedLoop
from tests.fuzz.gateway.stand_ins import ANSWER_SECONDS, LoneService, NoBundles, NoPlayerEvents
from tests.fuzz.target import expect

from taheet_gateway import metrics
from taheet_gateway.service import wire
from taheet_gateway.settings import GatewaySettings

PUBLIC, CONSOLE = 0, 1
ORIGIN = b"https://friend.example"
OPERATOR = b"x-taheet-operator: " + b"o" * 16
#: Longer than the limits below allow any input: a stream for each request that may be pipelined, and the end.
LONGEST_SECONDS = 600
# Short times and sizes, so that few turns of the loop and short inputs reach them. Rates are counted but
# never met, or an input's answer would depend on those before it.
SETTINGS = GatewaySettings(
    **{name: 10**9 for name in GatewaySettings.model_fields if name.endswith("_burst")},
    **{name: "stand-in" for name in GatewaySettings.model_fields if name.endswith("_address")},
    service_token="s" * 16,
    operator_token="o" * 16,
    console_port=1,
    cors_origins=ORIGIN.decode(),
    trusted_proxies="192.0.2.0/24",
    request_timeout_seconds=2,
    idle_timeout_seconds=4,
    heartbeat_seconds=1,
    max_message_bytes=1024,
    stream_buffer_bytes=4096,
    streams_per_player=3,
    link_batch_ms=0,
)
_LEFT_BEHIND = (metrics.CONNECTIONS, metrics.STREAMS, metrics.ROOM_CALLS)


@dataclass(frozen=True)
class Outcome:
    output: bytes
    ending: str
    #: Seconds from the start to the end, which only the listener's tick can bring.
    seconds: int
    written: list = field(compare=False, repr=False)


@cache
def _started():
    loop, service = SteppedLoop(), LoneService(SETTINGS)

    def finish(work):
        with loop.entered():
            task = loop.create_task(work)
            loop.run_for(10, task.done)
            task.result()
            loop.run_for(1)

    with (
        mock.patch("socket.create_server"),
        mock.patch("resource.setrlimit"),
        mock.patch("taheet_gateway.routing.proxy.Bundler", NoBundles),
        mock.patch("taheet_gateway.service.PlayerEvents", NoPlayerEvents),
    ):
        finish(wire(service))
    atexit.register(lambda: finish(service.close()))
    return loop


@contextmanager
def connection(port=PUBLIC):
    """The client then says no more. The gateway must end the connection, log nothing and keep nothing."""
    loop, logged = _started(), BufferingHandler(math.inf)
    logged.setLevel(logging.WARNING)
    logging.root.addHandler(logged)
    try:
        with loop.entered():
            # Every timer is overdue and starts afresh, so each connection meets the same ticks.
            loop.now = math.ceil(loop.now) + 5.0
            loop.run_for(0.25)
            transport = MemoryTransport(loop, loop.ports[port]())
            try:
                yield transport
                loop.run_for(LONGEST_SECONDS, lambda: transport.ending)
                ended = transport.ending
            finally:
                transport.abort()
                loop.run_for(0.25)
    finally:
        logging.root.removeHandler(logged)
    expect(not logged.buffer, "\n".join(["it logged:", *map(logging.Formatter().format, logged.buffer)]))
    expect(ended, "no time limit ends the connection")
    for gauge in _LEFT_BEHIND:
        (sample,) = gauge.collect()[0].samples
        expect(not sample.value, f"it left {sample.name} at {sample.value}")


def pass_time(seconds):
    _started().run_for(seconds)


def deliver(reads, port=PUBLIC):
    with connection(port) as transport:
        for data in reads:
            transport.send(data)
    output = b"".join(data for _, data in transport.written)
    return Outcome(output, transport.ending, int(transport.ended_at), transport.written)


def split(data, rng):
    """A few cuts anywhere, and a run of single bytes that is now and then the whole of a short input."""
    width = 400 if rng.random() < 0.05 else 12
    start = rng.randrange(-width, len(data) + 1)
    cuts = {rng.randint(0, len(data)) for _ in range(rng.randint(1, 5))} | set(range(start, start + width))
    cuts = sorted({0, len(data)} | {cut for cut in cuts if 0 < cut < len(data)})
    return [data[begin:end] for begin, end in pairwise(cuts)]


def deliver_roughly(reads, port, rng):
    """By a client that dawdles, stops reading, and hangs up or half-closes at any point."""
    with connection(port) as transport:
        troubles = [
            transport.stall,
            transport.stall,
            transport.read_again,
            transport.send_eof,
            transport.abort,
        ]
        for data in reads:
            if rng.random() < 1 / len(reads):
                rng.choice(troubles)()
            pass_time(rng.choice((0, 0, 2 * ANSWER_SECONDS, 3 / len(reads))))
            transport.send(data)
        for trouble in rng.sample(troubles, rng.randrange(3)):
            trouble()
            pass_time(rng.choice((0, 2 * ANSWER_SECONDS)))


def whole_and_split(data, port=PUBLIC):
    """Both outcomes. The cuts follow from the bytes, so an input alone repeats a finding."""
    rng = Random(zlib.crc32(data))
    reads = split(data, rng)
    outcomes = deliver([data], port), deliver(reads, port)
    deliver_roughly(reads, port, rng)
    return outcomes
