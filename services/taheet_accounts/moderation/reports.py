"""Players' reports, grouped by the player whom they are about."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

import taheet_text as text
from taheet_accounts import metrics
from taheet_accounts.moderation.sanctions import Action
from taheet_accounts.players import renames
from taheet_accounts.refusals import Reason
from taheet_accounts.storage import changes, players
from taheet_accounts.storage.counts import WindowLimit
from taheet_accounts.storage.hashes import digest
from taheet_accounts.storage.player import Bearer
from taheet_accounts.storage.schema import CALL_COUNTS, OPEN, REPORTS
from taheet_accounts.storage.schema import REPORT_GROUPS as GROUPS
from taheet_accounts.storage.store import Store, admit
from taheet_platform.refusals import Refusal
from taheet_proto.accounts.v1.events_pb2 import ReportResolved

REPORTS_A_DAY = 10
MAX_COMMENT_LENGTH = 500
MAX_SEEN_LENGTH = 60


class Complaint(NamedTuple):
    """What the reporter says."""

    kind: str
    ground: str
    comment: str
    seen_text: str


@dataclass(frozen=True, slots=True)
class Scene:
    """What the servers know of it."""

    player_id: str
    room_id: str
    #: The room's people, each with the name at its table if that is still kept.
    seated: Mapping[str, str]
    lounge_id: str = ""
    title: str = ""


class Reports:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._limit = WindowLimit(store, CALL_COUNTS, REPORTS_A_DAY, 24 * 3600 * 1000)

    async def add(self, bearer: Bearer, complaint: Complaint, scene: Scene) -> None:
        if scene.player_id == bearer.player_id:
            raise Refusal(Reason.NOT_YOURSELF)
        async with self._store.database.write() as connection:
            # In one order, so that two who report each other cannot deadlock.
            locked = {
                each: await players.existing(connection, each, lock=True)
                for each in sorted((scene.player_id, bearer.player_id))
            }
            await admit(connection, bearer)
            (subject := locked[scene.player_id]).check_not_deleted()
            known = [scene.title]
            if not scene.title:
                former = [name for name, _ in await renames.former_names(connection, subject.player_id)]
                known = list(
                    filter(None, (scene.seated.get(subject.player_id), subject.display_name, *former))
                )
            seen = [each for each in known if text.key(each) == text.key(complaint.seen_text)]
            about = {
                "player_id": subject.player_id,
                "reporter_id": bearer.player_id,
                "kind": complaint.kind,
                "ground": complaint.ground,
                "text": (seen or known)[0],
                "room_id": scene.room_id,
            }
            if await connection.scalar(sa.select(REPORTS.c.number).filter_by(**about).where(OPEN)):
                return
            if wait_ms := await self._limit.count(connection, digest("report", bearer.player_id)):
                raise Refusal(Reason.TOO_MANY_REPORTS, retry_after_ms=wait_ms)
            report = REPORTS.insert().values(
                **about,
                claimed_text="" if seen else complaint.seen_text,
                comment=complaint.comment,
                lounge_id=scene.lounge_id,
                reporter_present=bearer.player_id in scene.seated,
                reported_at_ms=self._store.clock.now_ms(),
            )
            await connection.execute(report)
            await _regroup(connection, subject.player_id)
        metrics.REPORTS.labels(complaint.kind.lower()).inc()

    async def resolve(self, player_id: str, through: int, outcome: str, action: Action) -> int:
        resolve = REPORTS.update().where(REPORTS.c.player_id == player_id, OPEN)
        resolve = resolve.where(REPORTS.c.number <= through) if through else resolve
        now_ms = self._store.clock.now_ms()
        resolution = {
            "outcome": outcome,
            "resolved_by": action.operator,
            "resolved_at_ms": now_ms,
            "action_id": action.action_id,
        }
        async with self._store.database.write() as connection:
            await players.existing(connection, player_id, lock=True)
            resolving = resolve.values(resolution).returning(
                *REPORTS.c["number", "reporter_id", "reported_at_ms"]
            )
            resolved = (await connection.execute(resolving)).all()
            await _regroup(connection, player_id)
            # One notification for each reporter, about their latest.
            for report in {each.reporter_id: each for each in sorted(resolved, key=tuple)}.values():
                event = ReportResolved(
                    player_id=report.reporter_id,
                    report_number=report.number,
                    upheld=outcome == "UPHELD",
                    reported_at_ms=report.reported_at_ms,
                    resolved_at_ms=now_ms,
                )
                await changes.announce_resolution(self._store, connection, event)
        self._store.publish()
        return len(resolved)

    async def listed(
        self, player_id: str, before: int | None, limit: int, *, open_only: bool
    ) -> Sequence[Any]:
        query = REPORTS.select().order_by(REPORTS.c.number.desc()).limit(limit)
        if player_id:
            query = query.where(REPORTS.c.player_id == player_id)
        if open_only:
            query = query.where(OPEN)
        if before is not None:
            query = query.where(REPORTS.c.number < before)
        return await self._rows(query)

    async def made_by(self, reporter_id: str, after: int, limit: int) -> Sequence[Any]:
        query = REPORTS.select().filter_by(reporter_id=reporter_id).where(REPORTS.c.number > after)
        return await self._rows(query.order_by(REPORTS.c.number).limit(limit))

    async def groups(self, after: tuple[int, ...] | None, limit: int) -> Sequence[Any]:
        """Each row is a group's totals with its newest report."""
        order = GROUPS.c.minus_reporters, GROUPS.c.first_number
        query = sa.select(REPORTS, GROUPS.c.reports, GROUPS.c.first_at_ms, *order).select_from(
            GROUPS.join(REPORTS, REPORTS.c.number == GROUPS.c.last_number)
        )
        query = query.where(sa.tuple_(*order) > after) if after else query
        return await self._rows(query.order_by(*order).limit(limit))

    async def open_count(self, player_id: str) -> int:
        rows = await self._rows(sa.select(GROUPS.c.reports).filter_by(player_id=player_id))
        return sum(row.reports for row in rows)

    async def _rows(self, query: sa.Executable) -> Sequence[Any]:
        async with self._store.database.read() as connection:
            return (await connection.execute(query)).all()


async def _regroup(connection: AsyncConnection, player_id: str) -> None:
    report = REPORTS.c
    totals = sa.select(
        report.player_id,
        sa.func.count(),
        -sa.func.count(report.reporter_id.distinct()),
        sa.func.min(report.number),
        sa.func.min(report.reported_at_ms),
        sa.func.max(report.number),
    ).where(report.player_id == player_id, OPEN)
    await connection.execute(GROUPS.delete().filter_by(player_id=player_id))
    await connection.execute(GROUPS.insert().from_select(list(GROUPS.c), totals.group_by(report.player_id)))
