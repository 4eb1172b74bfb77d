"""Pods are taken from under tables that are playing."""

from tests.cluster.commands import expect, say
from tests.cluster.namespace import Namespace, name_of
from tests.cluster.outcome import Outcome
from tests.cluster.release import Release
from tests.cluster.tables import tables_playing
from tests.cluster.waiting import until


def run(release: Release, outcome: Outcome) -> None:
    namespace = release.namespace
    with tables_playing(release, outcome) as tables:
        _replace(namespace, "table", "--grace-period=0", "--force")
        tables.play_on("after the table pod was deleted with no grace")
        for replicas in (2, 1):
            _scale_table(namespace, replicas)
            tables.play_on(f"with table scaled to {replicas}")
        for component in ("gateway", "postgresql"):
            _replace(namespace, component)
            tables.play_on(f"after the {component} pod was restarted")
    expect(not release.restarts(), f"other containers were restarted: {release.restarts()}")


def _replace(namespace: Namespace, component: str, *options: str) -> None:
    pods = [name_of(pod) for pod in namespace.pods(component)]
    say(" ".join(["kubectl delete pod", *pods, *options]))
    namespace.kubectl("delete", "pod", *pods, *options)
    namespace.settle()


def _scale_table(namespace: Namespace, replicas: int) -> None:
    say(f"kubectl scale deployment taheet-table --replicas={replicas}")
    namespace.kubectl("scale", "deployment", "taheet-table", f"--replicas={replicas}")
    namespace.settle()
    workers = namespace.pods("table")
    share = namespace.metric(workers[0], "taheet_partitions") / replicas
    until(
        lambda: all(namespace.metric(worker, "taheet_partitions_owned") == share for worker in workers),
        f"each worker to own {share:.0f} partitions",
    )
