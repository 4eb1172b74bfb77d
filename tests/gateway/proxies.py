"""Real reverse proxies on loopback, each given no more settings than docs/limits.md asks for."""

import json
import os
import shutil
from contextlib import contextmanager

from tests.chart.programs import conda_program

from taheet_launcher import debian
from taheet_launcher.child import Child
from taheet_launcher.ports import free_port

#: Far below the defaults, so that a test need not wait a minute to see a quiet stream outlast it.
QUIET_SECONDS = 3


def _from_debian(name):
    """The program and its environment. It is unpacked and not installed, which would start a service."""
    if found := shutil.which(name):
        return found, None
    root = debian.unpack([name], with_dependencies=True)
    libraries = os.pathsep.join(map(str, [*root.glob("usr/lib/*-linux-*"), *root.glob("lib/*-linux-*")]))
    return root / "usr/sbin" / name, os.environ | {"LD_LIBRARY_PATH": libraries}


def nginx(folder, upstreams):
    folders = "".join(
        f"{kind}_temp_path {folder};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    servers = "".join(
        f"server {{ listen 127.0.0.1:{port}; location / {{ proxy_pass http://{address}; }} }}"
        for port, address in upstreams.items()
    )
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}}"
        f"http {{ access_log off; {folders} proxy_read_timeout {QUIET_SECONDS}s; {servers} }}"
    )
    program, environment = _from_debian("nginx")
    return [program, "-e", "stderr", "-c", folder / "nginx.conf"], environment


def haproxy(folder, upstreams):
    lines = ["defaults", "mode http", "timeout connect 5s"]
    lines += [f"timeout {side} {QUIET_SECONDS}s" for side in ("client", "server")]
    for port, address in upstreams.items():
        lines += [f"listen to{port}", f"bind 127.0.0.1:{port}", f"server gateway {address}"]
    (folder / "haproxy.cfg").write_text("\n".join(lines) + "\n")
    program, environment = _from_debian("haproxy")
    return [program, "-db", "-f", folder / "haproxy.cfg"], environment


def traefik(folder, upstreams, middlewares=None):
    routes = {"routers": {}, "services": {}} | ({"middlewares": middlewares} if middlewares else {})
    command = [
        conda_program("traefik"),
        "--global.checknewversion=false",
        "--global.sendanonymoususage=false",
    ]
    for port, address in upstreams.items():
        name = f"to{port}"
        routes["routers"][name] = {"entryPoints": [name], "rule": "PathPrefix(`/`)", "service": name}
        if middlewares:
            routes["routers"][name]["middlewares"] = list(middlewares)
        routes["services"][name] = {"loadBalancer": {"servers": [{"url": f"http://{address}"}]}}
        command += [
            f"--entrypoints.{name}.address=127.0.0.1:{port}",
            f"--entrypoints.{name}.transport.respondingtimeouts.readtimeout={QUIET_SECONDS}s",
        ]
    (folder / "routes.yaml").write_text(json.dumps({"http": routes}))
    return [*command, f"--providers.file.filename={folder / 'routes.yaml'}"], None


def translating_traefik(folder, upstreams):
    """It turns gRPC-web into `application/grpc`, and takes the status from HTTP trailers."""
    return traefik(folder, upstreams, {"to-grpc": {"grpcWeb": {"allowOrigins": ["*"]}}})


@contextmanager
def running(proxy, folder, addresses):
    """A URL of the proxy for each of the addresses behind it."""
    upstreams = {free_port(): address for address in addresses}
    urls = [f"http://127.0.0.1:{port}" for port in upstreams]
    command, environment = proxy(folder, upstreams)
    child = Child(
        proxy.__name__, command, folder / "log", environment=environment, ready_url=f"{urls[-1]}/livez"
    )
    child.start()
    try:
        child.wait_ready()
        yield urls
    finally:
        child.kill()
