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

TOTALS = (
    "matches",
    "stages",
    "stages_lost",
    "first_outs",
    "place_sum",
    "taheets_given",
    "taheets_taken",
    "burns_won",
)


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
        sums = await self._ranking.execute(
            select(*(func.coalesce(func.sum(players.c[name]), 0) for name in TOTALS))
        )
        for name, stored in zip(TOTALS, sums.one(), strict=True):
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
        self._add_up(room)
        if kind != due:
            report.find(Check.RATING, room.room_id, f"it is counted as {kind}, not as {due}")
        elif rated != people:
            report.find(
                Check.RATING, room.room_id, f"it should have rated {sorted(people)} but rated {sorted(rated)}"
            )
        elif due is RoomKind.RANKED:
            report.rated_matches += 1

    def _add_up(self, room: Room) -> None:
        people = {seat for seat, sitter in enumerate(room.result.seats) if sitter.player_id}
        self._totals["matches"] += len(people) if room.outcome is RoomOutcome.FINISHED else 0
        for stage in room.result.stages:
            for place, seat in enumerate(stage.order, start=1):
                if seat in people:
                    self._totals.update(
                        stages=1,
                        stages_lost=place == len(stage.order),
                        first_outs=place == 1,
                        place_sum=place,
                    )
            for seat, tally in enumerate(stage.tallies):
                if seat in people:
                    self._totals.update(
                        taheets_given=tally.taheets_given,
                        taheets_taken=tally.taheets_taken,
                        burns_won=tally.burns_won,
                    )
