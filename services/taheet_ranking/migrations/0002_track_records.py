"""Whom each player has met, and whether an operator has taken them off the boards."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("players", sa.Column("rated_since_ms", sa.BigInteger))
    op.add_column("players", sa.Column("people_met", sa.Text))
    op.add_column("players", sa.Column("established_met", sa.Text))
    op.add_column("players", sa.Column("place_earned_in", sa.Integer))
    op.add_column("players", sa.Column("listed_until", sa.Integer))
    op.add_column("players", sa.Column("off_board_action_id", sa.Text))
    op.add_column("rating_changes", sa.Column("unproven", sa.Boolean))
