"""The devices on which a player is signed in. Each has a session, which its refresh token keeps open."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from taheet_accounts.refusals import Reason
from taheet_accounts.storage import players, sanctions
from taheet_accounts.storage.hashes import digest
from taheet_accounts.storage.player import Bearer, Player
from taheet_accounts.storage.schema import PLAYERS, REVOKED_SESSIONS, SESSIONS
from taheet_accounts.storage.store import Store, admit
from taheet_accounts.tokens.lifetimes import KEEP_MS
from taheet_platform.refusals import Refusal

DAY_MS = 24 * 3600 * 1000
MAX_SESSIONS_PER_PLAYER = 20

_BY_TOKEN = (
    sa.select(PLAYERS, *SESSIONS.c["token_hash", "session_id", "used_at_ms", "device_name"])
    .join(SESSIONS)
    .where(SESSIONS.c.token_hash == sa.bindparam("hash"))
)


@dataclass(frozen=True, slots=True)
class SignedIn:
    player: Player
    session_id: str
    #: Empty if the device keeps the one that it has.
    refresh_token: str = field(default="", repr=False)


@dataclass(frozen=True, slots=True)
class Device:
    session_id: str
    name: str
    signed_in_at_ms: int
    used_at_ms: int


class Sessions:
    def __init__(self, store: Store, idle_days: int) -> None:
        self._store = store
        self._idle_ms = idle_days * DAY_MS

    async def open(
        self, connection: AsyncConnection, player: Player, device_name: str, session_id: str = ""
    ) -> SignedIn:
        """Sign in a player whose row is locked. With a `session_id`, give that device another token."""
        rows = await _rows_of(connection, player.player_id)
        kept, stale = rows[: MAX_SESSIONS_PER_PLAYER - 1], rows[MAX_SESSIONS_PER_PLAYER - 1 :]
        await self._end(connection, stale, spare={session_id, *map(_session_id, kept)})
        signed_in = SignedIn(player, session_id or self._store.new_id(), self._store.new_secret())
        await self.add(connection, [(signed_in, device_name)])
        return signed_in

    async def add(self, connection: AsyncConnection, named: list[tuple[SignedIn, str]]) -> None:
        now = self._store.clock.now_ms()
        rows = [
            {
                "token_hash": digest(signed_in.refresh_token),
                "player_id": signed_in.player.player_id,
                "used_at_ms": now,
                "session_id": signed_in.session_id,
                "device_name": device_name,
                "signed_in_at_ms": now,
            }
            for signed_in, device_name in named
        ]
        if rows:
            await connection.execute(SESSIONS.insert(), rows)

    async def holder(self, refresh_token: str) -> SignedIn:
        """Whose the token is, banned or not."""
        player, row = await self._find(refresh_token)
        return SignedIn(player, _session_id(row))

    async def refresh(self, refresh_token: str, device_name: str) -> SignedIn:
        now, (player, row) = self._store.clock.now_ms(), await self._find(refresh_token)
        if player.banned:
            async with self._store.database.read() as connection:
                raise await sanctions.ban_refusal(connection, player.player_id)
        # Once a day is exact enough, and keeps nearly every refresh free of a write.
        if row.used_at_ms < now - DAY_MS or (device_name and not row.device_name):
            async with self._store.database.write() as connection:
                touch = SESSIONS.update().filter_by(token_hash=row.token_hash)
                await connection.execute(
                    touch.values(used_at_ms=now, device_name=row.device_name or device_name)
                )
        return SignedIn(player, _session_id(row))

    async def devices(self, bearer: Bearer) -> list[Device]:
        """The caller's first, then the most lately used."""
        async with self._store.database.read() as connection:
            await admit(connection, bearer)
            devices = await self.devices_of(connection, bearer.player_id)
        return sorted(devices.values(), key=lambda device: device.session_id != bearer.session_id)

    async def devices_of(self, connection: AsyncConnection, player_id: str) -> dict[str, Device]:
        devices: dict[str, Device] = {}
        for row in await _rows_of(connection, player_id):
            if row.used_at_ms >= self._store.clock.now_ms() - self._idle_ms:
                device = Device(
                    _session_id(row), row.device_name or "", row.signed_in_at_ms or 0, row.used_at_ms
                )
                devices.setdefault(device.session_id, device)
        return devices

    async def open_ids(self, player_ids: Iterable[str]) -> list[str]:
        in_use = SESSIONS.c.used_at_ms >= self._store.clock.now_ms() - self._idle_ms
        query = sa.select(*SESSIONS.c["token_hash", "session_id"]).join(PLAYERS)
        query = query.where(SESSIONS.c.player_id.in_([*player_ids]), in_use, ~PLAYERS.c.banned)
        async with self._store.database.read() as connection:
            return sorted(set(map(_session_id, await connection.execute(query))))

    async def sign_out(self, refresh_token: str) -> None:
        query = SESSIONS.select().where(SESSIONS.c.token_hash == digest(refresh_token))
        async with self._store.database.read() as connection:
            row = (await connection.execute(query)).first()
        if row is not None:
            async with self._store.database.write() as connection:
                await players.by_id(connection, row.player_id, lock=True)
                await self._end_device(connection, row.player_id, _session_id(row))

    async def sign_out_device(self, bearer: Bearer, session_id: str) -> None:
        async with self._store.changing(bearer) as (connection, player):
            ended = await self._end_device(connection, player.player_id, session_id)
            if any(row.session_id is None for row in ended):
                # Release 0.1.0 signed it in, and its token may name no session. Other devices just refresh.
                await players.save(connection, player.revoked(self._store.clock.now_ms()))

    async def end_all(self, connection: AsyncConnection, player: Player) -> Player:
        """Save a player whose row is locked, with every token revoked."""
        player = player.revoked(self._store.clock.now_ms())
        await players.save(connection, player)
        await connection.execute(SESSIONS.delete().where(SESSIONS.c.player_id == player.player_id))
        return player

    async def forget_idle(self) -> None:
        await self._store.forget_until(SESSIONS.c.used_at_ms, self._store.clock.now_ms() - self._idle_ms)

    async def _find(self, refresh_token: str) -> tuple[Player, Any]:
        async with self._store.database.read() as connection:
            row = (await connection.execute(_BY_TOKEN, {"hash": digest(refresh_token)})).first()
        if row is None or row.used_at_ms < self._store.clock.now_ms() - self._idle_ms:
            raise Refusal(Reason.SESSION_ENDED)
        return Player(*row[: len(PLAYERS.columns)]), row

    async def _end_device(self, connection: AsyncConnection, player_id: str, session_id: str) -> list[Any]:
        rows = [row for row in await _rows_of(connection, player_id) if _session_id(row) == session_id]
        await self._end(connection, rows)
        return rows

    async def _end(self, connection: AsyncConnection, rows: list[Any], spare: Iterable[str] = ()) -> None:
        """End these refresh tokens, and revoke the access tokens of their sessions but the spared."""
        if not rows:
            return
        await connection.execute(
            SESSIONS.delete().where(SESSIONS.c.token_hash.in_([r.token_hash for r in rows]))
        )
        revoke = self._store.database.insert(REVOKED_SESSIONS).on_conflict_do_nothing()
        revocation = {"player_id": rows[0].player_id, "expires_at_ms": self._store.clock.now_ms() + KEEP_MS}
        for session_id in sorted(set(map(_session_id, rows)).difference(spare)):
            await connection.execute(revoke, revocation | {"session_id": session_id})


async def _rows_of(connection: AsyncConnection, player_id: str) -> list[Any]:
    """The most lately used first."""
    rows = await connection.execute(SESSIONS.select().where(SESSIONS.c.player_id == player_id))
    return sorted(rows, key=lambda row: (-row.used_at_ms, row.token_hash))


def _session_id(row: Any) -> str:
    """Release 0.1.0 stores none."""
    return str(row.session_id or digest("session", row.token_hash)[:32])
