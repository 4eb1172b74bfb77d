"""Free ports on loopback, and the check that the public one can be had."""

import errno
import socket
import sys

from taheet_launcher.errors import LaunchError

LOOPBACK = "127.0.0.1"

_reservations: list[socket.socket] = []


def free_port() -> int:
    """A port that stays ours until this process ends, so a child that dies finds it free again.

    On Linux a socket that is bound but not listening keeps the kernel from handing the port to anyone else,
    yet lets a server that sets SO_REUSEADDR listen on it. Other systems would refuse that server.
    """
    holder = _socket(socket.AF_INET)
    holder.bind((LOOPBACK, 0))
    port: int = holder.getsockname()[1]
    if sys.platform == "linux":
        _reservations.append(holder)
    else:
        holder.close()
    return port


def check_free(host: str, port: int, option: str = "--port") -> None:
    try:
        with _socket(socket.AF_INET6 if ":" in host else socket.AF_INET) as probe:
            probe.bind((host, port))
            probe.listen()
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise LaunchError(
                f"port {port} is already in use: stop what listens there, or choose another with {option}"
            ) from error
        raise LaunchError(f"cannot listen on {host} port {port}: {error.strerror}") from error


def _socket(family: socket.AddressFamily) -> socket.socket:
    new = socket.socket(family)
    new.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    return new
