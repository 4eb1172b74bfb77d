"""The handlers of TournamentService."""

from collections.abc import AsyncIterator
from contextlib import aclosing

from taheet_matchmaking.api.messages import player_of, read_enum
from taheet_matchmaking.api.tournament_messages import (
    FORMATS,
    read_settings,
    standings_page,
    tables_page,
    tournament_message,
    with_own,
)
from taheet_matchmaking.api.tournament_streams import TournamentStreams
from taheet_matchmaking.refusals import Reason
from taheet_matchmaking.seating.codes import read_id_or_code
from taheet_matchmaking.seating.seating import Seating
from taheet_matchmaking.settings import MatchmakingSettings
from taheet_matchmaking.storage.schema import TOURNAMENTS
from taheet_matchmaking.tournaments.rows import list_name
from taheet_matchmaking.tournaments.tournament import SHOWN, Entry, Tournament
from taheet_matchmaking.tournaments.tournaments import Tournaments
from taheet_platform.buckets import Buckets
from taheet_platform.ids import checked_id
from taheet_platform.paging import page_size, page_token, read_page_token
from taheet_platform.refusals import Refusal, invalid
from taheet_platform.service import Service
from taheet_proto.api.v1.caller_pb2 import Caller
from taheet_proto.matchmaking.v1 import tournament_pb2 as pb

_LISTS = {
    name: pb.TournamentList.Value(f"TOURNAMENT_LIST_{name.upper()}")
    for name in ("current", "finished", "mine")
}


class TournamentHandlers:
    def __init__(
        self, service: Service[MatchmakingSettings], seating: Seating, tournaments: Tournaments
    ) -> None:
        self._settings = service.settings
        self._live = seating.live
        self._tournaments = tournaments
        self._reader = tournaments.reader
        self._streams = TournamentStreams(seating, tournaments)
        # A code is a private tournament's only lock, so trying one after another must be slow.
        self._code_tries = Buckets(per_second=0.5, burst=20, clock=service.clock)

    async def list_tournaments(
        self, request: pb.ListTournamentsRequest, caller: Caller
    ) -> pb.ListTournamentsResponse:
        size, after = page_size(request.page_size), read_page_token(request.page_token, int, str)
        wanted = read_enum("list", request.list, _LISTS, "current")
        if wanted == "mine":
            entered = await self._reader.entered_by(caller.player_id, after, size + 1)
            positions = [position for position, *_ in entered]
            page = [
                self._message(tournament, entry)
                for _, tournament, entry in entered[:size]
                if entry.state in SHOWN or tournament.host_id == caller.player_id
            ]
        else:
            finished = wanted == "finished"
            where = TOURNAMENTS.c.list == list_name(load_test=caller.load_test, finished=finished)
            found = await self._reader.listed(where, after, size + 1, latest_first=finished)
            positions = [position for position, _ in found]
            own = await self._reader.own_entries(caller.player_id, [each.tournament_id for _, each in found])
            page = [self._message(each, own.get(each.tournament_id)) for _, each in found[:size]]
        return pb.ListTournamentsResponse(
            tournaments=page, next_page_token=page_token(*positions[size - 1]) if positions[size:] else ""
        )

    async def get_tournament(
        self, request: pb.GetTournamentRequest, caller: Caller
    ) -> pb.GetTournamentResponse:
        if bool(request.tournament_id) == bool(request.code):
            raise invalid("code", "or tournament_id must be given, and not both")
        tournament = await self._find(
            request.tournament_id or await self._id_of(request.code, caller), caller
        )
        board = await self._reader.board(tournament)
        message = tournament_message(tournament, board, paused=self._live.maintenance is not None)
        place, entry = board.line_of(caller.player_id) or (0, None)
        return pb.GetTournamentResponse(tournament=with_own(message, entry, place))

    async def watch_tournament(
        self, request: pb.WatchTournamentRequest, caller: Caller
    ) -> AsyncIterator[pb.WatchTournamentResponse]:
        tournament = await self._find(request.tournament_id, caller)
        async with aclosing(self._streams.follow(tournament.tournament_id, caller.player_id)) as messages:
            async for message in messages:
                yield message

    async def list_standings(
        self, request: pb.ListStandingsRequest, caller: Caller
    ) -> pb.ListStandingsResponse:
        return standings_page(
            await self._reader.board(await self._find(request.tournament_id, caller)), request
        )

    async def list_tournament_tables(
        self, request: pb.ListTournamentTablesRequest, caller: Caller
    ) -> pb.ListTournamentTablesResponse:
        return await tables_page(self._reader, await self._find(request.tournament_id, caller), request)

    async def enter_tournament(
        self, request: pb.EnterTournamentRequest, caller: Caller
    ) -> pb.EnterTournamentResponse:
        request_id = checked_id("request_id", request.request_id)
        seen = await self._tournaments.enter(player_of(caller), _id(request.tournament_id), request_id)
        return pb.EnterTournamentResponse(tournament=self._message(*seen))

    async def check_in(self, request: pb.CheckInRequest, caller: Caller) -> pb.CheckInResponse:
        seen = await self._tournaments.check_in(caller.player_id, _id(request.tournament_id))
        return pb.CheckInResponse(tournament=self._message(*seen))

    async def withdraw_from_tournament(
        self, request: pb.WithdrawFromTournamentRequest, caller: Caller
    ) -> pb.WithdrawFromTournamentResponse:
        seen = await self._tournaments.withdraw(player_of(caller), _id(request.tournament_id))
        return pb.WithdrawFromTournamentResponse(tournament=self._message(*seen))

    async def host_tournament(
        self, request: pb.HostTournamentRequest, caller: Caller
    ) -> pb.HostTournamentResponse:
        terms = read_settings(request.settings, hosted=True)
        seen = await self._tournaments.host(
            player_of(caller), _id(request.tournament_id), terms, request.starts_at_ms
        )
        return pb.HostTournamentResponse(tournament=self._message(*seen))

    async def start_hosted_tournament(
        self, request: pb.StartHostedTournamentRequest, caller: Caller
    ) -> pb.StartHostedTournamentResponse:
        seen = await self._tournaments.start(_id(request.tournament_id), host_id=caller.player_id)
        return pb.StartHostedTournamentResponse(tournament=self._message(*seen))

    async def cancel_hosted_tournament(
        self, request: pb.CancelHostedTournamentRequest, caller: Caller
    ) -> pb.CancelHostedTournamentResponse:
        seen = await self._tournaments.cancel(_id(request.tournament_id), host_id=caller.player_id)
        return pb.CancelHostedTournamentResponse(tournament=self._message(*seen))

    async def remove_entrant(
        self, request: pb.RemoveEntrantRequest, caller: Caller
    ) -> pb.RemoveEntrantResponse:
        tournament_id, player_id = _id(request.tournament_id), checked_id("player_id", request.player_id)
        tournament = await self._tournaments.remove(caller.player_id, tournament_id, player_id)
        own = await self._reader.own_entries(caller.player_id, [tournament_id])
        return pb.RemoveEntrantResponse(tournament=self._message(tournament, own.get(tournament_id)))

    async def list_trophies(self, request: pb.ListTrophiesRequest, caller: Caller) -> pb.ListTrophiesResponse:
        size, after = page_size(request.page_size), read_page_token(request.page_token, int, str)
        player_id = checked_id("player_id", request.player_id or caller.player_id)
        found = await self._reader.entered_by(
            player_id, after, size + 1, trophies=True, hosted_too=player_id == caller.player_id
        )
        return pb.ListTrophiesResponse(
            trophies=[
                pb.Trophy(
                    tournament_id=tournament.tournament_id,
                    title=tournament.terms.title,
                    title_ar=tournament.terms.title_ar,
                    format=FORMATS[tournament.terms.format],
                    place=entry.place,
                    entrants=tournament.entrants,
                    prize=entry.prize,
                    won_at_ms=tournament.ends_at_ms,
                    hosted=bool(tournament.host_id),
                )
                for _, tournament, entry in found[:size]
            ],
            next_page_token=page_token(*found[size - 1][0]) if found[size:] else "",
        )

    def _message(self, tournament: Tournament, entry: Entry | None) -> pb.Tournament:
        return with_own(tournament_message(tournament, paused=self._live.maintenance is not None), entry)

    async def _find(self, tournament_id: str, caller: Caller) -> Tournament:
        return await self._tournaments.find(player_of(caller), _id(tournament_id))

    async def _id_of(self, typed: str, caller: Caller) -> str:
        if self._settings.rate_limits == "on" and not caller.load_test:
            self._code_tries.take(caller.player_id)
        tournament_id, code = read_id_or_code(typed, "/tournament/")
        if found := tournament_id or (code and await self._reader.id_of(code)):
            return found
        raise Refusal(Reason.TOURNAMENT_NOT_FOUND)


def _id(tournament_id: str) -> str:
    return checked_id("tournament_id", tournament_id)
