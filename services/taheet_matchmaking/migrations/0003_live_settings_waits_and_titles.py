"""Operators' settings, the totals of queue waits, and ways to a player's titles and tickets."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "live_settings",
        sa.Column("version", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("action_id", sa.Text, nullable=False),
        sa.Column("document", sa.Text, nullable=False),
    )
    op.create_table(
        "queue_waits",
        sa.Column("day", sa.Integer, primary_key=True),
        sa.Column("queue_id", sa.Text, primary_key=True),
        sa.Column("bucket", sa.Integer, primary_key=True),
        sa.Column("tickets", sa.BigInteger, nullable=False),
        sa.Column("waited_ms", sa.BigInteger, nullable=False),
    )
    op.add_column("lounges", sa.Column("title_by", sa.Text))
    titled = sa.text("title_by IS NOT NULL")
    op.create_index(
        "lounges_by_author", "lounges", ["title_by"], postgresql_where=titled, sqlite_where=titled
    )
    op.create_index("tickets_by_player", "tickets", ["player_id"])
