"""Having the kernel give up a TCP connection whose other end has gone silent. By itself it takes hours."""

import socket
from collections.abc import Mapping
from typing import Any

#: By libpq's names. Whether it is idle or has unacknowledged data, a connection ends after about 5 s.
GIVE_UP = {
    "keepalives": 1,
    "keepalives_idle": 3,
    "keepalives_interval": 1,
    "keepalives_count": 3,
    "tcp_user_timeout": 5000,
}
#: macOS and Windows lack some of these, and libpq then ignores the option too.
_TCP_OPTIONS = {
    "keepalives_idle": "TCP_KEEPIDLE",
    "keepalives_interval": "TCP_KEEPINTVL",
    "keepalives_count": "TCP_KEEPCNT",
    "tcp_user_timeout": "TCP_USER_TIMEOUT",
}


def give_up_on_silence(opened: Any, limits: Mapping[str, int] = GIVE_UP) -> None:
    """`opened` is a transport's socket. A limit of 0 leaves the system's own."""
    if opened.family not in (socket.AF_INET, socket.AF_INET6):
        return
    opened.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, min(1, limits["keepalives"]))
    for name, constant in _TCP_OPTIONS.items():
        if limits[name] and hasattr(socket, constant):
            opened.setsockopt(socket.IPPROTO_TCP, getattr(socket, constant), limits[name])
