"""Spellings of usernames, devices, e-mail, recovery codes, providers, renames and encrypted signing keys."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    _add_columns()
    _add_tables()


def _add_columns() -> None:
    for name in ("spelling_key", "clean_password_hash", "email", "email_key", "pending_email", "language"):
        op.add_column("players", sa.Column(name, sa.Text))
    for name in ("linked", "erased"):
        op.add_column("players", sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false()))
    for name, column, condition, unique in (
        ("players_by_spelling", "spelling_key", "spelling_key IS NOT NULL", False),
        ("players_by_email", "email_key", "email_key IS NOT NULL", True),
        ("players_unkeyed", "player_id", "username IS NOT NULL AND spelling_key IS NULL", False),
        ("players_unerased", "player_id", "deleted AND NOT erased", False),
    ):
        where = sa.text(condition)
        op.create_index(name, "players", [column], unique=unique, sqlite_where=where, postgresql_where=where)
    op.add_column("sessions", sa.Column("session_id", sa.Text))
    op.add_column("sessions", sa.Column("device_name", sa.Text))
    op.add_column("sessions", sa.Column("signed_in_at_ms", sa.BigInteger))
    op.add_column("signing_keys", sa.Column("encrypted_key", sa.LargeBinary))
    op.create_index("password_attempts_by_reset", "password_attempts", ["resets_at_ms"])


def _add_tables() -> None:
    op.create_table(
        "other_changes",
        sa.Column("number", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("subject", sa.Text, nullable=False),
        sa.Column("payload", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "revoked_sessions",
        sa.Column("session_id", sa.Text, primary_key=True),
        _owner(),
        sa.Column("expires_at_ms", sa.BigInteger, nullable=False),
        sa.Index("revoked_sessions_by_expiry", "expires_at_ms"),
        sa.Index("revoked_sessions_by_player", "player_id"),
    )
    op.create_table(
        "receipts",
        sa.Column("call_hash", sa.Text, primary_key=True),
        _owner(),
        sa.Column("generation", sa.BigInteger, nullable=False),
        sa.Column("session_id", sa.Text, nullable=False),
        sa.Column("expires_at_ms", sa.BigInteger, nullable=False),
        sa.Index("receipts_by_expiry", "expires_at_ms"),
        sa.Index("receipts_by_player", "player_id"),
    )
    op.create_table(
        "recovery_codes",
        sa.Column("code_hash", sa.Text, primary_key=True),
        _owner(),
        sa.Index("recovery_codes_by_player", "player_id"),
    )
    op.create_table(
        "mail_queue",
        sa.Column("mail_id", sa.Text, primary_key=True),
        _owner(nullable=True),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("address", sa.Text, nullable=False),
        sa.Column("language", sa.Text, nullable=False),
        sa.Column("queued_at_ms", sa.BigInteger, nullable=False),
        sa.Column("due_at_ms", sa.BigInteger, nullable=False),
        sa.Index("mail_queue_by_age", "queued_at_ms"),
        sa.Index("mail_queue_by_due", "due_at_ms"),
        sa.Index("mail_queue_by_player", "player_id"),
    )
    op.create_table(
        "mail_links",
        sa.Column("token_hash", sa.Text, primary_key=True),
        _owner(),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("address", sa.Text, nullable=False),
        sa.Column("password_mark", sa.Text, nullable=False),
        sa.Column("expires_at_ms", sa.BigInteger, nullable=False),
        sa.Index("mail_links_by_expiry", "expires_at_ms"),
        sa.Index("mail_links_by_player", "player_id"),
    )
    op.create_table(
        "mail_counts",
        sa.Column("key_hash", sa.Text, primary_key=True),
        sa.Column("mails", sa.Integer, nullable=False),
        sa.Column("resets_at_ms", sa.BigInteger, nullable=False),
        sa.Index("mail_counts_by_reset", "resets_at_ms"),
    )
    op.create_table(
        "identities",
        sa.Column("issuer", sa.Text, primary_key=True),
        sa.Column("subject", sa.Text, primary_key=True),
        _owner(),
        sa.Column("provider_id", sa.Text, nullable=False),
        sa.Column("label", sa.Text, nullable=False),
        sa.Column("linked_at_ms", sa.BigInteger, nullable=False),
        sa.Index("identities_by_player", "player_id", "provider_id", unique=True),
    )
    op.create_table(
        "provider_visits",
        sa.Column("secret_hash", sa.Text, primary_key=True),
        _owner(nullable=True),
        sa.Column("generation", sa.BigInteger, nullable=False),
        sa.Column("session_id", sa.Text, nullable=False),
        sa.Column("provider_id", sa.Text, nullable=False),
        sa.Column("display_name", sa.Text, nullable=False),
        sa.Column("expires_at_ms", sa.BigInteger, nullable=False),
        sa.Index("provider_visits_by_expiry", "expires_at_ms"),
        sa.Index("provider_visits_by_player", "player_id"),
    )


def _owner(*, nullable: bool = False) -> sa.Column[str]:
    return sa.Column("player_id", sa.Text, sa.ForeignKey("players.player_id"), nullable=nullable)
