"""Finding nats-server and PostgreSQL on a machine where nobody has installed them."""

import subprocess

import pytest

from taheet_launcher import debian, nats, postgres
from taheet_launcher.errors import LaunchError


@pytest.fixture
def bare(tmp_path, monkeypatch):
    """An empty cache, and a folder that is all of PATH."""
    folder = tmp_path / "bin"
    folder.mkdir()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", str(folder))
    monkeypatch.setattr(nats, "SYSTEM_FOLDER", str(folder))
    return folder


def put(folder, name, script=""):
    (folder / name).write_text(f"#!/bin/sh\n{script}\n")
    (folder / name).chmod(0o755)
    return str(folder / name)


def test_nats_on_path_is_used_as_it_is(bare):
    program = put(bare, "nats-server")
    assert nats.find_nats_server() == program


def test_without_apt_one_line_names_this_systems_installer(bare):
    put(bare, "brew")
    with pytest.raises(LaunchError, match=r"^[^\n]*Install it with: brew install nats-server$"):
        nats.find_nats_server()


def test_a_failed_download_gives_its_cause_and_is_not_cached(bare):
    put(bare, "dpkg")
    put(bare, "apt-get", "echo 'E: Unable to locate package nats-server' >&2; exit 100")
    with pytest.raises(LaunchError, match=r"Unable to locate package.*apt-get install nats-server$"):
        nats.find_nats_server()
    assert not debian.folder_of(["nats-server"]).exists()


@pytest.mark.slow
def test_debians_nats_is_unpacked_though_the_package_lists_are_missing(tmp_path, monkeypatch):
    (tmp_path / "apt.conf").write_text(f'Dir::State::Lists "{tmp_path / "no-lists"}";\n')
    monkeypatch.setenv("APT_CONFIG", str(tmp_path / "apt.conf"))
    assert subprocess.run(
        ["apt-get", "download", "nats-server"], cwd=tmp_path, capture_output=True
    ).returncode
    [program] = debian.unpack(["nats-server"], cache=tmp_path / "cache").glob("usr/*bin/nats-server")
    assert subprocess.check_output([program, "--version"], text=True).startswith("nats-server: v2.")


@pytest.mark.slow
@pytest.mark.long
def test_debians_postgresql_runs_from_where_it_was_unpacked(tmp_path, monkeypatch):
    monkeypatch.setattr(postgres, "find_postgres", postgres.unpack_postgres)
    with postgres.LocalPostgres(tmp_path) as server:
        postgres.run_sql(server.new_database(), "CREATE TABLE kept (card text)")
        assert "taheet" in server.programs.parts
