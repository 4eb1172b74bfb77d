"""Running other programs, always with a time limit."""

import shlex
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
#: Before a command, this has the kernel end it if we die without doing so.
TIED_TO_US = ("setpriv", "--pdeathsig", "KILL")
#: Before a command, this keeps its mounts and processes from the machine's, and ends them with it.
APART = ("unshare", "--mount", "--propagation=private", "--pid", "--mount-proc", "--fork", "--kill-child")


class Failure(Exception):
    """Something that the suite needs or expects is not so."""


def expect(holds: object, otherwise: str) -> None:
    if not holds:
        raise Failure(otherwise)


def say(news: str) -> None:
    print(time.strftime("%H:%M:%S"), news, file=sys.stderr, flush=True)


def run(*command: str | Path, seconds: float = 300, stdin: str = "", folder: Path = ROOT) -> str:
    """The command's standard output."""
    words = [str(word) for word in command]
    shown = shlex.join([Path(words[0]).name, *words[1:]])
    try:
        done = subprocess.run(
            words, input=stdin, capture_output=True, text=True, errors="replace", timeout=seconds, cwd=folder
        )
    except subprocess.TimeoutExpired:
        raise Failure(f"`{shown}` did not end in {seconds:.0f} s") from None
    except FileNotFoundError:
        raise Failure(f"{words[0]} is not installed") from None
    expect(done.returncode == 0, f"`{shown}` failed:\n{done.stdout[-3000:]}{done.stderr[-3000:]}")
    return done.stdout


def flags(options: Mapping[str, object]) -> list[str]:
    return [f"--{name}={value}" for name, value in options.items()]


@contextmanager
def running(command: Sequence[str | Path], log: Path) -> Iterator[subprocess.Popen[bytes]]:
    """A server that lasts as long as the block."""
    with log.open("wb") as output:
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
    try:
        yield process
    finally:
        process.kill()
        process.wait()
