"""The chart as Helm renders it."""

import json
from pathlib import Path

import yaml
from tests.chart.programs import conda_program, run

ROOT = Path(__file__).resolve().parents[2]
CHART = ROOT / "helm/taheet"
PRODUCTION = ROOT / "k8s/production/values.yaml"
FIRST_RELEASE = "a0e8c3b"
COMPONENT = "app.kubernetes.io/component"


def released(folder, path):
    """That file or folder as release 0.1.0 had it."""
    run("git", "archive", f"--output={folder}/released.tar", FIRST_RELEASE, path, cwd=ROOT)
    run("tar", "xf", "released.tar", cwd=folder)
    return folder / path


def load_all(text):
    return [document for document in yaml.load_all(text, yaml.CSafeLoader) if document]


def template(values=None, *options, release="taheet", check=True):
    """`helm template`. The `values` win over any file among the `options`."""
    command = [conda_program("helm"), "template", release, CHART, "--namespace", "taheet", *options]
    return run(*command, "--values", "-", input=json.dumps(values or {}), check=check)


def render(values=None, *options, release="taheet"):
    return Objects(load_all(template(values, *options, release=release).stdout))


class Objects(list):
    def of(self, kind):
        return [each for each in self if each["kind"] == kind]

    def named(self, kind, name):
        [found] = [each for each in self.of(kind) if each["metadata"]["name"] == name]
        return found

    def pod_templates(self):
        return [pod for each in self if (pod := pod_template(each))]

    def pod(self, component):
        [found] = [pod for pod in self.pod_templates() if pod["metadata"]["labels"][COMPONENT] == component]
        return found

    def allows(self, caller, callee, port):
        """Whether the network policies let one pod reach another. Each is given by its labels."""
        return self._lets("egress", "to", caller, callee, port) and self._lets(
            "ingress", "from", callee, caller, port
        )

    def _lets(self, direction, side, own, other, port):
        policies = [each["spec"] for each in self.of("NetworkPolicy")]
        policies = [policy for policy in policies if _selects(policy["podSelector"], own)]
        return not policies or any(
            {"protocol": "TCP", "port": port} in rule["ports"]
            and (side not in rule or any(_admits(peer, other) for peer in rule[side]))
            for policy in policies
            for rule in policy.get(direction) or []
        )


def pod_template(workload):
    match workload["kind"]:
        case "Pod":
            return workload
        case "Deployment" | "StatefulSet" | "Job":
            return workload["spec"]["template"]
        case "CronJob":
            return workload["spec"]["jobTemplate"]["spec"]["template"]
    return None


def _selects(selector, labels):
    return selector.get("matchLabels", {}).items() <= labels.items()


def _admits(peer, labels):
    namespace = {"kubernetes.io/metadata.name": "taheet"}
    return _selects(peer.get("namespaceSelector", {}), namespace) and _selects(
        peer.get("podSelector", {}), labels
    )
