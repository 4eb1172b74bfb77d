"""The table database. It alone decides whether a room exists."""

from enum import StrEnum

import sqlalchemy as sa

METADATA = sa.MetaData()


class RoomState(StrEnum):
    OPEN = "open"
    ENDED = "ended"
    BARRED = "barred"


# Spelt out, because a planner does not match a parameter to a partial index.
IS_OPEN = sa.text("state = 'open'")

ROOMS = sa.Table(
    "rooms",
    METADATA,
    sa.Column("room_id", sa.Text, primary_key=True),
    sa.Column("partition", sa.Integer, nullable=False),
    sa.Column("state", sa.Text, nullable=False),
    # The next two are empty for a barred room, though a removed one keeps its kind.
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("terms", sa.Text, nullable=False),
    sa.Column("opened_at_ms", sa.BigInteger, nullable=False),
    # An open Practice room that has lost this to its player's next one is closed by its worker.
    sa.Column("practice_of", sa.Text),
    sa.Column("format", sa.Integer, nullable=False, server_default="1"),
    # An operator's order to void it, by its entry in their log. It stays if the match ended first.
    sa.Column("void_action_id", sa.Text),
    sa.Column("name_author_id", sa.Text),
    # History has changed a name in the terms since the room opened.
    sa.Column("renamed", sa.Boolean),
    # Set on a room that was barred after its match, when the retention period removed that.
    sa.Column("removed_outcome", sa.Text),
    # With the state first, or SQLite would rather sort what the next index gives it.
    sa.Index(
        "open_rooms_by_time",
        "state",
        "opened_at_ms",
        "room_id",
        postgresql_where=IS_OPEN,
        sqlite_where=IS_OPEN,
    ),
    sa.Index("rooms_by_state", "state", "partition"),
    sa.Index("rooms_by_practice", "practice_of", unique=True),
)

JOURNAL = sa.Table(
    "journal",
    METADATA,
    sa.Column("room_id", sa.Text, primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("line", sa.Text, nullable=False),
    sqlite_with_rowid=False,
)

ARCHIVE = sa.Table(
    "archive",
    METADATA,
    sa.Column("room_id", sa.Text, primary_key=True),
    sa.Column("outcome", sa.Text, nullable=False),
    sa.Column("finished_at_ms", sa.BigInteger, nullable=False),
    # A taheet.game.v1.MatchResult without names, and the journal's lines, compressed.
    sa.Column("result", sa.LargeBinary, nullable=False),
    sa.Column("journal", sa.LargeBinary, nullable=False),
    sa.Index("archive_by_time", "finished_at_ms"),
)

PLAYER_MATCHES = sa.Table(
    "player_matches",
    METADATA,
    sa.Column("player_id", sa.Text, primary_key=True),
    sa.Column("finished_at_ms", sa.BigInteger, primary_key=True),
    sa.Column("room_id", sa.Text, primary_key=True),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Index("player_matches_by_kind", "player_id", "kind", "finished_at_ms", "room_id"),
    sqlite_with_rowid=False,
)

FEED = sa.Table(
    "feed",
    METADATA,
    sa.Column("room_id", sa.Text, primary_key=True),
    sa.Column("finished_at_ms", sa.BigInteger, nullable=False),
    sa.Column("number", sa.BigInteger),
    sa.Index("feed_by_number", "number", unique=True),
)

FEED_HEAD = sa.Table("feed_head", METADATA, sa.Column("number", sa.BigInteger, nullable=False))

WORKERS = sa.Table(
    "workers",
    METADATA,
    sa.Column("worker_id", sa.Text, primary_key=True),
    sa.Column("address", sa.Text, nullable=False),
    sa.Column("epoch", sa.BigInteger, nullable=False),
    sa.Column("renewed_at_ms", sa.BigInteger, nullable=False),
    sa.Column("expires_at_ms", sa.BigInteger, nullable=False),
    sa.Column("draining", sa.Boolean, nullable=False),
    # The newest format of room that it reads. Null for release 0.1.0, which voids what it cannot read.
    sa.Column("format", sa.Integer),
    # A gateway cannot reach it, so until then it is given no partitions.
    sa.Column("unreachable_until_ms", sa.BigInteger),
)

PARTITIONS = sa.Table(
    "partitions",
    METADATA,
    sa.Column("partition", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("worker_id", sa.Text),
    # The last moment at which the previous owner is known to have run its rooms.
    sa.Column("vacated_at_ms", sa.BigInteger, nullable=False),
)

COUNTERS = sa.Table(
    "counters",
    METADATA,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("value", sa.BigInteger, nullable=False),
)

MATCH_DAYS = sa.Table(
    "match_days",
    METADATA,
    # Since 1970, in UTC.
    sa.Column("day", sa.Integer, primary_key=True, autoincrement=False),
    # A kind of room for its finished matches, or "voided".
    sa.Column("series", sa.Text, primary_key=True),
    sa.Column("matches", sa.BigInteger, nullable=False),
)

#: One row.
RETENTION = sa.Table(
    "retention", METADATA, sa.Column("days", sa.Integer, nullable=False), sa.Column("action_id", sa.Text)
)

PLAY_RECORDS = sa.Table(
    "play_records",
    METADATA,
    sa.Column("player_id", sa.Text, primary_key=True),
    # A packed `fair_play.records.Record`, or nothing for a deleted account, which is never given another.
    sa.Column("record", sa.LargeBinary, nullable=False),
)

FLAGS = sa.Table(
    "flags",
    METADATA,
    sa.Column("flag_id", sa.Text, primary_key=True),
    # The lower id comes first.
    sa.Column("first_id", sa.Text, nullable=False),
    sa.Column("second_id", sa.Text, nullable=False),
    sa.Column("state", sa.Text, nullable=False),
    sa.Column("raised_at_ms", sa.BigInteger, nullable=False),
    # A taheet.table.v1.Evidence, and when the last match in it ended.
    sa.Column("evidence", sa.LargeBinary, nullable=False),
    sa.Column("evidence_until_ms", sa.BigInteger, nullable=False),
    sa.Column("decided_by", sa.Text),
    sa.Column("decided_at_ms", sa.BigInteger),
    sa.Column("reason", sa.Text),
    sa.Column("action_id", sa.Text),
    sa.Index("flags_by_time", "raised_at_ms", "flag_id"),
    sa.Index("flags_by_state", "state", "raised_at_ms", "flag_id"),
    sa.Index("flags_by_first", "first_id"),
    sa.Index("flags_by_second", "second_id"),
)
