"""All that a client sends on a WebSocket.

An input is parts with `|` between them, and a part's first byte says how to send the rest of it. So a change
to a call does not spoil the lengths around it, and yet any bytes can be sent.
"""

import struct
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from tests.fuzz.gateway import calls
from tests.fuzz.gateway.deliveries import SETTINGS, whole_and_split
from tests.fuzz.gateway.http_answers import judge_refusal
from tests.fuzz.gateway.http_requests import get
from tests.fuzz.gateway.stand_ins import BAD_TOKENS, GOOD_TOKEN, filled
from tests.fuzz.target import Target, expect
from tests.gateway.raw_socket import (
    ANSWER,
    CALL,
    CANCEL,
    END,
    GOODBYE,
    HEADERS,
    MESSAGE,
    OPENING,
    client_frame,
    first_frame,
    record,
    records_in,
)

HANDSHAKE = get("/socket", OPENING | {"x-forwarded-for": "198.51.100.1"})
MAX_MESSAGE_BYTES = SETTINGS.max_message_bytes + 5 * 1024
MAX_HEARD = 2000
CONTINUATION, TEXT, BINARY, CLOSE, PING, PONG = 0, 1, 2, 8, 9, 10
NORMAL, GOING_AWAY, BROKEN, NOT_BINARY, NOT_UTF8, FLOOD, TOO_BIG = 1000, 1001, 1002, 1003, 1007, 1008, 1009
# The rest of a part is: any bytes; a frame's first byte and payload; a record's kind, id and payload; a
# call's id, RPC and request; an id; or how many times to send the part before it again, with the next ids.
RAW, FRAME, RECORD, RPC, SIGN_IN, AGAIN = range(6)


def encode(part, id_step=0):
    how, first, second = part[:3].ljust(3, b"\0")
    if how % 6 == FRAME:
        return client_frame(part[2:], first)
    if how % 6 == RECORD:
        return client_frame(record(first, second + id_step, part[3:]))
    if how % 6 == RPC:
        path = calls.route_at(second).path.encode()
        return client_frame(record(CALL, first + id_step, path + b"\n" + part[3:]))
    if how % 6 == SIGN_IN:
        return client_frame(record(HEADERS, first + id_step, GOOD_TOKEN + b"\n" + part[2:]))
    return part[1:]


def frames_of(data):
    sent, before, repeats = [], b"", 0
    for part in data.split(b"|"):
        if len(part) > 1 and part[0] % 6 == AGAIN and repeats < 2:
            repeats += 1
            sent += [
                encode(before, step + 1) for step in range(min(part[1], 70, 20_000 // (len(before) + 1)))
            ]
        else:
            sent.append(encode(before := part))
    return b"".join(sent)


@dataclass
class Said:
    """What a client's bytes mean by RFC 6455 and docs/socket.md, up to the first that must close it."""

    started: Counter = field(default_factory=Counter)
    cancelled: Counter = field(default_factory=Counter)
    pings: list = field(default_factory=list)
    heard: int = 0
    #: The codes with which it may be closed. Whether an id is still open depends on its call's answer.
    codes: set = field(default_factory=set)

    def read(self, data):
        fragments = None
        while whole := first_frame(data):
            (opcode, payload, rest), last, self.heard = whole, data[0] & 0x80, self.heard + 1
            if opcode == CLOSE:
                return {NORMAL}
            if data[0] & 0x70:
                return {BROKEN}
            if opcode == TEXT:
                return {NOT_BINARY}
            if opcode == PING:
                self.pings.append(payload)
            elif opcode != PONG:
                if (opcode == BINARY) != (fragments is None):
                    return {BROKEN}
                fragments = (fragments or b"") + payload
                if len(fragments) > MAX_MESSAGE_BYTES:
                    return {TOO_BIG}
                if last and not self._read_records(fragments):
                    return {BROKEN}
                fragments = None if last else fragments
            data = rest
        return {GOING_AWAY}

    def _read_records(self, message):
        while len(message) >= 9:
            kind, call_id, length = struct.unpack_from(">BII", message)
            if len(message) < 9 + length:
                return False
            message, self.heard = message[9 + length :], self.heard + 1
            if kind not in (CALL, CANCEL, HEADERS):
                return False
            if kind != CANCEL and self.started[call_id]:
                self.codes.add(BROKEN)
            (self.cancelled if kind == CANCEL else self.started)[call_id] += 1
        return not message


def breaks_framing(data):
    """Whether a frame, or as much of the last as has come, is one that picows must refuse."""
    closed = False
    while len(data) >= 2:
        opcode, short, whole = data[0] & 0x0F, data[1] & 0x7F, first_frame(data)
        width, least = {126: (2, 126), 127: (8, 2**16)}.get(short, (0, 0))
        if opcode not in (CONTINUATION, TEXT, BINARY, CLOSE, PING, PONG) or not data[1] & 0x80:
            return True
        if opcode >= CLOSE and (width or not data[0] & 0x80):
            return True
        if (
            width
            and len(data) >= 2 + width
            and not least <= int.from_bytes(data[2:][:width]) <= MAX_MESSAGE_BYTES
        ):
            return True
        if not whole:
            break
        if opcode == CLOSE and (closed or not _is_goodbye(whole[1])):
            return True
        closed, data = closed or opcode == CLOSE, whole[2]
    return False


def _is_goodbye(payload):
    code, reason = int.from_bytes(payload[:2]), payload[2:]
    known = code >= 3000 or (1000 <= code <= 1014 and code not in (1004, 1005, 1006))
    return not payload or (len(payload) > 1 and known and reason.decode(errors="ignore").encode() == reason)


@dataclass
class Heard:
    """What the gateway said. Which records share a message is up to it, so they are kept by call."""

    records: dict
    pongs: list
    close: bytes

    @staticmethod
    def of(outcome):
        head, _, data = outcome.output.partition(b"\r\n\r\n")
        expect(head.startswith(b"HTTP/1.1 101 "), "the handshake failed", head)
        heard = Heard(defaultdict(list), [], b"")
        while data:
            whole = first_frame(data)
            expect(whole and not heard.close, "a frame is cut short, or comes after the close", data)
            opcode, payload, data = whole
            if opcode == BINARY:
                for kind, call_id, said in records_in(payload):
                    heard.records["goodbye" if kind == GOODBYE else call_id].append((kind, said))
            elif opcode == PONG:
                heard.pongs.append(payload)
            else:
                expect(opcode == CLOSE and len(payload) <= 125, "a frame is of no use here", opcode, payload)
                heard.close = payload
        return heard


def judge(frames, heard):
    said, code = Said(), int.from_bytes(heard.close[:2])
    codes = said.read(frames) | said.codes | ({FLOOD} if said.heard > MAX_HEARD else set())
    if breaks_framing(frames):
        codes = codes - {GOING_AWAY} | {BROKEN, NOT_UTF8, TOO_BIG}
    expect(code in codes, f"it was closed with {code}, and not with one of {sorted(codes)}", heard)
    for call_id, records in heard.records.items():
        expect(call_id == "goodbye" or said.started[call_id], "there is an answer to no call", call_id)
        for kind, payload in records:
            expect(kind in (MESSAGE, ANSWER, END, GOODBYE), "a record is of no known kind", kind)
            if kind in (END, GOODBYE) and payload:
                judge_refusal(payload)
    for call_id, started in said.started.items():
        ended = sum(kind != MESSAGE for kind, _ in heard.records.get(call_id, ()))
        expect(ended <= started, "a call was answered twice", call_id)
        expect(
            code != GOING_AWAY or ended + said.cancelled[call_id] >= started, "a call has no answer", call_id
        )
    expect(code != GOING_AWAY or heard.pongs == said.pings, "a ping has no pong")


def check(data):
    frames = frames_of(data)
    whole, split = map(Heard.of, whole_and_split(HANDSHAKE + frames))
    judge(frames, whole)
    if breaks_framing(frames):
        # picows reads one frame ahead, so its refusal can overtake what the frames before it would have got.
        judge(frames, split)
    else:
        expect(whole == split, "the outcome depends on the reads", whole, split)


def seeds():
    def parts(*each):
        return b"|".join(bytes(part[:-1]) + part[-1] for part in each)

    signed_in, get_me = (SIGN_IN, 1, b""), (RPC, 2, calls.number_of("GetMe"), b"")
    whole_call = record(CALL, 2, calls.route_at(get_me[2]).path.encode() + b"\n")
    for number, route in enumerate(calls.ROUTES):
        if route.streams or route.name.endswith(("/PlayCard", "/StartPractice", "/SignOut")):
            call = (RPC, 2, number, filled(route.method.input_type).SerializeToString())
            yield parts(signed_in, call, (SIGN_IN, 3, b"x-taheet-client-version: 1"))
            yield parts(signed_in, call, (RECORD, CANCEL, 2, b""), call, (AGAIN, 4, b""))
    for token in BAD_TOKENS:
        yield parts((RECORD, HEADERS, 1, token), get_me)
    for others in (
        [get_me, (AGAIN, 70, b""), (SIGN_IN, 200, b"")],
        [get_me, get_me],
        [(RECORD, CALL, 2, b"/nothing\n"), (RECORD, ANSWER, 3, b"")],
        [(*get_me[:3], bytes(1100))],
        [(RECORD, HEADERS, 2, bytes(4100))],
        [(FRAME, 0x02, whole_call[:5]), (FRAME, 0x89, b"ping"), (FRAME, 0x80, whole_call[5:])],
        [(FRAME, 0x02, b""), (FRAME, 0x00, bytes(100)), (AGAIN, 70, b"")],
        [(FRAME, 0x82, record(CANCEL, 1) * 30), (AGAIN, 70, b"")],
        *([(FRAME, first, b"\x03\xe8")] for first in (0x80, 0x81, 0x82, 0x83, 0x88, 0x8A, 0xC2)),
        [(RAW, b"\x82\x85\1\2\3\4ab")],
        [(RAW, b"\x82\xff" + (2**40).to_bytes(8))],
    ):
        yield parts(signed_in, *others)


def words():
    yield from (b"|%c" % how for how in range(6))
    yield from (b"|%c%c" % (FRAME, first) for first in (0x00, 0x02, 0x80, 0x82, 0x88, 0x89))
    yield from (record(kind, 2) for kind in (CALL, CANCEL, HEADERS))
    yield from (b"authorization: Bearer ", b"x-taheet-client-version: ", b"x-taheet-operator: ", b"\x82\xfe")


TARGET = Target(
    check,
    seeds,
    words,
    parsers=(
        "taheet_gateway.transports.socket.connection",
        "taheet_gateway.transports.socket.sockets",
        "taheet_client.socket_records",
    ),
    guides=("taheet_gateway.routing.dispatch", "taheet_gateway.routing.call"),
    max_bytes=4608,
)
