"""All that ranking keeps about one player."""

from dataclasses import dataclass, field

from taheet_ranking.meetings import Meetings
from taheet_ranking.rating import Skill
from taheet_ranking.statistics import Statistics
from taheet_ranking.track_record import Threshold, TrackRecord


@dataclass(frozen=True, slots=True)
class SeasonRating:
    skill: Skill = field(default_factory=Skill)
    stages: int = 0
    on_board: bool = False


@dataclass(slots=True)
class Player:
    player_id: str
    statistics: Statistics = field(default_factory=Statistics)
    meetings: Meetings = field(default_factory=Meetings)
    ratings: dict[int, SeasonRating] = field(default_factory=dict)
    record: TrackRecord = field(default_factory=TrackRecord)
    rated_matches: int = 0
    load_test: bool = False
    banned: bool = False
    deleted: bool = False
    # Of the last ban, restoration or deletion that was applied.
    account_version: int = 0
    # The operator's action that took the player off the boards.
    off_board_action_id: str | None = None

    def rating_in(self, season: int) -> SeasonRating:
        """Ratings cross into a new season when they are first needed, so a rollover rewrites nothing."""
        if season in self.ratings:
            return self.ratings[season]
        last = max((earlier for earlier in self.ratings if earlier < season), default=None)
        if last is None:
            return SeasonRating()
        return SeasonRating(self.ratings[last].skill.after_seasons(season - last))

    def set_rating(self, season: int, skill: Skill, stages: int) -> None:
        kept_off = self.load_test or self.banned or self.deleted or self.off_board_action_id is not None
        self.ratings[season] = SeasonRating(skill, stages, self.record.has_place(season) and not kept_off)

    def is_established(self, threshold: Threshold, at_ms: int) -> bool:
        stages = sum(rating.stages for rating in self.ratings.values())
        return self.off_board_action_id is None and self.record.is_established(threshold, stages, at_ms)

    def take_off_board(self, action_id: str | None) -> None:
        self.off_board_action_id = action_id
        self.relist()

    def change_account(self, version: int, *, banned: bool, deleted: bool) -> None:
        """News of an account can come late or twice: the highest version stands, and deletion is for good."""
        self.deleted |= deleted
        if version > self.account_version:
            self.account_version, self.banned = version, banned
        self.relist()

    def relist(self) -> None:
        for season, rating in self.ratings.items():
            self.set_rating(season, rating.skill, rating.stages)
