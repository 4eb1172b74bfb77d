"""Searches what a viewer received for cards that they could not have seen at a real table.

What a viewer may know is worked out from the revealed seeds and the rules library, never from the fields
that the server means to fill: every string of every message is searched, and bytes that nothing accounts for
are a leak too.
"""

import base64
import re
from dataclasses import dataclass, field
from urllib.parse import unquote_to_bytes

import httptools
from google.protobuf import descriptor_pool, message_factory
from google.protobuf.message import Message
from tests.gateway.raw_socket import ANSWER, CALL, MESSAGE, first_frame, records_in

from taheet_client.frames import TRAILERS, FrameReader, frame, parse_trailers
from taheet_client.room_state import happening
from taheet_proto.table.v1 import room_pb2, table_pb2
from taheet_rules import Answer, Card, Play, Request, Stage, deal

_CARD = re.compile(rb"(?<![0-9A-Za-z])(?:[2-9TJQKA]|10)(?:[SHDC](?![0-9A-Za-z_])|\xe2\x99[\xa0-\xa7])")


@dataclass
class Exchange:
    path: str = ""
    request: bytes = b""
    headers: list = field(default_factory=list)
    body: bytes = b""


class _Messages(list):
    """Collects the HTTP messages of one direction."""

    def on_message_begin(self):
        self.append(Exchange())

    def on_url(self, url):
        self[-1].path += url.decode()

    def on_header(self, name, value):
        self[-1].headers.append((name.decode().lower(), value.decode()))

    def on_body(self, body):
        self[-1].body += body


def exchanges(wire):
    found = []
    for line in wire.lines:
        if line.received.startswith(b"HTTP/1.1 101"):
            found += _socket_exchanges(line)
            continue
        requests, responses = _Messages(), _Messages()
        httptools.HttpRequestParser(requests).feed_data(bytes(line.sent))
        httptools.HttpResponseParser(responses).feed_data(bytes(line.received))
        assert len(responses) <= len(requests)
        for request, response in zip(requests, responses, strict=False):
            found.append(Exchange(request.path, request.body, response.headers, response.body))
    return found


def _socket_exchanges(line):
    """Each call as gRPC-web would have carried it. Nothing else may say more than OK."""
    calls = {}
    for kind, call_id, payload in _socket_records(line.sent):
        if kind == CALL:
            path, _, request = payload.partition(b"\n")
            calls[call_id] = Exchange(path.decode(), request)
    for kind, call_id, payload in _socket_records(line.received):
        if payload and kind in (MESSAGE, ANSWER):
            calls[call_id].body += frame(payload)
        elif payload:
            calls[call_id].headers.append(("status-bin", base64.b64encode(payload).decode()))
    return calls.values()


def _socket_records(sent):
    rest = bytes(sent).partition(b"\r\n\r\n")[2]
    while whole := first_frame(rest):
        opcode, payload, rest = whole
        assert opcode == 2 or len(payload) <= 2
        yield from records_in(payload) if opcode == 2 else ()


def knowledge(replay, seat):
    """By event number, the cards that `seat` (None: a spectator) has held or seen played in the stage."""
    known = {}
    for recorded in replay.stages:
        stage, seen = Stage.start(deal(recorded.seed, len(replay.room.seats)), lounge=True), set()
        for event in recorded.events:
            match happening(event):
                case room_pb2.CardPlayed(seat=player, card=card):
                    stage, _ = stage.apply(Play(player, Card.parse(card)))
                    seen.add(card)
                case room_pb2.CardsRequested(asker=asker, giver=giver):
                    stage, _ = stage.apply(Request(asker, giver))
                case room_pb2.RequestAnswered(giver=giver, accepted=accepted):
                    stage, _ = stage.apply(Answer(giver, accepted))
            seen.update(map(str, () if seat is None else stage.hands[seat]))
            known[event.number] = frozenset(seen)
    return lambda number: known.get(max((n for n in known if n <= number), default=0), frozenset())


class Search:
    def __init__(self, replay, seat):
        self.leaks = []
        self.cards_seen = 0
        self._known_at = knowledge(replay, seat)
        self._hashes = list(replay.room.seed_hashes)
        seeds = [stage.seed for stage in replay.stages]
        self._seeds = [
            form for seed in seeds for form in (seed, seed.hex().encode(), base64.b64encode(seed)[:40])
        ]

    def through(self, exchanges):
        for exchange in exchanges:
            self._exchange(exchange)
        return self

    def _exchange(self, exchange):
        method = descriptor_pool.Default().FindMethodByName(exchange.path[1:].replace("/", "."))
        # An answer may repeat a card that its own request named.
        named = {card.decode() for card in _CARD.findall(exchange.request)}
        self._headers(exchange.headers, named, exchange.path)
        for flag, payload in FrameReader().feed(exchange.body):
            if flag == TRAILERS:
                self._headers(parse_trailers(payload).items(), named, exchange.path)
                continue
            message = message_factory.GetMessageClass(method.output_type).FromString(payload)
            size = message.ByteSize()
            message.DiscardUnknownFields()
            if message.ByteSize() != size:
                self.leaks.append(f"{exchange.path}: fields that the API does not have")
            self._message(message, frozenset() if isinstance(message, table_pb2.WatchRoomResponse) else named)

    def _headers(self, headers, allowed, where):
        for name, value in headers:
            data = base64.b64decode(value + "==") if name.endswith("-bin") else unquote_to_bytes(value)
            self._text(data, allowed, f"{where} {name}")

    def _message(self, message, allowed):
        if isinstance(message, room_pb2.Event):
            allowed = self._known_at(message.number)
        elif isinstance(message, room_pb2.Snapshot):
            allowed = self._known_at(message.event_number)
        for described, values in message.ListFields():
            for value in values if described.is_repeated else [values]:
                if isinstance(value, Message):
                    self._message(value, allowed)
                elif isinstance(value, bytes) and value not in self._hashes:
                    self.leaks.append(f"{described.full_name}: bytes that are not a seed's hash")
                elif isinstance(value, str) and not described.name.endswith("_token"):
                    self._text(value.encode(), allowed, described.full_name)

    def _text(self, data, allowed, where):
        if any(seed in data for seed in self._seeds):
            self.leaks.append(f"{where}: a seed")
        for found in _CARD.findall(data):
            self.cards_seen += 1
            if (card := str(Card.parse(found.decode()))) not in allowed:
                self.leaks.append(f"{where}: {card}")
