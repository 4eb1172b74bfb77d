"""The Helm release `taheet` in the suite's namespace."""

import json
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from tests.cluster.certificates import write_certificate
from tests.cluster.commands import expect, say
from tests.cluster.entrance import Entrance
from tests.cluster.namespace import Namespace, Object, component_of, name_of
from tests.cluster.source import Source, checkout
from tests.cluster.waiting import PATIENCE_SECONDS, until

HERE = Path(__file__).parent
# Helm's newer way to wait gives up at a Deployment's progress deadline, which a slow node can pass.
WAIT = ("--wait=legacy", f"--timeout={PATIENCE_SECONDS}s")
STORES = ("postgresql", "nats")
TLS_SECRET = "taheet-test-tls"


class Release:
    def __init__(
        self, namespace: Namespace, images: Mapping[Source, str], values: Sequence[Path], ingress_address: str
    ) -> None:
        self.namespace = namespace
        self.images = images
        self._values = values
        self._ingress_address = ingress_address
        self._host = f"{namespace.name}.taheet.test"

    def runs(self, source: Source) -> bool:
        if not self.namespace.exists():
            return False
        return {pod["spec"]["containers"][0]["image"] for pod in self.service_pods()} == {self.images[source]}

    def install_afresh(self, source: Source) -> None:
        self.namespace.remove()
        self.namespace.create()
        with tempfile.TemporaryDirectory() as folder:
            certificate, key = write_certificate(Path(folder), f"DNS:{self._host}")
            self.namespace.kubectl("create", "secret", "tls", TLS_SECRET, "--cert", certificate, "--key", key)
        self.deploy("install", source)

    def deploy(self, verb: str, source: Source, *options: str) -> None:
        """`helm install` or `helm upgrade`, until every pod is ready."""
        say(" ".join(["helm", verb, f"({source.name})", *options]))
        self.namespace.helm(verb, "taheet", source.chart, *self.options(source), *options, *WAIT)
        self.namespace.settle()

    def change(self, *options: str) -> None:
        """`helm upgrade` with the values that the release has, and these."""
        say(" ".join(["helm upgrade --reuse-values", *options]))
        self.namespace.helm("upgrade", "taheet", checkout().chart, "--reuse-values", *options, *WAIT)
        self.namespace.settle()

    def roll_back(self) -> None:
        say("helm rollback")
        self.namespace.helm("rollback", "taheet", *WAIT)
        self.namespace.settle()

    def service_pods(self) -> list[Object]:
        return [pod for pod in self.namespace.pods() if component_of(pod) not in STORES]

    def options(self, source: Source) -> list[str]:
        files = [HERE / "values.yaml", *([HERE / "values-unreleased.yaml"] if source == checkout() else [])]
        repository, _, tag = self.images[source].rpartition(":")
        ingress = f"ingress.enabled=true,ingress.host={self._host},ingress.tlsSecret={TLS_SECRET}"
        return [
            *(f"--values={file}" for file in [*files, *self._values]),
            f"--set-string=image.repository={repository},image.tag={tag}",
            f"--set={ingress}",
        ]

    def test(self) -> None:
        say("helm test")
        output = self.namespace.helm("test", "taheet", "--logs", f"--timeout={PATIENCE_SECONDS}s")
        expect("to its end" in output, f"`helm test` played no match:\n{output}")

    def entrance(self) -> Entrance:
        """The way in through the ingress, once a match can be played there."""

        def published_address() -> str | None:
            status = self.namespace.get("ingress", "taheet-gateway")["status"]["loadBalancer"]
            return next((each.get("ip") or each["hostname"] for each in status.get("ingress", [])), None)

        address = self._ingress_address or until(
            published_address,
            "an ingress controller to give the Ingress an address (see --ingress-address)",
            300,
        )
        entrance = Entrance(self._host, address, self.namespace.secret(TLS_SECRET, "tls.crt"))
        until(entrance.is_ready, f"{entrance.url}/readyz to answer at {address}")
        return entrance

    def operator_token(self) -> str:
        return self.namespace.secret("taheet-credentials", "operator-token")

    def run_now(self, cron_job: str) -> tuple[bool, str]:
        """Whether a run of one of the chart's CronJobs succeeded, and its last line of output."""
        job = f"{cron_job}-now"
        self.namespace.kubectl("delete", "job", job, "--ignore-not-found", "--cascade=foreground")
        self.namespace.kubectl("create", "job", job, f"--from=cronjob/taheet-{cron_job}")
        return self.namespace.finish_job(job)

    def audit(self) -> Object:
        """The report of the chart's audit, once no unfinished work could hide a finding."""

        def conclusive() -> Object | None:
            _, last_line = self.run_now("audit")
            expect(last_line.startswith("{"), f"the audit broke off: {last_line}")
            report: Object = json.loads(last_line)
            return None if report["ok"] and report["in_flight"] else report

        say("Auditing")
        return until(conclusive, "an audit with nothing in flight")

    def restarts(self) -> dict[str, int]:
        """By pod, for those in which a container ended or was killed."""
        counts = {
            name_of(pod): sum(
                container["restartCount"]
                for kind in ("initContainerStatuses", "containerStatuses")
                for container in pod["status"].get(kind, [])
            )
            for pod in self.namespace.pods()
        }
        return {pod: count for pod, count in counts.items() if count}
