"""Telling a player's gateways that something of theirs has changed.

A notice is a hint and not a fact: it is sent after the commit, is not stored, and may be lost. A gateway that
hears one asks the owner for the state, and also asks by itself from time to time.
"""

import asyncio
from collections.abc import Iterable

from taheet_platform import metrics
from taheet_platform.bus import Bus
from taheet_proto.api.v1.notice_pb2 import Notice, Topic

MAX_WAITING = 50_000


def subject_of(player_id: str) -> str:
    """Outside `taheet.>`, so that JetStream stores none."""
    return f"taheet_notice.{player_id}"


class Notices:
    """Spawn `run()` once. Past MAX_WAITING, and while NATS is away, notices are dropped."""

    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._waiting: dict[tuple[str, bytes], None] = {}
        self._wanted = asyncio.Event()

    def send(
        self, player_ids: Iterable[str], topic: Topic.ValueType, room_id: str = "", *, friend_id: str = ""
    ) -> None:
        """Never waits and never raises."""
        payload = Notice(topic=topic, room_id=room_id, friend_id=friend_id).SerializeToString()
        for player_id in player_ids:
            if len(self._waiting) < MAX_WAITING:
                self._waiting[player_id, payload] = None
            else:
                metrics.NOTICES.labels("dropped").inc()
        self._wanted.set()

    async def run(self) -> None:
        while True:
            await self._wanted.wait()
            self._wanted.clear()
            batch, self._waiting = self._waiting, {}
            sent = sum([await self._bus.broadcast(subject_of(player), payload) for player, payload in batch])
            metrics.NOTICES.labels("sent").inc(sent)
            metrics.NOTICES.labels("dropped").inc(len(batch) - sent)
