"""One run: seat everyone, measure for a while, then account for every move."""

import asyncio
import gc
import random
import ssl
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum

from taheet_client import Refused
from taheet_load.tables import seating
from taheet_load.tables.guest import PATIENCE_SECONDS, Guest, Transport
from taheet_load.tables.player import Player
from taheet_load.tables.seating import CannotRun
from taheet_load.tables.socket_wire import SocketWire
from taheet_load.tables.tally import Report, Tally
from taheet_load.tables.wire import Server, Wire
from taheet_load.tables.witness import Witness
from taheet_proto.table.v1 import history_pb2, room_pb2, table_pb2

TICK_SECONDS = 0.05
#: Parties that are signing up, or being checked afterwards, at one time.
AT_ONCE = 16
#: The warm-up ends when everyone is seated, or this long after the last arrival or the first overload.
STUCK_SECONDS = 15


class Kind(StrEnum):
    LOUNGE = "lounge"
    PRACTICE = "practice"
    RANKED = "ranked"


@dataclass(frozen=True)
class Plan:
    url: str
    tables: int
    seconds: float
    seats: int = 4
    think_ms: float = 500
    kind: Kind = Kind.LOUNGE
    stages: int = 9
    drops_per_second: float = 0
    """Streams to cut on purpose, so that their players reconnect."""
    settle_seconds: float = 20
    """How long unfinished matches get to reach their records afterwards."""
    operator_token: str = field(default="", repr=False)
    patience_seconds: float = PATIENCE_SECONDS
    """How long a call may go on failing before it counts as an error."""
    address: str = ""
    """Where to connect, if the URL's host is not in DNS."""
    tls: ssl.SSLContext | None = None
    transport: Transport = Transport.GRPC_WEB

    @property
    def players(self) -> int:
        return self.tables * (1 if self.kind is Kind.PRACTICE else self.seats)


class Run:
    def __init__(self, plan: Plan, show: Callable[[str, float, float], object] = lambda *_: None) -> None:
        self.tally = Tally()
        #: Set to end the measurement early.
        self.enough = asyncio.Event()
        self._plan = plan
        self._show = show
        self._server = Server(plan.url, plan.address, plan.tls)
        self._guests = [
            Guest(self._server, self.tally, plan.operator_token, plan.patience_seconds, plan.transport)
            for _ in range(plan.players)
        ]
        self._players: set[Player] = set()
        self._unchecked: dict[str, tuple[Witness, Guest]] = {}
        self._signing_up = asyncio.Semaphore(AT_ONCE)
        self._tasks: list[asyncio.Task[None]] = []
        self._queue_id = ""
        self._arrived = 0
        self._ending = False

    def moves_by_guest(self) -> list[int]:
        """How many of each player's moves have been acknowledged so far."""
        return [guest.moves for guest in self._guests]

    async def run(self) -> Report:
        try:
            await self.warm_up()
            await self.measure()
            await self.account()
        finally:
            await self.close()
        return self.tally.report()

    async def warm_up(self) -> None:
        plan = self._plan
        await self._check_server()
        size = plan.seats if plan.kind is Kind.LOUNGE else 1
        parties = [self._guests[start : start + size] for start in range(0, plan.players, size)]
        self._tasks = [
            asyncio.create_task(work) for work in (self._tend(), *map(self._keep_playing, parties))
        ]
        progress, progress_at = 0, time.monotonic()
        while self._arrived < plan.players and time.monotonic() - progress_at < STUCK_SECONDS:
            if self.enough.is_set():
                return
            if self._arrived > progress and not self.tally.retries["OVERLOADED"]:
                progress, progress_at = self._arrived, time.monotonic()
            self._show("Seating players", self._arrived, plan.players)
            await asyncio.sleep(0.2)
        self._show("Seating players", self._arrived, plan.players)
        if self._arrived < plan.players and self.tally.retries["RATE_LIMITED"]:
            raise CannotRun(
                "the server's rate limits are holding the players back; start it with "
                "TAHEET_RATE_LIMITS=off, or set TAHEET_OPERATOR_TOKEN here"
            )
        gc.freeze()
        await asyncio.sleep(1 + min(plan.think_ms / 500, 5))

    async def measure(self) -> None:
        seconds = self._plan.seconds
        self.tally.start()
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0 and not self.enough.is_set():
            self._show("Measuring", seconds - left, seconds)
            await asyncio.sleep(min(left, 0.25))
        self.tally.stop()
        self._show("Measuring", seconds, seconds)

    async def account(self) -> None:
        """Stop moving, leave the unfinished matches to the bots, and look for every move in the stores."""
        self._ending = True
        players = list(self._players)
        with suppress(TimeoutError):
            async with asyncio.timeout(self._plan.patience_seconds + 5):
                await asyncio.gather(*(player.rest() for player in players))
                while any(player.waiting_seconds for player in self._players):
                    await asyncio.sleep(TICK_SECONDS)
        for player in self._players:
            if player.waiting_seconds:
                self.tally.longest_stall = max(self.tally.longest_stall, player.waiting_seconds)
                self.tally.errors["a move was never shown"] += 1
        by_room: dict[str, list[Guest]] = {}
        for player in self._players:
            by_room.setdefault(player.witness.room_id, []).append(player.guest)
        await self._cancel(self._tasks[1:])
        rooms, total = iter(list(self._unchecked.values())), len(self._unchecked)
        give_up_at = time.monotonic() + self._plan.settle_seconds

        async def settle() -> None:
            for witness, guest in rooms:
                try:
                    await self._settle(witness, guest, by_room.get(witness.room_id, []), give_up_at)
                except Refused as refusal:
                    self.tally.errors[f"checking a match: {refusal.reason}"] += 1
                self._show("Checking moves", total - len(self._unchecked), total)

        await asyncio.gather(*(settle() for _ in range(AT_ONCE)))

    async def close(self) -> None:
        await self._cancel(self._tasks)
        for guest in self._guests:
            guest.close()
        gc.unfreeze()

    async def _check_server(self) -> None:
        await check_gateway(self._server, self._plan.url, self._plan.transport)
        first = self._guests[0]
        try:
            await first.sign_up()
            if self._plan.kind is Kind.RANKED:
                self._queue_id = await seating.one_stage_queue(first, self._plan.seats)
        except Refused as refusal:
            raise CannotRun(f"the server refused the first player: {refusal}") from None

    async def _tend(self) -> None:
        """Measure the generator's own lag, end silent calls, and cut streams if asked to."""
        sweep_at = drops = 0.0
        while True:
            due = time.monotonic() + TICK_SECONDS
            await asyncio.sleep(TICK_SECONDS)
            now = time.monotonic()
            if self.tally.measuring:
                self.tally.lags.append(max(0, now - due))
                drops += self._plan.drops_per_second * TICK_SECONDS
            while drops >= 1:
                drops -= 1
                random.choice(self._guests).drop_stream()
            if now >= sweep_at:
                sweep_at = now + 5
                for guest in self._guests:
                    guest.drop_silent(now)

    async def _keep_playing(self, party: Sequence[Guest]) -> None:
        signed_up = arrived = False
        while not self._ending:
            try:
                if not signed_up:
                    async with self._signing_up:
                        await asyncio.gather(*(guest.sign_up() for guest in party))
                        # Other kinds may wait long for a seat, and must not keep the rest from signing up.
                        room_id = await self._seat(party) if self._plan.kind is Kind.LOUNGE else ""
                    signed_up = True
                room_id = room_id or await self._seat(party)
                self._arrived += 0 if arrived else len(party)
                arrived = True
                await asyncio.gather(*(self._play(guest, room_id) for guest in party))
                room_id = ""
            except Refused as refusal:
                self.tally.errors[refusal.reason] += 1
                signed_up = False
                await asyncio.sleep(1)

    async def _seat(self, party: Sequence[Guest]) -> str:
        plan = self._plan
        if plan.kind is Kind.LOUNGE:
            return await seating.in_lounge(party, plan.stages)
        if plan.kind is Kind.PRACTICE:
            return await seating.in_practice(party[0], plan.seats, plan.stages)
        return await seating.in_ranked(party[0], self._queue_id)

    async def _play(self, guest: Guest, room_id: str) -> None:
        witness, _ = self._unchecked.setdefault(room_id, (Witness(room_id), guest))
        player = Player(guest, witness, self.tally, self._plan.think_ms / 1000)
        if self._ending:
            await player.rest()
        witness.players += 1
        self._players.add(player)
        try:
            await player.play()
        finally:
            self._players.discard(player)
            witness.players -= 1
        if not witness.players:
            self.tally.matches_finished += self.tally.measuring
            await self._check_record(witness, guest)

    async def _check_record(self, witness: Witness, guest: Guest) -> None:
        try:
            replay = await guest.call(
                history_pb2.GetReplayRequest(room_id=witness.room_id), history_pb2.GetReplayResponse
            )
        except Refused as refusal:
            if refusal.reason not in ("MATCH_VOIDED", "ROOM_NOT_FOUND"):
                raise
            replay = history_pb2.GetReplayResponse()
        self.tally.lost_moves += witness.missing_from_record(replay)
        self.tally.checked_in_records += len(witness.moves)
        self._unchecked.pop(witness.room_id, None)

    async def _settle(
        self, witness: Witness, guest: Guest, seated: Sequence[Guest], give_up_at: float
    ) -> None:
        leave = table_pb2.LeaveRoomRequest(room_id=witness.room_id)
        await asyncio.gather(*(each.call(leave, table_pb2.LeaveRoomResponse) for each in seated))
        while time.monotonic() < give_up_at:
            try:
                await self._check_record(witness, guest)
                return
            except Refused as refusal:
                if refusal.reason != "MATCH_NOT_OVER":
                    raise
            await asyncio.sleep(0.25)
        self.tally.lost_moves += witness.missing_from_snapshot(await _snapshot(guest, witness.room_id))
        self.tally.checked_in_snapshots += len(witness.moves)
        del self._unchecked[witness.room_id]

    @staticmethod
    async def _cancel(tasks: Sequence[asyncio.Task[None]]) -> None:
        for task in tasks:
            task.cancel()
        for outcome in await asyncio.gather(*tasks, return_exceptions=True):
            if isinstance(outcome, Exception):
                raise outcome


async def check_gateway(server: Server, url: str, transport: Transport) -> None:
    """Fail at once, and not after a minute of retries, if the URL leads nowhere."""
    wire = (SocketWire if transport is Transport.SOCKET else Wire)(server)
    try:
        async with asyncio.timeout(15):
            await wire.call(b"/taheet.matchmaking.v1.MatchmakingService/GetStatus", b"", b"", len)
    except TimeoutError:
        raise CannotRun(f"{url} does not answer") from None
    except Refused as refusal:
        if refusal.reason != "TOKEN_MISSING":
            raise CannotRun(f"no TAHEET gateway answers at {url}: {refusal.message}") from None
    finally:
        wire.close()


async def _snapshot(guest: Guest, room_id: str) -> room_pb2.Snapshot:
    first: asyncio.Future[bytes] = asyncio.get_running_loop().create_future()
    request = table_pb2.WatchRoomRequest(room_id=room_id)

    def keep_first(message: bytes) -> None:
        if not first.done():
            first.set_result(message)

    stream = asyncio.create_task(guest.follow(lambda: request, keep_first))
    stream.add_done_callback(lambda _: first.cancel())
    await asyncio.wait([first])
    if first.cancelled():
        await stream
    stream.cancel()
    return table_pb2.WatchRoomResponse.FromString(first.result()).snapshot
