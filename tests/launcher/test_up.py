"""`taheet up` as a person meets it."""

import contextlib
import os
import re
import signal
import socket
import stat
import subprocess
from datetime import datetime
from json import loads
from urllib.parse import urlsplit

import psutil
import pytest

from taheet_launcher.ports import free_port
from taheet_launcher.probes import answers, is_alive, wait_until
from taheet_launcher.services import taheet_command
from taheet_launcher.state import read_state

pytestmark = pytest.mark.slow


def up(*options, **variables):
    """For a launch that is expected to fail."""
    command = [*taheet_command(), "up", *map(str, options)]
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True, timeout=120)
    assert done.returncode != 0
    assert "Traceback" not in done.stderr
    return done.stderr.splitlines()[-1]


def family_of(system):
    launcher = psutil.Process(system.state.pid)
    return [launcher, *launcher.children(recursive=True)]


def processes_using(data):
    """Found by their logs, since a process left behind would no longer be a descendant of ours."""

    def logs_there(process):
        with contextlib.suppress(psutil.Error):
            return any(file.path.startswith(str(data / "logs")) for file in process.open_files())

    return list(filter(logs_there, psutil.process_iter()))


def test_every_service_is_a_child_process_of_its_own_on_loopback(system):
    assert answers(f"{system.url}/readyz")
    assert {process.pid for process in processes_using(system.data)} >= set(map(system.pid, system.names()))
    assert set(system.names()) == {
        *("nats", "gateway", "accounts", "matchmaking-1", "table-1", "table-2"),
        *("history", "economy", "ranking", "social"),
    }
    for name, child in system.state.children.items():
        process = psutil.Process(child.pid)
        assert process.ppid() == system.state.pid
        assert name == "nats" or process.cmdline()[-2:] == ["serve", child.service]
        listening = [each.laddr for each in process.net_connections() if each.status == psutil.CONN_LISTEN]
        console = {urlsplit(system.state.console_url).port} if name == "gateway" else set()
        assert {address.port for address in listening} == {child.port, child.admin_port, *console}
        assert {address.ip.removeprefix("::ffff:") for address in listening} == {"127.0.0.1"}


def test_it_says_where_to_play_and_warns_that_rate_limits_are_off(system):
    wait_until(lambda: "Ctrl-C" in system.log("up"), "the greeting")
    assert f"play --url {system.url}" in system.log("up")
    assert f"console:  {system.console_url}" in system.log("up")
    assert f"admin console --data {system.data}" in system.log("up")
    assert "rate limits are off" in system.log("up")


def test_mail_goes_to_the_data_folder_with_links_to_this_system(system):
    wait_until(lambda: "Ctrl-C" in system.log("up"), "the greeting")
    given = psutil.Process(system.pid("accounts")).environ()
    assert given["TAHEET_PUBLIC_URL"] == system.url
    assert given["TAHEET_MAIL_FOLDER"] == str(system.data / "mail")
    assert given["TAHEET_MAIL_FOLDER"] in system.log("up")


def test_each_service_that_stores_something_has_a_sqlite_file_of_its_own(system):
    files = {path.stem for path in system.data.glob("*.db")}
    assert files == {"accounts", "matchmaking", "table", "economy", "ranking", "social"}


def test_credentials_are_in_no_log_command_line_or_file_that_others_can_read(system):
    secrets = vars(system.credentials).values()
    command_lines = " ".join(" ".join(process.cmdline()) for process in family_of(system))
    assert not any(secret in command_lines for secret in secrets)
    files = [path for path in system.data.rglob("*") if path.is_file()]
    holders = {path for path in files if any(secret.encode() in path.read_bytes() for secret in secrets)}
    assert {path.name for path in holders} == {"credentials.json", "state.json", "nats.conf"}
    assert {stat.S_IMODE(path.stat().st_mode) for path in holders} == {0o600}


def test_a_second_up_on_one_folder_names_the_first_and_leaves_it_running(system):
    message = up("--data", system.data, "--port", 0)
    assert str(system.data) in message
    assert f"pid {system.state.pid}" in message
    assert answers(f"{system.url}/readyz")


def test_a_busy_port_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        assert f"port {port} is already in use" in up("--data", tmp_path, "--port", port)
        assert "another with --console-port" in up("--data", tmp_path, "--port", 0, "--console-port", port)


def test_a_file_in_place_of_the_data_folder_is_named(tmp_path):
    (tmp_path / "notes").touch()
    assert "notes as the data folder: it is a file" in up("--data", tmp_path / "notes", "--port", 0)


def test_a_database_that_is_not_there_is_named_without_its_password(tmp_path):
    place = f"127.0.0.1:{free_port()}/taheet"
    message = up("--data", tmp_path, "--port", 0, "--database-url", f"postgresql://me:hunter2@{place}")
    assert f"cannot connect to the PostgreSQL database at {place}" in message
    assert "hunter2" not in message


def test_a_database_of_another_kind_is_refused(tmp_path):
    assert "must start with postgresql://" in up("--data", tmp_path, "--database-url", "mysql://localhost/db")


def test_a_service_that_cannot_start_is_named_with_its_cause_and_nothing_is_left(tmp_path):
    (tmp_path / "economy.db").write_text("These are not the pages of a database.\n" * 100)
    message = up("--data", tmp_path, "--port", 0, "--table-workers", 1)
    assert re.search("economy could not start: .*not a database", message)
    assert read_state(tmp_path) is None
    assert processes_using(tmp_path) == []


def test_children_return_on_their_ports_and_none_outlives_a_killed_launcher(start_system):
    system = start_system(table_workers=1, settings={"TAHEET_LOG_LEVEL": "debug"})
    before = system.state.children
    for name in ("nats", "gateway"):
        system.kill(name)
    system.wait_ready()
    for name in ("nats", "gateway"):
        now = system.state.children[name]
        assert (now.port, now.admin_port, now.starts) == (before[name].port, before[name].admin_port, 2)
    assert psutil.Process(system.pid("gateway")).environ()["TAHEET_LOG_LEVEL"] == "debug"

    family = family_of(system)
    system.freeze("economy")
    system.launcher.kill()
    wait_until(lambda: not any(map(is_alive, family)), "every process to end")
    assert read_state(system.data) is None


@pytest.mark.parametrize(
    "number", [signal.SIGTERM, pytest.param(signal.SIGINT, marks=pytest.mark.long)], ids=["SIGTERM", "Ctrl-C"]
)
def test_a_signal_drains_callers_before_those_they_call(start_system, number):
    system = start_system(matchmaking_replicas=2)
    family, credentials = family_of(system), system.credentials
    os.killpg(system.state.pid, number)
    assert system.launcher.wait(120)
    assert system.launcher.ending() == "it stopped"
    assert not any(map(is_alive, family))
    assert "killed" not in system.log("up")

    def stopped_at(name):
        lines = (loads(line) for line in system.log(name).splitlines() if line.startswith("{"))
        return next(datetime.fromisoformat(line["time"]) for line in lines if line["message"] == "stopped")

    assert max(map(stopped_at, ("gateway", "matchmaking-2"))) < stopped_at("table-1") < stopped_at("economy")
    system.start()
    assert system.credentials == credentials
