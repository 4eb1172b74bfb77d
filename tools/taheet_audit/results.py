"""Ranking against the table: every real match is counted once, and every Ranked one is rated once."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from sqlalchemy import func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from taheet_audit.reading import pages
from taheet_audit.report import Check, Report
from taheet_audit.rooms import Room, RoomOutcome, known_rooms
from taheet_match.kinds import RoomKind
from taheet_ranking.match import VOIDED
from taheet_ranking.schema import matches, players, rating_changes
from taheet_table.storage.retention import STATISTICS, removed_statistics, statistics_of


class ResultCheck:
    def __init__(self, ranking: AsyncConnection, report: Report) -> None:
        self._ranking = ranking
        self._report = report
        # Totals over all players, since a sum for each would have to be held in memory.
        self._totals: Counter[str] = Counter()

    async def check(self, rooms: Sequence[Room]) -> None:
        room_ids = [room.room_id for room in rooms]
        counted = await self._ranking.execute(select(matches).where(matches.c.room_id.in_(room_ids)))
        kinds = {row.room_id: row.kind for row in counted}
        rated = defaultdict(set)
        for row in await self._ranking.execute(
            select(rating_changes).where(rating_changes.c.room_id.in_(room_ids))
        ):
            rated[row.room_id].add(row.player_id)
        for room in rooms:
            self._check_room(room, kinds.get(room.room_id), rated[room.room_id])

    async def finish(self, table: AsyncConnection) -> None:
        """Once every room has been through `check`: ranking must hold nothing more than they gave it."""
        async for page in pages(self._ranking, select(matches.c.room_id)):
            opened, _ = await known_rooms(table, [row.room_id for row in page])
            for (room_id,) in page:
                if room_id not in opened:
                    self._report.find(Check.RATING, room_id, "it is counted, but the table has no such match")
        self._totals.update(await removed_statistics(table))
        sums = await self._ranking.execute(
            select(*(func.coalesce(func.sum(players.c[name]), 0) for name in STATISTICS))
        )
        for name, stored in zip(STATISTICS, sums.one(), strict=True):
            if stored != self._totals[name]:
                detail = (
                    f"players' statistics add up to {stored}, but the counted matches to {self._totals[name]}"
                )
                self._report.find(Check.STATISTICS, name, detail)

    def _check_room(self, room: Room, kind: str | None, rated: set[str]) -> None:
        report = self._report
        if room.practice:
            if kind or rated:
                report.find(Check.PRACTICE_TRACE, room.room_id, "ranking has a record of this Practice room")
            return
        if room.outcome is RoomOutcome.OPEN:
            if kind:
                report.find(Check.RATING, room.room_id, "it is counted, but its match is still running")
            return
        if kind is None:
            report.unfinished(room.since_ms, Check.RATING, room.room_id, "the match is over but not counted")
            return
        due = (
            VOIDED
            if room.outcome is not RoomOutcome.FINISHED
            else RoomKind.RANKED
            if room.ranked
            else RoomKind.LOUNGE
        )
        people = (
            {seat.player_id for seat in room.result.seats if seat.player_id}
            if due is RoomKind.RANKED
            else set()
        )
        self._totals.update(statistics_of(room.result))
        if kind != due:
            report.find(Check.RATING, room.room_id, f"it is counted as {kind}, not as {due}")
        elif room.removed and bool(rated) != (due is RoomKind.RANKED):
            report.find(Check.RATING, room.room_id, f"it is counted as {kind}, but rated {sorted(rated)}")
        elif not room.removed and rated != people:
            report.find(
                Check.RATING, room.room_id, f"it should have rated {sorted(people)} but rated {sorted(rated)}"
            )
        elif due is RoomKind.RANKED:
            report.rated_matches += 1
