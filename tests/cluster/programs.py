"""The programs that the suite drives, fetched when first needed."""

import functools
import os
import shutil
from pathlib import Path

from tests.cluster.cache import cached
from tests.cluster.commands import Failure, expect, run, say

CONDA_PACKAGES = {
    "coredns": "coredns=1.8",
    "etcd": "etcd=3.4",
    "helm": "kubernetes-helm=4.2",
    "kube-apiserver": "kubernetes-server=1.34",
    "kube-controller-manager": "kubernetes-server=1.34",
    "kube-scheduler": "kubernetes-server=1.34",
    "kubectl": "kubernetes-client=1.34",
    "prometheus": "prometheus=2.34",
    "traefik": "traefik=3.7",
}
DEBIAN_PACKAGES = {
    "buildah": "buildah",
    "debootstrap": "debootstrap",
    "ip": "iproute2",
    "mke2fs": "e2fsprogs",
    "qemu-system-x86_64": "qemu-system-x86",
}


@functools.cache
def program(name: str) -> str:
    return _from_conda(name) if name in CONDA_PACKAGES else _from_debian(name)


def conda_install(package: str, prefix: Path, *options: str) -> None:
    expect(shutil.which("micromamba"), f"install micromamba, which fetches {package} from conda-forge")
    channel = ("--override-channels", "--channel", "conda-forge")
    run("micromamba", "create", "-qy", "--prefix", prefix, *channel, *options, package, seconds=900)


def _from_conda(name: str) -> str:
    if not shutil.which("micromamba") and (found := shutil.which(name)):
        return found
    package = CONDA_PACKAGES[name]
    # These are self-contained Go programs, and kubernetes-server's dependencies would bring a kubelet.
    title, version = package.split("=")
    folder = cached(title, version, lambda into: conda_install(package, into / "env", "--no-deps"))
    return str(folder / "env" / "bin" / name)


def _from_debian(name: str) -> str:
    package = DEBIAN_PACKAGES[name]
    if not shutil.which(name) and shutil.which("apt-get") and os.geteuid() == 0:
        say(f"Installing {package}")
        apt = ("env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qy", "-oDPkg::Lock::Timeout=300")
        run(*apt, "update", seconds=600)
        run(*apt, "install", "--no-install-recommends", package, seconds=900)
    if found := shutil.which(name):
        return found
    raise Failure(f"{name} is not on PATH: install {package}")
