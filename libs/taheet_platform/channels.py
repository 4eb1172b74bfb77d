"""gRPC channels between the services: plain or mutual TLS, and opened again when their target changes.

gRPC's own resolver waits up to two minutes after a name has failed, and looks for new replicas only when a
connection closes. Neither can be set, but a new channel resolves at once.
"""

import asyncio
import json
import socket
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from operator import methodcaller
from pathlib import Path
from typing import Any

import grpc

MAX_MESSAGE_BYTES = 32 * 1024 * 1024
#: A stream on a replaced channel is cut after this, and its client resumes it.
RETIRE_SECONDS = 600

_OPTIONS = [
    ("grpc.service_config", json.dumps({"loadBalancingConfig": [{"round_robin": {}}]})),
    ("grpc.service_config_disable_resolution", 1),
    ("grpc.dns_min_time_between_resolutions_ms", 2_000),
    ("grpc.enable_http_proxy", 0),
    # With no retry policy, this resends only a call that no server has seen, as after a GOAWAY.
    ("grpc.enable_retries", 1),
    ("grpc.use_local_subchannel_pool", 1),
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 500),
    ("grpc.keepalive_time_ms", 10_000),
    ("grpc.keepalive_timeout_ms", 5_000),
    ("grpc.http2.ping_timeout_ms", 5_000),
    ("grpc.http2.max_pings_without_data", 0),
    ("grpc.http2.bdp_probe", 0),
    ("grpc.max_receive_message_length", MAX_MESSAGE_BYTES),
]
# gRPC's own threads send and answer pings, so a busy event loop misses none. The last limits a connect.
_SILENCE_OPTIONS = (
    "grpc.keepalive_time_ms",
    "grpc.keepalive_timeout_ms",
    "grpc.http2.ping_timeout_ms",
    "grpc.min_reconnect_backoff_ms",
)


@dataclass(frozen=True, slots=True)
class MutualTls:
    """The files are read at each use, so a renewed certificate needs no restart."""

    certificate: Path
    key: Path
    authority: Path
    #: Pods are dialled by address as well as by name, so every certificate bears this one name.
    server_name: str

    def read(self) -> tuple[bytes, bytes, bytes]:
        return self.authority.read_bytes(), self.key.read_bytes(), self.certificate.read_bytes()

    def server_credentials(self) -> grpc.ServerCredentials:
        def current() -> grpc.ServerCertificateConfiguration:
            authority, key, certificate = self.read()
            return grpc.ssl_server_certificate_configuration([(key, certificate)], authority)

        return grpc.dynamic_ssl_server_credentials(current(), current, require_client_authentication=True)


def is_name(address: str) -> bool:
    """Whether `host:port` needs resolving."""
    return not ("[" in address or "," in address or address.replace(".", "").replace(":", "").isdigit())


def open_channel(
    address: str, tls: MutualTls | None = None, silence_seconds: float | None = None
) -> grpc.aio.Channel:
    """With `silence_seconds`, a connection is pinged after that long, and given up after as long again."""
    options = _OPTIONS
    if silence_seconds:
        options = list(
            (dict(_OPTIONS) | dict.fromkeys(_SILENCE_OPTIONS, round(silence_seconds * 1000))).items()
        )
    listed = f"{'ipv6' if '[' in address else 'ipv4'}:{address.replace(' ', '')}"
    target = listed if "," in address else f"dns:///{address}"
    if tls is None:
        return grpc.aio.insecure_channel(target, options)
    named = [*options, ("grpc.ssl_target_name_override", tls.server_name)]
    return grpc.aio.secure_channel(target, grpc.ssl_channel_credentials(*tls.read()), named)


class _Method:
    """One RPC, on whichever channel is current."""

    def __init__(
        self, current: Callable[[], grpc.aio.Channel], shape: str, method: str, *codecs: Any, **options: Any
    ) -> None:
        self.name = method.removeprefix("/")
        self._current = current
        self._make = methodcaller(shape, method, *codecs, **options)
        self._made_on: grpc.aio.Channel | None = None

    def __call__(self, *request: Any, **options: Any) -> Any:
        if self._made_on is not (channel := self._current()):
            self._made_on, self._call = channel, self._make(channel)
        return self._call(*request, **options)


class RenewedChannel:
    """Stands in for a channel, so that stubs made once go on working when `renew` replaces it."""

    def __init__(self, address: str, tls: MutualTls | None, silence_seconds: float | None = None) -> None:
        self._address = address
        self._tls = tls
        self._open = partial(open_channel, address, tls, silence_seconds)
        self._channel = self._open()
        self._opened_for: object = None
        self._retiring: dict[grpc.aio.Channel, asyncio.Task[None]] = {}

    def __getattr__(self, name: str) -> Any:
        if name not in ("unary_unary", "unary_stream", "stream_unary", "stream_stream"):
            return getattr(self._channel, name)
        return partial(_Method, lambda: self._channel, name)

    async def renew(self) -> None:
        """Replace the channel if the name has other addresses, or the certificate is new."""
        if not (addresses := await self._resolve()):
            return
        wanted = addresses, self._tls and self._tls.read()
        state = self._channel.get_state()
        if wanted != self._opened_for or state is grpc.ChannelConnectivity.TRANSIENT_FAILURE:
            old, self._channel = self._channel, self._open()
            self._opened_for = wanted
            self._retiring[old] = asyncio.create_task(old.close(RETIRE_SECONDS))
            self._retiring[old].add_done_callback(lambda _: self._retiring.pop(old))

    async def _resolve(self) -> set[object]:
        if not is_name(self._address):
            return {self._address}
        host = self._address.rpartition(":")[0] or self._address
        try:
            found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
        except socket.gaierror:
            return set()
        return {address[0] for *_, address in found}

    async def close(self, grace: float | None = None) -> None:
        for task in self._retiring.values():
            task.cancel()
        for channel in (*self._retiring, self._channel):
            await channel.close(grace)
