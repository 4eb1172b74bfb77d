"""The tables behind the outbox and the consumers, which each service holds in its own database.

A service's first migration makes those that it needs: `OUTBOX.create(op.get_bind())`. Those migrations rest
on these definitions, so a change here needs new definitions and a revision in every service.
"""

from functools import cache

import sqlalchemy as sa

from taheet_platform.database import FALLBACK_SCHEMAS, SERIAL

METADATA = sa.MetaData()

#: For a service that publishes.
OUTBOX = sa.Table(
    "outbox",
    METADATA,
    sa.Column("id", SERIAL, primary_key=True),
    sa.Column("subject", sa.Text, nullable=False),
    sa.Column("key", sa.Text, nullable=False),
    sa.Column("payload", sa.LargeBinary, nullable=False),
    sa.Column("traceparent", sa.Text, nullable=False),
    sa.Column("created_at_ms", sa.BigInteger, nullable=False),
    # Two relays may send the same row; the slower must not then delete a new row that took its number.
    sqlite_autoincrement=True,
)

#: For a service that consumes.
PARKED_EVENTS = sa.Table(
    "parked_events",
    METADATA,
    sa.Column("subject", sa.Text, primary_key=True),
    sa.Column("digest", sa.Text, primary_key=True),
    sa.Column("payload", sa.LargeBinary, nullable=False),
    sa.Column("cause", sa.Text, nullable=False),
    sa.Column("parked_at_ms", sa.BigInteger, nullable=False),
)

#: For a service that follows a list of facts.
FEED_CURSORS = sa.Table(
    "feed_cursors",
    METADATA,
    sa.Column("subject", sa.Text, primary_key=True),
    sa.Column("cursor", sa.Text, nullable=False),
)

#: The last revision applied. `migrations` makes it, and says why it is not `alembic_version`.
SCHEMA_REVISION = sa.Table(
    "schema_revision", METADATA, sa.Column("version_num", sa.String(32), primary_key=True)
)


@cache
def table_of(service: str, table: sa.Table) -> sa.Table:
    """One of the platform's tables under the name that it has in this service's database."""
    if service not in FALLBACK_SCHEMAS:
        return table
    return table.to_metadata(sa.MetaData(), name=f"{service}_{table.name}")
