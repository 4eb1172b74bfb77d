"""What one match does to its players."""

from collections.abc import Mapping
from dataclasses import dataclass
from statistics import fmean

from taheet_match import standings
from taheet_match.kinds import RoomKind
from taheet_ranking.match import Match
from taheet_ranking.meetings import duel_weight
from taheet_ranking.player import Player
from taheet_ranking.rating import Bot, rate_stage


@dataclass(frozen=True, slots=True)
class RatingChange:
    player_id: str
    # Counts the player's Ranked matches from 1.
    number: int
    room_id: str
    seat: int
    season: int
    rating_before: int
    rating_after: int
    season_stages: int
    weight: float
    finished_at_ms: int


def score(match: Match, season: int, players: Mapping[str, Player]) -> list[RatingChange]:
    """Add a match to its players' statistics and, if it was Ranked, to their ratings."""
    seated = {seat: players[player_id] for seat, player_id in match.people.items()}
    winners = standings.winners([stage.order for stage in match.stages])
    for seat, player in seated.items():
        player.load_test |= match.load_test
        player.statistics.count_match(match.stages, seat, won=seat in winners)
    return _rate(match, season, seated) if match.counted_as is RoomKind.RANKED else []


def _rate(match: Match, season: int, seated: Mapping[int, Player]) -> list[RatingChange]:
    def weight(seat: int, other: int) -> float:
        if seat not in seated:
            return 0.0
        if other not in seated:
            return 1.0
        # Both sides use the longer memory, so a duel never gives one more than it takes from the other.
        return duel_weight(
            max(
                seated[one].meetings.count(seated[two].player_id, match.finished_at_ms)
                for one, two in ((seat, other), (other, seat))
            )
        )

    before = {seat: player.rating_in(season) for seat, player in seated.items()}
    skills = [
        sitter.skill if isinstance(sitter, Bot) else before[seat].skill
        for seat, sitter in enumerate(match.seats)
    ]
    for stage in match.stages:
        skills = rate_stage(skills, stage.order, weight)

    changes = [
        RatingChange(
            player_id=player.player_id,
            number=player.rated_matches + 1,
            room_id=match.room_id,
            seat=seat,
            season=season,
            rating_before=before[seat].skill.rating,
            rating_after=skills[seat].rating,
            season_stages=before[seat].stages + len(match.stages),
            weight=fmean(weight(seat, other) for other in range(len(skills)) if other != seat),
            finished_at_ms=match.finished_at_ms,
        )
        for seat, player in seated.items()
    ]
    for change in changes:
        player = seated[change.seat]
        player.rated_matches = change.number
        player.set_rating(season, skills[change.seat], change.season_stages)
        opponents = (other.player_id for other in seated.values() if other is not player)
        player.meetings.record(opponents, match.finished_at_ms)
    return changes
