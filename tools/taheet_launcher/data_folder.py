"""Where a local system keeps its things."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from taheet_launcher.errors import LaunchError

DEFAULT_DATA = Path(".taheet")


def database_url(data: Path, service: str, shared: str | None) -> str:
    """A service's database: the PostgreSQL that all share, else its own SQLite file."""
    owner = "table" if service == "history" else service
    return shared or f"sqlite:///{data.resolve() / f'{owner}.db'}"


def log_file(data: Path, child: str) -> Path:
    return data / "logs" / f"{child}.log"


def down_file(data: Path, child: str) -> Path:
    """While this file exists, the child is not started again."""
    return data / f"{child}.down"


def write_private(path: Path, text: str) -> None:
    """Replace a file in one step with one that only its owner can read."""
    draft = path.with_name(f".{path.name}.new")
    draft.touch(mode=0o600)
    draft.write_text(text, "utf-8")
    draft.replace(path)


@contextmanager
def claim(data: Path) -> Iterator[None]:
    """Make the folder and be its only launcher. The kernel frees the lock however this process ends."""
    try:
        data.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = (data / "up.lock").open("a+")
    except OSError as error:
        cause = "it is a file" if data.is_file() else error.strerror
        raise LaunchError(f"cannot use {data} as the data folder: {cause}") from error
    with lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            lock.seek(0)
            raise LaunchError(
                f"the data folder {data} is in use: another `taheet up` (pid {lock.read().strip()}) is "
                "already running on it. Stop that one, or choose another folder with --data"
            ) from None
        lock.truncate(0)
        print(os.getpid(), file=lock, flush=True)
        yield
