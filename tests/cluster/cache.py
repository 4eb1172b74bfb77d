"""What is slow to make is kept in the user's cache folder, under a name that changes with its inputs."""

import fcntl
import hashlib
import shutil
from collections.abc import Callable, Iterable
from pathlib import Path

from tests.cluster.commands import say

from taheet_launcher.debian import cache_folder

FOLDER = cache_folder() / "cluster"


def fingerprint(files: Iterable[Path], *words: str) -> str:
    digest = hashlib.sha256(repr(words).encode())
    for file in sorted(files):
        digest.update(file.name.encode() + file.read_bytes())
    return digest.hexdigest()[:12]


def cached(name: str, version: str, fill: Callable[[Path], object]) -> Path:
    """The folder that `fill` has filled. A new version takes the place of the others."""
    folder, whole = FOLDER / name / version, FOLDER / name / f"{version}.whole"
    FOLDER.mkdir(parents=True, exist_ok=True)
    with (FOLDER / f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not whole.exists():
            say(f"Making {name}")
            shutil.rmtree(folder.parent, ignore_errors=True)
            folder.mkdir(parents=True)
            fill(folder)
            whole.touch()
    return folder
