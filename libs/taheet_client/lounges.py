"""Rooms that a host arranges."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Literal

from taheet_client.channel import Channel, new_id
from taheet_client.choices import BotLevel, Speed, level_value, speed_value
from taheet_client.refusals import Code, Refused
from taheet_proto.matchmaking.v1 import lounge_pb2 as pb


class Lounges:
    """Methods take the Lounge as the player last saw it, and return it as it is afterwards."""

    def __init__(self, channel: Channel) -> None:
        self._channel = channel

    async def create(
        self,
        name: str = "",
        *,
        seats: int = 4,
        stages: int = 1,
        speed: Speed = "normal",
        stake: int = 0,
        listed: bool = False,
        spectators_allowed: bool = False,
    ) -> pb.Lounge:
        settings = pb.LoungeSettings(
            name=name,
            seats=seats,
            stages=stages,
            speed=speed_value(speed),
            stake=stake,
            listed=listed,
            spectators_allowed=spectators_allowed,
        )
        request = pb.CreateLoungeRequest(lounge_id=new_id(), settings=settings)
        return (await self._channel.call(request, pb.CreateLoungeResponse)).lounge

    async def listed(
        self, state: Literal["open", "playing"] | None = None, *, page_size: int = 0
    ) -> AsyncGenerator[pb.Lounge, None]:
        """The public Lounges, newest first."""
        wanted = pb.LoungeState.Value(f"LOUNGE_STATE_{(state or 'unspecified').upper()}")
        request = pb.ListLoungesRequest(state=wanted, page_size=page_size)
        async for page in self._channel.pages(request, pb.ListLoungesResponse):
            for lounge in page.lounges:
                yield lounge

    async def get(self, code: str = "", *, lounge_id: str = "") -> pb.Lounge:
        """Look at a Lounge without joining it. `code` may be a whole invitation link."""
        request = pb.GetLoungeRequest(code=code, lounge_id=lounge_id)
        return (await self._channel.call(request, pb.GetLoungeResponse)).lounge

    async def join(self, code: str = "", *, lounge_id: str = "") -> pb.Lounge:
        """Take a seat, agreeing to no stake. Watch the Lounge next, to keep the seat."""
        request = pb.JoinLoungeRequest(code=code, lounge_id=lounge_id)
        return (await self._channel.call(request, pb.JoinLoungeResponse)).lounge

    async def watch(self, lounge: pb.Lounge, *, as_visitor: bool = False) -> AsyncGenerator[pb.Lounge, None]:
        """The Lounge now and at each change, until it closes. A visitor need not have joined it."""
        if as_visitor and lounge.code:
            request = pb.WatchLoungeRequest(code=lounge.code)
        else:
            request = pb.WatchLoungeRequest(lounge_id=lounge.lounge_id, as_visitor=as_visitor)
        stream = self._channel.follow(
            request,
            pb.WatchLoungeResponse,
            final=lambda reply: reply.lounge.state == pb.LOUNGE_STATE_CLOSED,
        )
        version = -1
        async with aclosing(stream):
            async for reply in stream:
                if reply.lounge.version > version or reply.lounge.state == pb.LOUNGE_STATE_CLOSED:
                    version = reply.lounge.version
                    yield reply.lounge

    async def started(self, lounge: pb.Lounge) -> str:
        """Wait for the host to start, and return the room's id."""
        async with aclosing(self.watch(lounge)) as changes:
            async for now in changes:
                # After a withdrawn rematch the Lounge names the room of the match before.
                withdrawn = lounge.state == pb.LOUNGE_STATE_OPEN and now.room_id == lounge.last_room_id
                if now.room_id and now.version >= lounge.version and not withdrawn:
                    return now.room_id
        raise Refused(Code.FAILED_PRECONDITION, "LOUNGE_NOT_OPEN", "the Lounge closed before it started")

    async def update(
        self,
        lounge: pb.Lounge,
        *,
        name: str | None = None,
        seats: int | None = None,
        stages: int | None = None,
        speed: Speed | None = None,
        stake: int | None = None,
        listed: bool | None = None,
        spectators_allowed: bool | None = None,
    ) -> pb.Lounge:
        """Host only: change the settings given, and keep the others as they are in `lounge`."""
        old = lounge.settings
        settings = pb.LoungeSettings(
            name=old.name if name is None else name,
            seats=old.seats if seats is None else seats,
            stages=old.stages if stages is None else stages,
            speed=old.speed if speed is None else speed_value(speed),
            stake=old.stake if stake is None else stake,
            listed=old.listed if listed is None else listed,
            spectators_allowed=old.spectators_allowed if spectators_allowed is None else spectators_allowed,
        )
        request = pb.UpdateLoungeRequest(lounge_id=lounge.lounge_id, settings=settings)
        return (await self._channel.call(request, pb.UpdateLoungeResponse)).lounge

    async def accept_stake(self, lounge: pb.Lounge) -> pb.Lounge:
        """Agree to the stake and stages in `lounge`; STAKE_CHANGED if the host has changed them since."""
        request = pb.AcceptStakeRequest(
            lounge_id=lounge.lounge_id, stake=lounge.settings.stake, stages=lounge.settings.stages
        )
        return (await self._channel.call(request, pb.AcceptStakeResponse)).lounge

    async def add_bot(self, lounge: pb.Lounge, level: BotLevel = "medium") -> pb.Lounge:
        request = pb.AddBotRequest(lounge_id=lounge.lounge_id, bot_id=new_id(), level=level_value(level))
        return (await self._channel.call(request, pb.AddBotResponse)).lounge

    async def remove(self, lounge: pb.Lounge, member_id: str) -> pb.Lounge:
        """Host only. Removing a person from a Lounge that is not listed changes its code."""
        request = pb.RemoveMemberRequest(lounge_id=lounge.lounge_id, member_id=member_id)
        return (await self._channel.call(request, pb.RemoveMemberResponse)).lounge

    async def leave(self, lounge: pb.Lounge) -> None:
        """Leave before the start, or decline a rematch."""
        await self._channel.call(pb.LeaveLoungeRequest(lounge_id=lounge.lounge_id), pb.LeaveLoungeResponse)

    async def start(self, lounge: pb.Lounge) -> str:
        """Host only: start the match, and return the room's id.

        A rematch is refused as REMATCH_UNANSWERED while a seat is kept for someone who has not answered.
        """
        request = pb.StartLoungeRequest(lounge_id=lounge.lounge_id)
        return (await self._channel.call(request, pb.StartLoungeResponse)).lounge.room_id

    async def rematch(self, lounge: pb.Lounge) -> pb.Lounge:
        """Offer a rematch, or accept the one on offer. The first player to ask becomes the host."""
        request = pb.RematchRequest(lounge_id=lounge.lounge_id)
        return (await self._channel.call(request, pb.RematchResponse)).lounge
