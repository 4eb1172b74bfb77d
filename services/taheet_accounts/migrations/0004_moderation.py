"""Sanctions, reports, blocks, the word filter, the search by name, and players' daily totals."""

import sqlalchemy as sa
from alembic import op

from taheet_platform.database import SERIAL

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    _add_columns()
    _add_tables()


def _add_columns() -> None:
    for name in ("indexed_name", "indexed_key"):
        op.add_column("players", sa.Column(name, sa.Text, nullable=False, server_default=""))
    op.add_column("players", sa.Column("erasure_action_id", sa.Text))
    where = sa.text("indexed_name <> display_name AND NOT load_test")
    op.create_index(
        "players_unindexed", "players", ["created_at_ms"], sqlite_where=where, postgresql_where=where
    )
    op.add_column("ban_records", sa.Column("action_id", sa.Text))


def _add_tables() -> None:
    op.create_table(
        "sanctions",
        sa.Column("number", SERIAL, primary_key=True),
        sa.Column("sanction_id", sa.Text, nullable=False),
        _owner(),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("ground", sa.Text, nullable=False),
        sa.Column("reason", sa.Text, nullable=False),
        sa.Column("former_name", sa.Text, nullable=False),
        sa.Column("given_at_ms", sa.BigInteger, nullable=False),
        sa.Column("given_by", sa.Text, nullable=False),
        sa.Column("action_id", sa.Text, nullable=False),
        sa.Column("until_ms", sa.BigInteger, nullable=False),
        sa.Column("acknowledged", sa.Boolean, nullable=False),
        sa.Column("ban_record_id", sa.BigInteger),
        sa.Column("lifted_at_ms", sa.BigInteger),
        sa.Column("lifted_by", sa.Text),
        sa.Column("lift_action_id", sa.Text),
        sa.Column("due_at_ms", sa.BigInteger),
        sa.Index("sanctions_by_id", "sanction_id", unique=True),
        sa.Index("sanctions_by_player", "player_id", "number"),
        _partial_index("sanctions_by_due", "due_at_ms", sa.text("due_at_ms IS NOT NULL")),
    )
    op.create_table(
        "ban_hashes",
        sa.Column("keyed_hash", sa.Text, primary_key=True),
        sa.Column("player_id", sa.Text, sa.ForeignKey("players.player_id"), primary_key=True),
        sa.Index("ban_hashes_by_player", "player_id"),
    )
    op.create_table(
        "ban_hash_key",
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("key", sa.Text, nullable=False),
    )
    op.create_table(
        "reports",
        sa.Column("number", SERIAL, primary_key=True),
        _owner(),
        sa.Column("reporter_id", sa.Text, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("ground", sa.Text, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("claimed_text", sa.Text, nullable=False),
        sa.Column("comment", sa.Text, nullable=False),
        sa.Column("room_id", sa.Text, nullable=False),
        sa.Column("lounge_id", sa.Text, nullable=False),
        sa.Column("reporter_present", sa.Boolean, nullable=False),
        sa.Column("reported_at_ms", sa.BigInteger, nullable=False),
        sa.Column("outcome", sa.Text),
        sa.Column("resolved_by", sa.Text),
        sa.Column("resolved_at_ms", sa.BigInteger),
        sa.Column("action_id", sa.Text),
        sa.Index("reports_by_player", "player_id", "number"),
        sa.Index("reports_by_reporter", "reporter_id", "number"),
        _partial_index("reports_open", "number", sa.text("outcome IS NULL")),
    )
    op.create_table(
        "report_groups",
        sa.Column("player_id", sa.Text, sa.ForeignKey("players.player_id"), primary_key=True),
        sa.Column("reports", sa.Integer, nullable=False),
        sa.Column("minus_reporters", sa.Integer, nullable=False),
        sa.Column("first_number", sa.BigInteger, nullable=False),
        sa.Column("first_at_ms", sa.BigInteger, nullable=False),
        sa.Column("last_number", sa.BigInteger, nullable=False),
        sa.Index("report_groups_by_urgency", "minus_reporters", "first_number"),
    )
    op.create_table(
        "avoidances",
        sa.Column("player_id", sa.Text, sa.ForeignKey("players.player_id"), primary_key=True),
        sa.Column("other_id", sa.Text, primary_key=True),
        sa.Column("blocked", sa.Boolean, nullable=False),
        sa.Column("muted", sa.Boolean, nullable=False),
        sa.Column("since_ms", sa.BigInteger, nullable=False),
        sa.Index("avoidances_by_other", "other_id"),
    )
    op.create_table(
        "former_names",
        sa.Column("number", SERIAL, primary_key=True),
        _owner(),
        sa.Column("display_name", sa.Text, nullable=False),
        sa.Column("until_ms", sa.BigInteger, nullable=False),
        sa.Index("former_names_by_player", "player_id", "number"),
    )
    op.create_table(
        "name_parts",
        sa.Column("part", sa.Text().with_variant(sa.Text(collation="C"), "postgresql"), primary_key=True),
        sa.Column(
            "player_id", sa.Text().with_variant(sa.Text(collation="C"), "postgresql"), primary_key=True
        ),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "call_counts",
        sa.Column("key_hash", sa.Text, primary_key=True),
        sa.Column("calls", sa.Integer, nullable=False),
        sa.Column("resets_at_ms", sa.BigInteger, nullable=False),
        sa.Index("call_counts_by_reset", "resets_at_ms"),
    )
    op.create_table(
        "filter_words",
        sa.Column("word_key", sa.Text, primary_key=True),
        sa.Column("word", sa.Text, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("anywhere", sa.Boolean, nullable=False),
        sa.Column("action_id", sa.Text),
    )
    op.create_table(
        "filter_version",
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("version", sa.BigInteger, nullable=False),
    )
    op.create_table(
        "active_days",
        sa.Column("player_id", sa.Text, sa.ForeignKey("players.player_id"), primary_key=True),
        sa.Column("first_day", sa.Integer, nullable=False),
        sa.Column("last_day", sa.Integer, nullable=False),
    )
    op.create_table(
        "player_totals",
        sa.Column("day", sa.Integer, primary_key=True, autoincrement=False),
        *(
            sa.Column(name, sa.BigInteger, nullable=False)
            for name in ("daily", "monthly", "made", "back_1", "back_7", "back_30")
        ),
    )


def _owner() -> sa.Column[str]:
    return sa.Column("player_id", sa.Text, sa.ForeignKey("players.player_id"), nullable=False)


def _partial_index(name: str, column: str, where: sa.TextClause) -> sa.Index:
    return sa.Index(name, column, sqlite_where=where, postgresql_where=where)
