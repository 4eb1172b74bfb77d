"""Calls in the Connect protocol, whose JSON the gateway converts."""

from functools import partial

from google.protobuf import json_format
from tests.fuzz.gateway import calls
from tests.fuzz.gateway.calls import FRAMED, OLD_HTTP, SIGNED_IN, TWICE, call, number_of
from tests.fuzz.gateway.stand_ins import filled, gets_long_answer
from tests.fuzz.target import Target

from taheet_proto.table.v1.history_pb2 import ListMatchesRequest

TYPES = [b"application/" + name for name in (b"json", b"proto", b"connect+json", b"connect+proto")]
JSON, PROTO, STREAM = 0, 1, 2 | FRAMED
HEADERS = [
    b"connect-protocol-version: 1",
    b"connect-protocol-version: 2",
    b"connect-timeout-ms: 1",
    b"connect-timeout-ms: -1",
    b"connect-content-encoding: br",
]


def seeds():
    shapes = set()
    for number, route in enumerate(calls.ROUTES):
        options = SIGNED_IN | (STREAM if route.streams else 0)
        message = filled(route.method.input_type)
        # One RPC for each type of field is enough to begin with.
        shape = {(field.type, field.is_repeated, route.streams) for field in message.DESCRIPTOR.fields}
        if route.streams or not shape <= shapes:
            shapes |= shape
            yield call(options | JSON, number, json_format.MessageToJson(message, indent=None).encode())
            yield call(options | PROTO, number, message.SerializeToString())
    practice = number_of("StartPractice")
    for header in HEADERS + calls.HEADERS[:7]:
        yield call(JSON | SIGNED_IN, practice, b"{}", header)
    for body in (b"[]", b"{", b'{"a":' + b"[" * 1000, b" " * 1100):
        yield call(JSON | SIGNED_IN, practice, body)
    # An answer so long that it is converted in pieces.
    asked = (ListMatchesRequest(page_size=size) for size in range(100))
    long = next(each for each in asked if gets_long_answer(each.SerializeToString()))
    for options in (TWICE, OLD_HTTP):
        body = json_format.MessageToJson(long).encode()
        yield call(JSON | SIGNED_IN | options, number_of("ListMatches"), body)
    yield call(JSON, number_of("WatchRoom"), b"{}")
    yield call(STREAM, number_of("WatchRoom"), b"{}")


def words():
    fields = {field.json_name for route in calls.ROUTES for field in route.method.input_type.fields}
    values = f'null true [] {{}} "" "NaN" 1e999 -1 1.5 {2**63} \\ud800 \\u0000 "@type": "[a.b]": ,'
    yield from (word.encode() for word in (*(f'"{name}":' for name in sorted(fields)), *values.split()))
    yield from (header + b"\n" for header in HEADERS)


TARGET = Target(
    partial(calls.check_call, TYPES),
    seeds,
    words,
    parsers=("taheet_gateway.transports.connect", "taheet_gateway.transports.json_messages"),
    guides=("google.protobuf.json_format",),
    max_bytes=2048,
)
