"""Lapses, new names, former codes, past players, and indexes for the list and the sweeps."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "lapses",
        sa.Column("player_id", sa.Text, primary_key=True),
        sa.Column("ticket_id", sa.Text),
        sa.Column("lounge_id", sa.Text),
        sa.Column("reason", sa.Text, nullable=False),
        sa.Column("at_ms", sa.BigInteger, nullable=False),
        sa.Index("lapses_by_time", "at_ms"),
    )
    op.create_table(
        "new_names",
        sa.Column("player_id", sa.Text, primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("changed_at_ms", sa.BigInteger, nullable=False),
        sa.Index("new_names_by_time", "changed_at_ms"),
    )
    op.create_table(
        "former_codes",
        sa.Column("code", sa.Text, primary_key=True),
        sa.Column(
            "lounge_id", sa.Text, sa.ForeignKey("lounges.lounge_id", ondelete="CASCADE"), nullable=False
        ),
        sa.Index("former_codes_by_lounge", "lounge_id"),
    )
    op.create_table(
        "past_players",
        sa.Column("player_id", sa.Text, primary_key=True),
        sa.Column(
            "lounge_id", sa.Text, sa.ForeignKey("lounges.lounge_id", ondelete="CASCADE"), primary_key=True
        ),
        sa.Column("finished_at_ms", sa.BigInteger, nullable=False),
        sa.Index("past_players_by_lounge", "lounge_id"),
    )
    op.create_index("lounges_by_list_and_state", "lounges", ["list", "state", "created_at_ms", "lounge_id"])
    op.create_index("lounges_by_change", "lounges", ["state", "changed_at_ms", "lounge_id"])
    op.create_index("invitations_by_lounge", "invitations", ["lounge_id"])
