"""The two versions of TAHEET that the suite installs."""

import functools
from dataclasses import dataclass
from pathlib import Path

import yaml
from tests.cluster.cache import cached, fingerprint
from tests.cluster.commands import ROOT, run

RELEASED_COMMIT = "a0e8c3b"


@dataclass(frozen=True)
class Source:
    name: str
    folder: Path
    tag: str

    @property
    def chart(self) -> Path:
        return self.folder / "helm" / "taheet"

    @property
    def image(self) -> str:
        return f"taheet:{self.tag}"

    def fingerprint(self) -> str:
        """Of everything that goes into the image."""
        rules = (self.folder / ".dockerignore").read_text().split()
        paths = [self.folder / "Dockerfile", *(self.folder / rule[1:] for rule in rules if rule[0] == "!")]
        paths += [inner for path in paths for inner in path.rglob("*")]
        return fingerprint(path for path in paths if path.is_file() and "__pycache__" not in path.parts)


@functools.cache
def checkout() -> Source:
    chart = yaml.safe_load((ROOT / "helm/taheet/Chart.yaml").read_text())
    return Source("checkout", ROOT, chart["appVersion"])


@functools.cache
def released() -> Source:
    def extract(folder: Path) -> None:
        run("git", "archive", f"--output={folder}/source.tar", RELEASED_COMMIT)
        run("tar", "--extract", "--file=source.tar", folder=folder)

    return Source("released", cached("released-source", RELEASED_COMMIT, extract), RELEASED_COMMIT)
