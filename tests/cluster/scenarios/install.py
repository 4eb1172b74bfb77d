"""The chart, with its own PostgreSQL and NATS, in a namespace that enforces the restricted level."""

from datetime import datetime

from tests.cluster.background import complete
from tests.cluster.commands import expect
from tests.cluster.namespace import Object, component_of
from tests.cluster.outcome import Outcome
from tests.cluster.people import Match, People, people_at
from tests.cluster.release import Release
from tests.cluster.source import checkout


def run(release: Release, outcome: Outcome) -> None:
    release.install_afresh(checkout())
    outcome.figures["seconds_to_ready"] = times_to_ready(release)
    expect(not release.restarts(), f"containers were restarted on the way: {release.restarts()}")
    release.test()
    with people_at(release.entrance()) as people:
        complete(_practise(people, outcome))


def times_to_ready(release: Release) -> dict[str, object]:
    """Just after an install, when the last change to each pod's status is that it became ready."""
    return {component_of(pod): _seconds_to_last_change(pod) for pod in release.namespace.pods()}


def _seconds_to_last_change(pod: Object) -> int:
    # Both times are the API server's, because the emulated node's clock falls behind.
    metadata = pod["metadata"]
    changed_at = max(datetime.fromisoformat(each["time"]) for each in metadata["managedFields"])
    return round((changed_at - datetime.fromisoformat(metadata["creationTimestamp"])).total_seconds())


async def _practise(people: People, outcome: Outcome) -> None:
    """`helm test` keeps no list of its moves, so this match is the one that could show a lost one."""
    person = await people.guest()
    await Match(await person.matchmaking.practice(speed="instant", bots="easy"), [person]).finish(outcome)
