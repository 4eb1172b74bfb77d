"""All that a client sends on one connection to the public port, as it is.

So that a short input can pass a limit, the byte 0xFE stands for the byte after it, 4,000 times.
"""

import re

from tests.fuzz.gateway.deliveries import ORIGIN
from tests.fuzz.gateway.http_answers import check_exchange
from tests.fuzz.gateway.stand_ins import GOOD_TOKEN
from tests.fuzz.target import Target
from tests.gateway.raw_socket import OPENING, client_frame
from tests.gateway.wire import framed, post

GUEST = "/taheet.accounts.v1.AccountService/CreateGuest"
WATCH = "/taheet.table.v1.TableService/WatchRoom"
CHUNKED = {"content-length": None, "transfer-encoding": "chunked"}
OFFER = {"connection": "upgrade", "upgrade": "h2c"}


def check(data):
    check_exchange(re.sub(rb"(?s)\xfe(.)", lambda found: found[1] * 4000, data, count=8))


def get(path, headers=None, method="GET"):
    lines = "".join(f"{name}: {value}\r\n" for name, value in ({"host": "a"} | (headers or {})).items())
    return f"{method} {path} HTTP/1.1\r\n{lines}\r\n".encode("latin-1")


def seeds():
    call, page, long = post(GUEST, framed(b"")), get("/livez"), "\xfea" * 5
    watch = post(WATCH, framed(b""), dict([GOOD_TOKEN.decode().split(": ")]))
    form = {"content-type": "application/x-www-form-urlencoded"}
    yield from (call, call[:-1], call + page + call, call + page[:9], b"\r\n" + page, call + page * 17)
    yield from (watch, watch + page, watch.replace(b"HTTP/1.1", b"HTTP/1.0"))
    yield post(GUEST, b"2;a=b\r\n\0\0\r\n3\r\n\0\0\0\r\n0\r\nx: y\r\n\r\n", CHUNKED) + page
    yield post(GUEST, b"fff\r\n\xfea", CHUNKED)
    yield post(GUEST, b"0\r\nx: " + b"\xfea" * 8, CHUNKED)
    for headers in (
        {"expect": "100-continue"},
        {"expect": "more"},
        {"content-length": 9999},
        {"content-type": "application/json"},
        {"content-type": "text/plain"},
        {"content-encoding": "gzip"},
        {"connection": "close"},
        {"transfer-encoding": "gzip", "content-length": None},
        {"host": None},
        OFFER,
    ):
        yield post(GUEST, framed(b""), headers) + page
    yield post(GUEST, b"0\r\n\r\n", CHUNKED, version="1.0")
    yield post("/account/return/apple", b"code=%0d%0a&state=b", form)
    for path in ("/readyz", "/descriptors.binpb", "/a.js", "http://a/livez?b", "ftp://a", GUEST, f"/{long}"):
        yield get(path)
    for method in ("HEAD", "OPTIONS", "DELETE", "BREW"):
        yield get("/", method=method) + page
    yield get("/descriptors.binpb") * 3
    yield get("/", {"accept-encoding": "br;q=0.5, *", "if-none-match": "*"})
    yield get("/", {"cookie": long})
    yield get("/", {f"{number}": "" for number in range(101)})
    yield from (get("*", {"origin": origin}, "OPTIONS") for origin in (ORIGIN.decode(), "null"))
    yield get("/livez", OFFER) * 2
    yield from (before + get("/socket", OPENING) + client_frame(b"", 0x89) for before in (b"", call))
    yield from (get("a:1", method="CONNECT"), page.replace(b"1.1", b"2.0"), b"\x16\x03\x01")


def words():
    text = """GET |HEAD |POST |OPTIONS |CONNECT |PRI | HTTP/1.0| HTTP/1.1| RTSP/1.0|/socket|/livez|/assets/|http://
    |host: |content-length: |transfer-encoding: |chunked|connection: |keep-alive|close|upgrade: |websocket
    |expect: 100-continue|origin: |x-forwarded-host: |if-match: |if-none-match: |accept-encoding: |;q=|%2f"""
    yield from (word.split("\n")[0].encode() for word in text.split("|"))
    yield from (b"\r\n", b"\r\n\r\n", b"0\r\n\r\n", b"\xfe ", b"\xfea", b"\xfe0", b"\xfe\n")


TARGET = Target(
    check,
    seeds,
    words,
    parsers=tuple(
        f"taheet_gateway.transports.{name}"
        for name in ("http.requests", "http.connection", "front", "sign_in_return")
    ),
    guides=("taheet_gateway.transports.web_client", "taheet_gateway.transports.socket.handshake"),
    max_bytes=2048,
)
