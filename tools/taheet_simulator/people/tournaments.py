"""The operator who keeps a tournament going, and a player's part in one."""

from collections.abc import Sequence
from contextlib import suppress

from taheet_platform.refusals import Refusal
from taheet_proto.game.v1.game_pb2 import SPEED_FAST
from taheet_proto.matchmaking.v1 import tournament_operator_pb2 as operator_pb
from taheet_proto.matchmaking.v1 import tournament_pb2 as pb
from taheet_simulator.people.evening import Evening
from taheet_simulator.people.phone import Phone

REASON = "A test."
_KEEN = 0.6
_ACTIVE = (pb.ENTRANT_STATE_WAITING, pb.ENTRANT_STATE_PLAYING)


def _is_arena(tournament: pb.Tournament) -> bool:
    return tournament.settings.format == pb.TOURNAMENT_FORMAT_ARENA


class TournamentOperator:
    """Works from the list of unfinished tournaments, so a restore or a late call leaves none forgotten."""

    def __init__(self, phone: Phone, hosts: Sequence[Phone], evening: Evening) -> None:
        self._phone, self._hosts, self._evening = phone, hosts, evening

    async def work(self) -> None:
        while True:
            with suppress(Refusal):
                await self._look()
            await self._phone.rest(1, 3)

    async def _look(self) -> None:
        phone, evening = self._phone, self._evening
        unfinished = (await phone.call(operator_pb.ListAllTournamentsRequest())).tournaments
        upcoming = [each for each in unfinished if each.state != pb.TOURNAMENT_STATE_RUNNING]
        evening.tournaments = [
            each.tournament_id for each in unfinished if each in upcoming or _is_arena(each)
        ]
        if not (unfinished or evening.closing):
            evening.tournaments = [await self._announce()]
        for each in unfinished:
            ready = each.active >= each.settings.min_entrants
            if (each in upcoming and not ready) if evening.closing else phone.sometimes(0.01):
                await phone.call(
                    operator_pb.CancelTournamentRequest(tournament_id=each.tournament_id, reason=REASON)
                )
            elif each in upcoming and ready and not each.starts_at_ms:
                await phone.call(
                    operator_pb.StartTournamentRequest(tournament_id=each.tournament_id, reason=REASON)
                )

    async def _announce(self) -> str:
        phone, tournament_id = self._phone, self._phone.new_id()
        settings = pb.TournamentSettings(
            title="Cup",
            format=pb.TOURNAMENT_FORMAT_ARENA if phone.sometimes(0.4) else pb.TOURNAMENT_FORMAT_KNOCKOUT,
            seats=phone.random.randint(2, 4),
            speed=SPEED_FAST,
            arena_minutes=1,
        )
        if phone.sometimes(0.1):
            hosting = pb.HostTournamentRequest(tournament_id=tournament_id, settings=settings)
            await phone.random.choice(self._hosts).call(hosting)
            return tournament_id
        settings.entry_fee, settings.added_prize = phone.random.choice(((10, 0), (25, 0), (15, 101)))
        await phone.call(
            operator_pb.ScheduleTournamentRequest(
                tournament_id=tournament_id,
                settings=settings,
                starts_at_ms=phone.now_ms() + 15_000 if phone.sometimes(0.3) else 0,
                reason=REASON,
            )
        )
        return tournament_id


class Entrant:
    def __init__(self, phone: Phone, evening: Evening) -> None:
        self._phone, self._evening = phone, evening
        self._keen: dict[str, bool] = {}

    @property
    def keen(self) -> bool:
        """Whether there is a tournament that this player means to enter."""
        for each in self._evening.tournaments:
            self._keen.setdefault(each, self._phone.sometimes(_KEEN))
        return any(self._keen[each] for each in self._evening.tournaments)

    async def enter(self) -> None:
        """Also for one who has withdrawn, rests, or has entered without checking in."""
        phone = self._phone
        for tournament_id in self._evening.tournaments[:1]:
            self._keen[tournament_id] = False
            request = pb.EnterTournamentRequest(tournament_id=tournament_id, request_id=phone.new_id())
            if (await phone.call(request)).tournament.me.state not in _ACTIVE:
                await phone.call(pb.CheckInRequest(tournament_id=tournament_id))

    async def wait(self, tournament_id: str) -> None:
        """For the next table, for a while."""
        phone, leaves = self._phone, self._phone.sometimes(0.08)
        watch = pb.WatchTournamentRequest(tournament_id=tournament_id)
        with phone.stream(watch, phone.random.uniform(0.5, 8)) as messages:
            async for message in messages:
                if message.HasField("tournament"):
                    me = message.tournament.me
                    if me.room_id or me.state not in _ACTIVE:
                        return
                    if self._evening.closing and _is_arena(message.tournament):
                        leaves = True
                        break
        if leaves:
            await phone.call(pb.WithdrawFromTournamentRequest(tournament_id=tournament_id))
