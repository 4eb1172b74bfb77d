"""Starting the emulated cluster, running commands in its network, and removing it."""

import os
import platform
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
from tests.cluster.commands import APART, ROOT, TIED_TO_US, Failure, expect, run, say
from tests.cluster.emulated import control_plane, node
from tests.cluster.emulated.layout import KUBECONFIG, LOGS, STATE
from tests.cluster.programs import CONDA_PACKAGES, program
from tests.cluster.waiting import until

SUPERVISOR = "tests.cluster.emulated.supervisor"
HOLDER = STATE / "holder"
# These namespaces have no name, so nothing is left of them once their processes have ended.
UNSHARE = (*APART, "--net")


def holder() -> psutil.Process | None:
    """The process that the running cluster hangs from, if there is one."""
    expect(
        SUPERVISOR not in psutil.Process(1).cmdline(), "this cannot be done from inside the emulated cluster"
    )
    with suppress(FileNotFoundError, psutil.NoSuchProcess):
        process = psutil.Process(int(HOLDER.read_text()))
        if SUPERVISOR in process.cmdline():
            return process
    return None


def start(*, outlive_us: bool) -> None:
    expect(
        (platform.system(), platform.machine(), os.geteuid()) == ("Linux", "x86_64", 0),
        "the emulated cluster needs root on x86-64 Linux; elsewhere, use ARGS=--use-kubeconfig",
    )
    expect(not holder(), "an emulated cluster is running already: `make cluster-down` removes it")
    # Nothing can be fetched from inside.
    for name in (*CONDA_PACKAGES, "ip"):
        program(name)
    for folder in (STATE, LOGS):
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(0o700, parents=True)
    try:
        control_plane.write_credentials()
        supervisor = (sys.executable, "-m", SUPERVISOR, *node.write_disks())
        say("Starting the emulated cluster")
        with (LOGS / "supervisor.log").open("wb") as log:
            process = subprocess.Popen(
                [*(() if outlive_us else TIED_TO_US), *UNSHARE, *supervisor],
                cwd=ROOT,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        HOLDER.write_text(str(process.pid))
        until(lambda: _node_is_ready(process), f"the node (see {LOGS})")
    except BaseException:
        stop()
        raise


def inside(*command: str) -> list[str]:
    """The command as it is run in the cluster's namespaces, where it cannot outlive the cluster."""
    process = holder()
    if not process or not (supervisors := process.children()):
        raise Failure("no emulated cluster is running: `make cluster-up` starts one")
    folders = [str(Path(program(name)).parent) for name in ("kubectl", "helm")]
    path = os.pathsep.join([*folders, os.environ["PATH"]])
    return [
        *("nsenter", f"--target={supervisors[0].pid}", "--net", "--pid", "--mount"),
        *("env", f"--chdir={ROOT}", f"KUBECONFIG={KUBECONFIG}", f"KUBECACHEDIR={STATE / 'kubectl'}"),
        *(f"PATH={path}", *command),
    ]


def stop() -> bool:
    """Whether there was a cluster to remove."""
    process = holder()
    if process:
        # The supervisor is not gone until everything in its namespace is.
        supervisors = process.children()
        for each in supervisors or [process]:
            each.kill()
        psutil.wait_procs([process], timeout=60)
    shutil.rmtree(STATE, ignore_errors=True)
    return process is not None


def _node_is_ready(process: subprocess.Popen[bytes]) -> bool:
    expect(process.poll() is None, f"the cluster ended: {(LOGS / 'supervisor.log').read_text()}")
    with suppress(Failure):
        ready = "--output=jsonpath={.items[*].status.conditions[?(@.type=='Ready')].status}"
        return run(*inside("kubectl", "get", "nodes", ready)) == "True"
    return False
