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
from taheet_ranking.track_record import CEILING, Threshold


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
    # The player had yet to earn a place on the board. None in a change made by release 0.1.0.
    unproven: bool | None


def score(
    match: Match, season: int, players: Mapping[str, Player], threshold: Threshold
) -> list[RatingChange]:
    """Add a match to its players' statistics and, if it was Ranked, to their ratings."""
    seated = {seat: players[player_id] for seat, player_id in match.people.items()}
    winners = standings.winners([stage.order for stage in match.stages])
    for seat, player in seated.items():
        player.load_test |= match.load_test
        player.statistics.count_match(match.stages, seat, won=seat in winners)
    return _rate(match, season, seated, threshold) if match.counted_as is RoomKind.RANKED else []


def _rate(
    match: Match, season: int, seated: Mapping[int, Player], threshold: Threshold
) -> list[RatingChange]:
    established = {
        seat for seat, player in seated.items() if player.is_established(threshold, match.finished_at_ms)
    }

    def weight(seat: int, other: int) -> float:
        if seat not in seated:
            return 0.0
        if other not in seated:
            return 1.0
        if other not in established and skills[seat].rating >= CEILING:
            return 0.0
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
    weights = {
        seat: fmean(weight(seat, other) for other in range(len(skills)) if other != seat) for seat in seated
    }
    for stage in match.stages:
        skills = rate_stage(skills, stage.order, weight)
    for seat, player in seated.items():
        others = {other: each.player_id for other, each in seated.items() if other != seat}
        trusted = (player_id for other, player_id in others.items() if other in established)
        player.record.count(threshold, others.values(), trusted, season, match.finished_at_ms)
        player.meetings.record(others.values(), match.finished_at_ms)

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
            weight=weights[seat],
            finished_at_ms=match.finished_at_ms,
            unproven=not player.record.has_place(season),
        )
        for seat, player in seated.items()
    ]
    for change in changes:
        player = seated[change.seat]
        player.rated_matches = change.number
        player.set_rating(season, skills[change.seat], change.season_stages)
        player.relist()
    return changes
