"""Matchmaking's settings."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

from taheet_matchmaking.recurrence import read_daily
from taheet_platform.settings import ServiceSettings

SEATS = range(2, 14)
STAGES = range(1, 10)
QUEUE_ID = "[a-z0-9][a-z0-9_-]{0,31}"
MOST_QUEUES = 100


class Queue(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    id: str = Field(pattern=f"^{QUEUE_ID}$")
    seats: int = Field(ge=SEATS[0], le=SEATS[-1])
    stake: int = Field(ge=1, le=1_000_000_000)
    stages: int = Field(default=1, ge=STAGES[0], le=STAGES[-1])
    speed: Literal["relaxed", "normal", "fast"] = "normal"

    @property
    def cost(self) -> int:
        """What is held from each player."""
        return self.stake * self.stages


def lowest_stake_first(queues: tuple[Queue, ...]) -> tuple[Queue, ...]:
    if len({queue.id for queue in queues}) < len(queues):
        raise ValueError("two queues have the same id")
    return tuple(sorted(queues, key=lambda queue: queue.stake))


DEFAULT_QUEUES = (
    Queue(id="quick", seats=4, stake=50),
    Queue(id="duel", seats=2, stake=50, stages=3, speed="fast"),
    Queue(id="classic", seats=4, stake=100, stages=3),
)


class MatchmakingSettings(ServiceSettings):
    queues: tuple[Queue, ...] = Field(
        DEFAULT_QUEUES,
        min_length=1,
        max_length=MOST_QUEUES,
        description="The Ranked queues, as a JSON list of objects with `id`, `seats` (2 to 13), `stake`, "
        "`stages` (1 to 9) and `speed` (relaxed, normal or fast). An operator can put others in their place.",
    )
    bots_after_seconds: float = Field(
        10, ge=0, le=86_400, description="The wait after which hard bots fill a table at the lowest stake."
    )
    rating_window: int = Field(
        150, ge=0, le=10_000, description="How far from a new ticket's rating its partners may be."
    )
    rating_window_growth: int = Field(
        50, ge=1, le=10_000, description="How much that window widens with each second of waiting."
    )
    ticket_expiry_seconds: float = Field(
        20, ge=1, le=3600, description="How long a ticket lasts with nobody watching it."
    )
    max_waiting_tickets: int = Field(
        100_000, ge=1, description="With this many tickets waiting, a new one is refused as OVERLOADED."
    )
    lounge_max_stake: int = Field(
        1000, ge=0, le=1_000_000_000, description="The highest stake that a host may set for one stage."
    )
    lounge_absence_seconds: float = Field(
        90, ge=1, le=86_400, description="How long an open Lounge keeps a member who is not watching it."
    )
    lounge_link_seconds: float = Field(
        1800,
        ge=1,
        le=86_400,
        description="How long a Lounge can still be joined after its lone host stopped watching it.",
    )
    rematch_seconds: float = Field(
        300, ge=1, le=86_400, description="How long after its match a Lounge can be opened for a rematch."
    )
    rematch_seats_seconds: float = Field(
        60, ge=0, le=86_400, description="How long a rematch keeps the seats of those yet to answer."
    )
    daily_tournament: str = Field(
        "",
        description="When a daily knockout starts, as a time and a zone: `20:00 Asia/Riyadh`, which is "
        "the default of `taheet up`. Empty or `off` for none.",
    )

    @field_validator("daily_tournament")
    @classmethod
    def _daily(cls, typed: str) -> str:
        if typed.strip().lower() in ("", "off"):
            return ""
        read_daily(typed)
        return typed

    @field_validator("queues")
    @classmethod
    def _lowest_stake_first(cls, queues: tuple[Queue, ...]) -> tuple[Queue, ...]:
        return lowest_stake_first(queues)

    @property
    def ticket_tick_seconds(self) -> float:
        """How often a ticket's stream shows progress and vouches for its player."""
        return min(2, self.ticket_expiry_seconds / 6)

    @property
    def lounge_tick_seconds(self) -> float:
        """How often a Lounge's stream vouches for its member."""
        return self.lounge_absence_seconds / 6

    @property
    def sweep_seconds(self) -> float:
        """How often the absent are looked for."""
        return min(5, min(self.ticket_expiry_seconds, self.lounge_absence_seconds, self.rematch_seconds) / 4)
