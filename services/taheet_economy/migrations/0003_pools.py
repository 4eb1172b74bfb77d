"""Tournaments' pools and entry fees."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

_OPEN = sa.text("refund_at_ms IS NOT NULL")


def upgrade() -> None:
    op.create_table(
        "pools",
        sa.Column("tournament_id", sa.Text, primary_key=True),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("held", sa.BigInteger, nullable=False),
        sa.Column("refund_at_ms", sa.BigInteger),
        sa.Column("closed_at_ms", sa.BigInteger),
        sa.Column("awards", sa.Text, nullable=False),
    )
    op.create_index("open_pools", "pools", ["refund_at_ms"], sqlite_where=_OPEN, postgresql_where=_OPEN)
    op.create_table(
        "fees",
        sa.Column("fee_id", sa.Text, primary_key=True),
        sa.Column("tournament_id", sa.Text, nullable=False),
        sa.Column("player_id", sa.Text, nullable=False),
        sa.Column("coins", sa.BigInteger, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("held_at_ms", sa.BigInteger, nullable=False),
    )
    op.create_index("fees_by_tournament", "fees", ["tournament_id", "state"])
