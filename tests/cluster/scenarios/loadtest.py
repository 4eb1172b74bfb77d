"""The Job in k8s/loadtest.yaml finishes, and Prometheus scrapes every pod of the services meanwhile."""

import json

import yaml
from tests.cluster.commands import ROOT, expect, say
from tests.cluster.namespace import Object, name_of
from tests.cluster.outcome import Outcome
from tests.cluster.prometheus import prometheus
from tests.cluster.release import Release
from tests.cluster.source import checkout
from tests.cluster.waiting import until

#: The file's own size is for a real cluster.
SMALLER = {"--tables": "3", "--seconds": "30"}


def run(release: Release, outcome: Outcome) -> None:
    namespace, job = release.namespace, _job(release)
    with prometheus(release) as ask:
        namespace.kubectl("delete", "job", name_of(job), "--ignore-not-found", "--cascade=foreground")
        namespace.kubectl("create", "--filename=-", stdin=json.dumps(job))
        say("The load test's Job is running")
        succeeded, last_line = namespace.finish_job(name_of(job))
        expect(last_line.startswith("{"), f"the load test broke off: {last_line}")
        report = json.loads(last_line)
        outcome.lost_moves += report["lost_moves"]
        outcome.checked_moves += report["moves_checked_in_records"] + report["moves_checked_in_snapshots"]
        expect(succeeded and report["moves"], f"the load test failed: {last_line}")

        pods = {name_of(pod) for pod in release.service_pods()}
        until(lambda: ask("up == 1").keys() == pods, f"Prometheus to scrape {sorted(pods)}", 300)
        moves = "sum by (pod) (increase(taheet_moves_total{component='table'}[1h]))"
        expect(any(ask(moves).values()), "Prometheus saw none of the load test's moves")
        outcome.figures |= {"moves": report["moves"], "pods_scraped": len(pods)}


def _job(release: Release) -> Object:
    """The shipped file, with this release's namespace and image."""
    job: Object = yaml.safe_load((ROOT / "k8s/loadtest.yaml").read_text())
    job["metadata"]["namespace"] = release.namespace.name
    (container,) = job["spec"]["template"]["spec"]["containers"]
    container["image"] = release.images[checkout()]
    for option, value in SMALLER.items():
        container["args"][container["args"].index(option) + 1] = value
    return job
