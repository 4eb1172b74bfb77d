"""One round: a new installation, a storm of faults, and a calm in which everything must settle.

Each round has its own seed, from which come its numbers of replicas and players and its mix of faults. Some
kinds are left out of each, because a bug that needs two rare things is found sooner when little else happens.
"""

import gc
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from random import Random

from taheet_simulator.cluster import Cluster, empty_stores
from taheet_simulator.core.faults import Fault, Faults
from taheet_simulator.core.process import Process, hosting_processes
from taheet_simulator.core.trace import Mark
from taheet_simulator.core.world import Check, Violation, World
from taheet_simulator.edges.sql.store import Change
from taheet_simulator.judges.audit import run_audit
from taheet_simulator.judges.coins import CoinJudge
from taheet_simulator.judges.progress import ProgressJudge
from taheet_simulator.judges.rooms import RoomJudge
from taheet_simulator.judges.tournaments import TournamentJudge
from taheet_simulator.judges.viewers import ViewerJudge
from taheet_simulator.people.crowd import Crowd

START_SECONDS = 2
#: The most that everything may take to settle after the last fault.
CALM_SECONDS = 400
#: The most of that which may follow the last player's going home.
TIDY_SECONDS = 120
#: A storm that finds nothing to strike for this long is of a system that has stopped.
LULL_SECONDS = 300
#: The faults that come by the clock and at no step, each with its mean gap in seconds.
_TIMED = {Fault.CLOCK_STEP: 8, Fault.DATABASE_RESTART: 80, Fault.RESTORE: 80}
_CHANCE_LEFT_OUT = 0.2
_FAVOURED = 6


@dataclass(frozen=True)
class Outcome:
    faults: Counter[Fault]
    #: Matches and moves, by the names of the report.
    counts: Counter[str]
    violations: list[Violation]
    trace: list[str]
    seconds: float


def play_round(seed: str, faults: int, favoured: Sequence[Fault] = (), places: Sequence[str] = ()) -> Outcome:
    """With `favoured` kinds, only they come; with `places`, only there."""
    empty_stores()
    with hosting_processes(), _no_collection():
        return _Round(seed, faults, favoured, places).play()


@contextmanager
def _no_collection() -> Iterator[None]:
    """The collector runs finalizers at moments that depend on all that the interpreter has done before."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
        gc.collect()


def _weights(random: Random, favoured: Sequence[Fault]) -> Mapping[Fault, float]:
    if favoured:
        return dict.fromkeys(Fault, 0) | dict.fromkeys(favoured, _FAVOURED)
    drawn = {kind: 0 if random.random() < _CHANCE_LEFT_OUT else random.uniform(0.5, 1.5) for kind in Fault}
    drawn[Fault.WIRE_CUT] /= 3  # It can strike almost anywhere.
    # Without these, a place could have no fault to give.
    usual = {Fault.CRASH: random.uniform(1, 3), Fault.CALL_LATE: random.uniform(0.5, 1)}
    return drawn | usual


class _Round:
    def __init__(self, seed: str, faults: int, favoured: Sequence[Fault], places: Sequence[str]) -> None:
        self._world = world = World(seed)
        self._faults = Faults(
            world,
            faults,
            _weights(world.random, favoured),
            place_seconds=world.some_seconds(10, 50),
            process_seconds=world.some_seconds(0.5, 3),
            only_at=tuple(places),
        )
        self._cluster = Cluster(world, self._faults)
        self._server = server = self._cluster.edges.database
        self._rooms = RoomJudge(world, server)
        self._viewers = ViewerJudge(world, self._rooms)
        self._coins = CoinJudge(world, server, self._rooms)
        self._tournaments = TournamentJudge(world, server, self._rooms)
        self._progress = ProgressJudge(world, server, self._rooms)
        self._crowd = Crowd(world, self._cluster, self._viewers)
        server.on_commit.append(self._committed)
        self._cluster.on_restore += [self._rooms.reload, self._crowd.start_over]

    def play(self) -> Outcome:
        world = self._world
        try:
            world.run(START_SECONDS)
            for step in (self._storm, self._calm):
                if not world.halted:
                    step()
        finally:
            self._crowd.leave()
            self._cluster.stop()
        ended = Counter((room.kind, room.outcome) for room in self._rooms.rooms.values())
        counts = Counter(
            {f"{kind}_matches": ended[kind, "finished"] for kind in ("ranked", "lounge", "practice")}
        )
        counts["matches"] = counts.total()
        counts["voided_matches"] = sum(room.outcome == "voided" for room in self._rooms.rooms.values())
        counts["barred_rooms"] = len(self._rooms.barred)
        counts.update(self._tournaments.counts())
        counts["moves"] = sum(len(room.plays) for room in self._rooms.rooms.values())
        counts["moves_acknowledged"] = self._viewers.moves_acknowledged
        counts["events_shown"] = self._viewers.events_seen
        self._server.close()
        return Outcome(self._faults.struck, counts, world.violations, world.trace, world.now)

    def _committed(self, store: str, writer: Process, changes: Sequence[Change]) -> None:
        if store == "table":
            self._rooms.committed(writer, changes)
        self._coins.committed(store, changes)
        self._tournaments.committed(changes)

    def _second(self) -> None:
        self._world.run(1)
        self._progress.time_passed(1)

    def _storm(self) -> None:
        world, faults, cluster = self._world, self._faults, self._cluster
        acts = {
            Fault.CLOCK_STEP: cluster.step_a_clock,
            Fault.DATABASE_RESTART: cluster.restart_database,
            Fault.RESTORE: cluster.back_up_and_restore,
        }
        faults.begun, last_struck = True, world.now
        while faults.left and not world.halted:
            for fault, gap in _TIMED.items():
                if world.random.random() < faults.weights[fault] / gap:
                    world.after(world.random.random(), acts[fault])
            left = faults.left
            self._second()
            if faults.left < left:
                last_struck = world.now
            elif world.now - last_struck > LULL_SECONDS:
                world.violate(Check.SETTLES, "the system", "it has stopped, and no fault finds a place")
        if not world.halted:
            run_audit(world, self._server, settled=False)

    def _calm(self) -> None:
        world, began, give_up_at = self._world, self._world.now, self._world.now + CALM_SECONDS
        world.note(Mark.LOG, "simulator", "the faults have stopped")
        self._crowd.evening.closing = True
        while not world.halted and world.now < give_up_at:
            if not self._crowd.staying:
                if not any(self._progress.left_over()):
                    run_audit(world, self._server, settled=True)
                    return
                give_up_at = min(give_up_at, world.now + TIDY_SECONDS)
            self._second()
        if not world.halted:
            waiting = [(Check.SETTLES, who, "is still waiting") for who in self._crowd.staying]
            for check, subject, detail in [*self._progress.left_over()] or waiting:
                world.violate(check, subject, f"{detail}, {world.now - began:.0f} s after the last fault")
