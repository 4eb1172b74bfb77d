"""Every image that the emulated cluster needs, each as a folder of files. No registry is asked for any."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tests.cluster.cache import cached, fingerprint
from tests.cluster.commands import APART, run
from tests.cluster.images.buildah import Buildah, buildah, our_authorities
from tests.cluster.programs import conda_install, program
from tests.cluster.source import Source

DEBIAN = "bookworm"
#: What a Containerfile here finds under `conda` in its context.
CONDA_PARTS = {
    "node": ("kubernetes-node=1.34", "--no-deps"),
    "stores": ("postgresql=17", "--relocate-prefix=/opt/conda"),
}


@dataclass(frozen=True)
class Tree:
    folder: Path

    @property
    def files(self) -> Path:
        return self.folder / "files"

    @property
    def config(self) -> dict[str, Any]:
        """The entry point, user, variables and so on."""
        config: dict[str, Any] = json.loads((self.folder / "config.json").read_text())
        return config

    def megabytes(self) -> int:
        return round(int(run("du", "--summarize", "--bytes", self.files).split()[0]) / 1e6)


def debian() -> Tree:
    def bootstrap(folder: Path) -> None:
        run(*APART, program("debootstrap"), "--variant=minbase", DEBIAN, folder / "files", seconds=1800)
        # No package that a build installs may start its daemon, which would run on this machine.
        policy = folder / "files/usr/sbin/policy-rc.d"
        policy.write_text("#!/bin/sh\nexit 101\n")
        policy.chmod(0o755)
        (folder / "files/etc/dpkg/dpkg.cfg.d/no-sync").write_text("force-unsafe-io\n")
        for archive in folder.glob("files/var/cache/apt/archives/*.deb"):
            archive.unlink()
        path = "PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
        (folder / "config.json").write_text(json.dumps({"Env": [path]}))

    return Tree(cached("image-debian", DEBIAN, bootstrap))


def from_packages(name: str) -> Tree:
    """The image of the Containerfile in the folder `name`, beside this module."""
    recipe, conda = Path(__file__).parent / name, CONDA_PARTS.get(name, ())

    def build(folder: Path) -> None:
        with buildah() as builder:
            context = shutil.copytree(recipe, builder.scratch / "context")
            if conda:
                conda_install(conda[0], context / "conda", *conda[1:])
            _build(builder, context, debian(), folder)

    return Tree(cached(f"image-{name}", fingerprint(recipe.iterdir(), DEBIAN, *conda), build))


def taheet(source: Source) -> Tree:
    base = from_packages("python")

    def build(folder: Path) -> None:
        with buildah() as builder:
            _build(builder, source.folder, base, folder, *our_authorities())

    return Tree(cached(f"image-{source.name}", f"{base.folder.name}-{source.fingerprint()}", build))


def _build(builder: Buildah, context: Path, base: Tree, folder: Path, *options: str) -> None:
    image = builder.build(context, f"--build-arg=BASE={builder.image_of(base.files, base.config)}", *options)
    (folder / "config.json").write_text(json.dumps(builder.unpack(image, folder / "files")))
