"""Access tokens, and the revocations that gateways must know of to check them."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import jwt

from taheet_accounts.storage import players
from taheet_accounts.storage.player import Player
from taheet_accounts.storage.schema import REVOKED_SESSIONS
from taheet_accounts.storage.store import Store
from taheet_accounts.tokens.keys import SigningKeys
from taheet_accounts.tokens.lifetimes import KEEP_MS, SLACK_MS

ISSUER = "taheet"


@dataclass(frozen=True, slots=True)
class Revocations:
    #: Each player's id, lowest good generation, and when to forget it.
    players: list[tuple[str, int, int]]
    #: Each session's id, its player, and when to forget it.
    sessions: list[tuple[str, str, int]]
    cursor: int


@dataclass(frozen=True)
class AccessTokens:
    store: Store
    keys: SigningKeys
    lifetime_seconds: int
    #: Told of each player who gets a token.
    on_issue: Callable[[str], None]

    async def issue(self, player: Player, session_id: str) -> str:
        self.on_issue(player.player_id)
        key_id, key = await self.keys.current()
        claims = {
            "iss": ISSUER,
            "sub": player.player_id,
            "exp": math.ceil(self.store.clock.now_ms() / 1000) + self.lifetime_seconds,
            "name": player.display_name,
            "registered": player.registered,
            "load_test": player.load_test,
            "generation": player.generation,
        }
        return jwt.encode(claims | ({"sid": session_id} if session_id else {}), key, "EdDSA", {"kid": key_id})

    async def revocations(self, cursor: int) -> Revocations:
        now = self.store.clock.now_ms()
        since = max(min(cursor, now) - SLACK_MS, now - KEEP_MS)
        expires_at = REVOKED_SESSIONS.c.expires_at_ms
        signed_out = REVOKED_SESSIONS.select().where(expires_at >= since + KEEP_MS).order_by(expires_at)
        async with self.store.database.read() as connection:
            revoked = await players.revoked_since(connection, since)
            sessions = [(*row,) for row in await connection.execute(signed_out)]
        return Revocations(
            [(player_id, generation, at_ms + KEEP_MS) for player_id, generation, at_ms in revoked],
            sessions,
            now,
        )
