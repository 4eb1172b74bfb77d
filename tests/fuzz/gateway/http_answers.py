"""The oracle of all that travels over HTTP. h11 reads the answers, and a bare llhttp counts the requests."""

import base64
import json
import re
import struct
from dataclasses import dataclass, field

import h11
import httptools
from tests.fuzz.gateway.deliveries import PUBLIC, SETTINGS, whole_and_split
from tests.fuzz.target import Finding, expect

from taheet_gateway.transports.http.connection import MAX_PIPELINED, MAX_PIPELINED_BYTES
from taheet_gateway.transports.http.listener import TICK_SECONDS
from taheet_platform.refusals import Refusal, Status


class Asked:
    """The methods of an input's whole requests, and whether what follows them is unfinished or broken."""

    def __init__(self, data):
        self.methods, self.rest = [], None
        self.parser = httptools.HttpRequestParser(self)
        # llhttp would skip the body of a request that offers an upgrade.
        for line in re.findall(rb"[^\n]+\n?|\n", re.sub(rb"(?i)\nupgrade:", b"\nupgradx:", data)):
            try:
                self.parser.feed_data(line)
            except httptools.HttpParserInvalidMethodError:
                self.rest = "broken" if line.endswith(b"\n") else "unfinished"
                break
            except (httptools.HttpParserError, httptools.HttpParserUpgrade):
                self.rest = "broken"
                break

    def on_message_begin(self):
        self.rest = "unfinished"

    def on_message_complete(self):
        self.methods.append(self.parser.get_method())
        self.rest = None


@dataclass
class Answer:
    status: int
    headers: dict
    body: bytes = b""
    trailers: dict = field(default_factory=dict)


def check_exchange(data, port=PUBLIC):
    whole, split = whole_and_split(data, port)
    answers = judge(data, whole)
    if answers and answers[-1].status == 101:
        # What follows is for the WebSocket's target to judge.
        upgrade = whole.output.index(b"HTTP/1.1 101 ")
        expect(split.output.startswith(whole.output[: upgrade + 13]), "the handshake depends on the reads")
    else:
        expect(whole == split, "the outcome depends on the reads", whole, split)


def judge(data, outcome):
    asked, unread, answers = Asked(data), outcome.output, []
    methods = list(asked.methods)
    if asked.rest:
        headless = asked.parser.get_method() == b"HEAD" and unread.endswith(b"\r\n\r\n")
        methods.append(b"HEAD" if headless else b"GET")
    for number, method in enumerate(methods):
        if not unread and outcome.ending == "aborted" and _over_the_pipeline(data, len(methods) - number):
            return answers
        try:
            answer, unread = _read(method, unread)
        except h11.RemoteProtocolError as error:
            if outcome.ending == "aborted" and _over_the_pipeline(data, len(methods) - number):
                return answers  # A stream had begun.
            raise Finding(f"request {number} has no whole answer: {error}\n{outcome}"[:1500]) from None
        answers.append(answer)
        if answer.status == 101:
            return answers
        _judge_answer(method, answer)
        if answer.status == 408:
            expect(asked.rest == "unfinished" and number == len(asked.methods), "a whole request timed out")
            times = [0, *(at for at, data in outcome.written if b" 100 Continue" not in data)]
            waited = times[-1] - times[-2]
            expect(waited <= SETTINGS.request_timeout_seconds + TICK_SECONDS, f"408 came after {waited} s")
        if answer.headers.get(b"connection") == b"close":
            break
    else:
        expect(not asked.rest, "the connection goes on after what is not a request", outcome)
    expect(not unread, "there is an answer to no request", unread)
    return answers


def _over_the_pipeline(data, unanswered):
    weight = len(data) + 100 * data.count(b"\n")
    return unanswered > MAX_PIPELINED + 1 or (unanswered > 2 and weight > MAX_PIPELINED_BYTES)


def _read(method, output):
    client, answer = h11.Connection(h11.CLIENT), None
    headers = [("host", "a"), ("upgrade", "websocket")]
    client.send(h11.Request(method="HEAD" if method == b"HEAD" else "GET", target="/", headers=headers))
    client.send(h11.EndOfMessage())
    client.receive_data(output)
    client.receive_data(b"")
    while not isinstance(event := client.next_event(), h11.EndOfMessage):
        if isinstance(event, h11.Data):
            answer.body += event.data
        elif (answer := Answer(event.status_code, dict(event.headers))).status == 101:
            return answer, client.trailing_data[0]
    answer.trailers = dict(event.headers)
    return answer, client.trailing_data[0]


def _judge_answer(method, answer):
    kind = answer.headers.get(b"content-type", b"")
    expect(answer.status != 500, "the answer is 500", answer)
    if kind.startswith(b"application/grpc-web"):
        body = answer.body
        if b"-text" in kind:
            body = b"".join(base64.b64decode(piece, validate=True) for piece in re.findall(rb"[^=]+=*", body))
        lines = _last_frame(body, 0x80).splitlines()
        _judge_grpc_status(dict(line.split(b":", 1) for line in lines))
    elif kind.startswith(b"application/grpc"):
        # HTTP/1.0 has no trailers.
        if b"transfer-encoding" in answer.headers or b"grpc-status" in answer.headers:
            _judge_grpc_status(answer.headers | answer.trailers)
    elif kind.startswith(b"application/connect"):
        if error := json.loads(_last_frame(answer.body, 0x02)).get("error"):
            _judge_connect_error(error)
    elif kind == b"application/json" and method != b"HEAD" and answer.status != 304:
        said = json.loads(answer.body)
        if answer.status != 200:
            _judge_connect_error(said)
    elif answer.status >= 400 and method != b"HEAD":
        expect(answer.body.endswith(b".\n"), "a refusal does not say why", answer)


def _last_frame(body, last_flags):
    while True:
        expect(len(body) >= 5, "the body ends without a status")
        flags, length = struct.unpack_from(">BI", body)
        if flags:
            expect((flags, length) == (last_flags, len(body) - 5), "the status is not the last frame", body)
            return body[5:]
        body = body[5 + length :]


def _judge_grpc_status(fields):
    if fields[b"grpc-status"] != b"0":
        refusal = judge_refusal(base64.b64decode(fields[b"grpc-status-details-bin"] + b"=="))
        expect(int(fields[b"grpc-status"]) == refusal.status.value[0], "it has two statuses", fields)


def judge_refusal(encoded):
    refusal = Refusal.decode(encoded)
    named = refusal.reason not in ("", "INTERNAL") and refusal.status not in (Status.INTERNAL, Status.UNKNOWN)
    expect(named, "the refusal is INTERNAL or has no name", str(refusal))
    return refusal


def _judge_connect_error(error):
    named = error["code"] not in ("internal", "unknown") and error["details"][0]["debug"]["reason"]
    expect(named, "the refusal is INTERNAL or has no name", error)
    expect("object at 0x" not in error["message"], "the refusal shows an address in memory", error)
