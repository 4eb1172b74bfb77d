"""The table database. It alone decides whether a room exists."""

from enum import StrEnum

import sqlalchemy as sa

METADATA = sa.MetaData()


class RoomState(StrEnum):
    OPEN = "open"
    ENDED = "ended"
    BARRED = "barred"


ROOMS = sa.Table(
    "rooms",
    METADATA,
    sa.Column("room_id", sa.Text, primary_key=True),
    sa.Column("partition", sa.Integer, nullable=False),
    sa.Column("state", sa.Text, nullable=False),
    # The next two are empty for a barred room.
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("terms", sa.Text, nullable=False),
    sa.Column("opened_at_ms", sa.BigInteger, nullable=False),
    # An open Practice room that has lost this to its player's next one is closed by its worker.
    sa.Column("practice_of", sa.Text),
    sa.Column("format", sa.Integer, nullable=False, server_default="1"),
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
)

PARTITIONS = sa.Table(
    "partitions",
    METADATA,
    sa.Column("partition", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("worker_id", sa.Text),
    # The last moment at which the previous owner is known to have run its rooms.
    sa.Column("vacated_at_ms", sa.BigInteger, nullable=False),
)
