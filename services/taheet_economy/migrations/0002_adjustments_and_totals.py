"""Coins taken back and withheld, who ordered each grant, the live daily bonus, and totals by day."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_OF_THE_SYSTEM = sa.text("account IN ('treasury', 'house')")


def upgrade() -> None:
    op.add_column("grants", sa.Column("action_id", sa.Text))
    op.add_column("grants", sa.Column("room_id", sa.Text))
    op.create_index(
        "system_entries_by_time",
        "entries",
        ["created_at_ms"],
        sqlite_where=_OF_THE_SYSTEM,
        postgresql_where=_OF_THE_SYSTEM,
    )
    op.create_table(
        "bonus_override",
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("coins", sa.BigInteger, nullable=False),
        sa.Column("action_id", sa.Text, nullable=False),
    )
    op.create_table(
        "daily_totals",
        sa.Column("day", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("created", sa.BigInteger, nullable=False),
        sa.Column("destroyed", sa.BigInteger, nullable=False),
        sa.Column("from_house", sa.BigInteger, nullable=False),
    )
