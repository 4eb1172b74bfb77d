"""Tournaments, with their entries, tables, schedules, refunds that are owed, and news for the inbox."""

import sqlalchemy as sa
from alembic import op

from taheet_platform.event_tables import OUTBOX

revision = "0004"
down_revision = "0003"

_TROPHY = sa.text("trophy_at_ms IS NOT NULL")


def upgrade() -> None:
    op.add_column("places", sa.Column("tournament_id", sa.Text))
    op.create_table(
        "tournaments",
        sa.Column("tournament_id", sa.Text, primary_key=True),
        sa.Column("code", sa.Text),
        sa.Column("list", sa.Text),
        sa.Column("ended", sa.Boolean, nullable=False),
        sa.Column("starts_at_ms", sa.BigInteger, nullable=False),
        sa.Column("due_at_ms", sa.BigInteger),
        sa.Column("unsettled_since_ms", sa.BigInteger),
        sa.Column("host_id", sa.Text),
        sa.Column("host_slot", sa.Text),
        sa.Column("action_id", sa.Text, nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("document", sa.Text, nullable=False),
        sa.Index("tournaments_by_code", "code", unique=True),
        sa.Index("tournaments_by_list", "list", "starts_at_ms", "tournament_id"),
        sa.Index("tournaments_by_start", "ended", "starts_at_ms", "tournament_id"),
        sa.Index("tournaments_due", "due_at_ms"),
        sa.Index("tournaments_unsettled", "unsettled_since_ms"),
        sa.Index("tournaments_by_host", "host_id"),
        sa.Index("tournaments_by_host_slot", "host_slot", unique=True),
    )
    op.create_table(
        "tournament_entries",
        sa.Column("tournament_id", sa.Text, primary_key=True),
        sa.Column("player_id", sa.Text, primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("room_id", sa.Text),
        sa.Column("entered_at_ms", sa.BigInteger, nullable=False),
        sa.Column("trophy_at_ms", sa.BigInteger),
        sa.Column("document", sa.Text, nullable=False),
        sa.Index("entries_by_state", "tournament_id", "state"),
        sa.Index("entries_by_player", "player_id", "entered_at_ms", "tournament_id"),
        sa.Index(
            "trophies",
            "player_id",
            "trophy_at_ms",
            "tournament_id",
            postgresql_where=_TROPHY,
            sqlite_where=_TROPHY,
        ),
    )
    op.create_table(
        "tournament_tables",
        sa.Column("tournament_id", sa.Text, primary_key=True),
        sa.Column("round", sa.Integer, primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("room_id", sa.Text),
        sa.Column("document", sa.Text, nullable=False),
        sa.Index("tournament_tables_by_state", "tournament_id", "state"),
        sa.Index("tournament_tables_by_room", "room_id"),
    )
    op.create_table(
        "tournament_schedules",
        sa.Column("schedule_id", sa.Text, primary_key=True),
        sa.Column("next_at_ms", sa.BigInteger),
        sa.Column("action_id", sa.Text, nullable=False),
        sa.Column("document", sa.Text, nullable=False),
        sa.Index("schedules_due", "next_at_ms"),
    )
    op.create_table(
        "fee_refunds",
        sa.Column("fee_id", sa.Text, primary_key=True),
        sa.Column("tournament_id", sa.Text, nullable=False),
        sa.Column("player_id", sa.Text, nullable=False),
        sa.Column("since_ms", sa.BigInteger, nullable=False),
        sa.Index("fee_refunds_by_time", "since_ms"),
    )
    op.create_table(
        "tournament_news",
        sa.Column("number", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("at_ms", sa.BigInteger, nullable=False),
        sa.Column("payload", sa.LargeBinary, nullable=False),
        sa.Index("tournament_news_by_time", "at_ms"),
    )
    OUTBOX.create(op.get_bind())
