"""Voiding, names in live rooms, daily totals, retention and collusion flags."""

import sqlalchemy as sa
from alembic import op

from taheet_platform.event_tables import FEED_CURSORS, PARKED_EVENTS

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    # In the order in which a commit locks these tables, so that the two cannot deadlock.
    op.add_column("rooms", sa.Column("void_action_id", sa.Text))
    op.add_column("rooms", sa.Column("name_author_id", sa.Text))
    op.add_column("rooms", sa.Column("renamed", sa.Boolean))
    op.add_column("rooms", sa.Column("removed_outcome", sa.Text))
    is_open = sa.text("state = 'open'")
    op.create_index(
        "open_rooms_by_time",
        "rooms",
        ["state", "opened_at_ms", "room_id"],
        postgresql_where=is_open,
        sqlite_where=is_open,
        if_not_exists=True,
    )
    op.create_index("archive_by_time", "archive", ["finished_at_ms"], if_not_exists=True)
    op.create_table(
        "counters",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("value", sa.BigInteger, nullable=False),
    )
    op.create_table(
        "match_days",
        sa.Column("day", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("series", sa.Text, primary_key=True),
        sa.Column("matches", sa.BigInteger, nullable=False),
    )
    retention = op.create_table(
        "retention", sa.Column("days", sa.Integer, nullable=False), sa.Column("action_id", sa.Text)
    )
    op.bulk_insert(retention, [{"days": 0}])
    op.create_table(
        "play_records",
        sa.Column("player_id", sa.Text, primary_key=True),
        sa.Column("record", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "flags",
        sa.Column("flag_id", sa.Text, primary_key=True),
        sa.Column("first_id", sa.Text, nullable=False),
        sa.Column("second_id", sa.Text, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("raised_at_ms", sa.BigInteger, nullable=False),
        sa.Column("evidence", sa.LargeBinary, nullable=False),
        sa.Column("evidence_until_ms", sa.BigInteger, nullable=False),
        sa.Column("decided_by", sa.Text),
        sa.Column("decided_at_ms", sa.BigInteger),
        sa.Column("reason", sa.Text),
        sa.Column("action_id", sa.Text),
    )
    op.create_index("flags_by_time", "flags", ["raised_at_ms", "flag_id"])
    op.create_index("flags_by_state", "flags", ["state", "raised_at_ms", "flag_id"])
    op.create_index("flags_by_first", "flags", ["first_id"])
    op.create_index("flags_by_second", "flags", ["second_id"])
    PARKED_EVENTS.create(op.get_bind())
    FEED_CURSORS.create(op.get_bind())
