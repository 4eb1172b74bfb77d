"""The programs that the chart's tests drive, fetched once into the user's cache folder."""

import fcntl
import functools
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from taheet_launcher import debian
from taheet_launcher.errors import LaunchError

CONDA_PACKAGES = {
    "helm": "kubernetes-helm=4.2",
    "kubectl": "kubernetes-client=1.34",
    "kube-apiserver": "kubernetes-server=1.34",
    "etcd": "etcd=3.4",
    "actionlint": "actionlint=1.7",
    "traefik": "traefik=3.7",
}


@functools.cache
def conda_program(name):
    """conda-forge's build where micromamba can fetch it, so that versions are known; else the one on PATH."""
    # These are self-contained Go programs, and kubernetes-server's dependencies would bring a kubelet.
    if programs := _conda_programs(CONDA_PACKAGES[name], debian.cache_folder(), "--no-deps"):
        return str(programs / name)
    return shutil.which(name) or pytest.fail(
        f"{name} is missing: put it on PATH, or install micromamba to have it fetched", pytrace=False
    )


def postgres_programs(version):
    """The folder of that PostgreSQL's programs."""
    if (installed := Path(f"/usr/lib/postgresql/{version}/bin/initdb")).exists():
        return installed.parent
    # Root must run the server as another user, who cannot read root's home folder.
    cache = Path("/var/cache/taheet") if os.geteuid() == 0 else debian.cache_folder()
    return _conda_programs(f"postgresql={version}", cache) or pytest.fail(
        f"PostgreSQL {version} is missing: install it, or install micromamba to have it fetched",
        pytrace=False,
    )


def _conda_programs(package, cache, *options):
    prefix = cache / f"conda-{package.replace('=', '-')}"
    whole = prefix / ".whole"
    if not whole.exists() and shutil.which("micromamba"):
        cache.mkdir(parents=True, exist_ok=True)
        with (cache / f"{prefix.name}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not whole.exists():
                _install(package, prefix, options)
                whole.touch()
    return prefix / "bin" if whole.exists() else None


def _install(package, prefix, options):
    shutil.rmtree(prefix, ignore_errors=True)
    command = ["micromamba", "create", "-qy", *options, "-p", prefix, "-c", "conda-forge", package]
    done = subprocess.run(command, capture_output=True, text=True, timeout=280)
    if done.returncode:
        pytest.fail(f"micromamba could not fetch {package}: {done.stderr.strip()[-300:]}", pytrace=False)


@functools.cache
def debian_program(name, package):
    if found := shutil.which(name):
        return found
    try:
        return str(debian.unpack([package]) / "usr" / "bin" / name)
    except LaunchError as error:
        pytest.fail(f"{name} is not on PATH and could not be unpacked ({error})", pytrace=False)


def run(*command, environment=None, check=True, **options):
    """The finished process. If it fails and `check` is set, so does the test, with its output."""
    options = {"timeout": 240, "env": os.environ | (environment or {})} | options
    done = subprocess.run([str(part) for part in command], capture_output=True, text=True, **options)
    assert not (check and done.returncode), f"{' '.join(done.args)} failed:\n{done.stdout}{done.stderr}"
    return done
