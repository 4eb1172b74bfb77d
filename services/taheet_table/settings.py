"""The table service's settings. A room keeps the timings that it opened with."""

from pydantic import Field

from taheet_match.terms import Speed, Timings
from taheet_platform.settings import ServiceSettings

# In seconds: a bot's pause before a card, and the break between stages.
_PAUSES = {Speed.RELAXED: (1.4, 6), Speed.NORMAL: (0.9, 5), Speed.FAST: (0.5, 3), Speed.INSTANT: (0, 0)}


class TableSettings(ServiceSettings):
    advertise_host: str = Field(
        "", description="The address at which others reach this worker; else the host."
    )
    lease_seconds: float = Field(
        3,
        ge=2.5,
        description="How long a silent worker keeps its partitions. It renews three times as often.",
    )
    max_rooms: int = Field(5000, ge=1, description="A worker with this many rooms refuses new matches.")
    overload_lag_seconds: float = Field(
        0.1, gt=0, description="A worker whose event loop runs this late refuses new matches."
    )
    commit_window_seconds: float = Field(
        0.025, ge=0, description="The longest that a busy worker gathers moves for one commit."
    )
    relaxed_turn_seconds: float = Field(40, gt=0, description="The turn clock of a relaxed room.")
    normal_turn_seconds: float = Field(20, gt=0, description="The turn clock of a normal room.")
    fast_turn_seconds: float = Field(10, gt=0, description="The turn clock of a fast or instant room.")
    request_seconds: float = Field(10, gt=0, description="How long a card request waits for its answer.")
    gather_seconds: float = Field(10, ge=0, description="How long the first deal waits for absent players.")
    practice_idle_seconds: float = Field(900, gt=0, description="An idle Practice room closes after this.")
    pause_scale: float = Field(1, ge=0, description="Multiplies bots' pauses and the break between stages.")
    bot_processes: int = Field(
        1,
        ge=0,
        description="Child processes for the hard bot and the coach. With none, hard plays as medium.",
    )
    stuck_room_seconds: float = Field(
        3600,
        gt=0,
        description="A room that no worker can read, or whose next move keeps failing, is voided after this.",
    )
    max_spectators: int = Field(50, ge=0, description="The most spectators' streams in one room.")

    def timings(self, speed: Speed, *, clock: bool) -> Timings:
        turn = {Speed.RELAXED: self.relaxed_turn_seconds, Speed.NORMAL: self.normal_turn_seconds}
        bot_pause, stage_pause = _PAUSES[speed]
        return Timings(
            turn_ms=round(turn.get(speed, self.fast_turn_seconds) * 1000) if clock else 0,
            request_ms=round(self.request_seconds * 1000),
            bot_pause_ms=round(bot_pause * self.pause_scale * 1000),
            stage_pause_ms=round(stage_pause * self.pause_scale * 1000),
            gather_ms=round(self.gather_seconds * 1000),
            idle_ms=round(self.practice_idle_seconds * 1000),
        )
