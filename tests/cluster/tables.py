"""The load generator's tables, playing through the ingress while a scenario does its worst."""

from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager

from tests.cluster.background import begin, complete
from tests.cluster.commands import expect, say
from tests.cluster.outcome import Outcome
from tests.cluster.release import Release
from tests.cluster.waiting import PATIENCE_SECONDS, until

from taheet_load.tables.run import Plan, Run

TABLES, SEATS = 3, 4


class Tables:
    def __init__(self, run: Run, measuring: Future[None]) -> None:
        self._run = run
        self._measuring = measuring

    def play_on(self, when: str) -> None:
        """Wait until every table has had a new move stored."""
        before = self._moves_by_table()

        def all_moved() -> bool:
            if self._measuring.done():
                self._measuring.result()
            errors = dict(self._run.tally.errors)
            expect(not errors, f"players met errors {when}: {errors}")
            # The first answer may be to a move from before.
            return all(now > then + 1 for now, then in zip(self._moves_by_table(), before, strict=True))

        until(all_moved, f"every table to play {when}")
        say(f"Every table plays {when}")

    def _moves_by_table(self) -> list[int]:
        moves = self._run.moves_by_guest()
        return [sum(moves[first : first + SEATS]) for first in range(0, len(moves), SEATS)]


@contextmanager
def tables_playing(release: Release, outcome: Outcome) -> Iterator[Tables]:
    """One-stage Lounges, one after another. Afterwards each move is looked for in its match's record."""
    entrance = release.entrance()
    plan = Plan(
        entrance.url,
        TABLES,
        seconds=10 * PATIENCE_SECONDS,
        seats=SEATS,
        think_ms=2000,
        stages=1,
        settle_seconds=PATIENCE_SECONDS / 2,
        operator_token=release.operator_token(),
        patience_seconds=PATIENCE_SECONDS,
        address=entrance.address,
        tls=entrance.tls,
    )
    run = Run(plan)
    try:
        complete(run.warm_up())
        measuring = begin(run.measure())
        tables = Tables(run, measuring)
        tables.play_on("at the start")
        yield tables
        run.enough.set()
        measuring.result()
        complete(run.account())
    finally:
        run.enough.set()
        complete(run.close())
        outcome.lost_moves += run.tally.lost_moves
        outcome.checked_moves += run.tally.checked_in_records
    report = run.tally.report()
    outcome.figures |= {"longest_stall_ms": report.longest_stall_ms, "retries": report.retries}
    expect(not report.errors, f"players met errors: {report.error_causes}")
    expect(not report.moves_checked_in_snapshots, "some matches never reached their records")
