"""Every way to get TAHEET ends in a system that plays."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from taheet_client import Client
from taheet_launcher.child import Child
from taheet_launcher.probes import get, is_alive, wait_until
from taheet_launcher.state import read_state

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
UV = Path(sys.executable).with_name("uv")


def run(*command, folder):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def clone(tmp_path):
    """A repository of the files as they are now, committed or not."""
    folder = tmp_path / "clone"
    for name in run("git", "ls-files", "-zco", "--exclude-standard", folder=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    for step in (["init"], ["add", "."], ["commit", "-m", "Everything"]):
        run(*git, *step, folder=folder)
    return folder


async def play_practice(url):
    status, page = get(f"{url}/", timeout=30)
    assert (status, "<script" in page) == (200, True)
    async with Client(url) as client:
        await client.accounts.create_guest("Layla")
        async with client.table(await client.matchmaking.practice(speed="instant", bots="easy")) as table:
            result = await table.play_out(lambda state: state.legal[0])
    assert len(result.standings) == 4


@pytest.mark.parametrize("source", ["wheel", pytest.param("git", marks=pytest.mark.long)])
async def test_an_installed_taheet_runs_outside_the_checkout(
    source, clone, tmp_path, start_system, monkeypatch
):
    wanted = f"git+{clone.as_uri()}"
    if source == "wheel":
        run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, folder=clone)
        [wanted] = tmp_path.glob("*.whl")
    run(UV, "venv", "--python", sys.executable, "venv", folder=tmp_path)
    run(
        UV, "pip", "install", "--python", "venv", "-c", ROOT / "requirements/run.txt", wanted, folder=tmp_path
    )
    shutil.rmtree(clone)
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    system = start_system(program=[tmp_path / "venv/bin/taheet"])
    assert str(tmp_path / "venv/bin/taheet") in psutil.Process(system.pid("table-1")).cmdline()
    await play_practice(system.url)


@pytest.mark.timeout(900)
@pytest.mark.long
async def test_make_run_needs_only_python_and_make(clone, tmp_path):
    # Debian's Python comes without ensurepip, and Docker and Node must not be called.
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.modules['ensurepip'] = None\n")
    for name in ("docker", "node", "npm", "pip", "pip3"):
        (tmp_path / name).symlink_to(shutil.which("false"))
    variables = {"PYTHONPATH": str(tmp_path), "PATH": f"{tmp_path}:{os.environ['PATH']}", "MAKEFLAGS": ""}
    command = ["make", "-C", clone, "run", "ARGS=--port 0"]
    make = Child("make run", command, tmp_path / "make.log", environment=os.environ | variables)
    make.start()
    try:
        wait_until(lambda: make.is_ready() and "Ctrl-C" in make.log.read_text(), "the greeting", 800)
        state = read_state(clone / ".taheet")
        assert f".venv/bin/taheet play --url {state.url}" in make.log.read_text()
        await play_practice(state.url)
        family = psutil.Process(make.pid).children(recursive=True)
        os.killpg(make.pid, signal.SIGINT)
        assert make.wait(120)
        assert not any(map(is_alive, family))
        assert run("git", "status", "--short", folder=clone) == ""
    finally:
        make.stop()
