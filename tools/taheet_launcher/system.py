"""A real `taheet up` in another process, and the faults that tests and chaos runs inflict on its children."""

import contextlib
import os
import signal
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Self

import psutil
from prometheus_client.parser import text_string_to_metric_families

from taheet_launcher.child import DRAIN_SECONDS, Child
from taheet_launcher.credentials import Credentials, read_credentials
from taheet_launcher.data_folder import database_url, down_file, log_file
from taheet_launcher.errors import LaunchError
from taheet_launcher.ports import LOOPBACK, free_port
from taheet_launcher.probes import answers, get, wait_until
from taheet_launcher.services import Place, ServiceProcess, taheet_command
from taheet_launcher.state import State, read_state
from taheet_launcher.up import STOP_ORDER


class System:
    """Its methods block: call those that wait through `asyncio.to_thread` while clients are playing.

    Children are named for their service (`nats`, `economy`), with a number for replicas (`table-2`).
    """

    def __init__(
        self,
        data: Path,
        *,
        database_url: str | None = None,
        table_workers: int = 2,
        matchmaking_replicas: int = 1,
        settings: Mapping[str, str] | None = None,
        program: Sequence[str | Path] | None = None,
    ) -> None:
        self.data = data
        self.database_url = database_url
        self.port = free_port()
        self.url = f"http://{LOOPBACK}:{self.port}"
        console_port = free_port()
        self.console_url = f"http://{LOOPBACK}:{console_port}"
        options = [f"--port={self.port}", f"--data={data}", f"--table-workers={table_workers}"]
        options += [f"--matchmaking-replicas={matchmaking_replicas}"]
        options += [f"--database-url={database_url}"] if database_url else []
        # The caller's own TAHEET_* variables could point this system at real stores.
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("TAHEET_")}
        self.launcher = Child(
            "taheet up",
            [*(program or taheet_command()), "up", *options],
            log_file(data, "up"),
            # As a variable, because `program` may be a release that has no such option.
            environment=inherited | {"TAHEET_CONSOLE_PORT": str(console_port)} | dict(settings or {}),
        )
        self._added: list[ServiceProcess] = []

    def __enter__(self) -> Self:
        try:
            self.start()
        except BaseException:
            self.stop()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def start(self) -> None:
        """Also after `stop`, on the same port and data."""
        self.launcher.start()
        self.wait_ready()

    def stop(self) -> None:
        for worker in self._added:
            worker.stop()
        self.launcher.stop(DRAIN_SECONDS * len(STOP_ORDER) + 5)

    def wait_ready(self) -> None:
        """Wait until every child is running and says that it is ready."""

        def ready() -> bool:
            state = self.launcher.is_ready() and read_state(self.data)
            if not (state and state.ready):
                return False
            return all(map(self.is_ready, state.children)) and answers(f"{self.url}/readyz")

        wait_until(ready, f"the system to be ready (logs: {self.launcher.log.parent})", 180)

    @property
    def state(self) -> State:
        if state := read_state(self.data):
            return state
        raise LaunchError(f"`taheet up` is not running: {self.launcher.last_words()}")

    @property
    def credentials(self) -> Credentials:
        credentials = read_credentials(self.data)
        assert credentials, "the system has never started"
        return credentials

    def database_of(self, service: str) -> str:
        return database_url(self.data, service, self.database_url)

    def names(self, service: str | None = None) -> list[str]:
        return [name for name, child in self.state.children.items() if service in (None, child.service, name)]

    def pid(self, name: str) -> int:
        wait_until(lambda: self.state.children[name].pid, f"{name} to be running")
        return self.state.children[name].pid or self.pid(name)

    def address(self, name: str) -> str:
        return f"{LOOPBACK}:{self.state.children[name].port}"

    def admin_url(self, name: str) -> str:
        return f"http://{LOOPBACK}:{self.state.children[name].admin_port}"

    def is_ready(self, name: str) -> bool:
        return answers(self.admin_url(name) + ("/healthz" if name == "nats" else "/readyz"))

    def log(self, name: str) -> str:
        return log_file(self.data, name).read_text("utf-8", "replace")

    def metrics(self, name: str) -> str:
        return scrape(self.admin_url(name))

    def metric(self, name_or_service: str, sample: str, /, **labels: str) -> float:
        """The sum of the matching samples, over one child or all replicas of a service."""
        return sum(total(self.metrics(name), sample, **labels) for name in self.names(name_or_service))

    def kill(self, name: str) -> None:
        """`kill -9`. The launcher starts it again at once."""
        self._end(name, signal.SIGKILL)

    def terminate(self, name: str) -> None:
        """SIGTERM, and wait for its drain. The launcher then starts it again."""
        self._end(name, signal.SIGTERM)

    def freeze(self, name: str) -> None:
        os.kill(self.pid(name), signal.SIGSTOP)

    def thaw(self, name: str) -> None:
        os.kill(self.pid(name), signal.SIGCONT)

    def hold_down(self, name: str, number: signal.Signals = signal.SIGKILL) -> None:
        """End it, and keep the launcher from starting it until `release`."""
        down_file(self.data, name).touch()
        self._end(name, number)

    def release(self, name: str) -> None:
        down_file(self.data, name).unlink(missing_ok=True)

    @contextlib.contextmanager
    def down(self, name: str, number: signal.Signals = signal.SIGKILL) -> Iterator[None]:
        self.hold_down(name, number)
        try:
            yield
        finally:
            self.release(name)

    def add_table_worker(self) -> ServiceProcess:
        """One more worker beside the launcher's, as when a deployment is scaled up. Nothing restarts it."""
        name, place = f"table-added-{len(self._added) + 1}", Place("table")
        variables = psutil.Process(self.pid("table-1")).environ() | place.variables()
        worker = ServiceProcess(name, place, log_file(self.data, name), variables)
        self._added.append(worker)
        worker.start()
        worker.wait_ready()
        return worker

    def _end(self, name: str, number: signal.Signals) -> None:
        pid = self.pid(name)
        os.kill(pid, number)
        wait_until(lambda: self.state.children[name].pid != pid, f"{name} to end")


def scrape(admin_url: str) -> str:
    status, text = get(f"{admin_url}/metrics", timeout=30)
    if status != 200:
        raise LaunchError(f"{admin_url}/metrics did not answer: {text}")
    return text


def total(metrics: str, sample: str, /, **labels: str) -> float:
    return sum(
        found.value
        for family in text_string_to_metric_families(metrics)
        for found in family.samples
        if found.name == sample and labels.items() <= found.labels.items()
    )
