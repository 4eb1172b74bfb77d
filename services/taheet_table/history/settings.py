"""The history service's settings."""

from pydantic import Field

from taheet_platform.settings import ServiceSettings


class HistorySettings(ServiceSettings):
    bot_processes: int = Field(
        1, ge=0, description="Child processes for the coach's reviews. With none, reviews are refused."
    )
