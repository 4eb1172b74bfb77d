"""The chart against a real Kubernetes API server, in a namespace that enforces the restricted level."""

import json
import os
from pathlib import Path

import pytest
from tests.chart.api_server import api_server
from tests.chart.programs import conda_program, run
from tests.chart.rendering import CHART, PRODUCTION, ROOT, Objects, load_all, released, render

from taheet_launcher.probes import wait_until

pytestmark = pytest.mark.slow

KINDS = (
    "deployments,statefulsets,cronjobs,services,configmaps,serviceaccounts,networkpolicies,pdb,hpa,ingresses"
)
OTHERS_KINDS = {
    "ServiceMonitor": "monitoring.coreos.com",
    "PrometheusRule": "monitoring.coreos.com",
    "HTTPRoute": "gateway.networking.k8s.io",
}


def stand_in(kind, group):
    """A definition that takes any object of the kind. The real ones come with operators that are not here."""
    plural = f"{kind.lower()}s"
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {
            "name": f"{plural}.{group}",
            "annotations": {"api-approved.kubernetes.io": "unapproved"},
        },
        "spec": {
            "group": group,
            "scope": "Namespaced",
            "names": {"kind": kind, "plural": plural},
            "versions": [{"name": "v1", "served": True, "storage": True, "schema": schema}],
        },
    }


def is_established(definition):
    """`kubectl wait` fails at once on a definition that is too new to have conditions."""
    conditions = definition["status"].get("conditions") or []
    return any((each["type"], each["status"]) == ("Established", "True") for each in conditions)


def create(server, objects, *options, **more):
    listed = json.dumps({"apiVersion": "v1", "kind": "List", "items": objects})
    return server.kubectl("create", "--warnings-as-errors", "--filename", "-", *options, input=listed, **more)


def admit_pods(server, templates, **more):
    """No controller makes the pods, so they are offered here, which is when the level is enforced."""
    pods = []
    for template in templates:
        spec = template["spec"]
        mounted = {mount["name"] for each in spec["containers"] for mount in each.get("volumeMounts", [])}
        claims = mounted - {volume["name"] for volume in spec.get("volumes", [])}
        volumes = spec.get("volumes", []) + [
            {"name": n, "persistentVolumeClaim": {"claimName": n}} for n in claims
        ]
        metadata = {"generateName": "pod-", "labels": template["metadata"]["labels"]}
        pods.append(
            {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec | {"volumes": volumes}}
        )
    return create(server, pods, "--dry-run=server", **more)


@pytest.fixture(scope="module")
def running_server(tmp_path_factory):
    with api_server(tmp_path_factory.mktemp("kubernetes")) as server:
        server.kubectl("apply", "--filename", ROOT / "k8s/namespace.yaml")
        create(server, [stand_in(kind, group) for kind, group in OTHERS_KINDS.items()])
        wait_until(lambda: all(map(is_established, server.get("crd")["items"])), "the definitions")
        yield server


@pytest.fixture
def server(running_server):
    yield running_server
    running_server.helm("uninstall", "taheet", "--ignore-not-found")
    # No controller is here to let go of a claim.
    for claim in running_server.kubectl("get", "pvc", "--output=name").stdout.split():
        running_server.kubectl("patch", claim, "--patch", '{"metadata": {"finalizers": null}}')
    running_server.kubectl("delete", "secrets,pvc", "--all")


def images(server):
    deployments = server.get("deployments", "--selector", "app.kubernetes.io/instance=taheet")["items"]
    return {
        each["spec"]["template"]["spec"]["containers"][0]["image"].rpartition(":")[2] for each in deployments
    }


@pytest.mark.parametrize("values", [CHART / "values.yaml", PRODUCTION], ids=["default", "production"])
def test_it_installs_upgrades_rolls_back_and_uninstalls_with_no_warning(server, values):
    if values == PRODUCTION:
        path = {"PATH": f"{Path(conda_program('kubectl')).parent}{os.pathsep}{os.environ['PATH']}"}
        for _ in range(2):
            run(PRODUCTION.with_name("secrets.sh"), environment=server.environment | path)
        assert server.get("secret", "postgresql-table")["data"].keys() == {"username", "password"}

    server.helm("install", "taheet", CHART, "--values", values)
    first, credentials = images(server), server.get("secret", "taheet-credentials")["data"]
    admit_pods(server, render({}, "--values", values).pod_templates())

    changes = (
        "image.tag=next,table.replicas=5,ingress.enabled=true,ingress.host=play.test,ingress.tlsSecret=tls"
    )
    server.helm("upgrade", "taheet", CHART, "--values", values, "--set", changes)
    assert images(server) == {"next"}
    assert server.get("secret", "taheet-credentials")["data"] == credentials
    assert {each["metadata"]["generation"] for each in server.get("statefulsets")["items"]} <= {1}

    server.helm("rollback", "taheet")
    assert images(server) == first
    assert server.get("ingresses")["items"] == []
    assert server.get("secret", "taheet-credentials")["data"] == credentials

    server.helm("uninstall", "taheet")
    kinds = ",".join([KINDS, *OTHERS_KINDS])
    assert server.get(kinds, "--selector", "app.kubernetes.io/instance=taheet")["items"] == []

    # The volumes are still there, so a new install needs the old passwords.
    server.helm("install", "taheet", CHART, "--values", values)
    assert server.get("secret", "taheet-credentials")["data"] == credentials


def test_the_first_release_upgrades_with_its_values_reused_and_rolls_back(server, tmp_path):
    def deployments():
        return {each["metadata"]["name"]: each["spec"] for each in server.get("deployments")["items"]}

    server.helm("install", "taheet", released(tmp_path, "helm/taheet"), "--set", "ranking.replicas=0")
    first = deployments()
    server.helm("upgrade", "taheet", CHART, "--reuse-values", "--set", "history.replicas=1")
    reused = deployments()
    assert reused.keys() - first.keys() == {"taheet-history", "taheet-social"}
    assert reused["taheet-ranking"]["replicas"] == 0
    server.helm("upgrade", "taheet", CHART, "--reset-then-reuse-values")
    assert deployments() == reused
    server.helm("rollback", "taheet", "1")
    assert deployments() == first

    for file, replicas in [("latest", 0), ("", 2)]:
        changes = f"backup.enabled=true,backup.restore.file={file}"
        server.helm("upgrade", "taheet", CHART, "--reuse-values", "--set", changes)
        assert deployments()["taheet-table"]["replicas"] == replicas
        admit_pods(server, Objects(server.get("jobs,cronjobs")["items"]).pod_templates())


def test_what_surrounds_the_chart_is_admitted(server):
    server.helm("install", "taheet", CHART, "--values", ROOT / "k8s/kind/values.yaml")
    for name in ("tracing.yaml", "loadtest.yaml"):
        objects = Objects(load_all((ROOT / "k8s" / name).read_text()))
        create(server, objects)
        admit_pods(server, objects.pod_templates())
        server.kubectl("delete", "--filename", ROOT / "k8s" / name)


def test_the_namespace_refuses_a_pod_below_the_restricted_level(server):
    server.helm("install", "taheet", CHART)
    pod = render().pod("table")
    del pod["spec"]["securityContext"]
    assert 'violates PodSecurity "restricted' in admit_pods(server, [pod], check=False).stderr
