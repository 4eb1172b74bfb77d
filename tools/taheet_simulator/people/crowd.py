"""All the people of a round, in a process that no fault strikes, though their calls are struck."""

import asyncio
from contextlib import suppress

from taheet_platform.refusals import Refusal
from taheet_proto.api.v1.caller_pb2 import Caller
from taheet_proto.economy.v1.operator_pb2 import GrantCoinsRequest
from taheet_proto.table.v1.operator_pb2 import VoidRoomRequest
from taheet_simulator.cluster import Cluster
from taheet_simulator.core.process import Process
from taheet_simulator.core.world import World
from taheet_simulator.edges.network import Channel
from taheet_simulator.edges.service import SimulatedPeer
from taheet_simulator.judges.viewers import ViewerJudge
from taheet_simulator.people.evening import Evening
from taheet_simulator.people.phone import Phone
from taheet_simulator.people.player import Player
from taheet_simulator.people.tournaments import TournamentOperator
from taheet_simulator.stand_ins import name_of

PLAYERS = (10, 16)
_NEVER_LEAVES = "the operator of tournaments"


class Crowd:
    def __init__(self, world: World, cluster: Cluster, judge: ViewerJudge) -> None:
        self.evening = Evening(judge)
        self._world, self._cluster = world, cluster
        self._ids = [world.random.randbytes(16).hex() for _ in range(world.random.randint(*PLAYERS))]
        self._staying: dict[asyncio.Task[None], str] = {}
        self._arrive()

    @property
    def staying(self) -> list[str]:
        """Those who have not yet gone home."""
        return [who for task, who in self._staying.items() if not task.done() and who != _NEVER_LEAVES]

    def start_over(self) -> None:
        """After a restore everyone opens the app afresh."""
        self.leave()
        self.evening.rooms.clear()
        self.evening.tournaments.clear()
        self._arrive()

    def leave(self) -> None:
        self._process.kill()

    def _arrive(self) -> None:
        self._process = Process(self._world, "people", mortal=False)
        self._process.post(self._begin)

    def _begin(self) -> None:
        lives = {"operator": self._operate(self._phone(Caller(operator=True)))}
        phones = [
            self._phone(Caller(player_id=each, display_name=name_of(each), registered=True))
            for each in self._ids
        ]
        for phone in phones:
            lives[phone.player_id] = Player(phone, self.evening).live(plays_last=phone is phones[0])
        lives[_NEVER_LEAVES] = TournamentOperator(
            self._phone(Caller(operator=True)), phones, self.evening
        ).work()
        self._staying = {self._process.create_task(life): who for who, life in lives.items()}
        for task in self._staying:
            task.add_done_callback(self._reap)

    def _reap(self, task: asyncio.Task[None]) -> None:
        if self._process.alive and not task.cancelled() and (error := task.exception()):
            while isinstance(error, BaseExceptionGroup):
                error = error.exceptions[0]
            self._process.report(f"the app of {self._staying[task]} failed", error)

    def _phone(self, caller: Caller) -> Phone:
        network, addresses = self._cluster.edges.network, self._cluster.addresses
        peers = {name: SimulatedPeer(Channel(network, self._process, addresses[name])) for name in addresses}
        return Phone(peers, caller, self._world.new_random(), self._process.clock)

    async def _operate(self, phone: Phone) -> None:
        await phone.rest(5, 20)
        while not self.evening.closing:
            with suppress(Refusal):
                if (rooms := [*self.evening.rooms]) and phone.sometimes(0.6):
                    await phone.call(
                        VoidRoomRequest(room_id=phone.random.choice(rooms[-3:]), reason="A test.")
                    )
                else:
                    player_id = phone.random.choice(self._ids)
                    await phone.call(
                        GrantCoinsRequest(
                            grant_id=phone.new_id(), player_id=player_id, coins=7, reason="A test."
                        )
                    )
            await phone.rest(5, 20)
