"""Ranking's tables as they are today. `migrations/` makes them."""

from sqlalchemy import BigInteger, Boolean, Column, Double, Index, Integer, MetaData, Table, Text

metadata = MetaData()

seasons = Table(
    "seasons",
    metadata,
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("starts_at_ms", BigInteger, nullable=False),
    Column("ends_at_ms", BigInteger, nullable=False),
)

# Every real match that has been counted. Its row is written with its effects and keeps them from repeating.
matches = Table(
    "matches",
    metadata,
    Column("room_id", Text, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("finished_at_ms", BigInteger, nullable=False),
)

players = Table(
    "players",
    metadata,
    Column("player_id", Text, primary_key=True),
    Column("matches", Integer, nullable=False),
    Column("matches_won", Integer, nullable=False),
    Column("stages", Integer, nullable=False),
    Column("stages_lost", Integer, nullable=False),
    Column("first_outs", Integer, nullable=False),
    Column("place_sum", Integer, nullable=False),
    Column("taheets_given", Integer, nullable=False),
    Column("taheets_taken", Integer, nullable=False),
    Column("burns_won", Integer, nullable=False),
    Column("streak", Integer, nullable=False),
    Column("best_streak", Integer, nullable=False),
    Column("meetings", Text, nullable=False),
    Column("meetings_at_ms", BigInteger, nullable=False),
    Column("rated_matches", Integer, nullable=False),
    Column("load_test", Boolean, nullable=False),
    Column("banned", Boolean, nullable=False),
    Column("deleted", Boolean, nullable=False),
    Column("account_version", BigInteger, nullable=False),
    # The track record. `people_met` is null in a row that only release 0.1.0 has written.
    Column("rated_since_ms", BigInteger),
    Column("people_met", Text),
    Column("established_met", Text),
    Column("place_earned_in", Integer),
    Column("listed_until", Integer),
    # The entry in the operators' log that took the player off the boards.
    Column("off_board_action_id", Text),
)

ratings = Table(
    "ratings",
    metadata,
    Column("player_id", Text, primary_key=True),
    Column("season", Integer, primary_key=True),
    Column("mu", Double, nullable=False),
    Column("sigma", Double, nullable=False),
    Column("rating", Integer, nullable=False),
    Column("stages", Integer, nullable=False),
    Column("on_board", Boolean, nullable=False),
    Index("ratings_in_board_order", "season", "on_board", "rating", "player_id"),
)

# How many players on a season's board have each rating. A rank is a sum over these, not over players.
board_counts = Table(
    "board_counts",
    metadata,
    Column("season", Integer, primary_key=True),
    Column("rating", Integer, primary_key=True),
    Column("players", Integer, nullable=False),
)

rating_changes = Table(
    "rating_changes",
    metadata,
    Column("room_id", Text, primary_key=True),
    Column("player_id", Text, primary_key=True),
    Column("number", Integer, nullable=False),
    Column("seat", Integer, nullable=False),
    Column("season", Integer, nullable=False),
    Column("rating_before", Integer, nullable=False),
    Column("rating_after", Integer, nullable=False),
    Column("season_stages", Integer, nullable=False),
    Column("weight", Double, nullable=False),
    Column("finished_at_ms", BigInteger, nullable=False),
    Column("unproven", Boolean),
    Index("rating_changes_by_player", "player_id", "number"),
)
