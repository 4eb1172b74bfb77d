"""Calls in gRPC-web, binary and text, and in the gRPC that a proxy makes of it."""

import base64
from functools import partial

from tests.fuzz.gateway import calls
from tests.fuzz.gateway.calls import BASE64, CHUNKED, FRAMED, OLD_HTTP, SIGNED_IN, TWICE, call, number_of
from tests.fuzz.gateway.stand_ins import filled
from tests.fuzz.target import Target
from tests.gateway.wire import framed

TYPES = [
    b"application/grpc-web+proto",
    b"application/grpc-web-text",
    b"application/grpc",
    b"application/grpc-web",
]
BINARY, TEXT, GRPC = 0, 1, 2
HEADERS = [
    b"grpc-timeout: 1S",
    b"grpc-timeout: 1n",
    b"grpc-timeout: soon",
    b"accept: application/grpc-web-text",
    b"x-grpc-web: 1\ngrpc-accept-encoding: identity",
]


def seeds():
    kinds = [BINARY | FRAMED, TEXT | FRAMED | BASE64, GRPC | FRAMED]
    for number, route in enumerate(calls.ROUTES):
        message = filled(route.method.input_type).SerializeToString()
        if route.streams or route.link_field:
            yield from (call(kind | SIGNED_IN, number, message) for kind in kinds)
        elif number % 8 == 0:
            yield call(kinds[number % 3] | SIGNED_IN, number, message)
    practice = number_of("StartPractice")
    for header in HEADERS:
        yield call(GRPC | FRAMED | SIGNED_IN, practice, b"", header)
    for header in calls.HEADERS:
        yield call(BINARY | FRAMED | (0 if b"Bearer" in header else SIGNED_IN), practice, b"", header)
    for options in (CHUNKED, OLD_HTTP, TWICE):
        yield call(BINARY | FRAMED | SIGNED_IN | options, number_of("WatchRoom"), b"")
    for body in (b"", framed(b"ab")[:-1], framed(b"") * 2, b"\1\0\0\0\0", b"\x80\0\0\0\0", b"\0\xff\0\0\0"):
        yield call(BINARY, practice, body)
    for body in (
        base64.b64encode(framed(b"\x08\x01")[:5]) + base64.b64encode(b"\x08\x01"),
        b"=!",
        b"A" * 1400,
    ):
        yield call(TEXT | SIGNED_IN, practice, body)


def words():
    return [*(header[:60] + b"\n" for header in HEADERS + calls.HEADERS), b"AAAA", b"==", b"\0\0\0\4\1"]


TARGET = Target(
    partial(calls.check_call, TYPES),
    seeds,
    words,
    parsers=tuple(f"taheet_gateway.transports.{name}" for name in ("grpc_web", "grpc_frames", "http_call")),
    guides=calls.GUIDES,
    max_bytes=2048,
)
