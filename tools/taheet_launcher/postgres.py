"""A throwaway PostgreSQL on loopback, for tests, chaos runs and benchmarks."""

import asyncio
import contextlib
import os
import pwd
import secrets
import shutil
import signal
import sys
import tempfile
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Self
from urllib.parse import urlsplit

import asyncpg
import psutil

from taheet_launcher import debian
from taheet_launcher.child import Child
from taheet_launcher.data_folder import log_file, write_private
from taheet_launcher.errors import LaunchError
from taheet_launcher.ports import LOOPBACK, free_port
from taheet_launcher.probes import is_alive, wait_until
from taheet_platform.database import UnusableDatabase
from taheet_platform.postgres import Connector

# PostgreSQL refuses to run as root. Popen could change the user too, but by a full fork, which upsets gRPC.
BECOME = """
import os, sys
os.setgroups([]); os.setgid(int(sys.argv[2])); os.setuid(int(sys.argv[1])); os.chdir("/")
os.execv(sys.argv[3], sys.argv[3:])
"""


def find_postgres() -> tuple[Path, dict[str, str]]:
    """The folder of the server's programs, and the variables that they need."""
    if (initdb := shutil.which("initdb")) and (Path(initdb).resolve().parent / "postgres").exists():
        return Path(initdb).resolve().parent, {}
    if installed := _newest(Path("/")):
        return installed, {}
    return unpack_postgres()


def unpack_postgres() -> tuple[Path, dict[str, str]]:
    # Root must run the server as another user, who cannot read root's home folder.
    cache = Path("/var/cache/taheet") if os.geteuid() == 0 else None
    try:
        root = debian.unpack(["postgresql"], with_dependencies=True, cache=cache)
    except LaunchError as error:
        raise LaunchError(
            f"PostgreSQL is not installed and could not be unpacked ({error}). Put its initdb on PATH"
        ) from error
    programs = _newest(root)
    if programs is None:
        raise LaunchError(f"{root} holds no PostgreSQL server: delete that folder and try again")
    libraries = [*root.glob("usr/lib/*-linux-*"), *root.glob("lib/*-linux-*")]
    return programs, {"LD_LIBRARY_PATH": os.pathsep.join(map(str, libraries))}


def _newest(root: Path) -> Path | None:
    found = (path.parent for path in root.glob("usr/lib/postgresql/*/bin/initdb"))
    return max(found, key=lambda programs: float(programs.parent.name), default=None)


def run_sql(url: str, statement: str, *, password: str | None = None) -> None:
    """Blocks, and may be called with or without a running event loop."""

    async def run() -> None:
        connection = await asyncpg.connect(url, password=password, timeout=30)
        try:
            await connection.execute(statement)
        finally:
            await connection.close()

    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, run()).result()


def check_reachable(url: str) -> None:
    """The services would wait a minute for a database that is not there; a person should hear at once."""

    async def connect() -> None:
        async with asyncio.timeout(8):
            connection = await Connector(url, os.environ.get("TAHEET_DATABASE_PASSWORD", "")).connect({})
        await connection.close()

    try:
        asyncio.run(connect())
    except (OSError, UnusableDatabase, OverflowError, asyncpg.PostgresError, asyncpg.InterfaceError) as error:
        cause = "no answer" if isinstance(error, TimeoutError) else str(error)
        place = url.rpartition("@")[2].removeprefix("postgresql://").partition("?")[0]
        raise LaunchError(f"cannot connect to the PostgreSQL database at {place}: {cause}") from error


def new_database(server_url: str) -> str:
    """The URL of a new, empty database on that server."""
    name = f"taheet_{secrets.token_hex(6)}"
    run_sql(server_url, f"CREATE DATABASE {name}")
    return urlsplit(server_url)._replace(path=f"/{name}").geturl()


class LocalPostgres(Child):
    """Its log goes in `folder`. Its files are temporary, and are deleted when the `with` block ends."""

    def __init__(self, folder: Path, settings: Mapping[str, str] | None = None) -> None:
        self.programs, libraries = find_postgres()
        self.environment = os.environ | libraries | {"LC_ALL": "C"}
        self.port = free_port()
        self._password = secrets.token_hex(16)
        self.url = f"postgresql://taheet:{self._password}@{LOOPBACK}:{self.port}/postgres"
        # Not under `folder`, which the user that root must run the server as may be unable to reach.
        self._home = Path(tempfile.mkdtemp(prefix="taheet-postgres-"))
        nobody = pwd.getpwnam("nobody")
        self._account = (nobody.pw_uid, nobody.pw_gid) if os.geteuid() == 0 else None
        options = {"listen_addresses": LOOPBACK, "port": str(self.port), "unix_socket_directories": ""}
        options |= {"max_connections": "300", **(settings or {})}
        command = self._program("postgres", *(f"--{name}={value}" for name, value in options.items()))
        super().__init__("postgres", command, log_file(folder, "postgres"), environment=self.environment)

    def __enter__(self) -> Self:
        try:
            self._create()
            self.start()
            self.wait_ready()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        shutil.rmtree(self._home, ignore_errors=True)

    def new_database(self) -> str:
        return new_database(self.url)

    def is_ready(self) -> bool:
        super().is_ready()
        try:
            run_sql(self.url, "SELECT 1")
        except (OSError, asyncpg.PostgresError):
            return False
        return True

    def freeze(self) -> None:
        self.send(signal.SIGSTOP)
        self._send_to_backends(signal.SIGSTOP)

    def thaw(self) -> None:
        self._send_to_backends(signal.SIGCONT)
        self.send(signal.SIGCONT)

    def kill(self) -> None:
        """A crash of every process of the server: the next start recovers from the write-ahead log."""
        self.send(signal.SIGSTOP)
        backends = self._send_to_backends(signal.SIGKILL)
        super().kill()
        wait_until(lambda: not any(map(is_alive, backends)), "PostgreSQL's processes to end")

    def stop(self, seconds: float = 20) -> None:
        self.thaw()
        # SIGTERM would wait for every client to leave.
        self.ask_to_stop(signal.SIGINT)
        if not self.wait(seconds):
            self.kill()

    def _send_to_backends(self, number: signal.Signals) -> list[psutil.Process]:
        # Each is in a process group of its own, so they cannot be signalled as one.
        backends = psutil.Process(pid).children() if (pid := self.pid) else []
        for backend in backends:
            with contextlib.suppress(psutil.NoSuchProcess):
                backend.send_signal(number)
        return backends

    def _program(self, name: str, *options: str) -> list[str]:
        become = [sys.executable, "-ISc", BECOME, *map(str, self._account)] if self._account else []
        return [*become, str(self.programs / name), "-D", str(self._home / "data"), *options]

    def _create(self) -> None:
        password = self._home / "password"
        write_private(password, self._password)
        if self._account:
            for path in (self._home, password):
                os.chown(path, *self._account)
        options = ["--username=taheet", f"--pwfile={password}", "--auth=scram-sha-256", "--encoding=UTF8"]
        command = self._program("initdb", "--no-sync", *options)
        initdb = Child("initdb", command, self.log, environment=self.environment)
        initdb.start()
        initdb.wait()
        if not (self._home / "data" / "PG_VERSION").exists():
            raise LaunchError(f"initdb failed: {initdb.ending()} (log: {self.log})")
