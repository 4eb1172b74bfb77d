"""The frame parser, alone and behind the real port."""

import base64
import random
import struct

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tests.gateway.wire import bearer, framed, post

from taheet_gateway.transports import grpc_frames
from taheet_platform.refusals import Common, Refusal
from taheet_proto.accounts.v1.accounts_pb2 import RefreshTokenRequest

LIMIT = 64
SEED = 20260114
seeded = settings(derandomize=True, deadline=None, max_examples=150)
messages = st.binary(max_size=LIMIT)


def outcome(body, text=False):
    try:
        return grpc_frames.read_request(base64.b64encode(body) if text else body, text=text, max_bytes=LIMIT)
    except Refusal as refusal:
        return refusal.reason


@seeded
@given(messages, st.integers(0, LIMIT))
def test_a_message_survives_framing_and_base64_padded_in_pieces(message, cut):
    body = grpc_frames.frame(message)
    pieces = base64.b64encode(body[:cut]) + base64.b64encode(body[cut:])
    assert outcome(body) == grpc_frames.read_request(pieces, text=True, max_bytes=LIMIT) == message


@pytest.mark.parametrize("limit", [63, 64, 65])
def test_the_largest_message_fits_the_largest_body(limit):
    body = framed(b"x" * limit)
    assert len(base64.b64encode(body[:5]) + base64.b64encode(body[5:])) <= grpc_frames.largest_body(limit)


@seeded
@given(messages, st.integers(1, LIMIT + 5), st.binary(min_size=1), st.integers(1, 255), st.booleans())
def test_a_truncated_overlong_or_flagged_frame_is_malformed(message, missing, extra, flags, text):
    body = framed(message)
    for broken in (body[:-missing], body + extra, bytes([flags]) + body[1:]):
        assert outcome(broken, text) == "MALFORMED_REQUEST"


@seeded
@given(st.integers(LIMIT + 1, 2**32 - 1), st.binary(max_size=100), st.booleans())
def test_a_frame_that_declares_too_much_is_refused_whatever_follows(length, rest, text):
    assert outcome(struct.pack(">BI", 0, length) + rest, text) == "MESSAGE_TOO_LARGE"


@seeded
@given(st.binary() | st.text("AQ=+/ \n-", max_size=20).map(str.encode), st.booleans())
def test_any_bytes_give_a_message_or_a_named_refusal(body, text):
    try:
        message = grpc_frames.read_request(body, text=text, max_bytes=LIMIT)
    except Refusal as refusal:
        assert refusal.reason in ("MALFORMED_REQUEST", "MESSAGE_TOO_LARGE")
    else:
        assert text or body == framed(message)


def test_a_refusals_text_cannot_add_a_trailer():
    lines = grpc_frames.trailers(Refusal(Common.INTERNAL, "ليلى 100%\r\ngrpc-status:0"))[5:].splitlines()
    assert lines[:2] == [
        b"grpc-status:13",
        b"grpc-message:%D9%84%D9%8A%D9%84%D9%89 100%25%0D%0Agrpc-status:0",
    ]
    assert len(lines) == 3


@pytest.mark.parametrize(("header", "seconds"), [(b"2H", 7200), (b"1M", 60), (b"5S", 5), (b"250m", 0.25)])
def test_timeouts_are_read_in_their_unit(header, seconds):
    assert grpc_frames.read_timeout(header) == seconds


async def test_the_port_answers_every_broken_body_and_keeps_the_connection(wire):
    rng, socket, headers = random.Random(SEED), await wire.connect(), bearer(await wire.guest())
    good = framed(RefreshTokenRequest(refresh_token="x" * 40).SerializeToString())
    for case in range(200):
        body, reason = rng.choice(
            [
                (good[: rng.randrange(len(good))], "MALFORMED_REQUEST"),
                (good + rng.randbytes(rng.randint(1, 9)), "MALFORMED_REQUEST"),
                (bytes([rng.randint(1, 255)]) + good[1:], "MALFORMED_REQUEST"),
                (framed(b"\x0a\x7f" + rng.randbytes(rng.randrange(100))), "MALFORMED_REQUEST"),
                (framed(b"\x0a\x02\xff\xfe"), "MALFORMED_REQUEST"),
                (struct.pack(">BI", 0, rng.randint(16385, 2**32 - 1)) + good, "MESSAGE_TOO_LARGE"),
            ]
        )
        path = rng.choice(["accounts.v1.AccountService/RefreshToken", "table.v1.TableService/PlayCard"])
        text = {"content-type": "application/grpc-web-text"} if rng.random() < 0.5 else {}
        socket.send(post(f"/taheet.{path}", base64.b64encode(body) if text else body, headers | text))
        assert await (await socket.answer()).reason() == reason, f"seed {SEED}, case {case}: {path} {body!r}"
