"""Knockouts and timed arenas."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Literal

from taheet_client.channel import Channel, new_id
from taheet_client.choices import Speed, speed_value
from taheet_proto.matchmaking.v1 import tournament_pb2 as pb

Format = Literal["knockout", "arena"]

_TO_PLAY = (pb.ENTRANT_STATE_ENTERED, pb.ENTRANT_STATE_WAITING, pb.ENTRANT_STATE_PLAYING)


class Tournaments:
    """To play one: `enter`, `check_in` if that has not, and sit at each of `rooms`."""

    def __init__(self, channel: Channel) -> None:
        self._channel = channel

    async def listed(
        self, which: Literal["current", "finished", "mine"] = "current", *, page_size: int = 0
    ) -> AsyncGenerator[pb.Tournament, None]:
        request = pb.ListTournamentsRequest(
            list=pb.TournamentList.Value(f"TOURNAMENT_LIST_{which.upper()}"), page_size=page_size
        )
        async for page in self._channel.pages(request, pb.ListTournamentsResponse):
            for tournament in page.tournaments:
                yield tournament

    async def get(self, tournament_id: str = "", *, code: str = "") -> pb.Tournament:
        """`code` may be a whole invitation link."""
        request = pb.GetTournamentRequest(tournament_id=tournament_id, code=code)
        return (await self._channel.call(request, pb.GetTournamentResponse)).tournament

    async def watch(self, tournament_id: str) -> AsyncGenerator[pb.Tournament, None]:
        """The tournament now and as it changes, until it is over and its coins have moved."""
        stream = self._channel.follow(
            pb.WatchTournamentRequest(tournament_id=tournament_id),
            pb.WatchTournamentResponse,
            final=lambda reply: reply.tournament.settled,
        )
        async with aclosing(stream):
            async for reply in stream:
                yield reply.tournament

    async def rooms(self, tournament_id: str) -> AsyncGenerator[str, None]:
        """The id of each of the player's rooms as it opens, until they are out or the tournament is over."""
        last = ""
        while True:
            # A stream is opened for each wait, as one that nobody reads during a match would fall behind.
            async with aclosing(self.watch(tournament_id)) as changes:
                async for now in changes:
                    if now.me.state not in _TO_PLAY or now.me.room_id not in ("", last):
                        break
            if now.me.room_id in ("", last):
                return
            yield (last := now.me.room_id)

    async def standings(self, tournament_id: str, *, page_size: int = 0) -> AsyncGenerator[pb.Entrant, None]:
        """Best first."""
        request = pb.ListStandingsRequest(tournament_id=tournament_id, page_size=page_size)
        async for page in self._channel.pages(request, pb.ListStandingsResponse):
            for entrant in page.entrants:
                yield entrant

    async def tables(
        self, tournament_id: str, *, round: int = 0, player_id: str = "", page_size: int = 0
    ) -> AsyncGenerator[pb.TournamentTable, None]:
        """A round's, by default the current one's, or else one player's."""
        request = pb.ListTournamentTablesRequest(
            tournament_id=tournament_id, round=round, player_id=player_id, page_size=page_size
        )
        async for page in self._channel.pages(request, pb.ListTournamentTablesResponse):
            for table in page.tables:
                yield table

    async def enter(self, tournament_id: str) -> pb.Tournament:
        """The fee is held. While check-in is open this checks in too, if the player is free."""
        request = pb.EnterTournamentRequest(tournament_id=tournament_id, request_id=new_id())
        return (await self._channel.call(request, pb.EnterTournamentResponse)).tournament

    async def check_in(self, tournament_id: str) -> pb.Tournament:
        request = pb.CheckInRequest(tournament_id=tournament_id)
        return (await self._channel.call(request, pb.CheckInResponse)).tournament

    async def withdraw(self, tournament_id: str) -> pb.Tournament:
        """The fee comes back if the player has not begun to play."""
        request = pb.WithdrawFromTournamentRequest(tournament_id=tournament_id)
        return (await self._channel.call(request, pb.WithdrawFromTournamentResponse)).tournament

    async def host(
        self,
        title: str = "",
        *,
        format: Format = "knockout",
        seats: int = 4,
        advance: int = 0,
        stages: int = 1,
        speed: Speed = "normal",
        arena_minutes: int = 0,
        max_entrants: int = 0,
        starts_at_ms: int = 0,
    ) -> pb.Tournament:
        """A private one, which others find by its `code`. With no time, `start` it."""
        settings = pb.TournamentSettings(
            title=title,
            format=pb.TournamentFormat.Value(f"TOURNAMENT_FORMAT_{format.upper()}"),
            seats=seats,
            advance=advance,
            stages=stages,
            speed=speed_value(speed),
            arena_minutes=arena_minutes,
            max_entrants=max_entrants,
        )
        request = pb.HostTournamentRequest(
            tournament_id=new_id(), settings=settings, starts_at_ms=starts_at_ms
        )
        return (await self._channel.call(request, pb.HostTournamentResponse)).tournament

    async def start(self, tournament_id: str) -> pb.Tournament:
        """Host only."""
        request = pb.StartHostedTournamentRequest(tournament_id=tournament_id)
        return (await self._channel.call(request, pb.StartHostedTournamentResponse)).tournament

    async def cancel(self, tournament_id: str) -> pb.Tournament:
        """Host only, before the start."""
        request = pb.CancelHostedTournamentRequest(tournament_id=tournament_id)
        return (await self._channel.call(request, pb.CancelHostedTournamentResponse)).tournament

    async def remove(self, tournament_id: str, player_id: str) -> pb.Tournament:
        """Host only, before the start. The player cannot enter it again."""
        request = pb.RemoveEntrantRequest(tournament_id=tournament_id, player_id=player_id)
        return (await self._channel.call(request, pb.RemoveEntrantResponse)).tournament

    async def trophies(self, player_id: str = "", *, page_size: int = 0) -> AsyncGenerator[pb.Trophy, None]:
        """Newest first; by default the player's own."""
        request = pb.ListTrophiesRequest(player_id=player_id, page_size=page_size)
        async for page in self._channel.pages(request, pb.ListTrophiesResponse):
            for trophy in page.trophies:
                yield trophy
