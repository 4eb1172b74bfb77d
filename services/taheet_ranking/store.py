"""Reading and writing players' ratings and statistics.

No two transactions can deadlock, because all take their locks in one order: matches, then players, then board
counts, each kind sorted by key. A player's row stands guard over all of that player's other rows.
"""

import json
from collections import Counter
from collections.abc import AsyncIterator, Collection, Iterable, Sequence
from contextlib import asynccontextmanager
from dataclasses import asdict, fields
from functools import cache, partial
from typing import Any

from sqlalchemy import bindparam, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from taheet_platform.database import Database, upsert
from taheet_platform.statements import AnyRow, add_new_rows, lock_rows
from taheet_ranking.match import Match
from taheet_ranking.meetings import Meetings
from taheet_ranking.player import Player, SeasonRating
from taheet_ranking.rating import Skill
from taheet_ranking.schema import board_counts, matches, players, rating_changes, ratings
from taheet_ranking.scoring import RatingChange
from taheet_ranking.statistics import Statistics
from taheet_ranking.track_record import TrackRecord

_FLAGS = ("rated_matches", "load_test", "banned", "deleted", "account_version", "off_board_action_id")
_WRITE_PLAYER = update(players).where(players.c.player_id == bindparam("key"))
_RATINGS_OF = select(ratings).where(ratings.c.player_id.in_(bindparam("ids", expanding=True)))


class _Upserts:
    """Made once for each engine, since making one costs more than running it."""

    def __init__(self, is_postgres: bool) -> None:
        add = partial(upsert, on_postgres=is_postgres)
        adding = add(ratings)
        values = {name: adding.excluded[name] for name in _rating_row(SeasonRating())}
        self.put_rating = adding.on_conflict_do_update(index_elements=["player_id", "season"], set_=values)
        adding = add(board_counts)
        total = {"players": board_counts.c.players + adding.excluded.players}
        self.count_on_board = adding.on_conflict_do_update(index_elements=["season", "rating"], set_=total)


_upserts = cache(_Upserts)


class Transaction:
    def __init__(self, database: Database, connection: AsyncConnection) -> None:
        self._upserts = _upserts(database.is_postgres)
        self._connection = connection

    async def claim_matches(self, batch: Iterable[Match]) -> list[Match]:
        """Record the matches as counted, and return those that had not been."""
        by_room = {match.room_id: match for match in batch}
        rows = [
            {"room_id": room_id, "kind": match.counted_as, "finished_at_ms": match.finished_at_ms}
            for room_id, match in sorted(by_room.items())
        ]
        claimed = await add_new_rows(self._connection, matches, rows)
        return [by_room[row.room_id] for row in claimed]

    @asynccontextmanager
    async def players(self, player_ids: Iterable[str]) -> AsyncIterator[dict[str, Player]]:
        """The players, locked until the commit and written when the block ends."""
        blanks = [{"player_id": each, **_player_row(Player(each))} for each in sorted(set(player_ids))]
        if not blanks:
            yield {}
            return
        found = await _whole(self._connection, await lock_rows(self._connection, players, blanks))
        before = {player_id: dict(player.ratings) for player_id, player in found.items()}
        yield found
        await self._connection.execute(
            _WRITE_PLAYER,
            [{"key": player_id, **_player_row(player)} for player_id, player in found.items()],
        )
        await self._write_ratings(found, before)

    async def add_changes(self, changes: Sequence[RatingChange]) -> None:
        if changes:
            await self._connection.execute(insert(rating_changes), [asdict(change) for change in changes])

    async def _write_ratings(
        self, found: dict[str, Player], before: dict[str, dict[int, SeasonRating]]
    ) -> None:
        rows = []
        moves: Counter[tuple[int, int]] = Counter()
        for player_id, player in found.items():
            for season, new in player.ratings.items():
                if new != (old := before[player_id].get(season, SeasonRating())):
                    moves[season, old.skill.rating] -= old.on_board
                    moves[season, new.skill.rating] += new.on_board
                    rows.append({"player_id": player_id, "season": season, **_rating_row(new)})
        if rows:
            await self._connection.execute(self._upserts.put_rating, rows)
        counts = [
            {"season": season, "rating": rating, "players": moved}
            for (season, rating), moved in sorted(moves.items())
            if moved
        ]
        if counts:
            await self._connection.execute(self._upserts.count_on_board, counts)


@asynccontextmanager
async def transaction(database: Database) -> AsyncIterator[Transaction]:
    async with database.write() as connection:
        yield Transaction(database, connection)


async def read_players(connection: AsyncConnection, player_ids: Collection[str]) -> dict[str, Player]:
    rows = await connection.execute(select(players).where(players.c.player_id.in_(player_ids)))
    return {player_id: Player(player_id) for player_id in player_ids} | await _whole(connection, rows.all())


async def read_player(connection: AsyncConnection, player_id: str) -> Player:
    return (await read_players(connection, [player_id]))[player_id]


async def read_history(
    connection: AsyncConnection, player_id: str, before: int | None, limit: int
) -> list[RatingChange]:
    query = select(rating_changes).where(rating_changes.c.player_id == player_id)
    if before is not None:
        query = query.where(rating_changes.c.number < before)
    rows = await connection.execute(query.order_by(rating_changes.c.number.desc()).limit(limit))
    return [RatingChange(**row._mapping) for row in rows]


async def read_match_changes(connection: AsyncConnection, room_id: str) -> list[RatingChange] | None:
    """None if the match has not been counted."""
    if not await connection.scalar(select(matches.c.room_id).where(matches.c.room_id == room_id)):
        return None
    query = select(rating_changes).where(rating_changes.c.room_id == room_id).order_by(rating_changes.c.seat)
    return [RatingChange(**row._mapping) for row in await connection.execute(query)]


async def _whole(connection: AsyncConnection, rows: Sequence[AnyRow]) -> dict[str, Player]:
    found = {row.player_id: _player(row) for row in rows}
    for row in await connection.execute(_RATINGS_OF, {"ids": [*found]}):
        found[row.player_id].ratings[row.season] = SeasonRating(
            Skill(row.mu, row.sigma), row.stages, row.on_board
        )
    for player in (found[row.player_id] for row in rows if row.people_met is None and row.rated_matches):
        player.record = TrackRecord(
            0, set(player.meetings.counts), listed_until=max(player.ratings, default=0)
        )
    return found


def _rating_row(rating: SeasonRating) -> dict[str, Any]:
    skill = rating.skill
    return {
        "mu": skill.mu,
        "sigma": skill.sigma,
        "rating": skill.rating,
        "stages": rating.stages,
        "on_board": rating.on_board,
    }


def _player(row: AnyRow) -> Player:
    values = row._mapping
    return Player(
        row.player_id,
        Statistics(**{field.name: values[field.name] for field in fields(Statistics)}),
        Meetings(json.loads(row.meetings), row.meetings_at_ms),
        record=TrackRecord(
            row.rated_since_ms,
            set((row.people_met or "").split()),
            set((row.established_met or "").split()),
            row.place_earned_in,
            row.listed_until or 0,
        ),
        **{name: values[name] for name in _FLAGS},
    )


def _player_row(player: Player) -> dict[str, Any]:
    return {
        **{field.name: getattr(player.statistics, field.name) for field in fields(Statistics)},
        **{name: getattr(player, name) for name in _FLAGS},
        "meetings": json.dumps(player.meetings.counts, separators=(",", ":")),
        "meetings_at_ms": player.meetings.at_ms,
        "rated_since_ms": player.record.since_ms,
        "people_met": " ".join(sorted(player.record.people)),
        "established_met": " ".join(sorted(player.record.established)),
        "place_earned_in": player.record.earned_in,
        "listed_until": player.record.listed_until,
    }
