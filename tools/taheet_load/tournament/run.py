"""One knockout with an entry fee, from its scheduling to its prizes, through the public API."""

import asyncio
import ssl
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from taheet_client import Refused
from taheet_load.tables.guest import PATIENCE_SECONDS, Guest, Transport
from taheet_load.tables.player import Player
from taheet_load.tables.run import check_gateway
from taheet_load.tables.seating import CannotRun
from taheet_load.tables.tally import Tally
from taheet_load.tables.wire import Server
from taheet_load.tables.witness import Witness
from taheet_load.tournament.sightings import Sightings, Sitting
from taheet_platform.ids import new_id
from taheet_proto.economy.v1 import economy_pb2
from taheet_proto.game.v1 import game_pb2
from taheet_proto.matchmaking.v1 import tournament_operator_pb2 as operator_pb2
from taheet_proto.matchmaking.v1 import tournament_pb2 as pb

AT_ONCE = 32
REASON = "A load test"
#: With no move made and no player seated for this long, the tournament is taken to be stuck.
STUCK_SECONDS = 120


@dataclass(frozen=True)
class Plan:
    url: str
    players: int
    operator_token: str = field(repr=False)
    think_ms: float = 500
    advance: int = 2
    fee: int = 10
    patience_seconds: float = PATIENCE_SECONDS
    transport: Transport = Transport.GRPC_WEB
    address: str = ""
    """Where to connect, if the URL's host is not in DNS."""
    tls: ssl.SSLContext | None = None


@dataclass(frozen=True)
class Report:
    tournament_id: str
    entrants: int
    rounds: int
    matches: int
    champions: int
    seated_twice: int
    longest_gap_ms: float
    gaps_ms: list[float]
    first_round_ms: float
    """From asking for the start until the last player of the first round knew their room."""
    seconds: float
    moves: int
    pool: int
    prizes: int
    errors: int
    error_causes: dict[str, int]
    retries: dict[str, int]

    @property
    def ok(self) -> bool:
        return self.champions == 1 and not (self.errors or self.seated_twice)


@dataclass
class _Entrant:
    guest: Guest
    coins_before: int = 0
    #: As their stream last showed it.
    tournament: pb.Tournament = field(default_factory=pb.Tournament)


class Run:
    def __init__(self, plan: Plan, show: Callable[[str, float, float], object] = lambda *_: None) -> None:
        self.tally = Tally()
        self.sightings = Sightings()
        self.tournament_id = new_id()
        #: Set once the tournament has started.
        self.started = asyncio.Event()
        self._plan = plan
        self._show = show
        self._server = Server(plan.url, plan.address, plan.tls)
        self._operator = self._guest()
        self._entrants = [_Entrant(self._guest()) for _ in range(plan.players)]
        self._started_at = 0.0

    async def check(self) -> None:
        """Raises CannotRun at once if no gateway is there, where `run` would be patient."""
        await check_gateway(self._server, self._plan.url, self._plan.transport)

    async def run(self) -> Report:
        tending = asyncio.create_task(self._drop_silent_calls())
        try:
            await self._schedule()
            try:
                await self._each("Entering", self._enter)
                await self._play()
            finally:
                await self._cancel_if_unfinished()
            seconds = time.monotonic() - self._started_at
            await self._each("Checking wallets", self._check_wallet)
        finally:
            tending.cancel()
            for guest in self._guests():
                guest.close()
        return self._report(seconds)

    def _guest(self) -> Guest:
        plan = self._plan
        return Guest(self._server, self.tally, plan.operator_token, plan.patience_seconds, plan.transport)

    def _guests(self) -> list[Guest]:
        return [self._operator, *(entrant.guest for entrant in self._entrants)]

    async def _schedule(self) -> None:
        plan = self._plan
        settings = pb.TournamentSettings(title="Load test", seats=4, advance=plan.advance, entry_fee=plan.fee)
        request = operator_pb2.ScheduleTournamentRequest(
            tournament_id=self.tournament_id, settings=settings, load_test=True, reason=REASON
        )
        try:
            await self._operator.call(request, operator_pb2.ScheduleTournamentResponse)
        except Refused as refusal:
            raise CannotRun(f"the server would not schedule the tournament: {refusal}") from None

    async def _each(self, phase: str, work: Callable[[_Entrant], Awaitable[None]]) -> None:
        waiting, done = iter(self._entrants), 0

        async def worker() -> None:
            nonlocal done
            for entrant in waiting:
                try:
                    await work(entrant)
                except Refused as refusal:
                    self.tally.errors[f"{phase}: {refusal.reason}"] += 1
                done += 1
                self._show(phase, done, len(self._entrants))

        await asyncio.gather(*(worker() for _ in range(AT_ONCE)))

    async def _enter(self, entrant: _Entrant) -> None:
        await entrant.guest.sign_up()
        entrant.coins_before = (await _wallet(entrant.guest)).available
        request = pb.EnterTournamentRequest(tournament_id=self.tournament_id, request_id=new_id())
        entrant.tournament = (await entrant.guest.call(request, pb.EnterTournamentResponse)).tournament

    async def _play(self) -> None:
        entered = [each for each in self._entrants if each.tournament.HasField("me")]
        watching = asyncio.Semaphore(0)
        tasks = []
        try:
            for start in range(0, len(entered), AT_ONCE):
                some = entered[start : start + AT_ONCE]
                tasks += [asyncio.create_task(self._take_part(each, watching)) for each in some]
                for _ in some:
                    await watching.acquire()
            self._started_at = time.monotonic()
            request = operator_pb2.StartTournamentRequest(tournament_id=self.tournament_id, reason=REASON)
            started = (await self._operator.call(request, operator_pb2.StartTournamentResponse)).tournament
            self.started.set()
            await self._wait_for(tasks, sum(each.tables for each in started.rounds))
        except Refused as refusal:
            self.tally.errors[f"Starting: {refusal.reason}"] += 1
        finally:
            for task in tasks:
                task.cancel()
            for outcome in await asyncio.gather(*tasks, return_exceptions=True):
                if isinstance(outcome, Exception):
                    raise outcome

    async def _wait_for(self, tasks: Sequence[asyncio.Task[None]], matches: int) -> None:
        progress, progress_at = -1, 0.0
        while (await asyncio.wait(tasks, timeout=1))[1]:
            self._show("Playing matches", len(self.sightings.results), matches)
            if (now := self._moves() + len(self.sightings.sittings)) != progress:
                progress, progress_at = now, time.monotonic()
            elif time.monotonic() - progress_at > STUCK_SECONDS:
                self.tally.errors["the tournament stood still"] += 1
                return
        self._show("Playing matches", matches, matches)

    async def _take_part(self, entrant: _Entrant, watching: asyncio.Semaphore) -> None:
        """Like an app, it follows the tournament from first to last, in a match or out of it."""
        guest, rooms, heard = entrant.guest, set[str](), False

        def read(message: bytes) -> None:
            nonlocal heard
            tournament = entrant.tournament = pb.WatchTournamentResponse.FromString(message).tournament
            if not heard:
                heard = True
                watching.release()
            if (me := tournament.me).room_id and me.room_id not in rooms:
                rooms.add(me.room_id)
                sitting = Sitting(me.player_id, me.room_id, me.round, time.monotonic())
                self.sightings.sittings.append(sitting)
                matches.create_task(self._sit(guest, sitting, one_table))

        request, one_table = pb.WatchTournamentRequest(tournament_id=self.tournament_id), asyncio.Lock()
        async with asyncio.TaskGroup() as matches:
            try:
                await guest.follow(lambda: request, read, beside=True)
            except Refused as refusal:
                self.tally.errors[f"WatchTournament: {refusal.reason}"] += 1
            finally:
                if not heard:
                    watching.release()

    async def _sit(self, guest: Guest, sitting: Sitting, one_table: asyncio.Lock) -> None:
        player = Player(guest, Witness(sitting.room_id), self.tally, self._plan.think_ms / 1000)
        try:
            async with one_table:
                await player.play()
        except Refused as refusal:
            self.tally.errors[f"WatchRoom: {refusal.reason}"] += 1
        if result := player.result:
            sitting.ended_at = player.ended_at
            players = tuple(seat.player_id for seat in result.seats)
            self.sightings.results[sitting.room_id] = (players, result.opened_at_ms, result.finished_at_ms)
            if result.outcome != game_pb2.OUTCOME_FINISHED:
                self.sightings.voided.add(sitting.room_id)

    async def _check_wallet(self, entrant: _Entrant) -> None:
        me, wallet = entrant.tournament.me, await _wallet(entrant.guest)
        due = entrant.coins_before - self._plan.fee + me.prize - me.withheld
        finished = entrant.tournament.state == pb.TOURNAMENT_STATE_FINISHED
        if finished and (wallet.available, wallet.held) != (due, 0):
            self.tally.errors["a wallet is not its fee less, and its prize more"] += 1

    async def _cancel_if_unfinished(self) -> None:
        """So that a run which fails or is interrupted leaves no fee held."""
        if not any(each.tournament.settled for each in self._entrants):
            request = operator_pb2.CancelTournamentRequest(tournament_id=self.tournament_id, reason=REASON)
            with suppress(Refused, TimeoutError):
                await asyncio.wait_for(self._operator.call(request, operator_pb2.CancelTournamentResponse), 5)

    async def _drop_silent_calls(self) -> None:
        while True:
            await asyncio.sleep(5)
            for guest in self._guests():
                guest.drop_silent(time.monotonic())

    def _moves(self) -> int:
        return sum(guest.moves for guest in self._guests())

    def _report(self, seconds: float) -> Report:
        sightings, errors, gaps = self.sightings, self.tally.errors, self.sightings.gaps_ms()
        last = [each.tournament for each in self._entrants if each.tournament.HasField("me")]
        finished = [each for each in last if each.state == pb.TOURNAMENT_STATE_FINISHED and each.settled]
        pool, prizes = self._plan.fee * len(last), sum(each.me.prize for each in finished)
        if len(finished) < len(last):
            errors["a player did not see the tournament finish"] += len(last) - len(finished)
        elif prizes != pool:
            errors["the prizes are not the fees"] += 1
        first = [each.told_at for each in sightings.sittings if each.round == 1]
        return Report(
            tournament_id=self.tournament_id,
            entrants=len(last),
            rounds=sightings.rounds,
            matches=len(sightings.results.keys() - sightings.voided),
            champions=sum(each.me.place == 1 for each in finished),
            seated_twice=sightings.seated_twice(),
            longest_gap_ms=max(gaps, default=0),
            gaps_ms=gaps,
            first_round_ms=round(1000 * (max(first, default=self._started_at) - self._started_at), 1),
            seconds=round(seconds, 1),
            moves=self._moves(),
            pool=pool,
            prizes=prizes,
            errors=errors.total(),
            error_causes=dict(errors),
            retries=dict(self.tally.retries),
        )


async def _wallet(guest: Guest) -> economy_pb2.Wallet:
    return (await guest.call(economy_pb2.GetWalletRequest(), economy_pb2.GetWalletResponse)).wallet
