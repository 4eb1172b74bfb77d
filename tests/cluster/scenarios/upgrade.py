"""From the released chart and image to this checkout's and back again, while tables play."""

from tests.cluster.background import complete
from tests.cluster.commands import expect, say
from tests.cluster.outcome import Outcome
from tests.cluster.people import Match, People, people_at
from tests.cluster.release import Release
from tests.cluster.scenarios.install import times_to_ready
from tests.cluster.source import checkout, released
from tests.cluster.tables import tables_playing


def run(release: Release, outcome: Outcome) -> None:
    release.install_afresh(released())
    outcome.figures["released_seconds_to_ready"] = times_to_ready(release)
    with people_at(release.entrance()) as people, tables_playing(release, outcome) as tables:
        dealt_by_released = _begin_match(people)
        database = _database_pods(release)
        release.deploy("upgrade", checkout())
        expect(_database_pods(release) == database, "the upgrade restarted PostgreSQL")
        expect(release.runs(checkout()), "some pods still run the released image")
        tables.play_on("after the upgrade")
        complete(dealt_by_released.finish(outcome))
        say("A staked match that the released version dealt is finished and paid")
        report = release.audit()
        expect(report["ok"], f"the audit after the upgrade found {report['findings']}")

        dealt_by_checkout = _begin_match(people)
        release.roll_back()
        expect(release.runs(released()), "some pods do not run the released image")
        tables.play_on("after the rollback")
        complete(dealt_by_checkout.finish(outcome))
        say("A staked match that this checkout dealt is finished and paid")


def _database_pods(release: Release) -> list[str]:
    return [pod["metadata"]["uid"] for pod in release.namespace.pods("postgresql")]


def _begin_match(people: People) -> Match:
    match = complete(people.staked_lounge())
    complete(match.play(cards_each=1))
    return match
