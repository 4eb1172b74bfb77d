"""The connection to NATS JetStream, and the one stream that holds every event.

NATS may be away at start, go away, or come back empty. So the stream and this service's consumers are
declared again after each reconnection and from time to time, and nothing here blocks a service from serving.
"""

import asyncio
import logging
import math
import ssl
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.errors import Error as NatsError
from nats.js import api
from nats.js.errors import NotFoundError, ServiceUnavailableError

from taheet_platform import metrics
from taheet_platform.logs import brief
from taheet_platform.settings import ServiceSettings
from taheet_platform.sockets import give_up_on_silence

log = logging.getLogger(__name__)

STREAM = "TAHEET"
KEEP_SECONDS = 7 * 24 * 3600
#: NATS sends a consumer no more than this before it is acknowledged, which bounds the queue behind it.
MAX_UNACKNOWLEDGED = 1000
#: Also how long a service that only listens can take to notice that its server is cut off from the others.
DECLARE_EVERY_SECONDS = 10


def access_to_nats(settings: ServiceSettings) -> dict[str, Any]:
    """The options of `connect` that say where NATS is, and who asks."""
    return {
        "servers": [url.strip() for url in settings.nats_url.get_secret_value().split(",")],
        "user": settings.nats_user or None,
        "password": settings.nats_password.get_secret_value() or None,
        "user_credentials": settings.nats_credentials_file or None,
        "tls": ssl.create_default_context(cafile=settings.nats_ca_file) if settings.nats_ca_file else None,
    }


class Bus:
    def __init__(self, settings: ServiceSettings, service: str) -> None:
        self._settings = settings
        self._service = service
        self._client = Client()
        self._jetstream = self._client.jetstream(timeout=3)
        self._receivers: dict[str, Callable[[Msg], Awaitable[None]]] = {}
        self._subscribed: set[str] = set()
        self._stale = asyncio.Event()
        self._last_error = ""
        self._declared = False
        #: Called whenever NATS has become usable, so that waiting events go out at once.
        self.on_ready: list[Callable[[], None]] = []

    def receive(self, subject: str, receiver: Callable[[Msg], Awaitable[None]]) -> None:
        """Share `subject` among this service's replicas, through one durable consumer."""
        self._receivers[subject] = receiver
        metrics.CONSUMER_PENDING.labels(subject).set(math.nan)
        self._stale.set()

    async def publish(self, subject: str, payload: bytes, headers: dict[str, str]) -> None:
        """Returns once JetStream has the event, and raises ConnectionError otherwise."""
        if not self._client.is_connected:
            raise ConnectionError("NATS is not connected")
        try:
            await self._jetstream.publish(subject, payload, headers=headers)
        except NatsError as error:
            self._stale.set()
            if isinstance(error, TimeoutError):
                await self._try_another_server()
            raise ConnectionError(f"NATS did not take the event: {brief(error)}") from None

    @property
    def connected(self) -> bool:
        return self._client.is_connected

    async def broadcast(self, subject: str, payload: bytes) -> bool:
        """Send to whoever listens now, with nothing stored. False if it could not even be sent."""
        if not self.connected:
            return False
        try:
            await self._client.publish(subject, payload)
        except NatsError:
            return False
        return True

    async def listen(
        self, subject: str, heard: Callable[[bytes], None], *, shared: bool = False
    ) -> Callable[[], Awaitable[None]]:
        """Hear broadcasts until the returned function is called. Raises ConnectionError while NATS is away.

        Listening outlasts a reconnection, but what was sent meanwhile is lost: see `on_ready`. With `shared`,
        only one of this service's replicas hears each.
        """

        async def receive(message: Msg) -> None:
            heard(message.data)

        async def stop() -> None:
            with suppress(NatsError):
                await subscription.unsubscribe()

        if not self.connected:
            raise ConnectionError("NATS is not connected")
        try:
            subscription = await self._client.subscribe(
                subject, queue=self._service if shared else "", cb=receive, pending_msgs_limit=64
            )
        except NatsError as error:
            raise ConnectionError(f"NATS did not take the subscription: {brief(error)}") from None
        return stop

    async def run(self) -> None:
        metrics.NATS_CONNECTED.labels(STREAM).set_function(lambda: self.connected and self._declared)
        options = self._options()
        try:
            while True:
                woken = self._stale.is_set()
                self._stale.clear()
                try:
                    if not self._client.is_connected and not self._client.is_reconnecting:
                        self._subscribed.clear()
                        await self._client.connect(**options)
                        woken = True
                    self._give_up_on_silence()
                    await self._declare()
                except (NatsError, OSError) as error:
                    self._declared = False
                    for subject in self._receivers:
                        metrics.CONSUMER_PENDING.labels(subject).set(math.nan)
                    await self._report(error)
                    if isinstance(error, TimeoutError | ServiceUnavailableError):
                        await self._try_another_server()
                    self._stale.set()
                    await asyncio.sleep(1)
                    continue
                self._declared, self._last_error = True, ""
                for notify in self.on_ready if woken else ():
                    notify()
                with suppress(TimeoutError):
                    async with asyncio.timeout(DECLARE_EVERY_SECONDS):
                        await self._stale.wait()
        finally:
            with suppress(Exception):
                async with asyncio.timeout(1):
                    await self._client.close()

    def _options(self) -> dict[str, Any]:
        async def reconnected() -> None:
            self._stale.set()

        return access_to_nats(self._settings) | {
            "name": f"taheet-{self._service}",
            "max_reconnect_attempts": -1,
            "reconnect_time_wait": 0.5,
            "ping_interval": 10,
            "error_cb": self._report,
            "reconnected_cb": reconnected,
        }

    def _give_up_on_silence(self) -> None:
        # Pings take 30 s to tell, and closing then waits to send what is left. The socket is not public.
        writer = getattr(self._client._transport, "_io_writer", None)
        if self.connected and writer and (opened := writer.get_extra_info("socket")):
            give_up_on_silence(opened)

    async def _try_another_server(self) -> None:
        """One that is cut off from its cluster keeps its clients, and can do nothing for them."""
        if len(self._client.servers) > 1:
            await self._client.force_reconnect()

    async def _report(self, error: Exception) -> None:
        if brief(error) != self._last_error:
            self._last_error = brief(error)
            log.warning("NATS is not usable", extra={"cause": self._last_error})

    async def _declare(self) -> None:
        if not self._client.is_connected:
            raise ConnectionError("not connected")
        replicas, max_bytes = self._settings.nats_replicas, self._settings.nats_max_bytes
        try:
            info = await self._jetstream.stream_info(STREAM)
            if info.cluster and not info.cluster.leader:
                # A server that has lost the others still describes the stream.
                raise ServiceUnavailableError(code=503, description="the stream has no leader")
            stream = info.config
        except NotFoundError:
            # A full stream drops its oldest events, which followers can still read from their publishers.
            config = api.StreamConfig(
                STREAM,
                subjects=["taheet.>"],
                max_age=KEEP_SECONDS,
                max_bytes=max_bytes,
                num_replicas=replicas,
            )
            stream = (await self._jetstream.add_stream(config)).config
        for subject, receiver in list(self._receivers.items()):
            await self._declare_consumer(subject, receiver)
        # Last, so that a server with no room for the limit still delivers events.
        if (stream.num_replicas or 1) < replicas or stream.max_bytes != max_bytes:
            replicas = max(replicas, stream.num_replicas or 1)
            await self._jetstream.update_stream(stream, num_replicas=replicas, max_bytes=max_bytes)

    async def _declare_consumer(self, subject: str, receiver: Callable[[Msg], Awaitable[None]]) -> None:
        name = f"{self._service}_{subject.replace('.', '_')}"
        inbox = f"taheet_deliver.{name}"
        if subject not in self._subscribed:
            await self._client.subscribe(inbox, queue=name, cb=receiver)
            self._subscribed.add(subject)
        try:
            consumer = await self._jetstream.consumer_info(STREAM, name)
        except NotFoundError:
            config = api.ConsumerConfig(
                durable_name=name,
                filter_subject=subject,
                deliver_subject=inbox,
                deliver_group=name,
                ack_wait=10,
                max_ack_pending=MAX_UNACKNOWLEDGED,
            )
            consumer = await self._jetstream.add_consumer(STREAM, config)
        metrics.CONSUMER_PENDING.labels(subject).set(
            (consumer.num_pending or 0) + (consumer.num_ack_pending or 0)
        )
