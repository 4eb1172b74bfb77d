"""A connection answers the same however its bytes were split across reads, which no socket decides here."""

import re
from http import HTTPStatus
from unittest.mock import Mock

import pytest
from tests.gateway.wire import post

from taheet_gateway.transports.http.connection import Connection, Site
from taheet_gateway.transports.http.requests import MAX_HEAD_BYTES

REQUEST_SECONDS, IDLE_SECONDS = 10, 1000
OFFER = {"connection": "upgrade", "upgrade": "h2c"}
CHUNKED = {"content-length": None, "transfer-encoding": "chunked"}
PLAIN = post("/", b"abc")


def echo(connection, request):
    connection.respond_page(HTTPStatus.OK, b"", request.body)


def connected(handle=echo):
    connection = Connection(Site(handle, 20_000, 2**20, 1, REQUEST_SECONDS, IDLE_SECONDS))
    connection.connection_made(Mock(get_extra_info=lambda _: None, get_write_buffer_size=lambda: 0))
    return connection


def output(reads):
    connection = connected()
    for data in reads:
        connection.data_received(data)
    return b"".join(call.args[0] for call in connection.transport.write.call_args_list)


def with_head_of(size):
    return post("/", b"", {"x": "a" * (size - len(post("/", b"", {"x": ""})))})


CASES = {
    "an unknown method": (b"BREW / HTTP/1.1\r\nhost: a\r\n\r\n", [501]),
    "an unknown method behind a request": (PLAIN + b"BREW / HTTP/1.1\r\nhost: a\r\n\r\n", [200, 501]),
    "a broken HEAD": (b"HEAD \0 HTTP/1.1\r\n\r\n", [400]),
    "a broken header behind a coding": (
        b"POST / HTTP/1.1\r\ntransfer-encoding: gzip\r\nab\0: c\r\n\r\n",
        [400],
    ),
    "the longest head": (with_head_of(MAX_HEAD_BYTES), [200]),
    "a byte more": (with_head_of(MAX_HEAD_BYTES + 1), [431]),
    "a head of spaces": (post("/", b"", {"x": " " * 2 * MAX_HEAD_BYTES}), [431]),
    "too many headers": (post("/", b"", {f"x{number}": "" for number in range(150)}), [431]),
    "empty lines": (b"\r\n" + PLAIN + b"\r\n\r\n" + PLAIN, [200, 200]),
    "an empty line in a body": (post("/", b"a\r\n\r\nb") + PLAIN, [200, 200]),
    "chunks": (post("/", b"4\r\n\r\n\r\n\r\n0\r\n\r\n", CHUNKED) + PLAIN, [200, 200]),
    "two offers": (post("/", b"abc", OFFER) * 2, [200, 200]),
    "an offer with a bad host": (post("/", b"", OFFER | {"host": "a b"}), [400]),
    "an offer that expects too much": (post("/", b"abc", OFFER | {"expect": "more"}), [417]),
}


@pytest.mark.parametrize("name", CASES)
async def test_the_answers_do_not_depend_on_the_reads(name):
    data, statuses = CASES[name]
    whole = output([data])
    assert list(map(int, re.findall(rb"HTTP/1.1 (\d+)", whole))) == statuses
    assert output(data[at : at + 1] for at in range(len(data))) == whole
    for cut in (1, 6, len(data) // 2, len(data) - 3, len(data) - 1):
        assert output([data[:cut], data[cut:]]) == whole


async def test_a_request_that_begins_behind_a_slow_one_has_no_longer_to_arrive():
    connection = connected(lambda *_: None)
    connection.data_received(PLAIN + PLAIN[:9])
    connection.respond_page(HTTPStatus.OK, b"")
    assert connection.due <= connection.clock() + REQUEST_SECONDS
