"""Keeping thousands of streams on one tournament current, at a cost that does not grow with their number.

What a player must act on goes out at once. The rest, such as another table's result, waits for a pace at
which all the streams together get `MESSAGES_PER_SECOND`.
"""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import dataclass

from taheet_matchmaking.api.tournament_messages import tournament_message, with_own
from taheet_matchmaking.refusals import Reason
from taheet_matchmaking.seating.seating import Seating
from taheet_matchmaking.tournaments import arena
from taheet_matchmaking.tournaments.reader import Board
from taheet_matchmaking.tournaments.tournament import ACTIVE, EntryState, Tournament
from taheet_matchmaking.tournaments.tournaments import Tournaments
from taheet_platform.refusals import Refusal
from taheet_proto.matchmaking.v1 import tournament_pb2 as pb

TICK_SECONDS = 2
MESSAGES_PER_SECOND = 100
#: With more streams than this, a change that is nobody's cue to act wakes none before its tick.
SMALL_AUDIENCE = 100


@dataclass(slots=True)
class _Audience:
    streams: int = 0
    #: The last version's `_cue`.
    cue: object = None
    #: The part of a message that all get, and what it was made from.
    shared: pb.Tournament | None = None
    shared_of: object = None


class TournamentStreams:
    def __init__(self, seating: Seating, tournaments: Tournaments) -> None:
        self._seating = seating
        self._tournaments = tournaments
        self._clock = seating.store.clock
        self._audiences: dict[str, _Audience] = {}
        seating.store.on_change(Tournament, self._publish)

    async def follow(
        self, tournament_id: str, player_id: str
    ) -> AsyncGenerator[pb.WatchTournamentResponse, None]:
        audience = self._audiences.setdefault(tournament_id, _Audience())
        audience.streams += 1
        board: Board | None = None
        sent_cue: object = None
        sent_version, sent_at, vouched_at_ms = 0, 0.0, 0
        try:
            async with aclosing(self._tournaments.watchers.follow(tournament_id, TICK_SECONDS)) as versions:
                async for tournament in versions:
                    if board is None or board.version < tournament.version:
                        board = await self._tournaments.reader.board(tournament)
                    place, entry = board.line_of(player_id) or (0, None)
                    now_ms, paused = self._clock.now_ms(), self._seating.live.maintenance is not None
                    in_arena = entry and entry.state in ACTIVE and not tournament.knockout
                    if in_arena and now_ms - vouched_at_ms > arena.ABSENT_AFTER_MS / 3:
                        self._seating.presence.saw(player_id)
                        vouched_at_ms = now_ms
                    own = entry and (
                        entry.state is EntryState.PLAYING and entry.room_id,
                        entry.state in ACTIVE or entry.state,
                    )
                    cue = (tournament.state, tournament.settled, tournament.final_room_id, paused, own)
                    waited = self._clock.monotonic() - sent_at >= audience.streams / MESSAGES_PER_SECOND
                    if cue != sent_cue or (waited and tournament.version > sent_version):
                        sent_cue, sent_version, sent_at = cue, tournament.version, self._clock.monotonic()
                        message = pb.WatchTournamentResponse(
                            tournament=_shared(audience, tournament, board, paused)
                        )
                        with_own(message.tournament, entry, place)
                        yield message
                    if tournament.settled:
                        return
        finally:
            audience.streams -= 1
            if not audience.streams:
                del self._audiences[tournament_id]
        raise Refusal(Reason.TOURNAMENT_NOT_FOUND)

    def _publish(self, tournament: Tournament) -> None:
        if audience := self._audiences.get(tournament.tournament_id):
            cue = (tournament.state, tournament.settled, tournament.rooms_opened)
            urgent, audience.cue = cue != audience.cue or audience.streams <= SMALL_AUDIENCE, cue
            self._tournaments.watchers.publish(tournament.tournament_id, tournament, urgent=urgent)


def _shared(audience: _Audience, tournament: Tournament, board: Board, paused: bool) -> pb.Tournament:
    made_of = (tournament.version, board.read_at_ms, paused)
    if audience.shared is None or audience.shared_of != made_of:
        audience.shared, audience.shared_of = tournament_message(tournament, board, paused=paused), made_of
    return audience.shared
