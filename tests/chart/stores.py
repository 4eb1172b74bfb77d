"""The stores that rendered pods use, as local processes."""

import json
import os
import pwd
import shutil
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from tests.chart.programs import run

from taheet_launcher.child import Child
from taheet_launcher.nats import find_nats_server
from taheet_launcher.ports import LOOPBACK, free_port
from taheet_launcher.postgres import LocalPostgres, run_sql

STORING = ["accounts", "matchmaking", "table", "economy", "ranking"]


def client(postgres, program, *arguments, environment=None):
    """One of PostgreSQL's own client programs, of the server's version where that is at hand."""
    path = shutil.which(program, path=postgres.programs) or program
    return run(path, *arguments, environment=postgres.environment | (environment or {}))


def address(postgres):
    return f"{LOOPBACK}:{postgres.port}"


def create_database(postgres, name, roles_file, passwords):
    """The superuser's URL of a new database, prepared as the PostgreSQL image does on a first start."""
    run_sql(postgres.url, f"CREATE DATABASE {name}")
    url = urlsplit(postgres.url)._replace(path=f"/{name}").geturl()
    client(postgres, "psql", "--no-psqlrc", "--file", roles_file, url, environment=passwords)
    return url


@contextmanager
def postgres_with_tls(folder, certificate, key):
    """A server that takes no connection without TLS."""
    with tempfile.TemporaryDirectory() as name:
        files = Path(name)
        for file in (certificate, key):
            shutil.copy(file, files)
        (files / "hba.conf").write_text(f"hostssl all all {LOOPBACK}/32 scram-sha-256\n")
        for path in [files, *files.iterdir()] if os.geteuid() == 0 else []:
            os.chown(path, pwd.getpwnam("nobody").pw_uid, -1)
        settings = {"ssl": "on", "ssl_cert_file": files / certificate.name, "ssl_key_file": files / key.name}
        with LocalPostgres(folder, settings | {"hba_file": files / "hba.conf", "fsync": "off"}) as server:
            yield server


@contextmanager
def nats_cluster(folder, certificate, key, user, password):
    """Three servers that require TLS and a password. Yields each one's address and its monitoring URL."""
    ports = [[f"{LOOPBACK}:{free_port()}" for _ in range(3)] for _ in range(3)]
    routes = [f"nats://{route}" for *_, route in ports]
    with ExitStack() as running:
        servers = []
        for number, (listen, monitor, route) in enumerate(ports):
            name = f"nats-{number}"
            settings = {
                "server_name": name,
                "listen": listen,
                "http": monitor,
                "jetstream": {"store_dir": str(folder / name)},
                "tls": {"cert_file": str(certificate), "key_file": str(key), "timeout": 20},
                "authorization": {"user": user, "password": password, "timeout": 20},
                "cluster": {"name": "nats", "listen": route, "routes": routes},
            }
            (folder / f"{name}.conf").write_text(json.dumps(settings, indent=2))
            command = [find_nats_server(), "--config", folder / f"{name}.conf"]
            servers.append(
                Child(name, command, folder / f"{name}.log", ready_url=f"http://{monitor}/healthz")
            )
            servers[-1].start()
            running.callback(servers[-1].kill)
        for server in servers:
            server.wait_ready()
        yield [(listen, f"http://{monitor}") for listen, monitor, _ in ports]
