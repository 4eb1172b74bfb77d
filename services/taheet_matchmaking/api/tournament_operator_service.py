"""The handlers of TournamentOperatorService."""

from dataclasses import dataclass

from taheet_matchmaking.api.tournament_messages import (
    read_field,
    read_settings,
    settings_message,
    standings_page,
    tables_page,
    tournament_message,
)
from taheet_matchmaking.recurrence import Recurrence, moment_ms, read_clock, read_local, read_zone
from taheet_matchmaking.seating.live_settings import LiveSettings
from taheet_matchmaking.storage.schema import TOURNAMENTS
from taheet_matchmaking.tournaments.reader import Board
from taheet_matchmaking.tournaments.schedules import DAILY_ID, Schedule, Schedules
from taheet_matchmaking.tournaments.tournament import Tournament
from taheet_matchmaking.tournaments.tournaments import Tournaments
from taheet_platform.ids import checked_id
from taheet_platform.paging import page_size, page_token, read_page_token
from taheet_platform.refusals import invalid
from taheet_proto.api.v1.api_pb2 import ROLE_SUPPORT
from taheet_proto.api.v1.caller_pb2 import Caller
from taheet_proto.matchmaking.v1 import tournament_operator_pb2 as pb
from taheet_proto.matchmaking.v1 import tournament_pb2


@dataclass(frozen=True)
class TournamentOperatorHandlers:
    live: LiveSettings
    tournaments: Tournaments
    schedules: Schedules

    async def schedule_tournament(
        self, request: pb.ScheduleTournamentRequest, caller: Caller
    ) -> pb.ScheduleTournamentResponse:
        tournament = await self.tournaments.schedule(
            checked_id("tournament_id", request.tournament_id),
            read_settings(request.settings, hosted=False),
            _start_of(request),
            caller.action_id,
            load_test=request.load_test,
        )
        return pb.ScheduleTournamentResponse(tournament=self._message(tournament, caller))

    async def start_tournament(
        self, request: pb.StartTournamentRequest, caller: Caller
    ) -> pb.StartTournamentResponse:
        tournament_id = checked_id("tournament_id", request.tournament_id)
        seen = await self.tournaments.start(tournament_id, action_id=caller.action_id)
        return pb.StartTournamentResponse(tournament=self._message(seen.tournament, caller))

    async def cancel_tournament(
        self, request: pb.CancelTournamentRequest, caller: Caller
    ) -> pb.CancelTournamentResponse:
        tournament_id = checked_id("tournament_id", request.tournament_id)
        seen = await self.tournaments.cancel(tournament_id, action_id=caller.action_id)
        return pb.CancelTournamentResponse(tournament=self._message(seen.tournament, caller))

    async def list_all_tournaments(
        self, request: pb.ListAllTournamentsRequest, caller: Caller
    ) -> pb.ListAllTournamentsResponse:
        size, after = page_size(request.page_size), read_page_token(request.page_token, int, str)
        found = await self.tournaments.reader.listed(
            TOURNAMENTS.c.ended == request.over, after, size + 1, latest_first=request.over
        )
        return pb.ListAllTournamentsResponse(
            tournaments=[self._message(each, caller) for _, each in found[:size]],
            next_page_token=page_token(*found[size - 1][0]) if found[size:] else "",
        )

    async def inspect_tournament(
        self, request: pb.InspectTournamentRequest, caller: Caller
    ) -> pb.InspectTournamentResponse:
        tournament = await self.tournaments.read(checked_id("tournament_id", request.tournament_id))
        reader, size = self.tournaments.reader, request.page_size
        board = await reader.board(tournament)
        standings = tournament_pb2.ListStandingsRequest(
            page_size=size, page_token=request.standings_page_token
        )
        tables = tournament_pb2.ListTournamentTablesRequest(
            round=request.round, page_size=size, page_token=request.tables_page_token
        )
        return pb.InspectTournamentResponse(
            tournament=self._message(tournament, caller, board),
            standings=standings_page(board, standings),
            tables=await tables_page(reader, tournament, tables),
        )

    async def create_tournament_schedule(
        self, request: pb.CreateTournamentScheduleRequest, caller: Caller
    ) -> pb.CreateTournamentScheduleResponse:
        if (schedule_id := checked_id("schedule_id", request.schedule_id)) == DAILY_ID:
            raise invalid("schedule_id", "is kept for the installation's own daily tournament")
        terms, recurrence = (
            read_settings(request.settings, hosted=False),
            _read_recurrence(request.recurrence),
        )
        schedule = await self.schedules.create(Schedule(schedule_id, terms, recurrence, caller.action_id))
        return pb.CreateTournamentScheduleResponse(schedule=_schedule_message(schedule))

    async def list_tournament_schedules(
        self, request: pb.ListTournamentSchedulesRequest, caller: Caller
    ) -> pb.ListTournamentSchedulesResponse:
        return pb.ListTournamentSchedulesResponse(
            schedules=map(_schedule_message, await self.schedules.listed())
        )

    async def stop_tournament_schedule(
        self, request: pb.StopTournamentScheduleRequest, caller: Caller
    ) -> pb.StopTournamentScheduleResponse:
        schedule = await self.schedules.stop(checked_id("schedule_id", request.schedule_id), caller.action_id)
        return pb.StopTournamentScheduleResponse(schedule=_schedule_message(schedule))

    def _message(
        self, tournament: Tournament, caller: Caller, board: Board | None = None
    ) -> tournament_pb2.Tournament:
        message = tournament_message(tournament, board, paused=self.live.maintenance is not None)
        message.code = ""
        if tournament.host_id and caller.operator_role < ROLE_SUPPORT:
            message.host_id = message.host_name = message.settings.title = ""
        return message


def _start_of(request: pb.ScheduleTournamentRequest) -> int:
    if not request.local_start:
        return request.starts_at_ms
    if request.starts_at_ms:
        raise invalid("local_start", "cannot be given together with starts_at_ms")
    local = read_field("local_start", read_local, request.local_start)
    # The one moment that is 0 must not be read as "no time".
    return moment_ms(local, read_field("time_zone", read_zone, request.time_zone)) or -1


def _read_recurrence(recurrence: pb.Recurrence) -> Recurrence:
    if not set(recurrence.weekdays) <= set(range(1, 8)):
        raise invalid("recurrence.weekdays", "must be from 1 for Monday to 7 for Sunday")
    return Recurrence(
        read_field("recurrence.local_time", read_clock, recurrence.local_time),
        read_field("recurrence.time_zone", read_zone, recurrence.time_zone),
        tuple(sorted(set(recurrence.weekdays))),
    )


def _schedule_message(schedule: Schedule) -> pb.TournamentSchedule:
    recurrence = schedule.recurrence
    return pb.TournamentSchedule(
        schedule_id=schedule.schedule_id,
        settings=settings_message(schedule.terms),
        recurrence=pb.Recurrence(
            local_time=f"{recurrence.at:%H:%M}", time_zone=recurrence.zone, weekdays=recurrence.weekdays
        ),
        next_tournament_id=schedule.next_tournament_id,
        next_starts_at_ms=schedule.next_at_ms,
        from_setting=schedule.schedule_id == DAILY_ID,
    )
