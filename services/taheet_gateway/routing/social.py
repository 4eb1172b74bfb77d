"""Social's part of `WatchPlayerEvents`: telling it who is here, and bringing summaries and friends' presence.

All of one gateway's players share one call at a time, so answers are applied in the order in which they were
read. What a player is doing comes from the status that their stream is sent anyway, and is reported only if
social has said that it is of interest to someone.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

from taheet_gateway import metrics
from taheet_gateway.routing.call import Call
from taheet_gateway.settings import GatewaySettings
from taheet_platform.batching import Pacer
from taheet_platform.refusals import Refusal
from taheet_platform.service import Service
from taheet_proto.game.v1.game_pb2 import ROOM_KIND_LOUNGE
from taheet_proto.matchmaking.v1.lounge_pb2 import LOUNGE_STATE_OPEN
from taheet_proto.matchmaking.v1.matchmaking_pb2 import GetStatusResponse
from taheet_proto.social.v1 import friends_pb2 as pb
from taheet_proto.social.v1.inbox_pb2 import Summary
from taheet_proto.social.v1.internal_pb2 import PlayerState, PlayerSync, SyncPlayersRequest
from taheet_proto.social.v1.internal_pb2_grpc import SocialInternalServiceStub

PLAYERS_PER_CALL = 250
#: Past this many changes among one player's friends, all of them are read.
FRIENDS_PER_PLAYER = 20
#: A stream that is opened again at once, as by a reload, does not show its player as offline.
LINGER_SECONDS = 0.3
LONGEST_RETRY_SECONDS = 4


@dataclass(slots=True)
class _Player:
    doing: pb.Presence
    #: Whether each is in sight.
    streams: dict[Call, bool] = field(default_factory=dict)
    #: Those that have been sent nothing yet.
    fresh: set[Call] = field(default_factory=set)
    #: Social has stored their connection, or may have.
    stored: bool = False
    summary: Summary = field(default_factory=Summary)
    friends: dict[str, pb.Presence] = field(default_factory=dict)
    all_friends_due: bool = False
    friends_due: set[str] = field(default_factory=set)

    def report(self) -> PlayerSync:
        presence = self.doing if self.streams else pb.Presence(player_id=self.doing.player_id)
        return PlayerSync(presence=presence, in_sight=any(self.streams.values()))


def presence_of(player_id: str, status: GetStatusResponse) -> pb.Presence:
    """A Ranked queue is not shown, or friends could time their tickets to sit together."""
    lounge = status.lounge
    if status.room_id:
        # A tournament's tables have no Lounge, and are open to spectators.
        allowed = lounge.settings.spectators_allowed or not status.HasField("lounge")
        watchable = allowed and status.room_kind == ROOM_KIND_LOUNGE
        return pb.Presence(player_id=player_id, activity=pb.ACTIVITY_PLAYING, watchable=watchable)
    listed = lounge.settings.listed and lounge.state == LOUNGE_STATE_OPEN
    return pb.Presence(
        player_id=player_id,
        activity=pb.ACTIVITY_IN_LOUNGE if lounge.lounge_id else pb.ACTIVITY_ONLINE,
        listed_lounge_id=lounge.lounge_id if listed else "",
    )


class Social:
    """Without social's address, as in a set-up made before it existed, streams go without these parts."""

    def __init__(self, service: Service[GatewaySettings], send: Callable[..., None]) -> None:
        self._service = service
        self._send = send
        self._players: dict[str, _Player] = {}
        self._due: dict[str, None] = {}
        self._tracked: set[str] = set()
        self._hurry = asyncio.Event()
        self._calling = asyncio.Lock()
        self._gateway_id, self._sequence = service.new_id(), 0
        self._reads = metrics.PLAYER_READS.labels("social")
        self._peer = service.peer("social") if service.settings.social_address else None
        if self._peer:
            self._sync = SocialInternalServiceStub(self._peer.channel).SyncPlayers
            service.spawn("sync with social", self._run())

    def open(self, player_id: str, call: Call, *, in_sight: bool) -> None:
        """Call `read_again` once the player's notices are listened for."""
        if self._peer:
            player = self._players.setdefault(player_id, _Player(presence_of(player_id, GetStatusResponse())))
            player.streams[call] = in_sight
            player.fresh.add(call)

    def close(self, player_id: str, call: Call) -> None:
        if player := self._players.get(player_id):
            del player.streams[call]
            player.fresh.discard(call)
            if player.stored:
                asyncio.get_running_loop().call_later(LINGER_SECONDS, self._want, player_id)
            elif not player.streams:
                self._forget(player_id)

    def note_status(self, player_id: str, status: GetStatusResponse) -> None:
        if (player := self._players.get(player_id)) and (
            doing := presence_of(player_id, status)
        ) != player.doing:
            player.doing = doing
            if player.stored:
                self._want(player_id)

    def read_again(self, player_id: str, *, hurry: bool) -> None:
        """With no hurry, and no stream that waits, it goes with the next call that is made anyway."""
        if player := self._players.get(player_id):
            player.all_friends_due = True
            self._want(player_id, hurry=hurry or bool(player.fresh))

    def read_friend(self, player_id: str, friend_id: str) -> None:
        if player := self._players.get(player_id):
            player.friends_due.add(friend_id)
            if len(player.friends_due) > FRIENDS_PER_PLAYER:
                player.all_friends_due, player.friends_due = True, set()
            self._want(player_id)

    async def leave(self) -> None:
        """Once the streams have ended, so that their players need not wait to expire."""
        self._due = dict.fromkeys(sorted(self._tracked))
        with suppress(Refusal, TimeoutError):
            async with asyncio.timeout(1):
                while self._due:
                    await self._call_for_due()

    def _want(self, player_id: str, *, hurry: bool = True) -> None:
        if player_id in self._players:
            self._due[player_id] = None
            if hurry:
                self._hurry.set()

    def _forget(self, player_id: str) -> None:
        del self._players[player_id]
        self._due.pop(player_id, None)

    async def _run(self) -> None:
        clock, beat_seconds = self._service.clock, self._service.settings.presence_beat_seconds
        pacer, pause, beat_at = Pacer(longest=0.2, step=0.1, clock=clock), 0.1, 0.0
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(max(0, beat_at - clock.monotonic())):
                    await self._hurry.wait()
            await asyncio.sleep(pacer.delay() if len(self._due) < PLAYERS_PER_CALL else 0)
            self._hurry.clear()
            try:
                if clock.monotonic() >= beat_at:
                    if self._tracked:
                        await self._call([])
                    beat_at = clock.monotonic() + beat_seconds
                if self._due:
                    pacer.flushed(len(self._due))
                    await self._call_for_due()
                pause = 0.1
            except Refusal:
                await asyncio.sleep(pause := min(2 * pause, LONGEST_RETRY_SECONDS))
                self._hurry.set()

    async def _call_for_due(self) -> None:
        player_ids = [*islice(self._due, PLAYERS_PER_CALL)]
        for player_id in player_ids:
            del self._due[player_id]
        if self._due:
            self._hurry.set()
        try:
            await self._call(player_ids)
        except Refusal:
            for player_id in player_ids:
                self.read_again(player_id, hurry=True)
            raise

    async def _call(self, player_ids: list[str]) -> None:
        assert self._peer
        async with self._calling:
            self._sequence += 1
            request = SyncPlayersRequest(
                gateway_id=self._gateway_id, sequence=self._sequence, has_tracked=bool(self._tracked)
            )
            players = [self._players[each] for each in player_ids if each in self._players]
            for player in players:
                request.players.append(_take_questions(player))
                player.stored = True
            self._reads.inc(len(players))
            # A stream that opens meanwhile waits for the next answer, or it could be sent an older state.
            waiting = [set(player.fresh) for player in players]
            answer = await self._peer.call(self._sync, request, attempts=1)
            if answer.forgotten:
                self._gateway_id, self._tracked = self._service.new_id(), set()
                for player_id in [key for key, player in self._players.items() if player.stored]:
                    self.read_again(player_id, hurry=True)
                return
            states = {each.player_id: each for each in answer.players}
            for player, report, fresh in zip(players, request.players, waiting, strict=True):
                self._apply(player, report, states.get(report.presence.player_id, _NOTHING), fresh)

    def _apply(self, player: _Player, asked: PlayerSync, state: PlayerState, fresh: set[Call]) -> None:
        player_id = asked.presence.player_id
        player.stored = state.tracked and bool(asked.presence.activity)
        (self._tracked.add if player.stored else self._tracked.discard)(player_id)
        if not (player.streams or player.stored):
            self._forget(player_id)
            return
        # Copies, because a part of a message keeps the whole answer in memory.
        online = {each.player_id: pb.Presence.FromString(each.SerializeToString()) for each in state.friends}
        changes = []
        for friend_id in sorted({*player.friends, *online} if asked.all_friends else asked.friend_ids):
            if (now := online.get(friend_id)) != player.friends.pop(friend_id, None):
                changes.append(now or pb.Presence(player_id=friend_id))
            if now:
                player.friends[friend_id] = now
        news: dict[str, object] = {"presence": pb.PresenceUpdate(friends=changes)} if changes else {}
        if state.summary != player.summary:
            player.summary = news["social"] = Summary.FromString(state.summary.SerializeToString())
        if news:
            self._send([call for call in player.streams if call not in player.fresh], **news)
        if asked.all_friends and (calls := [call for call in player.streams if call in fresh]):
            player.fresh -= fresh
            whole = pb.PresenceUpdate(whole=True, friends=player.friends.values())
            self._send(calls, social=player.summary, presence=whole)


_NOTHING = PlayerState()


def _take_questions(player: _Player) -> PlayerSync:
    report = player.report()
    if player.all_friends_due:
        report.all_friends = bool(player.streams)
    else:
        report.friend_ids.extend(sorted(player.friends_due))
    player.all_friends_due, player.friends_due = False, set()
    return report
