"""Named operators, their tokens, their append-only log, announcements and the minimum client version."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

_REFUSAL = "the operator log is append-only"


def upgrade() -> None:
    op.create_table(
        "operators",
        sa.Column("name", sa.Text, primary_key=True),
        *_required(sa.Text, "name_key"),
        *_required(sa.Integer, "role"),
        *(sa.Column(name, sa.Text) for name in ("email", "issuer", "subject")),
        *_required(sa.BigInteger, "added_at_ms", "last_seen_at_ms"),
        *_required(sa.Boolean, "removed"),
        *_required(sa.Text, "action_id"),
        sa.Index("operators_by_name", "name_key", unique=True),
        sa.Index("operators_by_email", "email", unique=True),
        sa.Index("operators_by_identity", "issuer", "subject", unique=True),
    )
    op.create_table(
        "operator_tokens",
        sa.Column("token_id", sa.Text, primary_key=True),
        *_required(sa.Text, "secret_hash", "operator_name", "label"),
        *_required(sa.Boolean, "sign_in"),
        *_required(sa.BigInteger, "created_at_ms", "expires_at_ms", "last_used_at_ms"),
        *_required(sa.Text, "action_id"),
        sa.Index("operator_tokens_by_secret", "secret_hash", unique=True),
        sa.Index("operator_tokens_by_operator", "operator_name"),
        sa.Index("operator_tokens_by_expiry", "expires_at_ms"),
    )
    op.create_table(
        "announcements",
        sa.Column("announcement_id", sa.Text, primary_key=True),
        *_required(sa.Text, "arabic", "english"),
        *_required(sa.BigInteger, "starts_at_ms", "ends_at_ms"),
        *_required(sa.Text, "action_id"),
        sa.Index("announcements_by_end", "ends_at_ms", "announcement_id"),
    )
    op.create_table(
        "minimum_client_version",
        sa.Column("version", sa.Text, primary_key=True),
        *_required(sa.Text, "action_id"),
    )
    op.create_table(
        "operator_log",
        sa.Column("number", sa.BigInteger, primary_key=True, autoincrement=False),
        *_required(sa.BigInteger, "at_ms"),
        *_required(sa.Boolean, "ends", "changes"),
        *_required(sa.Integer, "role"),
        *_required(sa.Text, "action_id", "outcome", "operator_name", "token_id", "address"),
        *_required(sa.Text, "service", "method", "player_id", "reason", "details", "hash"),
        sa.Index("operator_log_by_action", "action_id", "ends", unique=True),
        *(
            sa.Index(f"operator_log_by_{column}", column, "number")
            for column in ("at_ms", "operator_name", "method", "changes", "player_id")
        ),
    )
    _keep_append_only()


def _required(kind: type[sa.Text | sa.Integer | sa.Boolean], *names: str) -> list[sa.schema.SchemaItem]:
    return [sa.Column(name, kind, nullable=False) for name in names]


def _keep_append_only() -> None:
    if op.get_bind().dialect.name == "postgresql":
        op.execute(
            "CREATE FUNCTION refuse_log_change() RETURNS trigger LANGUAGE plpgsql "
            f"AS $$ BEGIN RAISE EXCEPTION '{_REFUSAL}'; END $$"
        )
        op.execute(
            "CREATE TRIGGER operator_log_append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON operator_log "
            "FOR EACH STATEMENT EXECUTE FUNCTION refuse_log_change()"
        )
        return
    # INSERT OR REPLACE deletes rows without running the trigger on DELETE.
    replaces = (
        "WHEN EXISTS (SELECT 1 FROM operator_log "
        "WHERE number = NEW.number OR (action_id = NEW.action_id AND ends = NEW.ends))"
    )
    for statement, condition in (("update", ""), ("delete", ""), ("insert", replaces)):
        op.execute(
            f"CREATE TRIGGER operator_log_on_{statement} BEFORE {statement} ON operator_log {condition} "
            f"BEGIN SELECT RAISE(ABORT, '{_REFUSAL}'); END"
        )
