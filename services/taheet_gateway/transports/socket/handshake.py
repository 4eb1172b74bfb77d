"""Turning an HTTP connection into a WebSocket, which picows then frames."""

import asyncio
import base64
import binascii
import logging
import socket
from http import HTTPStatus

from picows import WSAutoPingStrategy, WSListener
from picows.picows import WSProtocol  # type: ignore[attr-defined]

from taheet_gateway.transports.cors import Origins
from taheet_gateway.transports.http.connection import Connection, pass_on
from taheet_gateway.transports.http.requests import Request

# picows grows its buffer to whatever one read brings, so the kernel's bounds it.
RECEIVE_BUFFER_BYTES = 16 * 1024

_UPGRADE = b"upgrade: websocket\r\nconnection: upgrade\r\nsec-websocket-version: 13\r\n"
# It would log every connection, and every stranger's bad frame as an error. An adapter spares it from making
# a logger for each.
_SILENT = logging.LoggerAdapter(logging.Logger("picows", logging.CRITICAL))


def admit(connection: Connection, request: Request, origins: Origins) -> bool:
    """Whether the request may become a socket. If not, it has been answered."""
    headers = request.headers
    offered = b"websocket" in map(bytes.strip, request.upgrade.lower().split(b","))
    if not (offered and request.takes_chunks and request.method == b"GET"):
        text = "This is a WebSocket. A proxy on the way must pass the Upgrade and Connection headers on."
        connection.respond_text(HTTPStatus.UPGRADE_REQUIRED, text, _UPGRADE)
    elif headers.get(b"sec-websocket-version") != b"13":
        connection.respond_text(HTTPStatus.UPGRADE_REQUIRED, "The WebSocket version here is 13.", _UPGRADE)
    elif not _is_key(headers.get(b"sec-websocket-key", b"")):
        connection.respond_text(HTTPStatus.BAD_REQUEST, "Sec-WebSocket-Key must be 16 bytes in base64.")
    elif request.body or request.too_large or connection.has_read_ahead:
        connection.respond_text(HTTPStatus.BAD_REQUEST, "Send nothing more until the handshake is answered.")
    elif not _is_welcome(headers, origins):
        connection.respond_text(HTTPStatus.FORBIDDEN, "This origin is not in TAHEET_CORS_ORIGINS.")
    else:
        return True
    return False


def switch(transport: asyncio.Transport, request: Request, listener: WSListener, max_bytes: int) -> None:
    """picows's server wants a port of its own, so its protocol is put on this connection by hand."""
    protocol = WSProtocol(
        host_port=None,
        ws_path=None,
        is_client_side=False,
        ws_listener_factory=lambda _: listener,
        logger=_SILENT,
        disconnect_on_exception=True,
        websocket_handshake_timeout=None,
        enable_auto_ping=False,
        auto_ping_idle_timeout=0,
        auto_ping_reply_timeout=0,
        auto_ping_strategy=WSAutoPingStrategy.PING_WHEN_IDLE,
        enable_auto_pong=False,
        max_frame_size=max_bytes,
        extra_headers=None,
        read_buffer_init_size=0,
    )
    transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, RECEIVE_BUFFER_BYTES)
    # uvloop looks at the kind of protocol only when it starts to read.
    transport.pause_reading()
    transport.set_protocol(protocol)
    transport.resume_reading()
    protocol.connection_made(transport)
    # Made anew, because picows refuses the `Connection: keep-alive, Upgrade` that Firefox sends.
    key = request.headers[b"sec-websocket-key"]
    pass_on(b"GET / HTTP/1.1\r\n%bsec-websocket-key: %b\r\n\r\n" % (_UPGRADE, key), protocol)


def _is_key(key: bytes) -> bool:
    try:
        return len(key) == 24 and len(base64.b64decode(key, validate=True)) == 16
    except binascii.Error:
        return False


def _is_welcome(headers: dict[bytes, bytes], origins: Origins) -> bool:
    """Only a browser sends an origin, and a page can choose none of these headers."""
    origin = headers.get(b"origin")
    if origin is None or origins.headers(origin):
        return True
    hosts = b"%b,%b" % (headers.get(b"host", b""), headers.get(b"x-forwarded-host", b""))
    host = origin.lower().partition(b"://")[2]
    return bool(host) and host in map(bytes.strip, hosts.lower().split(b","))
