"""The operators' tables in the accounts database. `action_id` is the log's entry for a row's last change."""

import zlib
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from taheet_accounts.storage.schema import METADATA
from taheet_platform.database import Database

# A removed operator keeps a row, so that a name in the log never stands for two people.
OPERATORS = sa.Table(
    "operators",
    METADATA,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("name_key", sa.Text, nullable=False),
    sa.Column("role", sa.Integer, nullable=False),
    sa.Column("email", sa.Text),
    sa.Column("issuer", sa.Text),
    sa.Column("subject", sa.Text),
    sa.Column("added_at_ms", sa.BigInteger, nullable=False),
    sa.Column("last_seen_at_ms", sa.BigInteger, nullable=False),
    sa.Column("removed", sa.Boolean, nullable=False),
    sa.Column("action_id", sa.Text, nullable=False),
    sa.Index("operators_by_name", "name_key", unique=True),
    sa.Index("operators_by_email", "email", unique=True),
    sa.Index("operators_by_identity", "issuer", "subject", unique=True),
)

TOKENS = sa.Table(
    "operator_tokens",
    METADATA,
    sa.Column("token_id", sa.Text, primary_key=True),
    sa.Column("secret_hash", sa.Text, nullable=False),
    sa.Column("operator_name", sa.Text, nullable=False),
    sa.Column("label", sa.Text, nullable=False),
    sa.Column("sign_in", sa.Boolean, nullable=False),
    sa.Column("created_at_ms", sa.BigInteger, nullable=False),
    sa.Column("expires_at_ms", sa.BigInteger, nullable=False),
    sa.Column("last_used_at_ms", sa.BigInteger, nullable=False),
    sa.Column("action_id", sa.Text, nullable=False),
    sa.Index("operator_tokens_by_secret", "secret_hash", unique=True),
    sa.Index("operator_tokens_by_operator", "operator_name"),
    sa.Index("operator_tokens_by_expiry", "expires_at_ms"),
)

# Triggers refuse every change to a row, so an outcome learnt later gets a row of its own, with `ends`.
LOG = sa.Table(
    "operator_log",
    METADATA,
    sa.Column("number", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("at_ms", sa.BigInteger, nullable=False),
    sa.Column("action_id", sa.Text, nullable=False),
    sa.Column("ends", sa.Boolean, nullable=False),
    sa.Column("outcome", sa.Text, nullable=False),
    sa.Column("operator_name", sa.Text, nullable=False),
    sa.Column("role", sa.Integer, nullable=False),
    sa.Column("token_id", sa.Text, nullable=False),
    sa.Column("address", sa.Text, nullable=False),
    sa.Column("service", sa.Text, nullable=False),
    sa.Column("method", sa.Text, nullable=False),
    sa.Column("changes", sa.Boolean, nullable=False),
    sa.Column("player_id", sa.Text, nullable=False),
    sa.Column("reason", sa.Text, nullable=False),
    sa.Column("details", sa.Text, nullable=False),
    sa.Column("hash", sa.Text, nullable=False),
    sa.Index("operator_log_by_action", "action_id", "ends", unique=True),
    *(
        sa.Index(f"operator_log_by_{column}", column, "number")
        for column in ("at_ms", "operator_name", "method", "changes", "player_id")
    ),
)

ANNOUNCEMENTS = sa.Table(
    "announcements",
    METADATA,
    sa.Column("announcement_id", sa.Text, primary_key=True),
    sa.Column("arabic", sa.Text, nullable=False),
    sa.Column("english", sa.Text, nullable=False),
    sa.Column("starts_at_ms", sa.BigInteger, nullable=False),
    sa.Column("ends_at_ms", sa.BigInteger, nullable=False),
    sa.Column("action_id", sa.Text, nullable=False),
    sa.Index("announcements_by_end", "ends_at_ms", "announcement_id"),
)

# One row at most.
CLIENT_VERSION = sa.Table(
    "minimum_client_version",
    METADATA,
    sa.Column("version", sa.Text, primary_key=True),
    sa.Column("action_id", sa.Text, nullable=False),
)

_WRITERS_LOCK = zlib.crc32(b"taheet_accounts.operators")


@asynccontextmanager
async def writing(database: Database) -> AsyncIterator[AsyncConnection]:
    """A transaction on these tables. Operators are few, so all replicas' writers simply take turns."""
    async with database.write() as connection:
        if database.is_postgres:
            await connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_WRITERS_LOCK)))
        yield connection
