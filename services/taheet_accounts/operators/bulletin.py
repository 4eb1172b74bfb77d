"""What operators tell every client: announcements, and the oldest version that may start a match."""

import re
from dataclasses import asdict, dataclass, fields, replace
from typing import NamedTuple

import sqlalchemy as sa

import taheet_text as text
from taheet_accounts.operators.fields import cleaned
from taheet_accounts.operators.tables import ANNOUNCEMENTS, CLIENT_VERSION, writing
from taheet_accounts.refusals import Reason
from taheet_accounts.storage.store import Store
from taheet_platform.refusals import Refusal, invalid

MAX_ANNOUNCEMENTS = 20
MAX_LENGTH = 300
MAX_DAYS_AHEAD = 366
#: Every page load asks, so the answer is kept this long.
FRESH_SECONDS = 1


@dataclass(frozen=True, slots=True)
class Announcement:
    announcement_id: str
    arabic: str
    english: str
    starts_at_ms: int
    ends_at_ms: int


class Current(NamedTuple):
    announcements: list[Announcement]
    minimum_version: str


_SELECT = sa.select(*(ANNOUNCEMENTS.c[field.name] for field in fields(Announcement)))
_ENDS, _ID = ANNOUNCEMENTS.c.ends_at_ms, ANNOUNCEMENTS.c.announcement_id


class Bulletin:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._kept: tuple[float, Current] | None = None
        self._changes = 0

    async def current(self) -> Current:
        if self._kept and self._store.clock.monotonic() < self._kept[0]:
            return self._kept[1]
        fresh_until, now = self._store.clock.monotonic() + FRESH_SECONDS, self._store.clock.now_ms()
        changes = self._changes
        showing = _SELECT.where(now < _ENDS, ANNOUNCEMENTS.c.starts_at_ms <= now)
        async with self._store.database.read() as connection:
            rows = await connection.execute(showing.order_by(ANNOUNCEMENTS.c.starts_at_ms.desc(), _ID))
        current = Current([Announcement(*row) for row in rows], await self.minimum_version())
        if self._changes == changes:
            self._kept = fresh_until, current
        return current

    def _forget(self) -> None:
        """After a change. A reading that is under way may be from before it, and will not be kept."""
        self._kept = None
        self._changes += 1

    async def announcements(self, before: tuple[int, str] | None, limit: int) -> list[Announcement]:
        query = _SELECT.order_by(_ENDS.desc(), _ID.desc()).limit(limit)
        if before:
            query = query.where(sa.tuple_(_ENDS, _ID) < before)
        async with self._store.database.read() as connection:
            return [Announcement(*row) for row in await connection.execute(query)]

    async def put(self, typed: Announcement, action_id: str) -> Announcement:
        now = self._store.clock.now_ms()
        announcement = replace(
            typed,
            arabic=cleaned("arabic", text.line, typed.arabic, MAX_LENGTH),
            english=cleaned("english", text.line, typed.english, MAX_LENGTH),
            starts_at_ms=typed.starts_at_ms or now,
        )
        if announcement.starts_at_ms < 0:
            raise invalid("starts_at_ms", "must not be negative")
        if announcement.ends_at_ms <= max(announcement.starts_at_ms, now):
            raise invalid("ends_at_ms", "must be after the start, and not in the past")
        if announcement.ends_at_ms > now + MAX_DAYS_AHEAD * 86_400_000:
            raise invalid("ends_at_ms", f"must be within {MAX_DAYS_AHEAD} days from now")
        async with writing(self._store.database) as connection:
            await connection.execute(ANNOUNCEMENTS.delete().filter_by(announcement_id=typed.announcement_id))
            others = await connection.execute(sa.select(sa.func.count()).where(now < _ENDS))
            if others.scalar_one() >= MAX_ANNOUNCEMENTS:
                raise Refusal(Reason.LIST_FULL, limit=MAX_ANNOUNCEMENTS)
            await connection.execute(
                ANNOUNCEMENTS.insert().values(**asdict(announcement), action_id=action_id)
            )
        self._forget()
        return announcement

    async def remove(self, announcement_id: str) -> bool:
        async with writing(self._store.database) as connection:
            removed = await connection.execute(
                ANNOUNCEMENTS.delete().filter_by(announcement_id=announcement_id)
            )
        self._forget()
        return bool(removed.rowcount)

    async def minimum_version(self) -> str:
        async with self._store.database.read() as connection:
            return await connection.scalar(sa.select(CLIENT_VERSION.c.version)) or ""

    async def set_minimum_version(self, typed: str, action_id: str) -> str:
        version = text.username_key(typed).removeprefix("v")
        if typed.strip() and not re.fullmatch(r"[0-9]{1,6}(\.[0-9]{1,6}){0,3}", version):
            raise invalid("version", "must be one to four numbers with dots, such as 0.2.0")
        async with writing(self._store.database) as connection:
            await connection.execute(CLIENT_VERSION.delete())
            await connection.execute(CLIENT_VERSION.insert().values(version=version, action_id=action_id))
        self._forget()
        return version
