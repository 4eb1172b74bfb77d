"""Hosts, each a network namespace, joined through a router that is the suite's own namespace.

The router drops packets by routing rules, so neither end is told. What the suite itself sends to a host is
not routed, so it can still look at one that is cut off.
"""

import os
import signal
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from enum import StrEnum
from itertools import product
from pathlib import Path

from tests.cluster.commands import expect, run
from tests.partitions.programs import programs
from tests.partitions.slow_link import DEVICE, slow_link

from taheet_launcher.child import Child
from taheet_launcher.data_folder import log_file

#: A file system in memory that only the suite's mount namespace has.
SCRATCH = Path("/run")
SLOW_TABLE = 100


class Way(StrEnum):
    """Which packets are dropped, as seen from the hosts that are cut off."""

    OUT = "out"
    IN = "in"
    BOTH = "both"


class Network:
    def __init__(self, logs: Path) -> None:
        expect(
            not run(programs().ip, "route", "show", "table", "all") and os.getppid() in (1, 2),
            "the suite runs only in namespaces of its own: use `make partitions`",
        )
        run("mount", "-t", "tmpfs", "-o", "size=512m,mode=755", "scratch", SCRATCH)
        # The reverse path filter would turn a cut in one direction into a cut in both.
        for name, value in {"ip_forward": 1, "conf/all/rp_filter": 0, "conf/default/rp_filter": 0}.items():
            Path("/proc/sys/net/ipv4", name).write_text(str(value))
        _ip(["link set lo up"])
        self._logs = logs
        self._numbers: dict[str, int] = {}
        self.processes: dict[str, Child] = {}

    def add(self, host: str) -> str:
        """Returns its address."""
        self._numbers[host] = number = len(self._numbers) + 1
        router = f"10.77.{number}.1"
        _ip(
            [
                f"netns add {host}",
                f"link add to{number} type veth peer name eth0 netns {host}",
                f"address add {router}/24 dev to{number}",
                f"link set to{number} up",
            ]
        )
        inside = ["link set lo up", f"address add {self.address(host)}/24 dev eth0", "link set eth0 up"]
        _ip([*inside, f"route add default via {router}"], "-netns", host)
        return self.address(host)

    def address(self, host: str) -> str:
        return f"10.77.{self._numbers[host]}.2"

    def all_but(self, *hosts: str) -> list[str]:
        return [host for host in self._numbers if host not in hosts]

    def start(
        self, host: str, command: Sequence[str | Path], variables: Mapping[str, str], ready_url: str
    ) -> None:
        self.processes[host] = Child(
            host,
            ["nsenter", f"--net={SCRATCH}/netns/{host}", *command],
            log_file(self._logs, host),
            # Nothing else is inherited: the caller's variables could name real stores.
            environment={"PATH": os.environ["PATH"], "LC_ALL": "C.UTF-8", **variables},
            ready_url=ready_url,
        )
        self.processes[host].start()

    def kill(self, host: str) -> None:
        """SIGKILL for all that was started on it. `processes[host].start()` brings it back."""
        while pids := run(programs().ip, "netns", "pids", host).split():
            for number, pid in product((signal.SIGSTOP, signal.SIGKILL), pids):
                with suppress(ProcessLookupError):
                    os.kill(int(pid), number)
        self.processes[host].wait()

    @contextmanager
    def cut(self, hosts: Collection[str], others: Collection[str], way: Way = Way.BOTH) -> Iterator[None]:
        with self._rules(hosts, others, way, "blackhole"):
            yield

    @contextmanager
    def slow(
        self, hosts: Collection[str], others: Collection[str], delay_seconds: float, loss: float
    ) -> Iterator[None]:
        with slow_link(delay_seconds, loss):
            _ip([f"link set {DEVICE} up", f"route add default dev {DEVICE} table {SLOW_TABLE}"])
            with self._rules(hosts, others, Way.BOTH, f"lookup {SLOW_TABLE}"):
                yield

    @contextmanager
    def _rules(
        self, hosts: Collection[str], others: Collection[str], way: Way, action: str
    ) -> Iterator[None]:
        pairs = {*product(hosts, others)} if way is not Way.IN else set()
        pairs |= {*product(others, hosts)} if way is not Way.OUT else set()
        rules = [
            f"iif to{self._numbers[sender]} to {self.address(receiver)} priority 100 {action}"
            for sender, receiver in pairs
        ]
        _ip([f"rule add {rule}" for rule in rules])
        try:
            yield
        finally:
            _ip([f"rule delete {rule}" for rule in rules])


def _ip(steps: Sequence[str], *options: str) -> None:
    run(programs().ip, *options, "-batch", "-", stdin="\n".join(steps) + "\n", seconds=30)
