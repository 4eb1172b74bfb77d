"""`WatchPlayerEvents`: keeping each watching player's account, wallet and status current.

A notice only says which part to read again, and may be lost. So the gateway listens before it first reads,
and also goes round all its players, reading everything: soon after NATS has come back, and from time to time.
"""

import asyncio
from collections import OrderedDict
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from google.protobuf.message import DecodeError

from taheet_gateway import metrics
from taheet_gateway.routing.bulletin import Bulletin
from taheet_gateway.routing.call import Call
from taheet_gateway.routing.social import Social
from taheet_gateway.settings import GatewaySettings
from taheet_platform.notices import subject_of
from taheet_platform.refusals import Common, Refusal
from taheet_platform.service import Service
from taheet_proto.accounts.v1.accounts_pb2 import GetMeRequest
from taheet_proto.accounts.v1.accounts_pb2_grpc import AccountServiceStub
from taheet_proto.api.v1.caller_pb2 import Caller
from taheet_proto.api.v1.notice_pb2 import (
    TOPIC_ACCOUNT,
    TOPIC_PRESENCE,
    TOPIC_SOCIAL,
    TOPIC_STATUS,
    TOPIC_TURN,
    TOPIC_WALLET,
    Notice,
)
from taheet_proto.economy.v1.economy_pb2 import GetWalletRequest
from taheet_proto.economy.v1.economy_pb2_grpc import EconomyServiceStub
from taheet_proto.gateway.v1.player_events_pb2 import WatchPlayerEventsRequest, WatchPlayerEventsResponse
from taheet_proto.matchmaking.v1.matchmaking_pb2 import GetStatusRequest
from taheet_proto.matchmaking.v1.matchmaking_pb2_grpc import MatchmakingServiceStub

# However many notices and streams a player causes, one part is read at most once in this time.
READ_GAP_SECONDS = 0.2
LONGEST_RETRY_SECONDS = 4
READS_AT_ONCE = 64
# Without NATS the rounds are all there is, so they come this many times as often.
HASTE_WITHOUT_NATS = 10
ROUND_STEP_SECONDS = 0.1
# A notice for this "player", as when maintenance begins, starts a round.
EVERYONE = "everyone"
# An announcement goes to every player, which must not hold up their moves.
BULLETINS_AT_ONCE = 200
BULLETIN_PAUSE_SECONDS = 0.005


class _Part:
    """One field of the response, and the call that fills it."""

    def __init__(
        self, service: Service[GatewaySettings], name: str, owner: str, stub: type[Any], request: Any
    ) -> None:
        peer = service.peer(owner)
        method = getattr(stub(peer.channel), request.DESCRIPTOR.name.removesuffix("Request"))
        self.name = name
        self.reads = metrics.PLAYER_READS.labels(name)
        self.read: Callable[..., Awaitable[Any]] = partial(peer.call, method, request)
        self.turns = asyncio.Semaphore(READS_AT_ONCE)


@dataclass(slots=True)
class _Stream:
    caller: Caller
    #: What it was last sent of each part.
    sent: dict[_Part, bytes] = field(default_factory=dict)


@dataclass(slots=True)
class _Player:
    player_id: str
    #: Stretches or shortens the time between rounds, so that those who came together drift apart.
    jitter: float
    streams: dict[Call, _Stream] = field(default_factory=dict)
    visited_at: float = 0
    visiting: bool = False
    #: The parts that are being read, and whether each must be read once more.
    reading: dict[_Part, bool] = field(default_factory=dict)
    stop_listening: Callable[[], Awaitable[None]] | None = None
    listening_since: float = -1


class PlayerEvents:
    def __init__(self, service: Service[GatewaySettings], bulletin: Bulletin) -> None:
        self._service = service
        self._bulletin = bulletin
        bulletin.on_change.append(self._tell_everyone)
        self.social = Social(service, self._send)
        self._parts = {
            TOPIC_ACCOUNT: _Part(service, "me", "accounts", AccountServiceStub, GetMeRequest()),
            TOPIC_WALLET: _Part(service, "wallet", "economy", EconomyServiceStub, GetWalletRequest()),
            TOPIC_STATUS: _Part(
                service, "status", "matchmaking", MatchmakingServiceStub, GetStatusRequest(passive=True)
            ),
        }
        # Least lately visited first.
        self._players: OrderedDict[str, _Player] = OrderedDict()
        self._has_players = asyncio.Event()
        self._nats_back_at = 0.0
        # Whoever was last visited before this is due.
        self._round_wanted_at = 0.0
        self._everyone = _Player(EVERYONE, 1)
        service.bus.on_ready.append(self._note_nats_is_back)

    def watch(self, call: Call, request: bytes, caller: Caller) -> None:
        try:
            background = WatchPlayerEventsRequest.FromString(request).background
        except DecodeError:
            call.refuse(Refusal(Common.MALFORMED_REQUEST))
            return
        self.social.open(caller.player_id, call, in_sight=not background)
        player = self._players.get(caller.player_id)
        if player is None:
            player = _Player(caller.player_id, self._service.random.uniform(0.8, 1.2))
            self._players[caller.player_id] = player
            self._has_players.set()
        player.streams[call] = _Stream(caller)
        call.on_end = partial(self._forget, player, call)
        self._visit(player)
        self._send([call], bulletin=self._bulletin.current)

    async def go_round(self) -> None:
        """Visit those who are due. With many players a round takes longer, and not more work a second."""
        settings = self._service.settings
        per_step = max(1, round(settings.player_rereads_per_second * ROUND_STEP_SECONDS))
        step = per_step / settings.player_rereads_per_second
        watch = self._service.watch_loop("player rounds", step)
        while True:
            watch.rest()
            await self._has_players.wait()
            watch.expect()
            await asyncio.sleep(step)
            interval = settings.player_reread_seconds
            if not self._service.bus.connected:
                interval /= HASTE_WITHOUT_NATS
            now = self._service.clock.monotonic()
            for _ in range(min(per_step, len(self._players))):
                player = next(iter(self._players.values()))
                if player.visited_at > max(self._round_wanted_at, now - interval * player.jitter):
                    break
                self._visit(player)

    async def _tell_everyone(self) -> None:
        calls = [call for player in self._players.values() for call in player.streams]
        for first in range(0, len(calls), BULLETINS_AT_ONCE):
            self._send(calls[first : first + BULLETINS_AT_ONCE], bulletin=self._bulletin.current)
            await asyncio.sleep(BULLETIN_PAUSE_SECONDS)

    def _note_nats_is_back(self) -> None:
        self._nats_back_at = self._round_wanted_at = self._service.clock.monotonic()
        if not self._everyone.visiting:
            self._everyone.visiting = True
            self._service.spawn("listen for everyone", self._listen(self._everyone))

    def _visit(self, player: _Player) -> None:
        player.visited_at = self._service.clock.monotonic()
        self._players.move_to_end(player.player_id)
        if not player.visiting:
            player.visiting = True
            self._service.spawn("listen for a player", self._listen_and_read(player))

    async def _listen(self, player: _Player) -> None:
        with suppress(ConnectionError):
            # A new connection to NATS may not have the subscriptions of the old one.
            while player.listening_since < self._nats_back_at:
                await self._stop_listening(player)
                since = self._nats_back_at
                player.stop_listening = await self._service.bus.listen(
                    subject_of(player.player_id), partial(self._hear, player)
                )
                player.listening_since = since
        player.visiting = False

    async def _listen_and_read(self, player: _Player) -> None:
        await self._listen(player)
        if not player.streams:
            await self._stop_listening(player)
        for part in self._parts.values():
            self._want(player, part)
        self.social.read_again(player.player_id, hurry=not self._service.bus.connected)

    async def _stop_listening(self, player: _Player) -> None:
        stop, player.stop_listening = player.stop_listening, None
        if stop:
            await stop()

    def _forget(self, player: _Player, call: Call) -> None:
        del player.streams[call]
        self.social.close(player.player_id, call)
        if not player.streams:
            del self._players[player.player_id]
            if not self._players:
                self._has_players.clear()
            self._service.spawn("stop listening for a player", self._stop_listening(player))

    def _hear(self, player: _Player, payload: bytes) -> None:
        try:
            notice = Notice.FromString(payload)
        except DecodeError:
            return
        if player is self._everyone:
            self._round_wanted_at = self._service.clock.monotonic()
        elif notice.topic == TOPIC_TURN:
            self._send(list(player.streams), turn_in_room_id=notice.room_id)
        elif notice.topic == TOPIC_SOCIAL:
            self.social.read_again(player.player_id, hurry=True)
        elif notice.topic == TOPIC_PRESENCE:
            self.social.read_friend(player.player_id, notice.friend_id)
        elif part := self._parts.get(notice.topic):
            self._want(player, part)

    def _want(self, player: _Player, part: _Part) -> None:
        if part not in player.reading:
            self._service.spawn("read for a player", self._keep_reading(player, part))
        player.reading[part] = True

    async def _keep_reading(self, player: _Player, part: _Part) -> None:
        pause = READ_GAP_SECONDS
        while player.reading[part] and player.streams:
            async with part.turns:
                player.reading[part] = False
                answered = await self._read(player, part)
            if answered:
                pause = READ_GAP_SECONDS
            else:
                player.reading[part] = True
                pause = min(2 * pause, LONGEST_RETRY_SECONDS * player.jitter)
            await asyncio.sleep(pause)
        del player.reading[part]

    async def _read(self, player: _Player, part: _Part) -> bool:
        # A stream that opens meanwhile waits for the next read, or it could be sent a state from before it.
        streams = dict(player.streams)
        if not streams:
            return True
        newest = next(reversed(streams))
        part.reads.inc()
        try:
            answer = await part.read(caller=streams[newest].caller)
        except Refusal as refusal:
            if refusal.reason == Common.TOKEN_REVOKED.name:
                newest.refuse(refusal)
            return False
        # One who has left may be back already, with a later answer than this.
        if part.name == "status" and player.streams:
            self.social.note_status(player.player_id, answer)
        encoded = answer.SerializeToString(deterministic=True)
        if behind := [call for call, stream in streams.items() if stream.sent.get(part) != encoded]:
            self._send(behind, **{part.name: answer})
            for call in behind:
                streams[call].sent[part] = encoded
        return True

    def _send(self, calls: list[Call], **change: Any) -> None:
        response = WatchPlayerEventsResponse(server_time_ms=self._service.clock.now_ms(), **change)
        message = response.SerializeToString()
        for call in calls:
            call.send(message)
