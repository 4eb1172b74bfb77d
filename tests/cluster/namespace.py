"""The suite's own namespace in the cluster that KUBECONFIG names. Nothing outside it is changed."""

import base64
import json
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml
from prometheus_client.parser import text_string_to_metric_families
from tests.cluster.commands import ROOT, Failure, expect, run
from tests.cluster.programs import program
from tests.cluster.waiting import PATIENCE_SECONDS, until

Object = dict[str, Any]

#: The scenarios destroy data, so they refuse a namespace that lacks this label.
DISPOSABLE = "taheet.test/disposable"


class Namespace:
    def __init__(self, name: str) -> None:
        self.name = name

    def kubectl(self, *arguments: str | Path, stdin: str = "") -> str:
        command = (program("kubectl"), f"--namespace={self.name}", *arguments)
        return run(*command, stdin=stdin, seconds=PATIENCE_SECONDS)

    def helm(self, *arguments: str | Path) -> str:
        return run(program("helm"), f"--namespace={self.name}", *arguments, seconds=PATIENCE_SECONDS + 60)

    def get(self, *what: str) -> Object:
        """Empty if there is no such thing."""
        found: Object = json.loads(self.kubectl("get", *what, "--ignore-not-found", "--output=json") or "{}")
        return found

    def exists(self) -> bool:
        found = self.get("namespace", self.name)
        expect(
            not found or DISPOSABLE in found["metadata"]["labels"],
            f"the namespace {self.name} was not made by this suite, which would destroy its data",
        )
        return bool(found)

    def create(self) -> None:
        manifest = yaml.safe_load((ROOT / "k8s/namespace.yaml").read_text())
        manifest["metadata"]["name"] = self.name
        manifest["metadata"]["labels"][DISPOSABLE] = "true"
        self.kubectl("create", "--filename=-", stdin=json.dumps(manifest))

    def remove(self) -> None:
        if self.exists():
            self.kubectl("delete", "namespace", self.name)

    def secret(self, name: str, key: str) -> str:
        return base64.b64decode(self.get("secret", name)["data"][key]).decode()

    def pods(self, component: str = "") -> list[Object]:
        """Those of Deployments and StatefulSets, with any that are still stopping."""
        selector = [f"--selector=app.kubernetes.io/component={component}"] if component else []
        return [
            pod
            for pod in self.get("pods", "--show-managed-fields", *selector).get("items", [])
            if {owner["kind"] for owner in pod["metadata"].get("ownerReferences", [])} - {"Job"}
        ]

    def settle(self) -> None:
        """Wait until every Deployment and StatefulSet has just its wanted pods, all of them ready."""

        def is_settled() -> bool:
            owners, pods = self.get("deployments,statefulsets")["items"], self.pods()
            wanted = sum(owner["spec"]["replicas"] for owner in owners)
            return len(pods) == wanted and all(_is_ready(pod) for pod in pods)

        until(is_settled, "every pod to be ready")

    def metric(self, pod: Object, sample_name: str) -> float:
        path = f"/api/v1/namespaces/{self.name}/pods/{name_of(pod)}:9090/proxy/metrics"
        families = text_string_to_metric_families(self.kubectl("get", "--raw", path))
        values = [each.value for family in families for each in family.samples if each.name == sample_name]
        expect(values, f"{name_of(pod)} has no metric {sample_name}")
        return sum(values)

    def finish_job(self, name: str) -> tuple[bool, str]:
        """Whether the Job succeeded, and its last line of output."""

        def ending() -> set[str]:
            conditions = self.get("job", name)["status"].get("conditions", [])
            return {each["type"] for each in conditions if each["status"] == "True"} & {"Complete", "Failed"}

        succeeded = until(ending, f"the Job {name} to end") == {"Complete"}
        return succeeded, self.kubectl("logs", f"job/{name}").strip().rpartition("\n")[2]

    def save_logs(self, folder: Path) -> None:
        """Whatever can still be read of the pods and events."""
        folder.mkdir(parents=True, exist_ok=True)
        with suppress(Failure):
            (folder / "pods.txt").write_text(self.kubectl("describe", "pods"))
            (folder / "events.txt").write_text(self.kubectl("events"))
            for pod in map(name_of, self.get("pods").get("items", [])):
                for suffix, options in {"log": (), "previous.log": ("--previous",)}.items():
                    with suppress(Failure):
                        log = self.kubectl("logs", pod, "--all-containers", *options)
                        (folder / f"{pod}.{suffix}").write_text(log)


def name_of(thing: Object) -> str:
    return str(thing["metadata"]["name"])


def component_of(thing: Object) -> str:
    return str(thing["metadata"]["labels"]["app.kubernetes.io/component"])


def _is_ready(pod: Object) -> bool:
    conditions = {each["type"]: each["status"] for each in pod["status"].get("conditions", [])}
    return "deletionTimestamp" not in pod["metadata"] and conditions.get("Ready") == "True"
