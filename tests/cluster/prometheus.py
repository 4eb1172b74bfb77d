"""A Prometheus on this machine that finds its targets as the chart's ServiceMonitor says.

It reaches the pods through the API server's proxy, which works on any cluster.
"""

import json
import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import urlopen

import yaml
from tests.cluster.commands import TIED_TO_US, flags, running
from tests.cluster.namespace import Object
from tests.cluster.programs import program
from tests.cluster.release import Release
from tests.cluster.source import checkout

from taheet_launcher.ports import LOOPBACK, free_port

META = "__meta_kubernetes"


@contextmanager
def prometheus(release: Release) -> Iterator[Callable[[str], dict[str, float]]]:
    """Gives a function that answers a query with a value for each pod."""
    proxy_port, address = free_port(), f"{LOOPBACK}:{free_port()}"

    def ask(query: str) -> dict[str, float]:
        with urlopen(f"http://{address}/api/v1/query?{urlencode({'query': query})}", timeout=60) as reply:
            rows = json.load(reply)["data"]["result"]
        return {row["metric"]["pod"]: float(row["value"][1]) for row in rows}

    # The proxy lends the caller's credentials to its port, so it passes on only what Prometheus needs.
    readable = f"^/api/v1/namespaces/{release.namespace.name}/(endpoints|services|pods(/.*/proxy/metrics)?)$"
    limits = {"port": proxy_port, "accept-paths": readable, "reject-methods": "POST,PUT,PATCH,DELETE"}
    proxy = [program("kubectl"), "proxy", *flags(limits)]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        job = _scrape_job(release, f"{LOOPBACK}:{proxy_port}")
        (folder / "config").write_text(json.dumps({"scrape_configs": [job]}))
        options = {"config.file": folder / "config", "storage.tsdb.path": folder / "data"}
        server = [program("prometheus"), *flags(options), f"--web.listen-address={address}"]
        with (
            running([*TIED_TO_US, *proxy], folder / "proxy.log"),
            running([*TIED_TO_US, *server], folder / "prometheus.log"),
        ):
            yield ask


def _scrape_job(release: Release, proxy: str) -> Object:
    """What the Prometheus Operator would make of the ServiceMonitor."""
    namespace = release.namespace
    only = ("--set=monitoring.serviceMonitor.enabled=true", "--show-only=templates/monitoring.yaml")
    rendered = namespace.helm("template", "taheet", checkout().chart, *release.options(checkout()), *only)
    monitor = next(each for each in yaml.safe_load_all(rendered) if each["kind"] == "ServiceMonitor")["spec"]
    (endpoint,) = monitor["endpoints"]
    wanted = {
        f"service_label_{re.sub(r'[./-]', '_', k)}": v for k, v in monitor["selector"]["matchLabels"].items()
    }
    wanted["endpoint_port_name"] = endpoint["port"]
    rules = [{"action": "keep", "source_labels": [f"{META}_{k}"], "regex": v} for k, v in wanted.items()]
    rules += [{"source_labels": [f"{META}_pod_name"], "target_label": "pod"}]
    rules += [
        {re.sub("L", "_l", key): value for key, value in rule.items()} for rule in endpoint["relabelings"]
    ]
    rules += [
        {"source_labels": ["__address__"], "target_label": "instance"},
        {
            "source_labels": ["pod", f"{META}_pod_container_port_number"],
            "separator": ":",
            "target_label": "__metrics_path__",
            "replacement": f"/api/v1/namespaces/{namespace.name}/pods/$1/proxy{endpoint['path']}",
        },
        {"target_label": "__address__", "replacement": proxy},
    ]
    discovery = {
        "role": "endpoints",
        "api_server": f"http://{proxy}",
        "namespaces": {"names": [namespace.name]},
    }
    return {
        "job_name": "taheet",
        "scrape_interval": endpoint["interval"],
        "kubernetes_sd_configs": [discovery],
        "relabel_configs": rules,
    }
