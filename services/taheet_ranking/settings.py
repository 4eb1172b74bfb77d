"""Ranking's own settings."""

from pydantic import Field

from taheet_platform.settings import ServiceSettings
from taheet_ranking.track_record import Threshold


class RankingSettings(ServiceSettings):
    season_days: float = Field(
        90,
        ge=0.00001,
        le=36_500,
        description="How long a season lasts. A change takes effect from the next season.",
    )
    provisional_stages: int = Field(
        10,
        ge=0,
        description="A rating is provisional until it rests on this many Ranked stages of the season.",
    )
    board_opponents: int = Field(
        5,
        ge=0,
        le=100,
        description="How many different established opponents earn a place on the board, and how many "
        "people an account must have met to be established. 0 lists everyone and trusts every result.",
    )
    established_hours: float = Field(
        24, ge=0, description="How long after its first Ranked match an account can be established."
    )

    @property
    def threshold(self) -> Threshold:
        return Threshold(
            self.board_opponents, self.provisional_stages, round(self.established_hours * 3_600_000)
        )
