"""Everything that changes ranking, each in one transaction and each safe to repeat."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from taheet_platform.database import Database
from taheet_ranking import metrics, store
from taheet_ranking.match import Match
from taheet_ranking.scoring import score
from taheet_ranking.seasons import Calendar, Season, season_at
from taheet_ranking.track_record import Threshold


class AccountNews(NamedTuple):
    player_id: str
    version: int
    banned: bool = False
    deleted: bool = False


class Scorekeeper:
    def __init__(
        self, database: Database, season_days: float, now_ms: Callable[[], int], threshold: Threshold
    ) -> None:
        self._database = database
        self._calendar = Calendar(database, season_days)
        self._now_ms = now_ms
        self.threshold = threshold

    async def seasons(self) -> Sequence[Season]:
        """Every season that has begun, the current one last."""
        return await self._calendar.until(self._now_ms())

    async def count(self, matches: Sequence[Match]) -> None:
        """A match counts in the season in which it ended, however late it arrives."""
        if not matches:
            return
        seasons = await self.seasons()
        async with store.transaction(self._database) as writing:
            fresh = await writing.claim_matches(matches)
            fresh.sort(key=lambda match: (match.finished_at_ms, match.room_id))
            async with writing.players(each for match in fresh for each in match.people.values()) as players:
                changes = [
                    change
                    for match in fresh
                    for change in score(
                        match, season_at(seasons, match.finished_at_ms).number, players, self.threshold
                    )
                ]
                await writing.add_changes(changes)
        metrics.RATING_CHANGES.inc(len(changes))
        for match in fresh:
            metrics.MATCHES.labels(match.counted_as).inc()

    async def change_accounts(self, news: Sequence[AccountNews]) -> None:
        async with (
            store.transaction(self._database) as writing,
            writing.players(each.player_id for each in news) as players,
        ):
            for each in news:
                players[each.player_id].change_account(each.version, banned=each.banned, deleted=each.deleted)

    async def take_off_board(self, player_id: str, action_id: str | None) -> None:
        """With no action, the player is let back."""
        async with store.transaction(self._database) as writing, writing.players([player_id]) as players:
            players[player_id].take_off_board(action_id)
