"""The open server streams, by player."""

import math
from collections.abc import Callable, Iterable

from taheet_gateway import metrics
from taheet_gateway.auth.tokens import Identity
from taheet_gateway.routing.call import Call
from taheet_platform.clock import Clock
from taheet_platform.refusals import Common, Refusal


class Streams:
    def __init__(self, per_player: int, heartbeat_seconds: float, clock: Clock) -> None:
        self._clock = clock
        self._per_player = per_player
        self._heartbeat_seconds = heartbeat_seconds
        self._by_player: dict[str, list[Call]] = {}
        self._closed = False
        metrics.PLAYERS.set_function(lambda: len(self._by_player))
        metrics.STREAMS.set_function(lambda: sum(map(len, self._by_player.values())))

    def open(self, call: Call) -> None:
        if self._closed:
            raise stopping()
        calls = self._by_player.setdefault(_owner(call), [])
        if len(calls) >= self._per_player:
            metrics.LIMITED.labels("streams").inc()
            raise Refusal(Common.TOO_MANY_STREAMS, max_streams=self._per_player)
        calls.append(call)
        token_ms = call.identity.expires_at_ms - self._clock.now_ms() if call.identity else math.inf
        call.start_stream(self._heartbeat_seconds, token_ms / 1000, self._forget)

    def recheck(self, player_ids: Iterable[str] | None, check: Callable[[Identity], None]) -> None:
        """End the streams of these players, or of all, whose token `check` now refuses."""
        for player_id in list(self._by_player if player_ids is None else player_ids):
            for call in list(self._by_player.get(player_id, ())):
                try:
                    if call.identity:
                        check(call.identity)
                except Refusal as refusal:
                    call.refuse(refusal)

    def close(self) -> None:
        """Send every client off to resume at another gateway."""
        self._closed = True
        for call in [call for calls in self._by_player.values() for call in calls]:
            call.refuse(stopping())

    def _forget(self, call: Call) -> None:
        calls = self._by_player[_owner(call)]
        calls.remove(call)
        if not calls:
            del self._by_player[_owner(call)]


def _owner(call: Call) -> str:
    return call.identity.player_id if call.identity else ""


def stopping() -> Refusal:
    return Refusal(Common.UNAVAILABLE, "This gateway is stopping. Call again.")
