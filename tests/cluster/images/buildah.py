"""buildah, on a store of the suite's own that is thrown away after each build."""

import json
import ssl
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tests.cluster import cache
from tests.cluster.commands import APART, run
from tests.cluster.programs import program


class Buildah:
    def __init__(self, store: Path) -> None:
        self.scratch = store
        self._options = ("--storage-driver=vfs", f"--root={store}/images", f"--runroot={store}/state")

    def __call__(self, *arguments: str | Path) -> str:
        return run(*APART, program("buildah"), *self._options, *arguments, seconds=1800).strip()

    def image_of(self, tree: Path, config: dict[str, Any]) -> str:
        """A one-layer image with these files and the variables in `config`."""
        container = self("from", "scratch")
        self("add", "--quiet", container, tree, "/")
        self("config", *(f"--env={variable}" for variable in config.get("Env", [])), container)
        self("commit", "--quiet", "--rm", container, "localhost/base")
        return "localhost/base"

    def build(self, context: Path, *options: str) -> str:
        self("bud", "--isolation=chroot", "--format=docker", "--tag=localhost/built", *options, context)
        return "localhost/built"

    def unpack(self, image: str, tree: Path) -> dict[str, Any]:
        """Move the image's files to `tree`, and return how it is to be run."""
        Path(self("mount", self("from", image))).rename(tree)
        config: dict[str, Any] = json.loads(self("inspect", "--type=image", image))["OCIv1"]["config"]
        return config


def our_authorities() -> list[str]:
    """Options with which a build trusts what this machine trusts, such as a proxy in front of PyPI."""
    bundle = ssl.get_default_verify_paths().cafile
    return [f"--volume={bundle}:/etc/ssl/certs/ca-certificates.crt:ro"] if bundle else []


@contextmanager
def buildah() -> Iterator[Buildah]:
    cache.FOLDER.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=cache.FOLDER, prefix="buildah-") as store:
        yield Buildah(Path(store))
