"""What a target is, and the caps under which it judges one input."""

import importlib
import resource
import signal
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import psutil

MAX_CPU_SECONDS = 2
MAX_MEMORY_BYTES = 128 * 2**20

#: The module of each, whose `TARGET` it is. Only the one that runs is imported.
MODULES = {
    "http": "tests.fuzz.gateway.http_requests",
    "grpc-web": "tests.fuzz.gateway.grpc_web_calls",
    "connect": "tests.fuzz.gateway.connect_calls",
    "websocket": "tests.fuzz.gateway.websocket_frames",
    "journal": "tests.fuzz.journal_lines",
    "records": "tests.fuzz.stage_records",
}


class Finding(Exception):
    """An oracle's complaint. Any other exception that escapes a check is a finding too."""


def expect(holds, complaint, *evidence):
    if not holds:
        raise Finding("\n".join([complaint, *(repr(each)[:1500] for each in evidence)]))


@dataclass(frozen=True)
class Target:
    check: Callable[[bytes], object]
    seeds: Callable[[], Iterable[bytes]]
    #: The dictionary: what the fuzzer would take too long to guess.
    words: Callable[[], Iterable[bytes]]
    #: The modules that it is aimed at, whose lines its coverage counts.
    parsers: tuple[str, ...]
    #: Others whose branches also steer the fuzzer.
    guides: tuple[str, ...] = ()
    max_bytes: int = 4096

    def judge(self, data):
        """Past the cap on memory an allocation fails, so no input can hurt the machine."""
        before = resource.getrlimit(resource.RLIMIT_AS)
        cap = psutil.Process().memory_info().vms + MAX_MEMORY_BYTES
        resource.setrlimit(resource.RLIMIT_AS, (cap, before[1]))
        began, handler = time.thread_time(), signal.signal(signal.SIGPROF, _interrupt)
        # It repeats, because the code under test may catch the first.
        signal.setitimer(signal.ITIMER_PROF, MAX_CPU_SECONDS, 0.1)
        try:
            self.check(data)
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
            signal.signal(signal.SIGPROF, handler)
            resource.setrlimit(resource.RLIMIT_AS, before)
        spent = time.thread_time() - began
        expect(spent <= MAX_CPU_SECONDS, f"it took {spent:.1f} s of CPU")


def _interrupt(*_):
    raise Finding(f"it took over {MAX_CPU_SECONDS} s of CPU")


def load(name):
    return importlib.import_module(MODULES[name]).TARGET


def files_of(modules):
    return {importlib.import_module(name).__file__ for name in modules}
