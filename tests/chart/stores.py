"""The stores that rendered pods use, as local processes."""

import json
import os
import pwd
import re
import shutil
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from tests.chart.programs import run

from taheet_launcher import debian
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


def local_names(folder, names):
    """The variables under which a program resolves these names to loopback, in place of a cluster's DNS."""
    [library] = debian.unpack(["libnss-wrapper"]).rglob("libnss_wrapper.so")
    (folder / "hosts").write_text("".join(f"{LOOPBACK} {name}\n" for name in names))
    return {"LD_PRELOAD": str(library), "NSS_WRAPPER_HOSTS": str(folder / "hosts"), "GODEBUG": "netdns=cgo"}


def write_secret(folder, secret):
    folder.mkdir()
    for name, text in secret.items():
        (folder / name).touch(0o600)
        (folder / name).write_text(text)
    return folder


def nats_hosts(values):
    """What NATS's own chart calls the servers of the release `nats`, in its routes to them."""
    return [f"nats-{number}.nats-headless" for number in range(values["config"]["cluster"]["replicas"])]


@contextmanager
def nats_cluster(folder, values, secrets, names):
    """The servers as NATS's chart sets them up from `values`. Yields each one's port and monitor URL."""

    def tls(section):
        own, authority = values["config"][section]["tls"], values["tlsCA"]
        assert own["enabled"] and authority["enabled"]
        files = write_secret(folder / f"nats-tls-{section}", secrets[own["secretName"]])
        (files / "authority").write_text(secrets[authority["secretName"]][authority["key"]])
        paths = {"cert_file": "tls.crt", "key_file": "tls.key", "ca_file": "authority"}
        return {option: str(files / name) for option, name in paths.items()} | {"timeout": 20}

    for_clients, for_routes = tls("nats"), tls("cluster")
    references = {
        name: each["valueFrom"]["secretKeyRef"] for name, each in values["container"]["env"].items()
    }
    variables = {name: secrets[each["name"]][each["key"]] for name, each in references.items()}
    ports = {host: [free_port() for _ in range(3)] for host in nats_hosts(values)}
    routes = [f"tls://{host}:{route}" for host, (*_, route) in ports.items()]
    with ExitStack() as running:
        servers = []
        for host, (listen, monitor, route) in ports.items():
            name = host.partition(".")[0]
            settings = {
                "server_name": name,
                "listen": f"{LOOPBACK}:{listen}",
                "http": f"{LOOPBACK}:{monitor}",
                "jetstream": {"store_dir": str(folder / name)},
                "tls": for_clients,
                "authorization": values["config"]["merge"]["authorization"] | {"timeout": 20},
                "cluster": {"name": "nats", "listen": f"{LOOPBACK}:{route}", "routes": routes}
                | {"no_advertise": True, "tls": for_routes},
            }
            (folder / f"{name}.conf").write_text(
                re.sub('"<< (.*) >>"', r"\1", json.dumps(settings, indent=2))
            )
            command = [find_nats_server(), "--config", folder / f"{name}.conf"]
            options = {"environment": names | variables, "ready_url": f"http://{LOOPBACK}:{monitor}/healthz"}
            servers.append(Child(name, command, folder / f"{name}.log", **options))
            servers[-1].start()
            running.callback(servers[-1].kill)
        for server in servers:
            server.wait_ready()
        yield {host: (listen, f"http://{LOOPBACK}:{monitor}") for host, (listen, monitor, _) in ports.items()}


def bootstrap(postgres, cluster, secrets):
    """What the CloudNativePG operator does in a new server for this Cluster's spec."""
    initdb = cluster["bootstrap"]["initdb"]
    run_sql(postgres.url, f"CREATE DATABASE {initdb['database']}")
    url = urlsplit(postgres.url)._replace(path=f"/{initdb['database']}").geturl()
    statements = list(initdb["postInitApplicationSQL"])
    for role in cluster["managed"]["roles"]:
        name, login = role["name"], secrets[role["passwordSecret"]["name"]]
        assert login["username"] == name and role["login"]
        verb = "ALTER" if f"CREATE ROLE {name}" in statements else "CREATE"
        statements.append(f"{verb} ROLE {name} LOGIN PASSWORD '{login['password']}'")
        statements += [f"GRANT {group} TO {name}" for group in role.get("inRoles", [])]
    run_sql(url, ";".join(statements))
