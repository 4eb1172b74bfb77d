"""Which waiting players are still there, written for all replicas to see."""

import sqlalchemy as sa

from taheet_matchmaking.storage.schema import PLACES
from taheet_matchmaking.storage.store import Store
from taheet_platform.clock import Clock
from taheet_platform.statements import among_keys

PLAYERS_PER_WRITE = 1000

# A locked place is being given up, and waiting for it could deadlock.
_UNLOCKED = (
    sa.select(PLACES.c.player_id).where(among_keys(PLACES.c.player_id)).with_for_update(skip_locked=True)
)
MARK_SEEN = PLACES.update().where(PLACES.c.player_id.in_(_UNLOCKED)).values(seen_at_ms=sa.bindparam("now"))


class Presence:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._seen: set[str] = set()

    def saw(self, player_id: str) -> None:
        self._seen.add(player_id)

    async def flush(self) -> None:
        players, self._seen = sorted(self._seen), set()
        for start in range(0, len(players), PLAYERS_PER_WRITE):
            values = {"keys": players[start : start + PLAYERS_PER_WRITE], "now": self._store.clock.now_ms()}
            async with self._store.database.write() as connection:
                await connection.execute(MARK_SEEN, values)


class AbsenceClock:
    """Absence counts only while the service works: in an outage nobody is seen, however hard they try."""

    def __init__(self, clock: Clock, sweep_seconds: float, allowed_seconds: float) -> None:
        self._clock = clock
        self._late_ms = 3000 * sweep_seconds
        self._allowed_ms = round(1000 * allowed_seconds)
        self._serving_since_ms = self._swept_at_ms = self._began_at_ms = clock.now_ms()

    def begin_sweep(self) -> int:
        """Whoever was last seen before the time given is absent. Soon after an outage it is 0."""
        now_ms = self._began_at_ms = self._clock.now_ms()
        # A sweep this late means that the process or the database stood still, or was away.
        if now_ms - self._swept_at_ms > self._late_ms:
            self._serving_since_ms = now_ms
        cutoff_ms = now_ms - self._allowed_ms
        return cutoff_ms if self._serving_since_ms < cutoff_ms else 0

    def end_sweep(self) -> None:
        self._swept_at_ms = self._began_at_ms
