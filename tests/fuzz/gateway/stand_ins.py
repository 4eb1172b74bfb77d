"""What is behind the gateway: one channel that answers for every service and table worker, and NATS."""

import asyncio
import zlib
from functools import cache, partial
from random import Random

import jwt
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from google.protobuf import message_factory
from google.protobuf.descriptor import FieldDescriptor as Field
from google.protobuf.message import DecodeError
from grpc_health.v1.health_pb2 import HealthCheckResponse

from taheet_gateway.auth.tokens import ISSUER
from taheet_gateway.policy.routes import every_method, path_of
from taheet_gateway.routing.readiness import HEALTH_CHECK
from taheet_match.partitions import PARTITION_COUNT
from taheet_platform.clock import Clock
from taheet_platform.peers import Peer
from taheet_platform.refusals import Common, Refusal, invalid
from taheet_platform.service import Service
from taheet_proto.accounts.v1.bulletin_pb2 import GetBulletinResponse
from taheet_proto.accounts.v1.internal_pb2 import GetTokenRulesResponse
from taheet_proto.table.v1.internal_pb2 import GetRoutesResponse, LinkResponse

#: Every answer takes this long, so none comes between the reads of an input that arrives in no time.
ANSWER_SECONDS = 1 / 256
NOW_SECONDS = 1_800_000_000
TOKEN_SECONDS = 2.5
METHODS = {path_of(method): method for method in every_method()}
_KEY = Ed25519PrivateKey.from_private_bytes(bytes(32))
_SCALARS = {Field.TYPE_STRING: "ليلى", Field.TYPE_BYTES: b"\0\xff", Field.TYPE_BOOL: True}


def bearer(player="player", *, key_id="key", seconds=TOKEN_SECONDS):
    claims = {"iss": ISSUER, "sub": player, "name": "Layla", "exp": NOW_SECONDS + seconds, "generation": 0}
    token = jwt.encode(claims | {"registered": False, "load_test": False}, _KEY, "EdDSA", {"kid": key_id})
    return f"authorization: Bearer {token}".encode()


GOOD_TOKEN = bearer()
BAD_TOKENS = [
    bearer("banned"),
    bearer(seconds=-1),
    bearer(key_id="old"),
    bearer(key_id="new"),
    GOOD_TOKEN[:-9],
]

_FIXED = {
    HEALTH_CHECK: HealthCheckResponse(status="SERVING"),
    "GetRoutes": GetRoutesResponse(addresses=["worker"] * PARTITION_COUNT),
    "GetBulletin": GetBulletinResponse(minimum_client_version="0.1"),
    "GetTokenRules": GetTokenRulesResponse(
        keys=[{"key_id": "key", "ed25519": _KEY.public_key().public_bytes_raw()}],
        withdrawn_key_ids=["old"],
        revocations=[{"player_id": "banned", "generation": 1, "forget_at_ms": 2**62}],
    ),
}


def filled(descriptor, *, copies=1, depth=2):
    """A message with a value in every field, and `copies` in each of its lists."""
    message = message_factory.GetMessageClass(descriptor)()
    for field in descriptor.fields:
        if field.message_type is None:
            value = _SCALARS.get(field.type, 1)
        elif depth and not field.message_type.GetOptions().map_entry:
            value = filled(field.message_type, depth=depth - 1)
        else:
            continue
        message.MergeFrom(type(message)(**{field.name: [value] * copies if field.is_repeated else value}))
    return message


@cache
def _response(descriptor, copies):
    return filled(descriptor, copies=copies).SerializeToString()


def answer(path, request):
    """The same request always gets the same: mostly a short answer, else a long one or a refusal."""
    if fixed := _FIXED.get(path) or _FIXED.get(path.rpartition("/")[2]):
        return fixed.SerializeToString()
    method, digest = METHODS[path], zlib.crc32(request)
    try:
        message_factory.GetMessageClass(method.input_type).FromString(request)
    except DecodeError:
        raise Refusal(Common.MALFORMED_REQUEST) from None
    if digest % 8 == 1:
        raise invalid("name", "is 100% «غير صالح»\r\n")
    # The digest is in a field that no message has, so that a request that was changed on its way shows.
    copies = 24 if gets_long_answer(request) else 1
    return _response(method.output_type, copies) + b"\xfd\x7f" + digest.to_bytes(4)


def gets_long_answer(request):
    return zlib.crc32(request) % 8 == 2


class Stream:
    """What a streaming call gives its caller."""

    def __init__(self):
        self._messages = asyncio.Queue()

    def put_later(self, message):
        asyncio.get_running_loop().call_later(ANSWER_SECONDS, self._messages.put_nowait, message)

    def cancel(self):
        self._messages.put_nowait(None)

    async def __aiter__(self):
        while (message := await self._messages.get()) is not None:
            yield message


class WorkerLink(Stream):
    def __init__(self, **_):
        super().__init__()
        self._unanswered = LinkResponse()

    async def write(self, request):
        if not self._unanswered.ByteSize():
            asyncio.get_running_loop().call_later(ANSWER_SECONDS, self._answer)
        for command in request.commands:
            if command.HasField("watch"):
                self._unanswered.deliveries.add(call_ids=[command.call_id], message=b"")
            elif not command.unwatch:
                self._unanswered.replies.add(call_id=command.call_id)

    def _answer(self):
        self._messages.put_nowait(self._unanswered)
        self._unanswered = LinkResponse()


class Channel:
    def unary_unary(self, path, request_serializer=bytes, response_deserializer=bytes, **_):
        async def call(request, **_):
            await asyncio.sleep(ANSWER_SECONDS)
            return response_deserializer(answer(path, request_serializer(request)))

        return call

    def unary_stream(self, path, **_):
        return partial(self._stream, METHODS[path].output_type)

    def stream_stream(self, path, **_):
        return WorkerLink

    async def close(self):
        pass

    def _stream(self, descriptor, request, **_):
        """One message. Half of them then end, and the others stay open."""
        stream = Stream()
        stream.put_later(_response(descriptor, 1))
        if len(request) % 2:
            asyncio.get_running_loop().call_later(2 * ANSWER_SECONDS, stream.cancel)
        return stream


class Everyone(Peer):
    def __init__(self):
        self.channel, self._credential = Channel(), ("", "")


class NoBundles:
    """Every call then goes alone, as it does to a service that is too old for bundles."""

    def __init__(self, *_):
        pass

    async def add(self, *_):
        return None


class NoPlayerEvents:
    """The real ones pace themselves by their load, so an answer would depend on the inputs before it."""

    def __init__(self, *_):
        pass

    def watch(self, call, request, caller):
        call.send(b"")

    async def go_round(self):
        pass


class QuietBus:
    connected = True

    def __init__(self):
        self.on_ready = []

    async def listen(self, *_):
        return partial(asyncio.sleep, 0)


class StoppedCalendar(Clock):
    """Waits pass but the date does not, so that two answers to one input can be compared byte for byte."""

    def now_ms(self):
        return NOW_SECONDS * 1000

    def monotonic(self):
        return asyncio.get_running_loop().time()


class LoneService(Service):
    def __init__(self, settings):
        super().__init__("gateway", settings, clock=StoppedCalendar(), random=Random(0))
        self.bus = QuietBus()

    def dial(self, *_):
        return Everyone()

    def peer(self, name):
        return Everyone()

    def every(self, name, seconds, work):
        """Only once: nothing behind the gateway ever changes."""
        self.spawn(name, work())
