"""A player's evening: ask where they are, go there, and when they are free choose something to do."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from taheet_platform.refusals import Refusal
from taheet_proto.economy.v1 import economy_pb2
from taheet_proto.game.v1 import game_pb2
from taheet_proto.matchmaking.v1 import lounge_pb2, matchmaking_pb2
from taheet_proto.ranking.v1 import ranking_pb2
from taheet_proto.table.v1 import history_pb2, table_pb2
from taheet_simulator.cluster import QUEUES
from taheet_simulator.people.evening import Evening
from taheet_simulator.people.phone import Phone
from taheet_simulator.people.seat import Seat
from taheet_simulator.people.tournaments import Entrant

LOUNGE_PATIENCE_SECONDS = 8
_SHORT = game_pb2.SPEED_FAST


class Player:
    def __init__(self, phone: Phone, evening: Evening) -> None:
        self._phone, self._evening = phone, evening
        self._entrant = Entrant(phone, evening)
        self._abandoned = ""

    async def live(self, *, plays_last: bool) -> None:
        """Returns when the evening is closing and the player is free."""
        phone, evening = self._phone, self._evening
        while True:
            with suppress(Refusal):
                status = await phone.call(matchmaking_pb2.GetStatusRequest())
                if status.room_id:
                    await self._sit(status.room_id)
                elif status.tournament_id:
                    await self._entrant.wait(status.tournament_id)
                elif status.HasField("lounge"):
                    await self._wait_in_lounge(status.lounge)
                elif status.HasField("ticket"):
                    await self._wait_in_queue(status.ticket.ticket_id)
                elif status.practice_room_id and status.practice_room_id != self._abandoned:
                    await self._sit(status.practice_room_id)
                elif not evening.closing:
                    await self._choose(status)
                elif not (plays_last and evening.needs_last_match):
                    return
                elif await self._wait_in_queue(await self._queue()):
                    evening.needs_last_match = False
            await phone.rest(0.05, 0.8)

    async def _choose(self, status: matchmaking_pb2.GetStatusResponse) -> None:
        phone = self._phone
        last = status.rematch.lounge_id or status.finished_lounge.lounge_id
        if self._entrant.keen:
            await self._entrant.enter()
            return
        if last and phone.sometimes(0.3):
            await phone.call(lounge_pb2.RematchRequest(lounge_id=last))
            return
        weights: dict[Callable[[], Awaitable[object]], float] = {
            self._queue: 6,
            self._join_or_host: 5,
            self._practise: 1.5,
            self._try_two_places: 1.5,
            self._entrant.enter: 1,
            self._look_on: 1,
            self._look_at_wallet: 1,
        }
        await phone.random.choices([*weights], [*weights.values()])[0]()

    async def _sit(self, room_id: str) -> None:
        phone, evening = self._phone, self._evening
        if room_id == self._abandoned:
            await phone.rest(1, 3)
            return
        evening.rooms[room_id] = None
        # Some never come, and some go away in the middle, with or without a word.
        stay = phone.random.uniform(-2, 8) if phone.sometimes(0.2) else 1000
        if await Seat(phone, evening.judge, room_id).attend(stay):
            if phone.sometimes(0.3):
                await self._ask_for_replay(room_id)
        elif stay < 1000:
            self._abandoned = room_id
            if phone.sometimes(0.4):
                await phone.call(table_pb2.LeaveRoomRequest(room_id=room_id))

    async def _ask_for_replay(self, room_id: str) -> None:
        replay = await self._phone.call(history_pb2.GetReplayRequest(room_id=room_id))
        self._evening.judge.replayed(room_id, replay)

    async def _look_on(self) -> None:
        """At any room, whether or not that is allowed."""
        if rooms := [*self._evening.rooms][-4:]:
            room_id = self._phone.random.choice(rooms)
            await Seat(self._phone, self._evening.judge, room_id).attend(3)
            await self._ask_for_replay(room_id)

    async def _look_at_wallet(self) -> None:
        await self._phone.call(economy_pb2.GetWalletRequest())
        await self._phone.call(ranking_pb2.GetProfileRequest())
        await self._phone.call(economy_pb2.ClaimDailyBonusRequest(claim_id=self._phone.new_id()))

    async def _practise(self) -> None:
        phone = self._phone
        request = matchmaking_pb2.StartPracticeRequest(
            request_id=phone.new_id(),
            seats=phone.random.randint(2, 4),
            stages=1,
            speed=_SHORT,
            turn_clock=phone.sometimes(0.5),
        )
        await self._sit((await phone.call(request)).room_id)

    async def _try_two_places(self) -> None:
        """As from two devices at once."""

        async def attempt(act: Callable[[], Awaitable[object]]) -> None:
            with suppress(Refusal):
                await act()

        acts = self._phone.random.choices((self._queue, self._host, self._entrant.enter), k=2)
        await asyncio.gather(*map(attempt, acts))

    async def _queue(self) -> str:
        ticket_id, queue = self._phone.new_id(), self._phone.random.choice(QUEUES)
        await self._phone.call(matchmaking_pb2.CreateTicketRequest(ticket_id=ticket_id, queue_id=queue.id))
        return ticket_id

    async def _wait_in_queue(self, ticket_id: str) -> bool:
        """Whether the player was seated."""
        phone = self._phone
        impatient = phone.sometimes(0.15)
        seconds = phone.random.uniform(0.1, 3.5) if impatient else 15
        with phone.stream(matchmaking_pb2.WatchTicketRequest(ticket_id=ticket_id), seconds) as messages:
            async for message in messages:
                if message.ticket.room_id:
                    return True
        if impatient:
            await phone.call(matchmaking_pb2.CancelTicketRequest(ticket_id=ticket_id))
        return False

    async def _join_or_host(self) -> None:
        phone = self._phone
        listed = await phone.call(lounge_pb2.ListLoungesRequest(state=lounge_pb2.LOUNGE_STATE_OPEN))
        if free := [each for each in listed.lounges if len(each.members) < each.settings.seats]:
            lounge = phone.random.choice(free)
            stake, stages = lounge.settings.stake, lounge.settings.stages
            await phone.call(
                lounge_pb2.JoinLoungeRequest(
                    lounge_id=lounge.lounge_id, accepted_stake=stake, accepted_stages=stages
                )
            )
        else:
            await self._host()

    async def _host(self) -> None:
        phone = self._phone
        settings = lounge_pb2.LoungeSettings(
            seats=phone.random.randint(2, 4),
            stages=2 if phone.sometimes(0.15) else 1,
            speed=_SHORT,
            stake=phone.random.choice((0, 20, 35)),
            listed=True,
            spectators_allowed=phone.sometimes(0.7),
        )
        await phone.call(lounge_pb2.CreateLoungeRequest(lounge_id=phone.new_id(), settings=settings))

    async def _wait_in_lounge(self, lounge: lounge_pb2.Lounge) -> None:
        phone, lounge_id = self._phone, lounge.lounge_id
        patience = phone.random.uniform(1, LOUNGE_PATIENCE_SECONDS)
        with phone.stream(lounge_pb2.WatchLoungeRequest(lounge_id=lounge_id), patience) as messages:
            async for message in messages:
                lounge = message.lounge
                if lounge.state not in (lounge_pb2.LOUNGE_STATE_OPEN, lounge_pb2.LOUNGE_STATE_STARTING):
                    return
                if lounge.host_id == phone.player_id and len(lounge.members) == lounge.settings.seats:
                    break
        if lounge.host_id == phone.player_id and not self._evening.closing:
            with suppress(Refusal):
                for _ in range(0 if lounge.settings.stake else lounge.settings.seats - len(lounge.members)):
                    await phone.call(lounge_pb2.AddBotRequest(lounge_id=lounge_id, bot_id=phone.new_id()))
                await phone.call(lounge_pb2.StartLoungeRequest(lounge_id=lounge_id))
                return
        if self._evening.closing or phone.sometimes(0.4):
            await phone.call(lounge_pb2.LeaveLoungeRequest(lounge_id=lounge_id))
