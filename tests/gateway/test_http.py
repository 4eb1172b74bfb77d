"""HTTP as clients and proxies really speak it."""

import asyncio
import base64
import gzip
import re
import time
from email.utils import parsedate_to_datetime
from unittest.mock import Mock
from urllib.parse import parse_qsl, urlencode

import pytest
from tests.gateway.conftest import ORIGIN
from tests.gateway.wire import bearer, framed, post, post_message

from taheet_gateway.transports.http.requests import Request
from taheet_gateway.transports.web_client import BUILT_FILES, WebClient
from taheet_proto.accounts.v1 import accounts_pb2 as pb

CREATE_GUEST = "/taheet.accounts.v1.AccountService/CreateGuest"
RETURN_PATH = "/account/return/apple"


def sign_up(name):
    return pb.CreateGuestRequest(display_name=name)


def coded(coding, **options):
    headers = {"content-length": None, "transfer-encoding": coding}
    return post(CREATE_GUEST, b"5\r\n\0\0\0\0\0\r\n0\r\n\r\n", headers, **options)


def script_path():
    return re.search(r'src="(/assets/[^"]+\.js)"', (BUILT_FILES / "index.html").read_text("utf-8"))[1]


async def name_in(socket):
    answer = await socket.answer(pb.CreateGuestResponse)
    (response,) = await answer.rest()
    return response.account.display_name


async def test_a_text_request_gets_a_text_answer(wire):
    body = base64.b64encode(framed(sign_up("ليلى").SerializeToString()))
    request = post(CREATE_GUEST, body, {"content-type": "application/grpc-web-text"})
    answer = await wire.raw(request, pb.CreateGuestResponse)
    assert answer.headers["content-type"] == "application/grpc-web-text+proto"
    assert (await answer.next()).account.display_name == "ليلى"
    assert await answer.reason() == "OK"


async def test_pipelined_requests_are_answered_in_order(wire):
    socket = await wire.connect()
    socket.send(post_message(sign_up("one")) + post_message(pb.GetMeRequest()) + post_message(sign_up("two")))
    assert await name_in(socket) == "one"
    assert await (await socket.answer()).reason() == "TOKEN_MISSING"
    assert await name_in(socket) == "two"


async def test_a_request_may_come_a_few_bytes_at_a_time(wire):
    socket, request = await wire.connect(), post_message(sign_up("slow"))
    for start in range(0, len(request), 7):
        socket.send(request[start : start + 7])
        await asyncio.sleep(0.002)
    assert await name_in(socket) == "slow"


async def test_a_chunked_body_is_read_and_its_trailers_are_not_headers(wire):
    head = post(
        "/taheet.accounts.v1.AccountService/GetMe",
        b"",
        {"content-length": None, "transfer-encoding": "chunked"},
    )
    trailer = f"authorization: {bearer(await wire.guest())['authorization']}\r\n".encode()
    answer = await wire.raw(head + b"2\r\n\0\0\r\n3\r\n\0\0\0\r\n0\r\n" + trailer + b"\r\n")
    assert await answer.reason() == "TOKEN_MISSING"


async def test_an_offer_of_http2_is_passed_over(wire):
    socket = await wire.connect()
    offer = {"connection": "Upgrade, HTTP2-Settings", "upgrade": "h2c", "http2-settings": "AAEAAEAA"}
    for name in ("Java", "again"):
        socket.send(post_message(sign_up(name), offer))
        assert await name_in(socket) == name


async def test_a_pile_of_offers_in_one_packet_is_answered(wire):
    socket = await wire.connect()
    socket.send(b"GET /livez HTTP/1.1\r\nhost: x\r\nconnection: upgrade\r\nupgrade: h2c\r\n\r\n" * 100)
    socket.writer.write_eof()
    assert re.findall(rb"HTTP/1.1 (\d+)", await socket.closed()) == [b"200"] * 100


async def test_a_length_may_have_any_number_of_leading_zeros(wire):
    answer = await wire.raw(post(CREATE_GUEST, framed(b""), {"content-length": "0" * 5000 + "5"}))
    assert await answer.reason() == "OK"


async def test_a_client_that_waits_for_continue_is_told_to(wire):
    socket = await wire.connect()
    head, gap, body = post_message(sign_up("curl"), {"expect": "100-continue"}).partition(b"\r\n\r\n")
    socket.send(head + gap)
    assert (await socket.answer()).status == 100
    socket.send(body)
    assert await name_in(socket) == "curl"


@pytest.mark.parametrize(
    ("framing", "start"),
    [
        ({"content-length": 10**12}, b""),
        ({"content-length": None, "transfer-encoding": "chunked"}, b"fffff\r\n" + b"x" * 30_000),
    ],
    ids=["declared", "chunked"],
)
async def test_an_oversized_request_is_refused_before_it_has_all_come(wire, framing, start):
    answer = await wire.raw(post(CREATE_GUEST, start, framing))
    assert await answer.reason() == "MESSAGE_TOO_LARGE"
    assert await wire.sockets[-1].closed() == b""


@pytest.mark.parametrize(
    ("request_bytes", "status"),
    [
        (b"\x16\x03\x01\x02\x00\x01", 400),
        (b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n", 400),
        (post(CREATE_GUEST, b"0\r\n\r\n", {"transfer-encoding": "chunked"}), 400),
        (post(CREATE_GUEST, b"", {"content-length": "-1"}), 400),
        (post(CREATE_GUEST, b"", {"cookie": "x" * 17_000}), 431),
        (b"GET / HTTP/1.1\r\ncookie: " + b"x" * 17_000, 431),
        (b"GET /" + b"x" * 17_000, 414),
        (post(CREATE_GUEST, b"", {f"x-{n}": n for n in range(101)}), 431),
        (b"GET / HTTP/1.1\r\n\r\n", 400),
        (b"GET / HTTP/1.1\r\nhost: a\r\nHost: a\r\n\r\n", 400),
        (b"GET / HTTP/1.0\r\nhost: a\r\nhost: b\r\n\r\n", 400),
        (b"GET / HTTP/1.1\r\nhost: a b/c\r\n\r\n", 400),
        (b"GET / HTTP/1.1\r\nhost : a\r\n\r\n", 400),
        (b"GET / HTTP/1.1\r\nhost: a\r\nx: folded\r\n line\r\n\r\n", 400),
        (b"GET / HTTP/1.1\r\nhost: a\r\nx: bare\rreturn\r\n\r\n", 400),
        (b"GET * HTTP/1.1\r\nhost: a\r\n\r\n", 400),
        (b"GET ftp://a/ HTTP/1.1\r\nhost: a\r\n\r\n", 400),
        (b"GET / HTTP/2.0\r\nhost: a\r\n\r\n", 505),
        (b"BREW / HTTP/1.1\r\nhost: a\r\n\r\n", 501),
        (coded("gzip"), 501),
        (coded("gzip, chunked"), 501),
        (coded("chunked, gzip"), 400),
        (coded("chunked, chunked"), 400),
        (coded("chunked", version="1.0"), 400),
        (post(CREATE_GUEST, framed(b""), {"expect": "a miracle"}), 417),
        (post(CREATE_GUEST, framed(b""), {"content-encoding": "gzip"}), 415),
        (f"GET {CREATE_GUEST} HTTP/1.1\r\nhost: a\r\n\r\n".encode(), 405),
        (b'GET / HTTP/1.1\r\nhost: a\r\nif-match: "old"\r\n\r\n', 412),
        (post(CREATE_GUEST, b"{}", {"content-type": "application/xml"}), 415),
        (b"DELETE / HTTP/1.1\r\nhost: x\r\n\r\n", 405),
        (b"CONNECT localhost:1 HTTP/1.1\r\n\r\n", 405),
    ],
    ids=lambda value: repr(value)[:24],
)
async def test_what_is_not_grpc_web_gets_an_http_error_that_says_why(wire, request_bytes, status):
    answer = await wire.raw(request_bytes)
    assert answer.status == status
    assert (await answer.piece()).endswith(b".\n")
    assert "date" in answer.headers and ("allow" in answer.headers) == (status == 405)


async def test_a_broken_request_is_answered_in_its_turn(wire):
    socket = await wire.connect()
    socket.send(post_message(sign_up("one")) + post_message(sign_up("two")) + b"GET / HTTP/1.1\r\n\r\n")
    assert [await name_in(socket), await name_in(socket), (await socket.answer()).status] == [
        "one",
        "two",
        400,
    ]


async def test_a_client_that_half_closes_gets_all_its_answers(wire):
    socket, unfinished = await wire.connect(), await wire.connect()
    socket.send(post_message(sign_up("one")) + post_message(sign_up("two")))
    socket.send(f"GET {script_path()} HTTP/1.1\r\nhost: a\r\n\r\n".encode())
    unfinished.send(post_message(sign_up("cut"))[:-1])
    for each in (socket, unfinished):
        each.writer.write_eof()
    assert [await name_in(socket), await name_in(socket)] == ["one", "two"]
    assert (await socket.closed()).endswith((BUILT_FILES / script_path()[1:]).read_bytes())
    assert (await unfinished.answer()).status == 400


@pytest.mark.parametrize(
    "request_bytes",
    [
        post(f"http://test:8080{CREATE_GUEST}?x=1", framed(b"")),
        post(CREATE_GUEST.replace("C", "%43"), framed(b"")),
        post(CREATE_GUEST, framed(b""), {"grpc-timeout": "20S \t", "host": "[::1]:8080 "}),
        post(CREATE_GUEST, framed(b""), {"content-type": "Application/GRPC-Web ; charset=utf-8"}),
        post(CREATE_GUEST, framed(b""), {"host": None}, version="1.0"),
        b"\r\n" + post(CREATE_GUEST, framed(b"")),
        coded("Chunked "),
    ],
    ids=["absolute", "escaped", "spaces", "capitals", "no host in 1.0", "empty line", "chunked"],
)
async def test_every_spelling_that_http_allows_is_the_same_call(wire, request_bytes):
    answer = await wire.raw(request_bytes)
    assert await answer.reason() == "OK"
    assert abs(parsedate_to_datetime(answer.headers["date"]).timestamp() - time.time()) < 60


async def test_a_whole_url_or_a_star_may_be_the_target(wire):
    assert await (await wire.get("HTTP://test/livez")).piece() == b"ok\n"
    assert await (await wire.get("http://test")).piece() == await (await wire.get("/")).piece()
    assert "POST" in (await wire.get("*", method="OPTIONS")).headers["allow"]


async def test_a_compressed_message_is_unimplemented_and_the_answer_says_what_is_accepted(wire):
    answer = await wire.raw(
        post(CREATE_GUEST, b"\1" + framed(gzip.compress(b""))[1:], {"grpc-encoding": "gzip"})
    )
    await answer.rest()
    assert (answer.trailers["grpc-status"], answer.headers["grpc-accept-encoding"]) == ("12", "identity")


async def test_a_providers_posted_form_goes_on_to_the_page_as_its_fragment(wire):
    fields = {"code": "a\r\nset-cookie: b", "state": "s&t", "error": "ليلى"}
    form = {"content-type": "application/x-www-form-urlencoded"}
    answer = await wire.raw(post(RETURN_PATH, urlencode(fields | {"id_token": "x" * 5000}).encode(), form))
    path, _, fragment = answer.headers["location"].partition("#")
    assert (answer.status, path, dict(parse_qsl(fragment))) == (303, RETURN_PATH, fields)
    assert script_path().encode() in await (await wire.get(path)).piece()
    assert (await wire.raw(post(RETURN_PATH, b"code=" + b"x" * 5000, form))).status == 413


async def test_silent_unfinished_and_idle_connections_are_closed(wire):
    silent, unfinished, idle = [await wire.connect() for _ in range(3)]
    unfinished.send(post_message(sign_up("x"))[:-1])
    idle.send(post_message(sign_up("idle")))
    assert await name_in(idle) == "idle"
    assert (await unfinished.closed()).startswith(b"HTTP/1.1 408")
    assert await silent.closed() == await idle.closed() == b""


async def test_only_configured_origins_may_call_from_a_page(wire):
    preflight = await wire.get(CREATE_GUEST, {"origin": ORIGIN}, "OPTIONS")
    assert (preflight.status, preflight.headers["access-control-allow-origin"]) == (200, ORIGIN)
    assert {"authorization", "x-grpc-web", "grpc-timeout"} < set(
        preflight.headers["access-control-allow-headers"].split(", ")
    )
    refused = await wire.start(pb.GetMeRequest(), {"origin": ORIGIN})
    assert refused.headers["access-control-allow-origin"] == ORIGIN
    stranger = {"origin": ORIGIN + ".example"}
    for answer in (
        await wire.get(CREATE_GUEST, stranger, "OPTIONS"),
        await wire.start(sign_up("x"), stranger),
    ):
        assert "access-control-allow-origin" not in answer.headers


async def test_readyz_says_what_keeps_a_match_from_being_played(wire):
    assert (await wire.get("/livez")).status == 200
    answer = await wire.get("/readyz")
    assert answer.status == 503
    problems = (await answer.piece()).decode()
    assert "matchmaking is not ready" in problems and "tables" in problems


async def test_the_web_client_opens_at_any_of_its_routes_under_a_strict_policy(wire):
    for path in ("/", "/lounge/ABC?lang=ar"):
        page = await wire.get(path)
        before, after = (BUILT_FILES / "index.html").read_bytes().split(b"<!-- link preview -->")
        body = await page.piece()
        assert body.startswith(before) and body.endswith(after)
        assert (page.headers["content-type"], page.headers["cache-control"]) == (
            "text/html; charset=utf-8",
            "no-cache",
        )
        policy = page.headers["content-security-policy"]
        assert policy.startswith("default-src 'self';") and "unsafe" not in policy and "*" not in policy


async def test_assets_are_compressed_and_cached(wire):
    script = script_path()
    packed = await wire.get(script, {"accept-encoding": "gzip, br;q=0"})
    assert gzip.decompress(await packed.piece()) == (BUILT_FILES / script[1:]).read_bytes()
    assert "immutable" in packed.headers["cache-control"] and "javascript" in packed.headers["content-type"]
    for method, headers, status in [
        ("GET", {"if-none-match": packed.headers["etag"]}, 304),
        ("GET", {"if-none-match": "*"}, 304),
        ("GET", {"if-none-match": f'"other", {packed.headers["etag"]}'}, 304),
        ("HEAD", {"if-none-match": '"other"'}, 200),
    ]:
        assert (await wire.get(script, headers | {"connection": "close"}, method)).status == status
        assert await wire.sockets[-1].closed() == b""


@pytest.mark.parametrize(
    "path", ["/../service.py", "/%2e%2e/service.py", "/assets/../../service.py", "/assets/gone", "/gone.js"]
)
async def test_nothing_but_the_built_files_is_served(wire, path):
    answer = await wire.get(path)
    assert (answer.status, answer.headers["cache-control"]) == (404, "no-store")


@pytest.mark.parametrize(
    ("accepted", "coding"),
    [
        ("", None),
        ("*", "gzip"),
        ("GZIP\t; q=0.5", "gzip"),
        ("*, gzip;q=0.000", None),
        ("gzip;q=0.1, identity", None),
    ],
)
async def test_a_file_comes_in_the_coding_that_is_liked_best(wire, accepted, coding):
    answer = await wire.get(f"{script_path()}?try=2", {"accept-encoding": accepted}, "HEAD")
    assert (answer.status, answer.headers.get("content-encoding")) == (200, coding)


def test_a_pages_own_inline_script_is_allowed_by_its_hash(tmp_path):
    (tmp_path / "index.html").write_text("<script>alert('Hello, world.');</script><script src=a.js></script>")
    connection = Mock()
    WebClient(tmp_path).serve(connection, Request(b"GET", b"/", {}, keep_alive=True, takes_chunks=True))
    _, headers, _ = connection.respond_page.call_args.args
    assert b"script-src 'self' 'sha256-qznLcsROx4GACP2dm0UCKCzCG+HiZ1guq6ZZDob/Tng=';" in headers
