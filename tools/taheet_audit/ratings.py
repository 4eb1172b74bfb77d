"""Ranking's tables against each other."""

from sqlalchemy import and_, func, literal, or_, select, union_all
from sqlalchemy.ext.asyncio import AsyncConnection

from taheet_audit.reading import rows
from taheet_audit.report import Check, Report
from taheet_ranking.schema import board_counts, matches, players, rating_changes, ratings

changes = rating_changes.c


async def check_ratings(ranking: AsyncConnection, report: Report) -> None:
    await _check_chains(ranking, report)
    await _check_current(ranking, report)
    await _check_boards(ranking, report)


async def _check_chains(ranking: AsyncConnection, report: Report) -> None:
    previous = func.lag(changes.rating_after).over(
        partition_by=(changes.player_id, changes.season), order_by=changes.number
    )
    chain = select(rating_changes, previous.label("previous")).subquery()
    async for row in rows(ranking, select(chain).where(chain.c.previous != chain.c.rating_before)):
        detail = (
            f"match {row.room_id} starts from {row.rating_before}, but the one before left {row.previous}"
        )
        report.find(Check.RATING, row.player_id, detail)

    listed = select(func.count()).where(changes.player_id == players.c.player_id).scalar_subquery()
    miscounted = select(players.c.player_id, players.c.rated_matches, listed).where(
        players.c.rated_matches != listed
    )
    async for player_id, rated, count in rows(ranking, miscounted):
        report.find(Check.RATING, player_id, f"the player was rated {rated} times but has {count} changes")

    counted = select(matches).where(matches.c.room_id == changes.room_id).exists()
    async for row in rows(ranking, select(changes.room_id).where(~counted).distinct()):
        report.find(Check.RATING, row.room_id, "ratings changed for a match that is not recorded as counted")


async def _check_current(ranking: AsyncConnection, report: Report) -> None:
    same_season = and_(changes.player_id == ratings.c.player_id, changes.season == ratings.c.season)
    last = (
        select(changes.rating_after)
        .where(same_season)
        .order_by(changes.number.desc())
        .limit(1)
        .scalar_subquery()
    )
    async for row in rows(ranking, select(ratings).where(ratings.c.rating.is_distinct_from(last))):
        detail = f"the rating of {row.rating} in season {row.season} is not what the last match left"
        report.find(Check.RATING, row.player_id, detail)
    unrated = select(changes.player_id, changes.season).where(~select(ratings).where(same_season).exists())
    async for row in rows(ranking, unrated.distinct()):
        report.find(Check.RATING, row.player_id, f"the player has no rating in season {row.season}")


async def _check_boards(ranking: AsyncConnection, report: Report) -> None:
    both = union_all(
        select(board_counts.c.season, board_counts.c.rating, board_counts.c.players),
        select(ratings.c.season, ratings.c.rating, literal(-1)).where(ratings.c.on_board),
    ).subquery()
    excess = func.sum(both.c.players)
    wrong = (
        select(both.c.season, both.c.rating, excess)
        .group_by(both.c.season, both.c.rating)
        .having(excess != 0)
    )
    async for season, rating, count in rows(ranking, wrong):
        report.find(
            Check.LEADERBOARD, f"season {season}", f"the count of players rated {rating} is off by {count}"
        )

    kept_off = or_(
        players.c.load_test, players.c.banned, players.c.deleted, players.c.off_board_action_id.is_not(None)
    )
    has_place = or_(
        players.c.people_met.is_(None),
        ratings.c.season >= players.c.place_earned_in,
        ratings.c.season <= players.c.listed_until,
    )
    misplaced = (
        select(ratings)
        .join(players, players.c.player_id == ratings.c.player_id)
        .where(ratings.c.on_board == kept_off, or_(kept_off, has_place))
    )
    async for row in rows(ranking, misplaced):
        detail = f"the player is wrongly {'on' if row.on_board else 'off'} the board of season {row.season}"
        report.find(Check.LEADERBOARD, row.player_id, detail)
