"""The first process of the cluster's namespaces. When it ends, the kernel ends the rest and removes them."""

import json
import os
import signal
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from tests.cluster.commands import Failure, expect, run, running
from tests.cluster.emulated import control_plane
from tests.cluster.emulated.layout import HOST, KUBECONFIG, LIFETIME_SECONDS, LOGS, NODE, PODS, SERVICES, TAP
from tests.cluster.programs import program
from tests.cluster.waiting import until

#: Each is used once. start.sh makes their folders.
VOLUMES = 40


def supervise(node: list[str]) -> None:
    expect(os.getpid() == 1, "the cluster runs only in namespaces of its own: use `make cluster-up`")
    signal.signal(signal.SIGALRM, lambda *_: sys.exit("The cluster's time is up."))
    signal.alarm(LIFETIME_SECONDS)
    _make_network()
    kubectl = (program("kubectl"), f"--kubeconfig={KUBECONFIG}")
    with ExitStack() as stack:
        parts = {}

        def start(commands: dict[str, list[str]]) -> None:
            for name, command in commands.items():
                parts[name] = stack.enter_context(running(command, LOGS / f"{name}.log"))

        def check_parts() -> None:
            for name, process in parts.items():
                expect(process.poll() is None, f"{name} ended: see {LOGS / name}.log")

        def api_is_ready() -> bool:
            check_parts()
            try:
                return bool(run(*kubectl, "get", "--raw=/readyz"))
            except Failure:
                return False

        start({"node": node} | control_plane.store_and_api_server())
        until(api_is_ready, "the API server")
        start(control_plane.api_clients())
        run(*kubectl, "create", "--filename=-", stdin="\n".join(map(json.dumps, _volumes())))
        run(*kubectl, "create", "--filename", Path(__file__).with_name("furnishings.yaml"))
        while True:
            check_parts()
            time.sleep(3)


def _make_network() -> None:
    ip = program("ip")
    expect(not run(ip, "route", "show", "table", "all"), "this network namespace is not a new one")
    steps = f"""link set lo up
        tuntap add {TAP} mode tap
        address add {HOST}/24 dev {TAP}
        link set {TAP} up
        route add {PODS} via {NODE}
        route add {SERVICES} via {NODE}
    """
    run(ip, "-batch", "-", stdin=steps)


def _volumes() -> list[dict[str, Any]]:
    on_the_node = {"key": "kubernetes.io/hostname", "operator": "Exists"}
    return [
        {
            "apiVersion": "v1",
            "kind": "PersistentVolume",
            "metadata": {"name": f"local-{number}"},
            "spec": {
                "storageClassName": "local",
                "capacity": {"storage": "100Gi"},
                "accessModes": ["ReadWriteOnce"],
                "local": {"path": f"/volumes/{number}"},
                "nodeAffinity": {"required": {"nodeSelectorTerms": [{"matchExpressions": [on_the_node]}]}},
            },
        }
        for number in range(VOLUMES)
    ]


if __name__ == "__main__":
    try:
        supervise(sys.argv[1:])
    except Failure as failure:
        sys.exit(str(failure))
