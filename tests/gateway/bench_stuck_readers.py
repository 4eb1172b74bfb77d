"""What a socket costs a gateway when it asks for the web client's script and does not read it.

    python -m tests.gateway.bench_stuck_readers [SOCKETS]

It starts a gateway of its own on loopback, and needs Linux. The last line is JSON; the exit status is 1 if
a socket holds more than 32 KiB, in the gateway's process and the kernel together.
"""

import json
import resource
import socket
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path

from tests.support.services import Services
from tests.support.stores import nats_server

from taheet_gateway.transports.http.connection import MAX_PIPELINED
from taheet_gateway.transports.web_client import BUILT_FILES

TARGET_KIB = 32


def resident_kib(pid):
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * resource.getpagesize() / 1024


def queued_kib(port):
    """What the kernel holds unsent for the gateway's sockets."""
    rows = (line.split() for line in Path("/proc/net/tcp").read_text().splitlines()[1:])
    return sum(int(row[4].partition(":")[0], 16) for row in rows if row[1].endswith(f":{port:04X}")) / 1024


def cost(gateway, held, request, count):
    pid, port = gateway.process.pid, gateway.process.place.port
    before = resident_kib(pid), queued_kib(port)
    sockets = [held.enter_context(socket.socket()) for _ in range(count)]
    for each in sockets:
        each.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        each.settimeout(30)
        each.connect(("127.0.0.1", port))
        each.sendall(request)
    for each in sockets:
        assert each.recv(12, socket.MSG_PEEK) == b"HTTP/1.1 200"
    time.sleep(0.5)
    return {
        "process_kib": round((resident_kib(pid) - before[0]) / count, 1),
        "kernel_kib": round((queued_kib(port) - before[1]) / count, 1),
    }


def main(count):
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    script = max(BUILT_FILES.glob("assets/*.js"), key=lambda path: path.stat().st_size)
    request = f"GET /assets/{script.name} HTTP/1.1\r\nhost: bench\r\n\r\n".encode()
    with ExitStack() as held:
        folder = Path(held.enter_context(tempfile.TemporaryDirectory()))
        services = held.enter_context(closing(Services(folder, held.enter_context(nats_server(folder)))))
        services.start("accounts", wait=False)
        gateway = services.start("gateway")
        # Earlier sockets stay open, so that later ones cannot reuse their memory.
        costs = {
            "once": cost(gateway, held, request, count),
            "pipelined": cost(gateway, held, request * MAX_PIPELINED, count),
        }
    print(json.dumps({"sockets": count, "script_kib": script.stat().st_size // 1024} | costs))
    return any(sum(each.values()) > TARGET_KIB for each in costs.values())


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 1000))
