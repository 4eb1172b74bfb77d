"""Workers that hold a lease and that a gateway cannot reach."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("workers", sa.Column("unreachable_until_ms", sa.BigInteger))
